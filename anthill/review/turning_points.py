"""The turning points of a game: the turns that changed the chances most, each with its cause.

Every draw, roll and move in such a turn is a possible cause, which accounts for some share of the
turn's swing. The turn is a turning point only if one cause accounts for most of it.

A *swing* is the change in a seat's chance of winning. A *position* is a number: how many moves
have been played. The *proposed* move is the default that the game offers to a human player.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from anthill.actions import Accept, Action, Ask, Concede, Defend, Offer, Pass
from anthill.bots.proposals import propose
from anthill.events import Event, Fought
from anthill.game import Game
from anthill.interventions import Forfeit, Intervention
from anthill.review.course import Cause, ReviewedTurn, chances_after
from anthill.review.verdicts import NOISE_POINTS, Verdict, advantage
from anthill.timeline import Timeline

MAX_TURNING_POINTS = 5
_MAX_TURNS_EXAMINED = 15
_MIN_SWING = 0.05  # a turn that changes the chance of winning by less than this is ignored
_MIN_SHARE = 0.6  # the fraction of a turn's swing that its cause must account for

# A function that returns the verdict on the move that was played at a position.
VerdictLookup = Callable[[int], Verdict | None]


class TurningPoint(NamedTuple):
    """A turn that changed the chances greatly, and the one thing that caused most of the change."""

    turn: ReviewedTurn
    cause: Cause
    position: int  # the position that shows the cause best
    events: Sequence[Event] = ()  # what happened, if the cause is luck or a concession
    # Set if the cause is a move. For a good move, `better` is that move, and `played` is the
    # proposed move that it beat.
    choice: Verdict | None = None


class _Explanation(NamedTuple):
    """A possible cause of a turn's swing, and the share of the swing that it accounts for."""

    share: float
    point: TurningPoint


def turning_points(
    all_turns: Sequence[ReviewedTurn], timeline: Timeline, verdict_at: VerdictLookup
) -> list[TurningPoint]:
    """Return a game's largest turning points, in the order of play."""
    largest_first = sorted(all_turns, key=lambda turn: -abs(turn.swings[turn.most_affected]))
    points = []
    for turn in largest_first[:_MAX_TURNS_EXAMINED]:
        point = _explain_turn(turn, timeline, verdict_at)
        if point is not None:
            points.append(point)
        if len(points) == MAX_TURNING_POINTS:
            break
    return sorted(points, key=lambda point: point.position)


def _explain_turn(
    turn: ReviewedTurn, timeline: Timeline, verdict_at: VerdictLookup
) -> TurningPoint | None:
    """Return a turn's main cause, or None if the turn changed little or had no single cause."""
    seat = turn.most_affected
    swing = turn.swings[seat]
    if abs(swing) < _MIN_SWING:
        return None
    concession = _find_concession(turn, timeline)
    if concession is not None:
        return concession

    explanations = []
    for step in turn.steps:
        if not step.cause.is_choice:
            point = TurningPoint(turn, step.cause, step.position, step.events)
            explanations.append(_Explanation(step.swing(seat) / swing, point))
    # Judging the moves is slow, so it is skipped if one piece of luck accounts for everything.
    if all(explanation.share < 1 for explanation in explanations):
        for position in range(turn.start, turn.stop):
            explanations += _explain_by_move(turn, position, timeline, verdict_at)
    if not explanations:
        return None
    best = max(explanations, key=lambda explanation: explanation.share)
    return best.point if best.share >= _MIN_SHARE else None


def _find_concession(turn: ReviewedTurn, timeline: Timeline) -> TurningPoint | None:
    """Return the point in a turn at which a seat conceded, or agreed to end the game, if any."""
    for position in range(turn.start, turn.stop):
        is_concession = isinstance(timeline.actions[position], Concede | Forfeit)
        is_last_move = position == len(timeline.actions) - 1
        if is_concession or (is_last_move and timeline.game_at(position).state.ask is Ask.CALL):
            return TurningPoint(turn, Cause.CONCESSION, position, timeline.events[position + 1])
    return None


def _explain_by_move(
    turn: ReviewedTurn, position: int, timeline: Timeline, verdict_at: VerdictLookup
) -> Iterator[_Explanation]:
    """Yield the ways in which the move at a position may explain its own seat's swing."""
    action = timeline.actions[position]
    if isinstance(action, Intervention):
        return
    game = timeline.game_at(position)
    seat = game.state.asked
    swing = turn.swings[seat]
    if abs(swing) < _MIN_SWING:
        return
    # A move is credited with no more than the swing of the step that it belongs to.
    step = next(step for step in turn.steps if step.position > position)

    if isinstance(action, Defend):
        gain = chances_after(game, action)[seat] - chances_after(game, Pass())[seat]
        fights = [event for event in timeline.events[position + 1] if isinstance(event, Fought)]
        share = min(gain / swing, step.swing(seat) / swing)
        yield _Explanation(share, TurningPoint(turn, Cause.ANSWER, position + 1, fights))

    if swing < 0:
        verdict = verdict_at(position)
        if verdict is not None and verdict.is_mistake:
            # The turn's later draws and dice may have done as much harm after the better move.
            chance_if_better = chances_after(game, verdict.better, whole_turn=True)[seat]
            cost = min(verdict.points / 100, chance_if_better - turn.after[seat])
            point = TurningPoint(turn, Cause.MISTAKE, position, choice=verdict)
            yield _Explanation(cost / -swing, point)
    else:
        verdict = _compare_with_proposal(game, action)
        if verdict is not None and verdict.points > NOISE_POINTS:
            gain = min(verdict.points / 100, step.swing(seat))
            point = TurningPoint(turn, Cause.GOOD_MOVE, position, choice=verdict)
            yield _Explanation(gain / swing, point)


def _compare_with_proposal(game: Game, action: Action) -> Verdict | None:
    """Return by how much a move beat the proposed one. A trade or the proposal itself gets None."""
    view = game.view(game.state.asked)
    proposed = propose(view)
    is_trade = isinstance(action, Offer) or (view.ask is Ask.TRADE and isinstance(action, Accept))
    if is_trade or action == proposed:
        return None
    return Verdict(view, played=proposed, better=action, points=advantage(game, action, proposed))
