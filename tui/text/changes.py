"""What has changed on the board: a mark for each square, and a sentence or two for them all."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from itertools import pairwise
from typing import NamedTuple

from anthill import events as ev
from anthill.board import square_name
from anthill.phases.event import EVENTS
from anthill.state import Phase
from tui.text.words import listed

_MOST_SQUARES = 4  # to name in a row
_MOST_LETTERS = 100  # three rows beside the smallest board


class Fate(StrEnum):
    """Each value is its sign on the board."""

    WON = "*"  # it was empty
    TAKEN = "@"  # it was another colony's, until a fight or an event emptied it
    LOST = "×"  # it is empty now
    STRUCK = "~"  # ants died, but their colony still has it


class Change(NamedTuple):
    square: int
    before: int | None  # its owner
    after: int | None
    ants: int  # gained or lost


class RecapStep(NamedTuple):
    """A phase, or a part of one, that changed the board."""

    seat: int  # whose turn it was
    phase: Phase
    changes: tuple[Change, ...]
    events: tuple[ev.Event, ...]


class Recap(NamedTuple):
    fates: tuple[tuple[int, Fate], ...] = ()
    sentence: str = ""
    hurt: frozenset[int] = frozenset()  # those of the fates that befell the reader's own squares


def recap(steps: Sequence[RecapStep], names: Sequence[str], reader: int, me: int) -> Recap:
    """`me` is called "you". On a shared keyboard that is nobody, whoever the `reader` is."""
    sentence = _sum_up(steps, names, me, with_broods=True)
    if len(sentence) > _MOST_LETTERS:
        sentence = _sum_up(steps, names, me, with_broods=False) or sentence
    fates = tuple(_fates(steps))
    mine = {change.square for step in steps for change in step.changes if change.before == reader}
    hurt = frozenset(square for square, fate in fates if square in mine and fate is not Fate.WON)
    return Recap(fates, sentence, hurt)


def _fates(steps: Sequence[RecapStep]) -> Iterable[tuple[int, Fate]]:
    stories: dict[int, list[Change]] = {}
    for step in steps:
        for change in step.changes:
            stories.setdefault(change.square, []).append(change)
    wounded = {square for step in steps for event in step.events for square in _deaths(event)}
    for square, story in stories.items():
        owner = story[-1].after
        if owner is None:
            yield square, Fate.LOST
        elif any(change.before not in (None, owner) for change in story):
            yield square, Fate.TAKEN
        elif any(change.before is None for change in story):
            yield square, Fate.WON
        elif square in wounded:
            yield square, Fate.STRUCK


def _deaths(event: ev.Event) -> tuple[int, ...]:
    """A stack also shrinks when its ants move on, and that is no blow."""
    if isinstance(event, ev.Fought):
        return (event.attack.target, event.attack.source) if event.lost else (event.attack.target,)
    if isinstance(event, ev.Overran):
        return tuple(square for square, _ in event.stacks)
    return (event.square,) if isinstance(event, ev.Killed) else ()


def _sum_up(steps: Sequence[RecapStep], names: Sequence[str], me: int, with_broods: bool) -> str:
    def name(seat: int) -> str:
        return "you" if seat == me else names[seat]

    def subject(seat: int) -> str:
        return "You" if seat == me else names[seat]

    fallen = [e for step in steps for e in step.events if isinstance(e, ev.Eliminated)]
    conceded = {event.seat for event in fallen if event.conceded}

    def changes(seat: int, phase: Phase) -> list[Change]:
        theirs = (step for step in steps if (step.seat, step.phase) == (seat, phase))
        return [c for step in theirs for c in step.changes if c.before not in conceded]

    sentences = []
    for seat in dict.fromkeys(step.seat for step in steps):
        deeds = _fighting(changes(seat, Phase.FIGHT), seat, me)
        if with_broods and (brood := sum(c.ants for c in changes(seat, Phase.NEST))):
            deeds.append(f"hatched {brood}")
        if deeds:
            sentences.append(f"{subject(seat)} {listed(deeds)}.")
    for step in steps:
        if step.phase is Phase.EVENT:
            losses = [
                f"{name(seat)} {_squares(lost)}"
                for seat in range(len(names))
                if (lost := [c.square for c in step.changes if c.before == seat])
            ]
            sentences.append(f"{listed(_killers(step.events))} cost {'; '.join(losses)}.")
    for seat, gave_up in fallen:
        fell = "conceded" if gave_up else "are out" if seat == me else "is out"
        sentences.append(f"{subject(seat)} {fell}.")
    return " ".join(sentences)


def _fighting(changes: Sequence[Change], seat: int, me: int) -> list[str]:
    entered = [c.square for c in changes if c.after == seat and c.ants > 0]
    blows = [c for c in changes if c.before not in (None, seat)]
    emptied = {c.square for c in blows if c.after != c.before}
    deeds: dict[str, list[int]] = {}
    for blow in blows:
        verb = "took" if blow.square in entered else "cleared" if blow.square in emptied else "hit"
        deeds.setdefault(f"{verb} your" if blow.before == me else verb, []).append(blow.square)
    if marched := [square for square in entered if square not in emptied]:
        deeds["marched to"] = marched
    if blows and not entered:
        deeds["lost"] = [c.square for c in changes if c.before == seat and c.after is None]
    return [f"{verb} {_squares(squares)}" for verb, squares in deeds.items() if squares]


def _killers(events: Sequence[ev.Event]) -> Iterable[str]:
    return dict.fromkeys(
        EVENTS[roll.roll][0]
        for roll, then in pairwise(events)
        if isinstance(roll, ev.Rolled) and isinstance(then, ev.Struck)
    )


def _squares(squares: Iterable[int]) -> str:
    names = list(map(square_name, dict.fromkeys(squares)))
    return " ".join(names) if len(names) <= _MOST_SQUARES else f"{len(names)} squares"
