"""The headline of a turning point, which is a turn that greatly changed the chances of winning."""

from collections.abc import Sequence

from anthill.events import Eliminated, Ended, Marched
from anthill.review.course import ChanceChange, Part, ReviewedTurn
from anthill.review.turning_points import Alternative, TurningPoint
from tui.text import words
from tui.text.review import describe_chance

_PLACES_IN_A_TURN = {
    Part.DRAW: "at the draw that began the turn",
    Part.TRADE: "at the trade",
    Part.DISCARD: "at the discard",
    Part.COVERED: "at the second draw, which Covered spots give",
    Part.ROLL: "at the roll",
    Part.FIGHT: "in the fight",
    Part.HATCH: "at the hatch",
    Part.RESUPPLY: "at the draw that ended the turn",
    Part.CONCESSION: "when the players agreed to stop",
}
# The same, for a part in which the player chose to do nothing.
_PLACES_OF_PASSES = {Part.FIGHT: "when no attack was made", Part.HATCH: "when nothing was hatched"}
# The same, for a part in which there was nothing to choose.
_PLACES_WITHOUT_A_CHOICE = {
    Part.DISCARD: "before the roll",
    Part.FIGHT: "when no attack was possible",
    Part.HATCH: "when the hand had no meld to hatch with",
    Part.WAITING: "at the end of the turn",
}


def _describe_swing(turn: ReviewedTurn, seat: int, possessive: str) -> str:
    """Say how a turn moved a seat's chance: "ann's chance of winning fell from 60% to 47%"."""
    verb = "rose" if turn.swings[seat] > 0 else "fell"
    before = describe_chance(turn.before[seat])
    after = describe_chance(turn.after[seat])
    return f"{possessive} chance of winning {verb} from {before} to {after}"


def describe_turning_point(point: TurningPoint, names: Sequence[str], seat: int) -> str:
    """Say how far a turn moved the chances, and in which part of it they moved most.

    The chance of `seat`, the one under review, is always given. Among three or four players, so is
    that of the rival whose chance moved most.
    """
    turn = point.turn
    shown_seat = seat if len(names) == 2 else point.seat
    swing = _describe_swing(turn, shown_seat, f"{names[shown_seat]}'s")
    subject = "It"
    if len(names) > 2:
        subject = f"{names[shown_seat]}'s chance"
        others = [each for each in range(len(names)) if each != shown_seat]
        other = seat
        if seat == shown_seat:
            other = max(others, key=lambda each: abs(turn.swings[each]))
        before = describe_chance(turn.before[other])
        after = describe_chance(turn.after[other])
        change = f"stayed at {after}" if before == after else f"went from {before} to {after}"
        swing += f", and {names[other]}'s {change}"
    where = _describe_largest_step(point, names, shown_seat)
    headline = f"Round {turn.round}, {names[turn.seat]}'s turn: {swing}. {subject} {where}."
    return f"{headline} {_describe_alternative(point, names, seat)}".strip()


def _describe_alternative(point: TurningPoint, names: Sequence[str], seat: int) -> str:
    """Say whether `expert` would have done better, where the mover's own chance fell.

    The seat under review is not told of a better move here: its mistakes are judged more closely.
    """
    mover = names[point.turn.seat]
    if point.alternative is Alternative.SAME:
        return f"The expert bot would have made the same move as {mover}."
    if point.alternative is Alternative.NO_BETTER:
        return f"With the expert bot's move, {mover}'s chance would have fallen too."
    if point.alternative is Alternative.BETTER and point.turn.seat != seat:
        move = "hatch" if point.step.part is Part.HATCH else "move in the fight"
        return f"With all hands known, the expert bot's {move} does better for {mover}."
    return ""


def _describe_largest_step(point: TurningPoint, names: Sequence[str], seat: int) -> str:
    """Say in which part of a turn a seat's chance moved most: "fell most at the roll (luck)"."""
    verb = "rose" if point.step.swing(seat) > 0 else "fell"
    if point.alternative is Alternative.NONE:
        place = f"{_place_without_a_choice(point.step)} (no choice)"
    else:
        place = _labelled_place(point.step, names)
    if point.close_second:
        second_place = _labelled_place(point.close_second, names)
        return f"{verb} most {place}, and nearly as much {second_place}"
    step_swing = abs(point.step.swing(point.seat))
    if step_swing < abs(point.turn.swings[point.seat]) / 2:
        size = words.count(round(100 * step_swing), "point")
        return f"{verb} in several steps. The largest, of {size}, was {place}"
    return f"{verb} most {place}"


def _labelled_place(step: ChanceChange, names: Sequence[str]) -> str:
    label = "luck" if step.part.is_luck else "a choice"
    return f"{_place_in_turn(step, names)} ({label})"


def _place_without_a_choice(step: ChanceChange) -> str:
    if any(isinstance(event, Ended) for event in step.events):
        return "when the game ended"
    return _PLACES_WITHOUT_A_CHOICE.get(step.part) or _PLACES_IN_A_TURN[step.part]


def _place_in_turn(step: ChanceChange, names: Sequence[str]) -> str:
    for event in step.events:
        if isinstance(event, Eliminated) and event.conceded:
            return f"when {names[event.seat]} conceded"
        if isinstance(event, Marched):
            return f"when {names[event.seat]} marched"
    if not step.events and step.part in _PLACES_OF_PASSES:
        return _PLACES_OF_PASSES[step.part]
    return _PLACES_IN_A_TURN[step.part]
