"""Finds the data folder, where games, settings and logs are kept, and lists its games.

In this module a *seat* is one player's saved place in one game: a folder that holds their secret
key and the game's *record*, which is its log of moves. A seat is marked as *done* once there is no
reason to resume it.
"""

import os
import re
import tempfile
from contextlib import suppress
from pathlib import Path

from platformdirs import PlatformDirs

from net.errors import TableError
from net.protocol.wire.keys import Key
from net.storage import older_formats
from net.storage.files import expand_user_path, make_private_folder, read_small, wrap_os_errors
from net.storage.seat import RECORD_SUFFIX, SeatFolder, read_record
from net.storage.summary import GameSummary, summarize_header

# A seat's folder is named after its game's id, then a hyphen, then the start of its public key.
_SEAT_FOLDER_PATTERN = re.compile(r"(?P<game>[a-z0-9]{6})-")


class Home:
    """One user's data folder: `root`, or else $ANTHILL_HOME, or else the platform's usual place."""

    def __init__(self, root: Path | None = None) -> None:
        self._older_games: Path | None = None
        root = root or _root_from_environment()
        if root is None:
            self._use_platform_folders()
        else:
            self.data = root.absolute()
            self.logs = self.data / "logs"
            self.settings = self.data / "settings.toml"
        self.games = self.data / "games"

    def _use_platform_folders(self) -> None:
        platform_dirs = PlatformDirs("anthill", appauthor=False)
        self.data = platform_dirs.user_data_path
        self.logs = platform_dirs.user_log_path
        self.settings = platform_dirs.user_config_path / "settings.toml"
        older = older_formats.macos_folder_before_platformdirs_4_6(self.data)
        if older is None:
            return
        self._older_games = older / "games"
        if not self.data.exists():
            self.data = older
        if not self.settings.exists():
            self.settings = older / "settings.toml"

    def check_writable(self) -> None:
        """Raise StorageError if games cannot be saved, before friends are kept waiting for one."""
        with wrap_os_errors("save games in", self.games):
            make_private_folder(self.games)
            with tempfile.TemporaryFile(dir=self.games, buffering=0) as file:
                file.write(b"ant")

    def seat_folder(self, game: str, public_key: bytes) -> SeatFolder:
        """Return the folder that holds, or would hold, the seat with this key."""
        return SeatFolder(self.games / f"{game}-{public_key[:4].hex()}")

    def new_seat(self, game: str, key: Key) -> SeatFolder:
        """Create a seat's folder, save its key, and make this process the folder's only writer."""
        folder = self.seat_folder(game, key.public)
        folder.create(key)
        return folder

    def folders(self) -> list[str]:
        """Return the path of one folder for each saved seat.

        They are strings because there may be thousands, and a `Path` for each would be slow.
        """
        return [paths[0] for paths in self.folders_by_seat()]

    def folders_by_seat(self) -> list[list[str]]:
        """Return each seat's folder with its copies and symlinks, the most complete first."""
        groups = []
        for game, paths in self._folders_by_game().items():
            groups.extend(_group_by_seat(game, paths))
        return groups

    def _folders_by_game(self) -> dict[str, list[str]]:
        parents = [self.games]
        if self._older_games and self._older_games != self.games:
            parents.append(self._older_games)
        by_game: dict[str, list[str]] = {}
        for parent in parents:
            with suppress(OSError), os.scandir(parent) as entries:
                for entry in entries:
                    match = _SEAT_FOLDER_PATTERN.match(entry.name)
                    if match and (entry.is_symlink() or entry.is_dir()):
                        by_game.setdefault(match["game"], []).append(entry.path)
        return by_game

    def unfinished(self) -> list[SeatFolder]:
        """Return the folders of the seats that can be resumed, and are not marked as done."""
        folders = [SeatFolder(Path(path)) for path in self.folders() if not _is_done(path)]
        return [folder for folder in folders if folder.can_resume]

    def saved(self, game: str | None = None) -> list[GameSummary]:
        """Summarize the saved seats from their headers, the most recently played first.

        `game` is one game's id, or "*" for every game, or None for the unfinished ones.
        """
        folders = self._folders_of(game) if game else self.unfinished()
        summaries = [summarize_header(folder) for folder in folders]
        return sorted(summaries, key=lambda summary: summary.played, reverse=True)

    def _folders_of(self, game: str) -> list[SeatFolder]:
        folders = []
        for path in map(Path, self.folders()):
            if path.match(f"{game}-*") and os.access(path / "key", os.F_OK):
                folders.append(SeatFolder(path))
        return folders

    def seats(self, game: str | None = None) -> list[GameSummary]:
        """Return what `saved` does, without the games that we only watched or have given up."""
        return [seat for seat in self.saved(game) if not (seat.watching or seat.given_up)]

    def seats_for_record(self, path: Path) -> list[GameSummary]:
        """Return the seats to resume when the player names a record file.

        A game is resumed only from the record beside its key. A copy elsewhere could be out of
        date, and the player would then sign two different moves for one decision.
        """
        folder = SeatFolder(path.absolute().parent)
        if folder.record == path.absolute() and (folder.path / "key").exists():
            seat = summarize_header(folder)
            if seat.given_up:
                raise TableError(f"You gave up your seat in game {seat.game}, so it cannot resume.")
            return [seat]

        saved = read_record(path)
        matching = []
        for seat in self.seats(saved.record.plan.game):
            opening = seat.folder.opening()
            if opening and opening.owner == saved.owner:
                matching.append(seat)
        return matching


def _root_from_environment() -> Path | None:
    typed = os.environ.get("ANTHILL_HOME", "").strip()
    return expand_user_path(typed) if typed else None


def _is_done(folder: str) -> bool:
    """Return `SeatFolder.done`, without the cost of making thousands of `SeatFolder`s."""
    return os.access(f"{folder}/done", os.F_OK)


def _group_by_seat(game: str, folders: list[str]) -> list[list[str]]:
    """Group one game's folders by the key that they hold, the most complete of each group first."""
    if len(folders) == 1:
        return [folders]
    by_key: dict[bytes | str, list[str]] = {}
    for folder in folders:
        try:
            key: bytes | str = read_small(f"{folder}/key")
        except OSError:
            key = folder  # it forms a group of its own
        by_key.setdefault(key, []).append(folder)
    for copies in by_key.values():
        if len(copies) > 1:
            copies.sort(key=lambda folder: _rank_copy(game, folder))
    return list(by_key.values())


def _rank_copy(game: str, folder: str) -> tuple[int, bool, int, str]:
    """Return a sort key that puts the longest record first, since a record only grows.

    Among equals, a finished copy comes first, and then the original, which has the shortest name.
    """
    size = 0
    with suppress(OSError):
        size = Path(folder, f"{game}{RECORD_SUFFIX}").stat().st_size
    return -size, not _is_done(folder), len(folder), folder
