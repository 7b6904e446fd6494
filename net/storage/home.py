"""Where games, settings and logs live, and the games that are there."""

import os
import re
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from net.errors import BadFileError, ProtocolError
from net.limits import FRAME_BYTES
from net.protocol.record import file_format
from net.protocol.record.header import Terms
from net.protocol.wire.keys import Key
from net.storage.files import expanded, private_folder, reported
from net.storage.seat import SeatFolder, read_record
from net.text import printable

_SEAT_FOLDER = re.compile(r"[a-z0-9]{6}-")


class SavedSeat(NamedTuple):
    folder: SeatFolder
    terms: Terms | None  # None if the record is missing or damaged
    owner: bytes
    played: float

    @property
    def name(self) -> str:
        seats = self.terms.plan.seats if self.terms else ()
        return next((printable(seat.name) for seat in seats if seat.key == self.owner), "")

    @property
    def game(self) -> str:
        return self.folder.game

    @property
    def names(self) -> list[str]:
        """Everyone's; empty if the record is missing or damaged."""
        return self.terms.plan.names if self.terms else []

    @property
    def copy_of(self) -> str:
        return printable(self.terms.copy_of) if self.terms else ""

    @property
    def watching(self) -> bool:
        return self.terms is not None and self.owner not in self.terms.keys


class Home:
    _older_games: Path | None = None

    def __init__(self, root: Path | None = None) -> None:
        if root is None and (chosen := os.environ.get("ANTHILL_HOME", "").strip()):
            root = expanded(chosen)
        if root is None:
            from platformdirs import PlatformDirs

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
        with reported("save games in", self.games):
            private_folder(self.games)
            with tempfile.TemporaryFile(dir=self.games, buffering=0) as file:
                file.write(b"ant")

    def new_seat(self, game: str, key: Key) -> SeatFolder:
        folder = SeatFolder(self.games / f"{game}-{key.public[:4].hex()}")
        folder.save_key(key)
        folder.take()
        return folder

    def folders(self) -> list[str]:
        """Every seat's. There may be thousands, and a `Path` for each would be slow."""
        found = []
        for place in filter(None, dict.fromkeys([self.games, self._older_games])):
            with suppress(OSError), os.scandir(place) as entries:
                found += [entry.path for entry in entries if _SEAT_FOLDER.match(entry.name)]
        return found

    def unfinished(self) -> list[SeatFolder]:
        undone = (path for path in self.folders() if not os.access(f"{path}/done", os.F_OK))
        return [folder for path in undone if (folder := SeatFolder(Path(path))).can_resume]

    def saved(self, game: str | None = None) -> list[SavedSeat]:
        """What we keep of one game, of all (`*`), or of the unfinished ones; the latest first."""
        if game:
            named = (path for path in map(Path, self.folders()) if path.match(f"{game}-*"))
            folders = [SeatFolder(path) for path in named if os.access(path / "key", os.F_OK)]
        else:
            folders = self.unfinished()
        return sorted(map(describe, folders), key=lambda seat: -seat.played)

    def seats(self, game: str | None = None) -> list[SavedSeat]:
        """As `saved`, less the games that we only watched."""
        return [seat for seat in self.saved(game) if not seat.watching]

    def seats_for_record(self, path: Path) -> list[SavedSeat]:
        """A record is played on only beside its key: a copy could be stale, and sign twice."""
        folder = SeatFolder(path.absolute().parent)
        if folder.record == path.absolute() and (folder.path / "key").exists():
            return [describe(folder)]
        saved = read_record(path)
        return [seat for seat in self.seats(saved.record.plan.game) if seat.owner == saved.owner]


def describe(folder: SeatFolder) -> SavedSeat:
    played = 0.0
    with suppress(OSError, BadFileError, ProtocolError), folder.record.open("rb") as file:
        played = os.fstat(file.fileno()).st_mtime
        opening = file_format.opening_of(file.read(FRAME_BYTES // 8))
        return SavedSeat(folder, opening.header.open(), opening.owner, played)
    return SavedSeat(folder, None, b"", played)
