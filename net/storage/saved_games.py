"""Listing, exporting and deleting saved games.

Each is a *seat's folder*, which holds one player's secret key and the game's *record*, its log of
moves.
"""

import json
import os
import shutil
import stat
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from net.errors import BadFileError
from net.storage import older_formats
from net.storage.files import wrap_os_errors, write_private, write_public
from net.storage.home import Home
from net.storage.seat import RECORD_SUFFIX, SeatFolder, read_played_time, write_played_time
from net.storage.summary import GameSummary, summarize_record

_CACHE_FORMAT = 3  # a cache in any other format is ignored, and rebuilt from the records
_GAMES_BETWEEN_CACHE_WRITES = 200


class SavedGames:
    """The summaries of all the games in a `Home`.

    Summarizing a record means replaying it, so the summaries are cached in a file. A game that is
    not in the cache has only its id and date until `read_uncached` has reached it.
    """

    def __init__(self, home: Home) -> None:
        self._home = home
        self._cache_file = home.data / "games-cache.json"
        cache = self._read_cache()
        self._summaries = [_look_up_summary(folder, cache) for folder in home.folders()]
        self._summaries.sort(key=lambda summary: summary.played, reverse=True)

    def _read_cache(self) -> dict[str, GameSummary]:
        """Return the cached summaries by their folders' paths, or none if the cache is damaged."""
        with suppress(OSError, ValueError, TypeError, RecursionError):
            cache_format, checksum, text = self._cache_file.read_bytes().split(b" ", 2)
            if int(cache_format) == _CACHE_FORMAT and int(checksum) == zlib.crc32(text):
                summaries = [GameSummary._make(row) for row in json.loads(text)]
                return {summary.path: summary for summary in summaries}
        return {}

    def _write_cache(self) -> None:
        readable = [
            summary for summary in self._summaries if summary.is_read and not summary.read_error
        ]
        text = json.dumps(readable).encode()
        with suppress(OSError):
            write_private(self._cache_file, b"%d %d %b" % (_CACHE_FORMAT, zlib.crc32(text), text))

    @property
    def games(self) -> list[GameSummary]:
        """The summaries, newest first, without the games that we are known to have only watched."""
        return [
            game for game in self._summaries if game.seats or game.read_error or not game.is_read
        ]

    def read_uncached(self, game: str = "") -> Iterator[GameSummary]:
        """Read the records that the cache lacks, and yield each summary as it is ready.

        If a `game` id is given, read only that game's records.
        """
        unread = [
            index
            for index, summary in enumerate(self._summaries)
            if not summary.is_read and (not game or summary.game == game)
        ]
        for count, index in enumerate(unread, 1):
            summary = summarize_record(self._summaries[index])
            self._summaries[index] = summary
            is_finished = summary.winners is not None
            if is_finished and older_formats.is_undated_as_in_versions_1_and_2(summary.path):
                # Store the date in a file, since copying the folder would change its mtimes.
                write_played_time(summary.path, summary.played)
            if count % _GAMES_BETWEEN_CACHE_WRITES == 0 or count == len(unread):
                self._write_cache()
            yield summary

    def export(self, summary: GameSummary, target: Path, overwrite: bool) -> None:
        """Copy a game's record to `target`. The key is never exported."""
        with wrap_os_errors("read", summary.folder.record):
            data = summary.folder.record.read_bytes()
        with wrap_os_errors("write", target):
            with suppress(FileNotFoundError):
                if not stat.S_ISREG(target.stat().st_mode):
                    raise BadFileError("it is not a file")
            real_target = Path(os.path.realpath(target))
            # The seat's folder may be a symlink to outside the games folder, so check both.
            for folder in (self._home.games, summary.path):
                if real_target.is_relative_to(os.path.realpath(folder)):
                    raise BadFileError("that is among the saved games themselves")
            write_public(real_target, data, overwrite)

    def delete(self, summary: GameSummary) -> None:
        """Delete a seat's folder, and any copies of it, which would otherwise still be listed.

        If a folder is a symlink, only the symlink is deleted.
        """
        folders = self._folder_and_copies(summary)
        with wrap_os_errors("delete", summary.folder.path):
            if any(folder.in_use for folder in folders):
                raise BadFileError("the game is being played just now")
            for folder in reversed(folders):
                if folder.path.is_symlink():
                    folder.path.unlink()
                else:
                    shutil.rmtree(folder.path)

    def _folder_and_copies(self, summary: GameSummary) -> list[SeatFolder]:
        for paths in self._home.folders_by_seat():
            if summary.path in paths:
                return [SeatFolder(Path(path)) for path in paths]
        return []


def _look_up_summary(folder: str, cache: dict[str, GameSummary]) -> GameSummary:
    """Return a seat's cached summary if its record is unchanged, or else one with just its date."""
    summary = GameSummary(folder)
    with suppress(OSError):
        # A `Path` for each of thousands of games would be slow.
        record_stat = os.stat(f"{folder}/{summary.game}{RECORD_SUFFIX}")  # noqa: PTH116
        summary = GameSummary(folder, mtime_ns=record_stat.st_mtime_ns, size=record_stat.st_size)
    cached = cache.get(folder)
    if cached and cached.mtime_ns == summary.mtime_ns and cached.size == summary.size:
        summary = cached
    elif summary.mtime_ns:
        summary = summary._replace(played=read_played_time(folder, summary.mtime_ns))
    return summary._replace(desynced=os.access(f"{folder}/desync.json", os.F_OK))
