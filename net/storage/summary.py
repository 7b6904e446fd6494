"""A saved seat at a glance: who played, and how the game stands for the seat's owner."""

import os
from collections.abc import Sequence
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from anthill.events import Eliminated, Ended
from net.errors import ProtocolError, StorageError
from net.protocol.record.file_format import SavedRecord
from net.protocol.record.notes import Leave, open_note
from net.storage.seat import SeatFolder, read_played_time, read_record
from net.text import printable


class Outcome(StrEnum):
    PLAYING = "playing"
    WON = "won"
    DRAWN = "drawn"
    LOST = "lost"
    CONCEDED = "conceded"
    LEFT = "left"  # to a bot, whose result is not the player's


GIVEN_UP = (Outcome.CONCEDED, Outcome.LEFT)


class GameSummary(NamedTuple):
    """One seat's folder. `from_header` fills in who played, and `from_record` all of it."""

    path: str
    changed: int  # the time of the record's file; with its size, it tells when to read it again
    size: int
    played: int = 0  # nanoseconds since 1970
    known: bool = False  # the whole record has been read
    trouble: str = ""  # why the record cannot be read
    names: Sequence[str] = ()  # empty if the record is missing or damaged
    bots: Sequence[str] = ()  # for each seat; empty for a person
    seats: Sequence[int] = ()  # ours; none if we only watched
    outcomes: Sequence[str] = ()  # an `Outcome` for each of ours
    preset: str = ""
    options: str = ""
    round: int = 0
    squares: Sequence[int] = ()
    winners: Sequence[int] | None = None
    ending: str = ""
    originals: Sequence[str] = ()  # of a copy, its parent first
    take_backs: int = 0
    locked: bool = False
    desynced: bool = False
    hands_open: bool = False  # it is finished, and can be reviewed

    @property
    def folder(self) -> SeatFolder:
        return SeatFolder(Path(self.path))

    @property
    def game(self) -> str:
        return os.path.basename(self.path).partition("-")[0]  # noqa: PTH119  # 5,000 Paths are slow

    @property
    def players(self) -> list[str]:
        """Whose seat it is. A shared keyboard has several."""
        return [self.names[seat] for seat in self.seats]

    @property
    def name(self) -> str:
        return self.players[0] if self.seats else ""

    @property
    def watching(self) -> bool:
        return bool(self.names) and not self.seats

    @property
    def given_up(self) -> bool:
        """Conceded or left, in a game that went on, and that needs nothing more from this seat."""
        if not self.folder.done:
            return False
        whole = self if self.known else from_record(self)
        return whole.winners is None and any(end in GIVEN_UP for end in whole.outcomes)

    @property
    def copy_of(self) -> str:
        return self.originals[0] if self.originals else ""

    @property
    def resumable(self) -> bool:
        """A player who is out may still be needed, to run the bots, until the seat is done."""
        if self.winners is not None or (self.seats and set(self.outcomes) <= set(GIVEN_UP)):
            return False
        return not self.seats or Outcome.PLAYING in self.outcomes or not self.folder.done


def from_header(folder: SeatFolder) -> GameSummary:
    """Quick, since it replays nothing."""
    summary = GameSummary(str(folder.path), 0, 0)
    with suppress(OSError):
        summary = summary._replace(
            played=read_played_time(summary.path, folder.record.stat().st_mtime_ns)
        )
    with suppress(ProtocolError):
        if opening := folder.opening():
            terms = opening.header.open()
            ours = [n for n, seat in enumerate(terms.plan.seats) if seat.key == opening.owner]
            return summary._replace(names=terms.plan.names, seats=ours, originals=terms.originals)
    return summary


def from_record(unread: GameSummary) -> GameSummary:
    try:
        saved = read_record(unread.folder.record)
    except StorageError as error:
        return unread._replace(known=True, trouble=str(error))
    record, last = saved.record, saved.record.events[-1]
    return unread._replace(
        known=True,
        names=record.plan.names,
        bots=[printable(seat.bot) for seat in record.plan.seats],
        seats=record.seats_of(saved.player),
        outcomes=_outcomes(saved),
        preset=record.plan.preset,
        options=str(record.plan.extras),
        round=record.state.round,
        squares=[colony.held.bit_count() for colony in record.state.colonies],
        winners=last.winners if isinstance(last, Ended) else None,
        ending=str(last.ending) if isinstance(last, Ended) else "",
        originals=record.terms.originals,
        take_backs=record.take_backs,
        locked=record.plan.lock is not None,
        hands_open=saved.hands_open,
    )


def _outcomes(saved: SavedRecord) -> list[Outcome]:
    """For each of the owner's seats. A game can end for them long before it ends for all."""
    record = saved.record
    notes = (open_note(signed, record.terms.keys, record.digest) for signed in saved.promises)
    claims = (note.claim for note in notes if note.player == saved.player)
    leave = next((claim for claim in claims if isinstance(claim, Leave)), None)
    # A player who is out also leaves, so only what came before the leaving is theirs.
    stayed = min(leave.length, record.length) if leave else record.length
    events = record.events[: record.event_counts[stayed]]
    out = {event.seat: event.conceded for event in events if isinstance(event, Eliminated)}
    winners = record.state.winners or ()

    def outcome(seat: int) -> Outcome:
        if leave and not leave.concede and seat not in out:
            return Outcome.LEFT
        if seat in winners:
            return Outcome.WON if len(winners) == 1 else Outcome.DRAWN
        if seat in out:
            return Outcome.CONCEDED if out[seat] else Outcome.LOST
        if leave:
            return Outcome.CONCEDED
        return Outcome.LOST if winners else Outcome.PLAYING

    return [outcome(seat) for seat in record.seats_of(saved.player)]
