"""The analysis of a whole game: the chances of winning, and verdicts on one seat's choices.

A *position* is a number: how many moves have been played. A *verdict* compares a move with the one
that the `expert` bot would have made. A *mistake* is a move that clearly lowered the chance of
winning.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import chain
from typing import NamedTuple, Protocol

from anthill.actions import Action, Discard, Offer
from anthill.game import Game
from anthill.interventions import Intervention
from anthill.review import course, habits
from anthill.review.comparison import Outcome, outcome_of, trade_partner
from anthill.review.course import ChanceChange, ReviewedTurn
from anthill.review.habits import Tally
from anthill.review.totals import Totals, totals_by_seat
from anthill.review.turning_points import TurningPoint, turning_points
from anthill.review.verdicts import NOISE_POINTS, Verdict, verdict
from anthill.state import State
from anthill.timeline import Timeline

_CHART_SHARE = 0.4  # the fraction of `progress` that `chart` accounts for; `judge` is the rest
# A game counts as decided for a seat whose chance is above the first of these, or below the second
# times an even chance: that is 5% between two players.
_DECIDED_ABOVE = 0.95
_DECIDED_BELOW = 0.1


class Advice(NamedTuple):
    """The opportunities that a player let go and `expert` would not have, the costliest first."""

    tallies: list[Tally]
    # The last round that is counted, if the game was decided before its end; otherwise None.
    last_round: int | None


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
        self._decisions_by_seat: dict[int, list[int]] = {}  # a cache: every redraw asks for them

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
        self.points = turning_points(turns, self.timeline)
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
        seat = self.seat
        if seat not in self._decisions_by_seat:
            positions = range(self.start, len(self.timeline.actions))
            self._decisions_by_seat[seat] = [at for at in positions if self._is_own_decision(at)]
        return self._decisions_by_seat[seat]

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
        """The seat's clear mistakes so far, by position. There are none until the chart is done."""
        if not self._is_charted:
            return {}
        mistakes = {}
        for position, found in self.verdicts.items():
            if found.is_mistake:
                points = min(found.points, self._most_points_lost_at(position))
                if points > NOISE_POINTS:
                    mistakes[position] = found._replace(points=points)
        return mistakes

    def _most_points_lost_at(self, position: int) -> int:
        """Return the largest cost of the move at a position that the chart would not contradict.

        A verdict knows only what the player could see, and the chart knows every hand. A move
        cannot cost more than the chance that there was, nor more than the chance of losing that it
        left. In a turning point, whose chances are printed, it cannot cost more than a clear fall
        in the chart.
        """
        turn, step = self._step_at(position)
        fall = round(100 * step.before[self.seat]) - round(100 * step.after[self.seat])
        chance = round(100 * min(step.before[self.seat], turn.before[self.seat]))
        chance_of_losing = 100 - round(100 * step.after[self.seat])
        limit = min(chance, chance_of_losing)
        if fall > NOISE_POINTS and any(point.turn is turn for point in self.points):
            return min(fall, limit)
        return limit

    def _step_at(self, position: int) -> tuple[ReviewedTurn, ChanceChange]:
        """Return the turn and the step to which the move at a position belongs."""
        turn = self.turns[bisect_right(self.turns, position, key=lambda turn: turn.stop)]
        return turn, next(step for step in turn.steps if step.position > position)

    def outcome_at(self, position: int, move: Action) -> Outcome:
        """Return the facts after a move at a position. An offer must be the one that was made.

        Beside an offer, a discard counts only as making none, since both would go on to discard.
        """
        game = self.timeline.game_at(position)
        played = self.timeline.actions[position]
        assert not isinstance(played, Intervention)
        moves = [move]
        if isinstance(played, Offer) and isinstance(move, Discard):
            moves = []
        if isinstance(move, Offer):
            answer = self.timeline.actions[position + 1]
            assert not isinstance(answer, Intervention)
            moves.append(answer)
        partner = trade_partner(game.view(game.state.asked), played)
        return outcome_of(game, moves, partner)

    @property
    def advice(self) -> Advice:
        """The seat's counts, over the rounds in which the game was not yet decided for it."""
        last_round = self._last_open_round()
        decisions = []
        for position in self.decisions:
            if last_round is not None and self.round_at(position) > last_round:
                break
            played = self.timeline.actions[position]
            assert not isinstance(played, Intervention)
            found = self._verdicts.get(position)
            view = self.timeline.game_at(position).view(self.seat)
            experts = found.better if found else played
            decisions.append(habits.Decision(view, played, experts, found.points if found else 0))
        return Advice(habits.advice(decisions), last_round)

    def _last_open_round(self) -> int | None:
        """Return the round before the one from which the game stayed decided, if it did."""
        last_round = None
        for turn in reversed(self.turns):
            chance = turn.before[self.seat]
            if _DECIDED_BELOW / len(turn.before) <= chance <= _DECIDED_ABOVE:
                break
            last_round = turn.round - 1
        return last_round

    @property
    def totals(self) -> list[Totals]:
        """Each colony's totals, from the start of the review."""
        # The events at a position are those that led to it, so a copied game's own events begin one
        # position after `start`.
        first_position = self.start + 1 if self.start else 0
        events = chain.from_iterable(self.timeline.events[first_position:])
        players = len(self.timeline.game_at(0).state.colonies)
        return totals_by_seat(events, players)

    @property
    def luck(self) -> float:
        """Roughly how much all the draws and dice raised the seat's chance of winning."""
        luck = course.total_luck(self.turns, self.seat)
        if self.start == 0:  # the opening hands, and who went first
            luck += self.turns[0].before[self.seat] - self.yard_chances[self.seat]
        return luck

    @property
    def yard_advantage(self) -> float:
        """How much the board raised the seat's chance. It is 0 in a review that starts later."""
        if self.start:
            return 0
        return self.yard_chances[self.seat] - 1 / len(self.yard_chances)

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
