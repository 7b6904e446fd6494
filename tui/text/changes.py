"""A recap of what changed on the board: the squares to mark, and a short summary."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from anthill import events as ev
from anthill.board import square_name
from anthill.state import Phase
from tui.text import words

MAX_NAMED_SQUARES = 4  # a longer list is given as a count
MAX_SUMMARY_LENGTH = 100  # three rows beside the smallest board


class Change(NamedTuple):
    """A change in the owner of one square, or in the number of its ants."""

    square: int
    before: int | None  # the owner's seat, or None if the square was empty
    after: int | None
    ants: int  # positive if gained, negative if lost


class RecapStep(NamedTuple):
    """A phase, or a part of one, that changed the board."""

    seat: int  # whose turn it was
    phase: Phase
    changes: tuple[Change, ...]
    events: tuple[ev.Event, ...]


class Recap(NamedTuple):
    """What a player is shown of the changes since their last move."""

    # The squares to mark: those that changed hands, and those on which ants died.
    changed: frozenset[int] = frozenset()
    sentence: str = ""
    hurt: frozenset[int] = frozenset()  # the marked squares on which the reader lost ants
    events: tuple[ev.Event, ...] = ()  # those that made the changes


def build_recap(
    steps: Sequence[RecapStep], names: Sequence[str], reader: int, me: int, with_broods: bool = True
) -> Recap:
    """Build the recap of `steps` for the seat `reader`.

    The seat `me` is called "you". On a shared keyboard it is `NOBODY`, whoever the reader is.
    `with_broods` also says how many ants each colony hatched, if the summary stays short.
    """
    summary = _summarise(steps, names, me, with_broods)
    if len(summary) > MAX_SUMMARY_LENGTH:
        summary = _summarise(steps, names, me, with_broods=False) or summary

    changes = [change for step in steps for change in step.changes]
    events = [event for step in steps for event in step.events]
    # A stack also shrinks when its ants move on, so deaths are read from the events.
    struck = {square for event in events for square in _squares_with_deaths(event)}
    changed = set()
    hurt = set()
    for change in changes:
        if change.before != change.after or change.square in struck:
            changed.add(change.square)
            if change.before == reader:
                hurt.add(change.square)
    return Recap(
        changed=frozenset(changed), sentence=summary, hurt=frozenset(hurt), events=tuple(events)
    )


def _squares_with_deaths(event: ev.Event) -> list[int]:
    match event:
        case ev.Fought() if event.lost:
            return [event.attack.target, event.attack.source]
        case ev.Fought():
            return [event.attack.target]
        case ev.Overran():
            return [square for square, _ in event.stacks]
        case ev.Killed():
            return [event.square]
    return []


def _summarise(steps: Sequence[RecapStep], names: Sequence[str], me: int, with_broods: bool) -> str:
    """Say what each colony did, then what the event rolls cost, and then who is out.

    `with_broods` also says how many ants each colony hatched.
    """
    subjects = ["You" if seat == me else name for seat, name in enumerate(names)]
    events = [event for step in steps for event in step.events]
    eliminations = [event for event in events if isinstance(event, ev.Eliminated)]
    conceded = {event.seat for event in eliminations if event.conceded}

    def changes_made(seat: int, phase: Phase) -> list[Change]:
        """Return the changes in a seat's phase, except the removal of a colony that conceded."""
        found: list[Change] = []
        for step in steps:
            if step.seat == seat and step.phase is phase:
                found.extend(change for change in step.changes if change.before not in conceded)
        return found

    sentences = []
    for seat in dict.fromkeys(step.seat for step in steps):
        phrases = _describe_fighting(changes_made(seat, Phase.FIGHT), seat, me)
        refilled = _refilled_squares(steps, seat)
        if refilled:
            phrases.append(f"refilled {_name_or_count(refilled)} with new ants")
        brood = sum(change.ants for change in changes_made(seat, Phase.NEST))
        if with_broods and brood:
            phrases.append(f"hatched {brood}")
        if phrases:
            sentences.append(f"{subjects[seat]} {words.listed(phrases)}.")
    for step in steps:
        if step.phase is Phase.EVENT:
            sentences.append(_describe_event_losses(step, names, me))
    for elimination in eliminations:
        subject = subjects[elimination.seat]
        if elimination.conceded:
            sentences.append(f"{subject} conceded.")
        elif elimination.seat == me:
            sentences.append(f"{subject} are out.")
        else:
            sentences.append(f"{subject} is out.")
    return " ".join(sentences)


def _describe_fighting(changes: Sequence[Change], seat: int, me: int) -> list[str]:
    """Return a phrase for each thing that `seat` did in its Fight phases: "took your c4"."""
    entered = [change.square for change in changes if change.after == seat and change.ants > 0]
    hits = [change for change in changes if change.before not in (None, seat)]
    cleared = {hit.square for hit in hits if hit.after != hit.before}

    squares_by_verb: dict[str, list[int]] = {}
    for hit in hits:
        if hit.square in entered:
            verb = "took"
        elif hit.square in cleared:
            verb = "cleared"
        else:
            verb = "hit"
        if hit.before == me:
            verb += " your"
        squares_by_verb.setdefault(verb, []).append(hit.square)
    squares_by_verb["marched to"] = [square for square in entered if square not in cleared]
    if hits and not entered:
        squares_by_verb["lost every attacker on"] = [
            change.square for change in changes if change.before == seat and change.after is None
        ]
    return [
        f"{verb} {_name_or_count(squares)}" for verb, squares in squares_by_verb.items() if squares
    ]


def _refilled_squares(steps: Sequence[RecapStep], seat: int) -> list[int]:
    """Return the squares on which `seat` lost a whole attacking stack, and then hatched."""
    emptied = set()
    refilled = []
    for step in steps:
        if step.seat != seat:
            continue
        has_fight = any(isinstance(event, ev.Fought) for event in step.events)
        for change in step.changes:
            if has_fight and change.before == seat and change.after is None:
                emptied.add(change.square)
            elif step.phase is Phase.NEST and change.after == seat and change.square in emptied:
                refilled.append(change.square)
    return refilled


def causes_of_death(events: Iterable[ev.Event]) -> list[str]:
    """Name each rolled event that killed any ants, once."""
    causes = []
    last_rolled = ""
    for event in events:
        if isinstance(event, ev.Rolled):
            last_rolled = words.event_name(event.roll)
        elif isinstance(event, ev.Killed) and last_rolled:
            causes.append(last_rolled)
    return list(dict.fromkeys(causes))


def _describe_event_losses(step: RecapStep, names: Sequence[str], me: int) -> str:
    """Say which squares an Event phase cost each colony: "Spider cost you c4."."""
    losses = []
    for seat, name in enumerate(names):
        lost = [change.square for change in step.changes if change.before == seat]
        if lost:
            loser = "you" if seat == me else name
            losses.append(f"{loser} {_name_or_count(lost)}")

    return f"{words.listed(causes_of_death(step.events))} cost {', and cost '.join(losses)}."


def _name_or_count(squares: Iterable[int]) -> str:
    """Name the squares if they are few, and otherwise say how many they are."""
    names = [square_name(square) for square in dict.fromkeys(squares)]
    if len(names) > MAX_NAMED_SQUARES:
        return f"{len(names)} squares"
    return " ".join(names)
