"""The turns that moved the chances most. One that no single cause explains is left out."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from anthill.actions import Accept, Ask, Concede, Defend, Offer, Pass
from anthill.bots.proposals import propose
from anthill.events import Event, Fought
from anthill.interventions import Forfeit, Intervention
from anthill.review.course import Cause, ReviewedTurn, chances_after
from anthill.review.verdicts import NOISE, Verdict, edge
from anthill.timeline import Timeline

MAX_TURNING_POINTS = 5
_LEAST_SWING, _MOST_TRIED = 0.05, 15
_MOST_OF_IT = 0.6


class TurningPoint(NamedTuple):
    turn: ReviewedTurn
    cause: Cause
    position: int  # the best one to look at
    events: Sequence[Event] = ()  # of luck, or a concession
    choice: Verdict | None = None  # for a good move, `played` is the proposed one that it beat


def turning_points(
    all_turns: Sequence[ReviewedTurn],
    timeline: Timeline,
    verdict_at: Callable[[int], Verdict | None],
) -> list[TurningPoint]:
    """In the order of play."""
    ranked = sorted(all_turns, key=lambda turn: -abs(turn.swings[turn.most_affected]))
    explained = (_explained(turn, timeline, verdict_at) for turn in ranked[:_MOST_TRIED])
    chosen = islice(filter(None, explained), MAX_TURNING_POINTS)
    return sorted(chosen, key=lambda point: point.position)


def _explained(
    turn: ReviewedTurn, timeline: Timeline, verdict_at: Callable[[int], Verdict | None]
) -> TurningPoint | None:
    seat = turn.most_affected
    if abs(swing := turn.swings[seat]) < _LEAST_SWING:
        return None
    for position in range(turn.start, turn.stop):
        action, is_last = timeline.actions[position], position == len(timeline.actions) - 1
        is_concession = isinstance(action, Concede | Forfeit)
        if is_concession or (is_last and timeline.game_at(position).state.ask is Ask.CALL):
            return TurningPoint(turn, Cause.CONCESSION, position, timeline.events[position + 1])
    shares = [
        (step.swing(seat) / swing, TurningPoint(turn, step.cause, step.position, step.events))
        for step in turn.steps
        if not step.cause.is_choice
    ]
    if max((share for share, _ in shares), default=0) < 1:
        shares += _moves(turn, timeline, verdict_at)
    share, point = max(shares, key=lambda pair: pair[0], default=(0, None))
    return point if share >= _MOST_OF_IT else None


def _moves(
    turn: ReviewedTurn, timeline: Timeline, verdict_at: Callable[[int], Verdict | None]
) -> Iterator[tuple[float, TurningPoint]]:
    """Those that may explain a turn, each with its share of its own seat's swing."""
    for position in range(turn.start, turn.stop):
        game, action = timeline.game_at(position), timeline.actions[position]
        if isinstance(action, Intervention):
            continue
        view = game.view(game.state.asked)
        step = next(step for step in turn.steps if step.position > position)
        swing, proposed = turn.swings[view.seat], propose(view)
        if abs(swing) < _LEAST_SWING:
            continue
        if isinstance(action, Defend):
            gain = chances_after(game, action)[view.seat] - chances_after(game, Pass())[view.seat]
            fought = [e for e in timeline.events[position + 1] if isinstance(e, Fought)]
            share = min(gain / swing, step.swing(view.seat) / swing)
            yield share, TurningPoint(turn, Cause.ANSWER, position + 1, fought)
        if swing < 0 and (found := verdict_at(position)) and found.is_mistake:
            # The turn's later draws and dice may have done the same to the better move.
            spared = chances_after(game, found.better, whole_turn=True)[view.seat]
            cost = min(found.points / 100, spared - turn.after[view.seat])
            yield cost / -swing, TurningPoint(turn, Cause.MISTAKE, position, (), found)
        is_a_trade = isinstance(action, Offer) or (view.ask is Ask.TRADE and type(action) is Accept)
        if swing > 0 and action != proposed and not is_a_trade:
            good = Verdict(view, proposed, action, edge(game, action, proposed))
            if good.points > NOISE:
                share = min(good.points / 100, step.swing(view.seat)) / swing
                yield share, TurningPoint(turn, Cause.GOOD_MOVE, position, (), good)
