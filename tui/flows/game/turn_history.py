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
    """One seat's turn in one round."""

    round: int
    seat: int


class TurnHistory:
    """The steps that changed the board in each turn of a game, for the recap of what happened."""

    def __init__(self, history: History) -> None:
        self.turns: dict[TurnId, list[RecapStep]] = {}
        self._board: list[tuple[int | None, int]] = []  # each square's owner and ants, as last seen
        self._actions_read = 0
        # How many of the current action's events have been read.
        self._events_read = 0
        self._game = history.new_game(on_phase=self._note_step)
        self._note_step(self._game.state)
        self.read(history)

    def read(self, history: History) -> None:
        """Take in the new actions of a history that continues the one last read."""
        for action in history.actions[self._actions_read :]:
            self._events_read = 0
            self._game.advance(action)
            self._note_step(self._game.state)
        self._actions_read = history.action_count

    def since_move_of(self, seat: int, prompted_turns: Container[TurnId]) -> list[RecapStep]:
        """Return the steps since this seat's last fight, march or meld.

        If its last turn had none of those, return the steps since that turn began. A turn in which
        the player had no prompt ran by itself, so they are told of what came before it too.
        """
        newest_first: list[RecapStep] = []
        for age, (turn, steps) in enumerate(reversed(self.turns.items())):
            for step in reversed(steps):
                if turn.seat == seat and _is_a_move(step):
                    return newest_first[::-1]
                newest_first.append(step)
            is_current_turn = age == 0
            if turn.seat == seat and not is_current_turn and turn in prompted_turns:
                break
        return newest_first[::-1]

    def last_round(self) -> list[RecapStep]:
        """Return the steps of every colony's latest turn, for a watcher or an eliminated player."""
        turn_count = max(2, len(self._game.state.living()))
        latest_turns = list(self.turns.values())[-turn_count:]
        return [step for steps in latest_turns for step in steps]

    def _note_step(self, state: State) -> None:
        """Record what has changed since the last call, which comes after each phase and action."""
        events = state.events[self._events_read :]
        self._events_read = len(state.events)
        if not self._board:
            self._board = [(state.owner(square), state.ants[square]) for square in SQUARES]
            return
        steps = self.turns.setdefault(TurnId(state.round, state.turn), [])
        changes = self._update_board(state)
        if changes:
            steps.append(RecapStep(state.turn, state.phase, tuple(changes), tuple(events)))

    def _update_board(self, state: State) -> list[Change]:
        """Bring our copy of the board up to date, and return how it changed."""
        changes = []
        for square, (old_owner, old_ants) in enumerate(self._board):
            # Comparing counts is enough. A captured square is emptied in one step and entered in
            # another, so its owner never changes without its count changing too.
            ants = state.ants[square]
            if ants != old_ants:
                owner = state.owner(square)
                self._board[square] = (owner, ants)
                changes.append(Change(square, old_owner, owner, ants - old_ants))
        return changes


def _is_a_move(step: RecapStep) -> bool:
    """Whether a step is a fight, march or meld, and not a concession that came in its phase."""
    if any(isinstance(event, Eliminated) and event.conceded for event in step.events):
        return False
    return step.phase in (Phase.FIGHT, Phase.NEST)
