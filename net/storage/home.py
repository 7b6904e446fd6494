"""Where games, settings and logs live, and the games that are there."""

import os
import re
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from platformdirs import PlatformDirs

from net.errors import TableError
from net.protocol.wire.keys import Key
from net.storage.files import expand_user_path, make_private_folder, read_small, wrap_os_errors
from net.storage.seat import SUFFIX, SeatFolder, read_record
from net.storage.summary import GameSummary, from_header

_SEAT_FOLDER = re.compile(r"[a-z0-9]{6}-")


class Home:
    _older_games: Path | None = None

    def __init__(self, root: Path | None = None) -> None:
        if root is None and (chosen := os.environ.get("ANTHILL_HOME", "").strip()):
            root = expand_user_path(chosen)
        if root is None:
            places = PlatformDirs("anthill", appauthor=False)
            self.data, config = places.user_data_path, places.user_config_path
            self.logs = places.user_log_path
            # On macOS, platformdirs once ignored XDG_DATA_HOME and used this folder.
            older = Path.home() / "Library/Application Support/anthill"
            if sys.platform == "darwin" and older != self.data and older.exists():
                self._older_games = older / "games"
                self.data = self.data if self.data.exists() else older
                config = config if (config / "settings.toml").exists() else older
        else:
            self.data = config = root.absolute()
            self.logs = self.data / "logs"
        self.games = self.data / "games"
        self.settings = config / "settings.toml"

    def check_writable(self) -> None:
        """Fail now, and not when three friends are waiting for the game to start."""
        with wrap_os_errors("save games in", self.games):
            make_private_folder(self.games)
            with tempfile.TemporaryFile(dir=self.games, buffering=0) as file:
                file.write(b"ant")

    def seat_folder(self, game: str, public_key: bytes) -> SeatFolder:
        """Return the folder that holds, or would hold, the seat with this key."""
        return SeatFolder(self.games / f"{game}-{public_key[:4].hex()}")

    def new_seat(self, game: str, key: Key) -> SeatFolder:
        folder = self.seat_folder(game, key.public)
        folder.create(key)
        return folder

    def folders(self) -> list[str]:
        """One for each seat. There may be thousands, and a `Path` for each would be slow."""
        return [duplicates[0] for duplicates in self.duplicates()]

    def duplicates(self) -> list[list[str]]:
        """For each seat, its folder and any copies of it or links to it: the furthest on first."""
        by_game: dict[str, list[str]] = {}
        for place in filter(None, dict.fromkeys([self.games, self._older_games])):
            with suppress(OSError), os.scandir(place) as entries:
                for entry in entries:
                    if _SEAT_FOLDER.match(entry.name) and (entry.is_symlink() or entry.is_dir()):
                        by_game.setdefault(entry.name[:6], []).append(entry.path)
        return [seat for game, paths in by_game.items() for seat in _by_seat(game, paths)]

    def unfinished(self) -> list[SeatFolder]:
        undone = (path for path in self.folders() if not os.access(f"{path}/done", os.F_OK))
        return [folder for path in undone if (folder := SeatFolder(Path(path))).can_resume]

    def saved(self, game: str | None = None) -> list[GameSummary]:
        """What we keep of one game, of all (`*`), or of the unfinished ones; the latest first."""
        if game:
            named = (path for path in map(Path, self.folders()) if path.match(f"{game}-*"))
            folders = [SeatFolder(path) for path in named if os.access(path / "key", os.F_OK)]
        else:
            folders = self.unfinished()
        return sorted(map(from_header, folders), key=lambda seat: -seat.played)

    def seats(self, game: str | None = None) -> list[GameSummary]:
        """As `saved`, less the games that we only watched, or have given up."""
        return [seat for seat in self.saved(game) if not (seat.watching or seat.given_up)]

    def seats_for_record(self, path: Path) -> list[GameSummary]:
        """A record is played on only beside its key: a copy could be stale, and sign twice."""
        folder = SeatFolder(path.absolute().parent)
        if folder.record == path.absolute() and (folder.path / "key").exists():
            if (seat := from_header(folder)).given_up:
                raise TableError(f"You gave up your seat in game {seat.game}, so it cannot resume.")
            return [seat]
        saved = read_record(path)
        return [
            seat
            for seat in self.seats(saved.record.plan.game)
            if (opening := seat.folder.opening()) and opening.owner == saved.owner
        ]


def _by_seat(game: str, folders: list[str]) -> list[list[str]]:
    if len(folders) == 1:
        return [folders]

    def key_in(folder: str) -> bytes | str:
        try:
            return read_small(f"{folder}/key")
        except OSError:
            return folder

    def furthest_first(folder: str) -> tuple[int, bool, int, str]:
        """A record only grows. Among equals, the original has the shortest name."""
        size = 0
        with suppress(OSError):
            size = os.stat(f"{folder}/{game}{SUFFIX}").st_size  # noqa: PTH116
        return -size, not os.access(f"{folder}/done", os.F_OK), len(folder), folder

    by_key: dict[bytes | str, list[str]] = {}
    for folder in folders:
        by_key.setdefault(key_in(folder), []).append(folder)
    return [sorted(same, key=furthest_first) if same[1:] else same for same in by_key.values()]
