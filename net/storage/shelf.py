"""Every saved game at a glance. Reading a record takes a replay, so the summaries are cached."""

import json
import os
import shutil
import stat
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from anthill.events import Ended
from net.errors import BadFileError, StorageError
from net.outcome import GIVEN_UP, Outcome
from net.protocol.record import copies
from net.storage.dates import note_played, played
from net.storage.files import reported, write_private, write_public
from net.storage.home import Home, SavedSeat, describe
from net.storage.outcomes import outcomes
from net.storage.seat import SUFFIX, SeatFolder, read_record
from net.text import printable

_CACHE_FORMAT = 2  # any other is ignored, and made again from the records
_SAVE_EVERY = 200


class Summary(NamedTuple):
    """One seat's folder. Until its record has been read, only the first four are known."""

    path: str
    changed: int  # the time of the record's file; with its size, it tells when to read it again
    size: int
    played: int = 0  # nanoseconds since 1970
    known: bool = False
    trouble: str = ""  # why the record cannot be read
    names: Sequence[str] = ()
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

    @property
    def folder(self) -> SeatFolder:
        return SeatFolder(Path(self.path))

    @property
    def seat(self) -> SavedSeat:
        return describe(self.folder)

    @property
    def game(self) -> str:
        return os.path.basename(self.path).partition("-")[0]  # noqa: PTH119  # 5,000 Paths are slow

    @property
    def players(self) -> list[str]:
        """Whose seat it is. A shared keyboard has several."""
        return [self.names[seat] for seat in self.seats]

    @property
    def copy_of(self) -> str:
        return self.originals[0] if self.originals else ""

    @property
    def resumable(self) -> bool:
        """A player who is out may still be needed, to run the bots, until the seat is done."""
        if self.winners is not None or (self.seats and set(self.outcomes) <= set(GIVEN_UP)):
            return False
        return not self.seats or Outcome.PLAYING in self.outcomes or not self.folder.done


def _read(unread: Summary) -> Summary:
    try:
        saved = read_record(unread.folder.record)
    except StorageError as error:
        return unread._replace(known=True, trouble=str(error))
    record, last = saved.record, saved.record.events[-1]
    if isinstance(last, Ended) and not os.access(f"{unread.path}/played", os.F_OK):
        note_played(unread.path, unread.played)  # an older release's, before a copy can lose it
    return unread._replace(
        known=True,
        names=record.plan.names,
        bots=[printable(seat.bot) for seat in record.plan.seats],
        seats=record.seats_of(saved.player),
        outcomes=outcomes(saved),
        preset=record.plan.preset,
        options=str(record.plan.extras),
        round=record.state.round,
        squares=[colony.held.bit_count() for colony in record.state.colonies],
        winners=last.winners if isinstance(last, Ended) else None,
        ending=str(last.ending) if isinstance(last, Ended) else "",
        originals=copies.originals(record.terms),
        take_backs=record.take_backs,
        locked=record.plan.lock is not None,
    )


class Shelf:
    def __init__(self, home: Home) -> None:
        self._home, self._cache = home, home.data / "games-cache.json"
        cached = self._cached()
        found = (self._found(folder, cached) for folder in home.folders())
        self._all = sorted(found, key=lambda summary: -summary.played)

    def _cached(self) -> dict[str, Summary]:
        with suppress(OSError, ValueError, TypeError, RecursionError):
            version, checksum, text = self._cache.read_bytes().split(b" ", 2)
            if (int(version), int(checksum)) == (_CACHE_FORMAT, zlib.crc32(text)):
                return {row[0]: Summary(*row) for row in json.loads(text)}
        return {}

    def _save(self) -> None:
        sound = [summary for summary in self._all if summary.known and not summary.trouble]
        text = json.dumps(sound).encode()
        with suppress(OSError):
            write_private(self._cache, b"%d %d %b" % (_CACHE_FORMAT, zlib.crc32(text), text))

    def _found(self, folder: str, cached: dict[str, Summary]) -> Summary:
        summary = Summary(folder, 0, 0)
        with suppress(OSError):
            found = os.stat(f"{folder}/{summary.game}{SUFFIX}")  # noqa: PTH116
            summary = Summary(folder, found.st_mtime_ns, found.st_size)
        if (known := cached.get(folder)) and known[:3] == summary[:3]:
            summary = known
        elif summary.changed:
            summary = summary._replace(played=played(folder, summary.changed))
        return summary._replace(desynced=os.access(f"{folder}/desync.json", os.F_OK))

    @property
    def games(self) -> list[Summary]:
        """The newest first, without those that we only watched."""
        return [each for each in self._all if each.seats or each.trouble or not each.known]

    def read_the_rest(self, game: str = "") -> Iterator[Summary]:
        """Each that was not cached, as it is read: all of them, or those of one game."""
        unread = [
            n for n, each in enumerate(self._all) if not each.known and game in ("", each.game)
        ]
        for count, number in enumerate(unread, 1):
            self._all[number] = _read(self._all[number])
            if count % _SAVE_EVERY == 0 or count == len(unread):
                self._save()
            yield self._all[number]

    def export(self, summary: Summary, target: Path, overwrite: bool) -> None:
        """The record alone, and never the key."""
        with reported("read", summary.folder.record):
            data = summary.folder.record.read_bytes()
        with reported("write", target):
            with suppress(FileNotFoundError):
                if not stat.S_ISREG(target.stat().st_mode):
                    raise BadFileError("it is not a file")
            real = Path(os.path.realpath(target))
            ours = (self._home.games, summary.path)  # the second may be a link to elsewhere
            if any(real.is_relative_to(os.path.realpath(folder)) for folder in ours):
                raise BadFileError("that is among the saved games themselves")
            write_public(real, data, overwrite)

    def delete(self, summary: Summary) -> None:
        """With its duplicates, or it would still be listed. What a link points to stays."""
        same = next((paths for paths in self._home.duplicates() if summary.path in paths), [])
        folders = [SeatFolder(Path(path)) for path in same]
        with reported("delete", summary.folder.path):
            if any(folder.in_use for folder in folders):
                raise BadFileError("the game is being played just now")
            for folder in reversed(folders):
                if folder.path.is_symlink():
                    folder.path.unlink()
                else:
                    shutil.rmtree(folder.path)
