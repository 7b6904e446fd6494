"""Every saved game at a glance. Reading a record takes a replay, so the summaries are cached."""

import json
import os
import shutil
import stat
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from net.errors import BadFileError
from net.storage.files import wrap_os_errors, write_private, write_public
from net.storage.home import Home
from net.storage.seat import SUFFIX, SeatFolder, read_played_time, write_played_time
from net.storage.summary import GameSummary, from_record

_CACHE_FORMAT = 3  # any other is ignored, and made again from the records
_SAVE_EVERY = 200


class SavedGames:
    def __init__(self, home: Home) -> None:
        self._home, self._cache = home, home.data / "games-cache.json"
        cached = self._cached()
        found = (self._found(folder, cached) for folder in home.folders())
        self._all = sorted(found, key=lambda summary: -summary.played)

    def _cached(self) -> dict[str, GameSummary]:
        with suppress(OSError, ValueError, TypeError, RecursionError):
            version, checksum, text = self._cache.read_bytes().split(b" ", 2)
            if (int(version), int(checksum)) == (_CACHE_FORMAT, zlib.crc32(text)):
                return {row[0]: GameSummary(*row) for row in json.loads(text)}
        return {}

    def _save(self) -> None:
        sound = [summary for summary in self._all if summary.known and not summary.trouble]
        text = json.dumps(sound).encode()
        with suppress(OSError):
            write_private(self._cache, b"%d %d %b" % (_CACHE_FORMAT, zlib.crc32(text), text))

    def _found(self, folder: str, cached: dict[str, GameSummary]) -> GameSummary:
        summary = GameSummary(folder, 0, 0)
        with suppress(OSError):
            found = os.stat(f"{folder}/{summary.game}{SUFFIX}")  # noqa: PTH116
            summary = GameSummary(folder, found.st_mtime_ns, found.st_size)
        if (known := cached.get(folder)) and known[:3] == summary[:3]:
            summary = known
        elif summary.changed:
            summary = summary._replace(played=read_played_time(folder, summary.changed))
        return summary._replace(desynced=os.access(f"{folder}/desync.json", os.F_OK))

    @property
    def games(self) -> list[GameSummary]:
        """The newest first, without those that we only watched."""
        return [each for each in self._all if each.seats or each.trouble or not each.known]

    def read_uncached(self, game: str = "") -> Iterator[GameSummary]:
        """Each that was not cached, as it is read: all of them, or those of one game."""
        unread = [
            n for n, each in enumerate(self._all) if not each.known and game in ("", each.game)
        ]
        for count, number in enumerate(unread, 1):
            self._all[number] = summary = from_record(self._all[number])
            # Releases 1 and 2 noted no date. Note it now, before copying the folder can lose it.
            if summary.winners is not None and not os.access(f"{summary.path}/played", os.F_OK):
                write_played_time(summary.path, summary.played)
            if count % _SAVE_EVERY == 0 or count == len(unread):
                self._save()
            yield summary

    def export(self, summary: GameSummary, target: Path, overwrite: bool) -> None:
        """The record alone, and never the key."""
        with wrap_os_errors("read", summary.folder.record):
            data = summary.folder.record.read_bytes()
        with wrap_os_errors("write", target):
            with suppress(FileNotFoundError):
                if not stat.S_ISREG(target.stat().st_mode):
                    raise BadFileError("it is not a file")
            real = Path(os.path.realpath(target))
            ours = (self._home.games, summary.path)  # the second may be a link to elsewhere
            if any(real.is_relative_to(os.path.realpath(folder)) for folder in ours):
                raise BadFileError("that is among the saved games themselves")
            write_public(real, data, overwrite)

    def delete(self, summary: GameSummary) -> None:
        """With its duplicates, or it would still be listed. What a link points to stays."""
        same = next((paths for paths in self._home.duplicates() if summary.path in paths), [])
        folders = [SeatFolder(Path(path)) for path in same]
        with wrap_os_errors("delete", summary.folder.path):
            if any(folder.in_use for folder in folders):
                raise BadFileError("the game is being played just now")
            for folder in reversed(folders):
                if folder.path.is_symlink():
                    folder.path.unlink()
                else:
                    shutil.rmtree(folder.path)
