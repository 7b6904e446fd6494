"""How the board has changed, turn by turn.

It replays the game and compares boards, so it needs no rule about what each event does to a square.
"""

from collections.abc import Container
from typing import NamedTuple

from anthill.board import SQUARES
from anthill.events import Eliminated
from anthill.state import Phase, State
from net.session import History
from tui.text.changes import Change, RecapStep


class TurnId(NamedTuple):
    round: int
    seat: int


def _is_a_move(step: RecapStep) -> bool:
    """Whether a step is a fight, march or meld, and not a concession that came in its phase."""
    if any(isinstance(event, Eliminated) and event.conceded for event in step.events):
        return False
    return step.phase in (Phase.FIGHT, Phase.NEST)


class TurnHistory:
    def __init__(self, history: History) -> None:
        self.turns: dict[TurnId, list[RecapStep]] = {}
        self._board: list[tuple[int | None, int]] = []
        self._played = self._events_read = 0
        self._game = history.new_game(self._note)
        self._note(self._game.state)
        self.read(history)

    def read(self, history: History) -> None:
        """It must continue the last one."""
        for action in history.actions[self._played :]:
            self._events_read = 0
            self._game.advance(action)
            self._note(self._game.state)
        self._played = history.action_count

    def _note(self, state: State) -> None:
        events, self._events_read = state.events[self._events_read :], len(state.events)
        steps = self.turns.setdefault(TurnId(state.round, state.turn), []) if self._board else []
        if not self._board:
            self._board = [(state.owner(square), state.ants[square]) for square in SQUARES]
        changes = []
        for square, (owner, ants) in enumerate(self._board):
            # A square is emptied, and then entered, in two steps. So its count always changes.
            if state.ants[square] != ants:
                self._board[square] = state.owner(square), state.ants[square]
                changes.append(
                    Change(square, owner, state.owner(square), state.ants[square] - ants)
                )
        if changes:
            steps.append(RecapStep(state.turn, state.phase, tuple(changes), tuple(events)))

    def since_move_of(self, seat: int, seen: Container[TurnId]) -> list[RecapStep]:
        """Since this seat's last fight, march or meld, or the start of its last turn if that had
        none. A turn that was not `seen` ran by itself, so it clears nothing."""
        found: list[RecapStep] = []
        for age, (turn, steps) in enumerate(reversed(self.turns.items())):
            for step in reversed(steps):
                if turn.seat == seat and _is_a_move(step):
                    return found[::-1]
                found.append(step)
            if turn.seat == seat and age and turn in seen:
                break
        return found[::-1]

    def last_round(self) -> list[RecapStep]:
        """The latest turn of every colony, for someone who has no turn."""
        latest = list(self.turns.values())[-max(2, len(self._game.state.living())) :]
        return [step for steps in latest for step in steps]
