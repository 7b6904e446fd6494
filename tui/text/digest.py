"""Shortens a turn's log lines, for a screen that has no room for them all."""

from collections.abc import Sequence
from typing import NamedTuple

from anthill import events as ev
from anthill.actions import Ask
from anthill.board import square_name
from tui.text import words
from tui.text.narration import LogLine, Narrator, Tone


class Digest(NamedTuple):
    """A turn in short: its routine moves as phrases, and a line for each thing that matters."""

    routine: list[str]  # phrases about the player whose turn it is, such as "hatches 5"
    lines: list[LogLine]  # captures, deaths, votes and the end of the game


def digest_turn(lines: Sequence[LogLine], narrator: Narrator) -> Digest:
    """Shorten the lines under one turn's heading.

    All of the turn's fighting becomes one line, and so do all the deaths from its event rolls.
    """
    events = [line.event for line in lines if line.event is not None]
    fights = [event for event in events if isinstance(event, ev.Fought)]
    deaths = [event for event in events if isinstance(event, ev.Killed)]
    routine = []
    kept = []
    for line in lines:
        match line.event:
            case ev.Rolled(_, roll):
                routine.append(words.event_name(roll))
            case ev.Traded(seat, rival):
                routine.append(f"{narrator.verb(seat, 'trade')} with {narrator.name(rival)}")
            case ev.Marched(seat, march):
                routine.append(f"{narrator.verb(seat, 'march')} {len(march.steps)}")
            case ev.Hatched(seat, _, ants):
                routine.append(f"{narrator.verb(seat, 'hatch')} {ants}")
            case ev.Regrouped(seat):
                routine.append(narrator.verb(seat, "regroup"))
            case ev.Killed() as death:
                if death is deaths[0]:
                    kept.append(line._replace(text=_describe_deaths(deaths, narrator)))
            case ev.Fought() as fight:
                if fight is fights[0]:
                    kept.append(line._replace(text=_describe_fights(fights, events, narrator)))
            case ev.Attacked() if not fights:
                kept.append(line)  # the defender has yet to answer
            case ev.Overran() | ev.MovedIn() if fights:
                pass  # the fight's line covers these
            case None | ev.Called() | ev.Declined(_, Ask.CALL) | ev.Ended():
                kept.append(line)
            case _ if line.is_capture_or_death:
                kept.append(line)
    return Digest(routine, kept)


def _describe_deaths(deaths: Sequence[ev.Killed], narrator: Narrator) -> str:
    """Say where each colony lost ants: "ann loses c4; you lose d5 e5"."""
    clauses = []
    for seat in dict.fromkeys(death.seat for death in deaths):
        squares = words.squares(death.square for death in deaths if death.seat == seat)
        clauses.append(f"{narrator.clause(seat, 'lose')} {squares}")
    return "; ".join(clauses)


def _describe_fights(
    fights: Sequence[ev.Fought], events: Sequence[ev.Event], narrator: Narrator
) -> str:
    """Give the result of a turn's fighting: "ann takes your c4, loses 2"."""
    last_fight = fights[-1]
    attacker = last_fight.seat
    taken: list[int] = []
    overrun: list[int] = []
    for event in events:
        if isinstance(event, ev.MovedIn):
            taken.extend(event.squares)
        elif isinstance(event, ev.Overran):
            overrun.extend(square for square, _ in event.stacks)
    targets = [last_fight.attack.target, *overrun]
    killed = sum(fight.killed for fight in fights)
    lost = sum(fight.lost for fight in fights)

    if overrun:
        action = narrator.clause(attacker, "overrun")
    elif taken:
        action = narrator.clause(attacker, "take")
    else:
        action = f"{narrator.clause(attacker, 'kill')} {killed} on"
    target_names = " ".join(square_name(square) for square in targets)
    text = f"{action} {narrator.possessive(last_fight.rival)} {target_names}"

    if overrun and taken != targets:
        return f"{text}, {narrator.verb(attacker, 'take')} {len(taken) or 'none'}"
    if lost:
        return f"{text}, {narrator.verb(attacker, 'lose')} {lost}"
    return text


def last_turns(lines: Sequence[LogLine], max_turns: int) -> list[list[LogLine]]:
    """Return the lines of a log's latest turns, a list for each, oldest first. Chat is left out."""
    # The log may be very long, so it is read from its end.
    turns: list[list[LogLine]] = [[]]
    for line in reversed(lines):
        if line.tone is not Tone.CHAT:
            turns[-1].append(line)
        if isinstance(line.event, ev.TurnBegan):
            if len(turns) == max_turns:
                break
            turns.append([])
    return [turn[::-1] for turn in reversed(turns) if turn]
