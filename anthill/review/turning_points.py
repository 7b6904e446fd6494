"""A game's turning points: the turns that changed the chances of winning most.

A turning point is the whole turn. It is labelled as luck or as a choice by the part of the turn in
which the chance moved most, and that is all that the label claims.

A *swing* is the change in a seat's chance of winning. A *position* is a number: how many moves
have been played.
"""

from collections.abc import Sequence
from enum import Enum, auto
from itertools import chain
from typing import NamedTuple

from anthill.actions import Ask
from anthill.bots.judgement import best_meld
from anthill.events import Event, Fought, TurnBegan
from anthill.review.course import ChanceChange, Part, ReviewedTurn, chances_after
from anthill.timeline import Timeline

MAX_TURNING_POINTS = 5
_MIN_SWING = 0.08  # a turn that changes the chance of winning by less than this is ignored
_NEAR_TIE_RATIO = 0.75  # a step with this share of the largest step's swing is named beside it


class Alternative(Enum):
    """What else the mover could have done, in the part of a turn that moved the chances most.

    The chances also move where there was nothing better to do, as the network corrects its last
    estimate. A bare label of "choice" would blame the player for that.
    """

    NONE = auto()  # nothing was drawn, rolled or chosen: there was no meld to play, for example
    SAME = auto()  # the mover's chance fell, at the very move that `expert` would have made
    NO_BETTER = auto()  # the mover's chance fell, and would have with `expert`'s move too
    BETTER = auto()  # the mover's chance fell, and `expert`'s move would have saved most of that
    NOT_JUDGED = auto()

    @property
    def clears_the_mover(self) -> bool:
        """Whether the chance fell at a move that `expert` would have done little to improve."""
        return self in (Alternative.SAME, Alternative.NO_BETTER)


class TurningPoint(NamedTuple):
    """A turn that changed the chances greatly."""

    turn: ReviewedTurn
    seat: int  # the seat whose chance moved most
    step: ChanceChange  # the part of the turn that moved that chance most
    events: Sequence[Event]  # all that happened in the turn
    alternative: Alternative = Alternative.NOT_JUDGED
    close_second: ChanceChange | None = None  # a part that moved the chance nearly as much

    @property
    def is_choice(self) -> bool:
        """Whether the chance moved most where a player had a choice to make."""
        return not self.step.part.is_luck and self.alternative is not Alternative.NONE

    @property
    def position(self) -> int:
        """The position just after the turn."""
        return self.turn.stop


def turning_points(turns: Sequence[ReviewedTurn], timeline: Timeline) -> list[TurningPoint]:
    """Return a game's largest turning points, in the order of play."""
    points: list[TurningPoint] = []
    for turn in sorted(turns, key=lambda turn: -abs(turn.swings[turn.most_affected])):
        seat = turn.most_affected
        if len(points) == MAX_TURNING_POINTS or abs(turn.swings[seat]) < _MIN_SWING:
            break
        step = _largest_step(turn, seat)
        second = close_second_to(step, turn, seat)
        if second and _alternative_to(second, turn, timeline).clears_the_mover:
            second = None
        point = TurningPoint(
            turn=turn,
            seat=seat,
            step=step,
            events=_events_of(turn, timeline),
            alternative=_alternative_to(step, turn, timeline),
            close_second=second,
        )
        points.append(point)
    return sorted(points, key=lambda point: point.position)


def close_second_to(step: ChanceChange, turn: ReviewedTurn, seat: int) -> ChanceChange | None:
    """Return another part of the turn that moved a seat's chance nearly as much as `step`."""

    def share(other: ChanceChange) -> float:
        return other.swing(seat) / step.swing(seat)

    others = [
        other
        for other in turn.steps
        if other.events and other.part not in (Part.WAITING, step.part)
    ]
    second = max(others, key=share, default=None)
    return second if second and share(second) >= _NEAR_TIE_RATIO else None


def largest_lasting_point(
    points: Sequence[TurningPoint], turns: Sequence[ReviewedTurn], seat: int
) -> TurningPoint | None:
    """Return the turning point that moved a seat's chance most, of those that were never undone.

    A swing is undone if a later turn ends with the chance back where it was before the swing. A
    fall at the seat's own sound move is left out too: named alone, it would read as a blunder.
    """
    lasting = []
    for point in points:
        if point.turn.seat == seat and point.alternative.clears_the_mover:
            continue
        swing = point.turn.swings[seat]
        before = point.turn.before[seat]
        later_turns = [turn for turn in turns if turn.stop >= point.position]
        if all((turn.after[seat] - before) * swing > 0 for turn in later_turns):
            lasting.append(point)
    return max(lasting, key=lambda point: abs(point.turn.swings[seat]), default=None)


def _largest_step(turn: ReviewedTurn, seat: int) -> ChanceChange:
    """Return the step that moved a seat's chance furthest in the direction of the whole turn."""
    direction = 1 if turn.swings[seat] > 0 else -1
    return max(turn.steps, key=lambda step: direction * step.swing(seat))


def _has_luck_or_choice(step: ChanceChange, timeline: Timeline) -> bool:
    """Tell whether a step had luck or a choice in it."""
    if step.part is Part.WAITING:
        return False
    if step.events:
        return True
    game = timeline.game_at(max(0, step.position - 1))
    view = game.view(game.state.asked)
    if step.part is Part.FIGHT:
        return view.ask is Ask.FIGHT and bool(view.attacks())
    return step.part is Part.HATCH and view.ask is Ask.NEST and best_meld(view) is not None


def _alternative_to(step: ChanceChange, turn: ReviewedTurn, timeline: Timeline) -> Alternative:
    """Work out what else the mover could have done. Only a fall at a fight or hatch is judged."""
    if not _has_luck_or_choice(step, timeline):
        return Alternative.NONE
    fall = -step.swing(turn.seat)
    if step.part not in (Part.FIGHT, Part.HATCH) or fall <= 0:
        return Alternative.NOT_JUDGED
    was_defended = any(isinstance(event, Fought) and event.answer for event in step.events)
    is_last_turn = turn.stop == len(timeline.actions)
    if was_defended and not is_last_turn:
        return Alternative.NOT_JUDGED  # the rival's defence was a real choice too
    previous_step = turn.steps[turn.steps.index(step) - 1]
    with_experts_move = chances_after(timeline.game_at(previous_step.position))
    is_game_open = 0 < step.after[turn.seat] < 1
    if is_game_open and with_experts_move == step.after:
        return Alternative.SAME  # only the same position gives exactly the same estimate
    if with_experts_move[turn.seat] - step.after[turn.seat] < fall / 2:
        return Alternative.NO_BETTER
    return Alternative.NOT_JUDGED if was_defended else Alternative.BETTER


def _events_of(turn: ReviewedTurn, timeline: Timeline) -> list[Event]:
    """Return a turn's events, without the one that begins it."""
    events = list(chain.from_iterable(timeline.events[turn.start : turn.stop + 1]))
    starts = [index for index, event in enumerate(events) if isinstance(event, TurnBegan)]
    own_start = next((at for at in starts if events[at] == TurnBegan(turn.seat, turn.round)), -1)
    stop = next((at for at in starts if at > own_start), len(events))
    return events[own_start + 1 : stop]
