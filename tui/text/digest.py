"""A turn in short: its routine in one line, and a line for each capture or death."""

from collections.abc import Sequence
from typing import NamedTuple

from anthill import events as ev
from anthill.actions import Ask
from anthill.board import square_name
from anthill.phases.event import EVENTS
from tui.text import words
from tui.text.narration import LogLine, Narrator, Tone


class Digest(NamedTuple):
    routine: list[str]  # phrases about the player whose turn it is
    lines: list[LogLine]


def digest(lines: Sequence[LogLine], voice: Narrator) -> Digest:
    """Of the lines under one turn's heading."""
    events = [line.event for line in lines]
    fights = [event for event in events if isinstance(event, ev.Fought)]
    deaths = [event for event in events if isinstance(event, ev.Killed)]
    routine, kept = [], []
    for line in lines:
        match line.event:
            case ev.Rolled(_, roll):
                routine.append(EVENTS[roll][0])
            case ev.Traded(seat, rival):
                routine.append(f"{voice.verb(seat, 'trade')} with {voice.name(rival)}")
            case ev.Marched(seat, march):
                routine.append(f"{voice.verb(seat, 'march')} {len(march.steps)}")
            case ev.Hatched(seat, _, ants):
                routine.append(f"{voice.verb(seat, 'hatch')} {ants}")
            case ev.Regrouped(seat):
                routine.append(voice.verb(seat, "regroup"))
            case ev.Killed() as death:
                if death is deaths[0]:
                    kept.append(line._replace(text=_losses(deaths, voice)))
            case ev.Fought() as fight:
                if fight is fights[0]:
                    kept.append(line._replace(text=_outcome(fights, events, voice)))
            case ev.Attacked() if not fights:
                kept.append(line)
            case ev.Overran() | ev.MovedIn() if fights:
                pass  # the fight's line has it
            case None | ev.Called() | ev.Declined(_, Ask.CALL) | ev.Ended():
                kept.append(line)
            case _ if line.grave:
                kept.append(line)
    return Digest(routine, kept)


def _losses(deaths: Sequence[ev.Killed], voice: Narrator) -> str:
    return "; ".join(
        f"{voice.does(seat, 'lose')} {words.squares(d.square for d in deaths if d.seat == seat)}"
        for seat in dict.fromkeys(death.seat for death in deaths)
    )


def _outcome(
    fights: Sequence[ev.Fought], events: Sequence[ev.Event | None], voice: Narrator
) -> str:
    seat, rival, attack, *_ = fights[-1]
    taken = [square for e in events if isinstance(e, ev.MovedIn) for square in e.squares]
    overrun = dict(stack for e in events if isinstance(e, ev.Overran) for stack in e.stacks)
    killed, lost = sum(f.killed for f in fights), sum(f.lost for f in fights)
    line, cost = [attack.target, *overrun], f", {voice.verb(seat, 'lose')} {lost}" if lost else ""
    if overrun:
        deed = voice.does(seat, "overrun")
        cost = cost if taken == line else f", {voice.verb(seat, 'take')} {len(taken) or 'none'}"
    else:
        deed = voice.does(seat, "take") if taken else f"{voice.does(seat, 'kill')} {killed} on"
    return f"{deed} {voice.whose(rival)} {' '.join(map(square_name, line))}{cost}"


def last_turns(lines: Sequence[LogLine], most: int) -> list[list[LogLine]]:
    """The end of a log, cut before each turn's heading. Chat is left out."""
    turns: list[list[LogLine]] = [[]]
    for line in reversed(lines):
        if line.tone is not Tone.CHAT:
            turns[-1].append(line)
        if isinstance(line.event, ev.TurnBegan):
            if len(turns) == most:
                break
            turns.append([])
    return [turn[::-1] for turn in reversed(turns) if turn]
