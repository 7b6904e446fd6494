"""How a finished game was won, by `expert`'s evaluator. It loads numpy, so import it late.

A choice is judged by what its player could see, and by its average outcome. So luck is never
blamed on them.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from random import Random
from typing import NamedTuple

from anthill.actions import Action, Ask, Attack, Call, Concede, March, Meld, Offer
from anthill.bots.expert import network, search, trading
from anthill.events import Drew, Event, Fought, Hatched, Marched, Rolled, Traded, TurnBegan
from anthill.game import Game
from anthill.state import Phase, State
from anthill.timeline import Timeline
from anthill.view import View, view_of

NOISE = 0.04  # in the chance of winning; docs/reviewing.md has the measurement
MOST_TURNING_POINTS = 5
_LEAST_SWING = 0.03

Chances = list[float]  # for each seat


@dataclass
class Turn:
    round: int
    seat: int
    start: int  # the position at which it began
    before: Chances
    phases: dict[Phase, Chances] = field(default_factory=dict)  # as each ended
    events: list[Event] = field(default_factory=list)
    stop: int = 0  # the position after its last action

    @property
    def after(self) -> Chances:
        return next(reversed(self.phases.values()), self.before)

    @property
    def swings(self) -> list[float]:
        return [after - before for before, after in zip(self.before, self.after, strict=True)]

    @property
    def most_affected(self) -> int:
        """Its own seat, unless another's chance moved clearly more."""
        sizes = [abs(swing) for swing in self.swings]
        return self.seat if sizes[self.seat] > 0.9 * max(sizes) else sizes.index(max(sizes))


def turns(
    new_game: Callable[[Callable[[State], None]], Game], actions: Sequence[Action], start: int = 0
) -> Iterator[Turn]:
    """Each turn as it ends, from a position on."""
    ends: list[list[View]] = []

    def note(state: State) -> None:
        if state.phase is not Phase.SCOUT or state.winners:
            ends.append([view_of(state, seat) for seat in range(len(state.colonies))])

    game = new_game(note)
    for action in actions[:start]:
        game.apply(action)
    state = game.state
    turn = Turn(state.round, state.turn, start, _chances_now(state))
    turn.events += state.events if not start else []
    for position, action in enumerate(actions[start:], start + 1):
        ends.clear()
        events = game.apply(action)
        for views in ends:
            turn.phases[views[0].phase] = network.shipped().chances(views, views[0].phase)
        cut = next((n for n, e in enumerate(events) if isinstance(e, TurnBegan)), len(events))
        turn.events += events[:cut]
        if cut < len(events) or state.winners:
            turn.stop = position
            yield turn
            turn = Turn(state.round, state.turn, position, turn.after, events=events[cut:])


def _chances_now(state: State) -> Chances:
    """The network judges only the ends of phases, so take the previous phase as just ended."""
    views = [view_of(state, seat) for seat in range(len(state.colonies))]
    earlier = {Phase.FIGHT: Phase.EVENT, Phase.NEST: Phase.FIGHT}
    return network.shipped().chances(views, earlier.get(state.phase, Phase.WORKER))


class Verdict(NamedTuple):
    """How one decision compares with `expert`'s."""

    view: View
    played: Action
    better: Action  # `expert`'s choice, which may be the same
    cost: float  # in the chance of winning; never below 0

    @property
    def is_mistake(self) -> bool:
        return self.cost > NOISE


def verdict(view: View, played: Action) -> Verdict | None:
    """None where there was no choice, or one that the evaluator cannot weigh."""
    if isinstance(played, Offer | Call | Concede) or view.ask is Ask.CALL:
        return None
    judge = search.Judge(view, network.shipped())
    if view.ask is Ask.TRADE and view.offer and (view.payments() or view.offer.kind is None):
        better = trading.decide(judge, Random(0)) or played
    elif search.candidates(judge) != [played]:
        better = search.best(judge)
    else:
        return None
    theirs, ours = judge.scores([played, better])
    cost = _chance(judge, better) - _chance(judge, played) if ours > theirs else 0
    return Verdict(view, played, better, max(0, cost))


def _chance(judge: search.Judge, move: Action) -> float:
    prospects = judge.prospects(move)
    odds = judge.network.outputs(judge.rows(prospects))[:, 1].tolist()
    return math.fsum(p.chance / (1 + math.exp(-x)) for p, x in zip(prospects, odds, strict=True))


class Cause(Enum):
    MISTAKE = auto()
    GOOD_PLAY = auto()
    CONCESSION = auto()
    TRADE = auto()
    DRAW = auto()
    EVENT = auto()
    CARDS = auto()  # the right move, with the cards against it

    @property
    def is_choice(self) -> bool:
        return self in (Cause.MISTAKE, Cause.GOOD_PLAY, Cause.CONCESSION, Cause.TRADE)


class TurningPoint(NamedTuple):
    turn: Turn
    cause: Cause
    position: int  # the best one to look at
    mistake: Verdict | None = None


def turning_points(all_turns: Sequence[Turn], timeline: Timeline) -> list[TurningPoint]:
    """The turns that moved the chances most, in the order of play."""
    ranked = sorted(all_turns, key=lambda turn: -abs(turn.swings[turn.most_affected]))
    large = [t for t in ranked[1:] if abs(t.swings[t.most_affected]) > _LEAST_SWING]
    chosen = [*ranked[:1], *large][:MOST_TURNING_POINTS]
    return [_explained(turn, timeline) for turn in sorted(chosen, key=lambda turn: turn.start)]


def _explained(turn: Turn, timeline: Timeline) -> TurningPoint:
    mistakes = []
    for position in range(turn.start, turn.stop):
        action, game = timeline.actions[position], timeline.game_at(position)
        if isinstance(action, Concede) or (
            game.state.ask is Ask.CALL and position == len(timeline.actions) - 1
        ):
            return TurningPoint(turn, Cause.CONCESSION, position)
        found = verdict(game.view(game.state.asked), action)
        if found and found.is_mistake and 0 < -turn.swings[found.view.seat] < 2.5 * found.cost:
            mistakes.append(TurningPoint(turn, Cause.MISTAKE, position, found))
    if mistakes:
        return max(mistakes, key=lambda point: point.mistake.cost if point.mistake else 0)

    seat = turn.most_affected
    drawn = traded = turn.phases.get(Phase.WORKER, turn.before)
    if any(isinstance(event, Traded) for event in turn.events):
        drawn = _chances_now(timeline.game_at(turn.start).state)
    rolled = turn.phases.get(Phase.EVENT, traded)
    play = Cause.GOOD_PLAY if turn.after[turn.seat] > rolled[turn.seat] else Cause.CARDS
    parts = {
        Cause.DRAW: drawn[seat] - turn.before[seat],
        Cause.TRADE: traded[seat] - drawn[seat],
        Cause.EVENT: rolled[seat] - traded[seat],
        play: turn.after[seat] - rolled[seat],
    }
    cause = max(parts, key=lambda part: parts[part] * turn.swings[seat])
    if cause is Cause.GOOD_PLAY and not any(
        isinstance(e, Fought | Hatched | Marched) for e in turn.events
    ):
        cause = Cause.CARDS
    return TurningPoint(turn, cause, _where_to_look(turn, cause, timeline))


def _where_to_look(turn: Turn, cause: Cause, timeline: Timeline) -> int:
    """Just after the draw, the trade or the roll; or just before the turn's last move."""
    positions = range(turn.start, turn.stop)
    if shows_it := {Cause.DRAW: Drew, Cause.TRADE: Traded, Cause.EVENT: Rolled}.get(cause):
        seen = (n for n in positions if any(type(e) is shows_it for e in timeline.events[n]))
        return next(seen, turn.stop)
    moves = (n for n in positions if isinstance(timeline.actions[n], Attack | March | Meld))
    return max(moves, default=turn.stop - 1)
