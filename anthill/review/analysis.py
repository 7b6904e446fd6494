"""The analysis of a whole game: the chances of winning, and verdicts on one seat's choices.

A *position* is a number: how many moves have been played. A *verdict* compares a move with the one
that the `expert` bot would have made. A *mistake* is a move that clearly lowered the chance of
winning, and a *slip* is one that cost squares but hardly changed that chance.
"""

from collections.abc import Callable, Iterator
from typing import Protocol

from anthill.game import Game
from anthill.interventions import Intervention
from anthill.review import course
from anthill.review.course import ReviewedTurn
from anthill.review.turning_points import TurningPoint, turning_points
from anthill.review.verdicts import Verdict, verdict
from anthill.state import State
from anthill.timeline import Timeline

_CHART_SHARE = 0.4  # the fraction of `progress` that `chart` accounts for; `judge` is the rest
_MAX_SLIPS = 3  # how many slips are listed for a game with no mistakes


class PlayedGame(Protocol):
    """What an analysis needs from a game's move log, beyond its timeline."""

    def new_game(self, on_phase: Callable[[State], None] | None = None) -> Game:
        """Return the game at its start."""

    def stood_in(self, action: int) -> bool:
        """Whether a bot played the action with this index in a person's place."""


class GameAnalysis:
    """A finished game's analysis from position `start` on, which fills in as it is run.

    It takes seconds, so `chart`, `judge` and `analyse` are generators that yield after each piece
    of work. What has been found so far can be read at any time, from another thread too.
    """

    def __init__(self, played: PlayedGame, timeline: Timeline, start: int, seat: int) -> None:
        self.timeline = timeline
        self.start = start
        self.seat = seat  # whose decisions are judged; change it, and run `judge` again
        self.turns: list[ReviewedTurn] = []
        self.points: list[TurningPoint] = []
        self.yard_chances: list[float] = []  # each seat's chance from the starting board alone
        self._played = played
        self._is_charted = False
        # Maps each position judged so far, whichever seat moved there, to its verdict.
        self._verdicts: dict[int, Verdict | None] = {}

    # ---- Running it

    def analyse(self) -> Iterator[None]:
        """Chart the game, and then judge the seat."""
        yield from self.chart()
        yield from self.judge()

    def chart(self) -> Iterator[None]:
        """Work out the chances after each turn, and then the turning points."""
        if self._is_charted:
            return
        # An abandoned run of this generator may still be working on a turn in another thread, so
        # each run appends to a list of its own.
        turns: list[ReviewedTurn] = []
        self.turns = turns
        # Creating a game runs its set-up, so `states[0]` is the state at the end of set-up.
        states: list[State] = []
        self._played.new_game(on_phase=lambda state: states.append(state.copy()))
        self.yard_chances = course.yard_chances(states[0])
        for turn in course.review_turns(self._played.new_game, self.timeline.actions, self.start):
            turns.append(turn)
            yield
        self.points = turning_points(turns, self.timeline, self._verdict)
        self._is_charted = True

    def judge(self) -> Iterator[None]:
        """Work out a verdict on each of the seat's decisions."""
        for position in self.decisions:
            self._verdict(position)
            yield

    @property
    def progress(self) -> float:
        """How much of `analyse` is done, from 0 to 1."""
        if not self._is_charted:
            positions_charted = self.turns[-1].stop if self.turns else 0
            return _CHART_SHARE * positions_charted / max(1, len(self.timeline.actions))
        decisions = self.decisions
        unjudged = sum(position not in self._verdicts for position in decisions)
        if not unjudged:
            return 1
        return 1 - (1 - _CHART_SHARE) * unjudged / len(decisions)

    # ---- What it has found

    @property
    def decisions(self) -> list[int]:
        """The positions at which the seat's own player made a choice."""
        positions = range(self.start, len(self.timeline.actions))
        return [position for position in positions if self._is_own_decision(position)]

    def verdict_at(self, position: int) -> Verdict | None:
        """Return the verdict on the seat's decision at this position, judging it if need be."""
        if not self._is_own_decision(position):
            return None
        return self._verdict(position)

    @property
    def verdicts(self) -> dict[int, Verdict]:
        """The verdicts on the seat's decisions so far, by position."""
        verdicts = {}
        for position in self.decisions:
            found = self._verdicts.get(position)
            if found:
                verdicts[position] = found
        return verdicts

    @property
    def mistakes(self) -> dict[int, Verdict]:
        """The seat's clear mistakes, by position. In a game with none, its costliest slips."""
        verdicts = self.verdicts
        mistakes = {position: found for position, found in verdicts.items() if found.is_mistake}
        if mistakes or self.progress < 1:
            return mistakes
        slips = [position for position, found in verdicts.items() if found.is_slip]
        slips.sort(key=lambda position: verdicts[position].loss, reverse=True)
        return {position: verdicts[position] for position in sorted(slips[:_MAX_SLIPS])}

    @property
    def loss(self) -> float | None:
        """The average cost per round of the seat's choices, in squares of its final lead.

        It is None until there is a verdict.
        """
        losses = [found.loss for found in self.verdicts.values()]
        if not losses:
            return None
        rounds = {self.round_at(position) for position in self.decisions}
        return sum(losses) / len(rounds)

    def round_at(self, position: int) -> int:
        """Return the round in which a position falls."""
        round_, _ = self.timeline.turns[position]
        return round_

    def _is_own_decision(self, position: int) -> bool:
        """Return whether the seat's player chose this move, and not a bot playing for them."""
        if self.timeline.asked[position] != self.seat or self._played.stood_in(position):
            return False
        return not isinstance(self.timeline.actions[position], Intervention)

    def _verdict(self, position: int) -> Verdict | None:
        if position not in self._verdicts:
            move_and_next = self.timeline.actions[position : position + 2]
            self._verdicts[position] = verdict(self.timeline.game_at(position), *move_and_next)
        return self._verdicts[position]
