"""Summarizes a saved game: who played, and how it stands for the player who saved it.

That player is the *owner*, and "we" below. Their *seat's folder* holds their key and the game's
*record*, which is its log of moves. Elsewhere, a seat is an index into the order of play.
"""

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
from net.text import make_printable


class Outcome(StrEnum):
    """How a game went for one seat."""

    PLAYING = "playing"
    WON = "won"
    DRAWN = "drawn"
    LOST = "lost"
    CONCEDED = "conceded"
    LEFT = "left"  # handed to a bot, whose result is not the player's


GIVEN_UP = (Outcome.CONCEDED, Outcome.LEFT)


class GameSummary(NamedTuple):
    """What the list of saved games shows of one seat's folder.

    `summarize_header` fills in who played, and `summarize_record` all of it. The cache stores the
    fields in this order.
    """

    path: str  # the path of the seat's folder
    # The record file's modification time and size, which show when a cached summary is stale.
    mtime_ns: int = 0
    size: int = 0
    played: int = 0  # when the last move was saved, in nanoseconds since 1970
    is_read: bool = False  # the whole record has been read
    read_error: str = ""  # why the record cannot be read
    names: Sequence[str] = ()  # the name in each seat; empty if the record is missing or damaged
    bots: Sequence[str] = ()  # each seat's bot level, or "" for a person
    seats: Sequence[int] = ()  # our seats; none if we only watched
    outcomes: Sequence[str] = ()  # an `Outcome` for each of our seats
    preset: str = ""
    options: str = ""  # the rules that were added to the preset
    round: int = 0
    squares: Sequence[int] = ()  # how many squares each seat holds
    winners: Sequence[int] | None = None  # None until the game has ended
    ending: str = ""  # how it ended
    originals: Sequence[str] = ()  # the ids of the games that this is a copy of, its parent first
    take_backs: int = 0
    locked: bool = False  # the table has a password
    desynced: bool = False
    hands_open: bool = False  # the game is finished, and all cards may be shown for review

    @property
    def folder(self) -> SeatFolder:
        """The seat's folder."""
        return SeatFolder(Path(self.path))

    @property
    def game(self) -> str:
        """The game's id."""
        # A `Path` for each of thousands of games would be slow.
        folder_name = os.path.basename(self.path)  # noqa: PTH119
        return folder_name.partition("-")[0]

    @property
    def players(self) -> list[str]:
        """The names in our seats. A shared keyboard has several."""
        return [self.names[seat] for seat in self.seats]

    @property
    def name(self) -> str:
        """The name in our first seat, or "" if we have none."""
        return self.players[0] if self.seats else ""

    @property
    def watching(self) -> bool:
        """Whether we only watched this game."""
        return bool(self.names) and not self.seats

    @property
    def given_up(self) -> bool:
        """Whether we conceded or left a game that went on, and needs nothing more from us."""
        if not self.folder.done:
            return False
        full = self if self.is_read else summarize_record(self)
        return full.winners is None and any(outcome in GIVEN_UP for outcome in full.outcomes)

    @property
    def copy_of(self) -> str:
        """The id of the game that this one was copied from, or "" if it is not a copy."""
        return self.originals[0] if self.originals else ""

    @property
    def resumable(self) -> bool:
        """Whether there is any point in resuming this seat."""
        if self.winners is not None:
            return False
        if not self.seats or Outcome.PLAYING in self.outcomes:
            return True
        if all(outcome in GIVEN_UP for outcome in self.outcomes):
            return False
        # A player who is out may still be needed to run the bots.
        return not self.folder.done


def summarize_header(folder: SeatFolder) -> GameSummary:
    """Summarize when a game was played, and by whom. This is quick, since it replays nothing."""
    summary = GameSummary(str(folder.path))
    with suppress(OSError):
        played = read_played_time(summary.path, folder.record.stat().st_mtime_ns)
        summary = summary._replace(played=played)
    opening = folder.opening()
    if opening is None:
        return summary
    with suppress(ProtocolError):
        terms = opening.header.open()
        plan = terms.plan
        our_seats = [number for number, seat in enumerate(plan.seats) if seat.key == opening.owner]
        return summary._replace(names=plan.names, seats=our_seats, originals=terms.originals)
    return summary


def summarize_record(partial: GameSummary) -> GameSummary:
    """Complete a summary by replaying its record, or note why the record cannot be read."""
    try:
        saved = read_record(partial.folder.record)
    except StorageError as error:
        return partial._replace(is_read=True, read_error=str(error))
    record = saved.record
    summary = partial._replace(
        is_read=True,
        names=record.plan.names,
        bots=[make_printable(seat.bot) for seat in record.plan.seats],
        seats=record.seats_of(saved.player),
        outcomes=_owner_outcomes(saved),
        preset=record.plan.preset,
        options=str(record.plan.extras),
        round=record.state.round,
        squares=[colony.held.bit_count() for colony in record.state.colonies],
        originals=record.terms.originals,
        take_backs=record.take_backs,
        locked=record.plan.lock is not None,
        hands_open=saved.hands_open,
    )
    last_event = record.events[-1]
    if isinstance(last_event, Ended):
        return summary._replace(winners=last_event.winners, ending=str(last_event.ending))
    return summary


def _owner_outcomes(saved: SavedRecord) -> list[Outcome]:
    """Return the outcome of each of the owner's seats, which may be known before the game ends."""
    record = saved.record
    leave = _find_leave_note(saved)
    # Whatever happened after the owner left was a bot's doing, so ignore it.
    length = record.length
    if leave:
        length = min(leave.length, length)
    events = record.events[: record.event_counts[length]]
    eliminations = {event.seat: event for event in events if isinstance(event, Eliminated)}
    winners = record.state.winners or ()

    def outcome_of(seat: int) -> Outcome:
        # A player who is out also leaves, which does not count as handing the seat to a bot.
        if leave and not leave.concede and seat not in eliminations:
            return Outcome.LEFT
        if seat in winners:
            return Outcome.WON if len(winners) == 1 else Outcome.DRAWN
        if seat in eliminations:
            return Outcome.CONCEDED if eliminations[seat].conceded else Outcome.LOST
        if leave:
            return Outcome.CONCEDED
        return Outcome.LOST if winners else Outcome.PLAYING

    return [outcome_of(seat) for seat in record.seats_of(saved.player)]


def _find_leave_note(saved: SavedRecord) -> Leave | None:
    """Return the note with which the record's owner left the game, if they did."""
    for signed in saved.promises:
        note = open_note(signed, saved.record.terms.keys, saved.record.digest)
        if note.player == saved.player and isinstance(note.claim, Leave):
            return note.claim
    return None
