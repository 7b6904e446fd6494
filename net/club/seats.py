"""The seats of one game, each in its member's home.

Whatever a player has saved, they may have sent. So reading it from their file is as safe as a
message that was slow to come, and lets members play without being here at the same time.
"""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from net.club.members import Club
from net.errors import ProtocolError, StorageError
from net.lan.private import CLUB
from net.protocol.links.link import Link
from net.protocol.links.messages import Entries, Notes
from net.protocol.lockstep.peer import Peer
from net.protocol.record.file_format import Opening, Saved
from net.protocol.record.header import Terms
from net.protocol.record.notes import Leave, open_note
from net.protocol.wire.address import Address
from net.storage.seat import SeatFolder, played, read_record


class Unfinished(NamedTuple):
    """A game with other members, whose end this member has not seen."""

    path: Path  # of their seat's folder
    rivals: list[str]
    ended: bool
    awaited: str  # whose move it is, if not ours

    @property
    def folder(self) -> SeatFolder:
        return SeatFolder(self.path)

    @property
    def game(self) -> str:
        return self.folder.game

    @property
    def waits_for_us(self) -> bool:
        return self.ended or not self.awaited


class Seats:
    def __init__(self, club: Club, game: str) -> None:
        self._club, self._game = club, game
        self._paths = sorted(club.homes.glob(f"*/games/{game}-*"))

    def owners(self, terms: Terms) -> list[int]:
        """Each seat's member. A bot has 0."""
        homes = {path.name: path.parents[1].name for path in self._paths}
        found = (homes.get(f"{self._game}-{seat.key[:4].hex()}", "") for seat in terms.plan.seats)
        return [int(home) if home.isdecimal() else 0 for home in found]

    def folder_of(self, number: int) -> SeatFolder:
        """Of a member who has a seat. They may have watched the game too, once they were out."""
        folders = [SeatFolder(p) for p in self._paths if p.parents[1].name == str(number)]
        return min(folders, key=lambda folder: folder.done)

    def sizes(self) -> list[int]:
        """It changes whenever anyone saves anything."""
        return [path.stat().st_size for path in self._records()]

    def _records(self) -> list[Path]:
        records = [SeatFolder(path).record for path in self._paths]
        return [*filter(os.path.isfile, records), *self._club.results.glob(f"*-{self._game}-*")]

    def copies(self) -> dict[Path, Saved]:
        """Those that can be read, the furthest on first."""
        found = {}
        for path in self._records():
            with suppress(StorageError):
                found[path] = read_record(path)
        return dict(sorted(found.items(), key=lambda pair: _progress(pair[1]), reverse=True))


def _progress(saved: Saved) -> tuple[int, int, bool]:
    return len(saved.record.takeovers), saved.record.length, saved.settled


def is_final(saved: Saved) -> bool:
    record = saved.record
    return bool(record.state.winners) and (saved.settled or len(record.keepers.succession) < 3)


def last_move(copies: dict[Path, Saved]) -> float:
    """When it was first saved, in seconds since 1970."""
    furthest = max(map(_progress, copies.values()))
    paths = (path for path, saved in copies.items() if _progress(saved) == furthest)
    return min(played(str(path.parent), path.stat().st_mtime_ns) for path in paths) / 1e9


def standing_of(folder: SeatFolder, copies: list[Saved]) -> Unfinished:
    record, key = copies[0].record, folder.key().public
    signed = (note for saved in copies for note in saved.promises)
    notes = (open_note(note, record.terms.keys, record.digest) for note in signed)
    gone = {note.player for note in notes if isinstance(note.claim, Leave)}
    keeper = record.keepers.keeper(record.state.asked)
    is_theirs = keeper is not None and keeper not in gone and record.terms.keys[keeper] != key
    seats = zip(record.plan.names, record.plan.seats, strict=True)
    rivals = [name for name, seat in seats if seat.key not in (key, b"")]
    awaited = record.name_of(keeper) if keeper is not None and is_theirs else ""
    return Unfinished(folder.path, rivals, bool(record.state.winners), awaited)


def start_again(folder: SeatFolder, other: Saved) -> None:
    """For a seat whose record is missing or damaged. The moves then come from the others'."""
    with suppress(FileNotFoundError):
        folder.record.replace(folder.record.with_suffix(".damaged"))
    key = folder.key()
    folder.take()
    folder.append([Opening(other.record.header, key.public)])


def catch_up(peer: Peer, copies: list[Saved]) -> None:
    """Take each copy's entries and notes as if its owner had sent them."""
    for saved in copies:
        record, link = saved.record, Link(Address(CLUB, 1), False, peer.node.now)
        if record.digest != peer.record.digest or saved.owner == peer.node.key.public:
            continue
        link.key = saved.owner
        with suppress(ProtocolError):
            peer.handle(link, Entries(tuple(record.entries)))
            peer.handle(link, Notes(tuple(saved.promises)))
        if saved.player is not None and peer.record.has(record.length, record.heads[-1]):
            peer.note_agreement(saved.player, record.length)
    peer.catching_up = False
