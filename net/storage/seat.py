"""One seat on disk: its key, its record, and which process may write to them."""

import json
import os
import platform
import re
import shutil
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from anthill import __version__
from net import limits
from net.errors import BadFileError, ProtocolError, SeatTakenError, StorageError
from net.protocol.record import file_format
from net.protocol.record.file_format import Item, Opening, SavedRecord
from net.protocol.record.saving import RecordFile, Stamp
from net.protocol.wire import codec
from net.protocol.wire.address import Address
from net.protocol.wire.keys import Key
from net.storage.files import (
    file_lock,
    overwrite_small,
    read_small,
    retry_if_locked,
    sync,
    wrap_os_errors,
    write_private,
)

SUFFIX = ".anthill"
_KEY_LABEL = "anthill-key-1"
_OTHER_TERMINAL = "You have taken this seat from another terminal."
_PLAYED = re.compile(rb"anthill-played-1 ([0-3]\d{18})\n")
_SLACK = 2 * 10**9  # FAT rounds a file's time to two seconds


def read_record(path: Path) -> SavedRecord:
    with wrap_os_errors("open", path):
        if path.exists() and not path.is_file():
            raise BadFileError("it is not a file")
        if path.stat().st_size > limits.MAX_RECORD_BYTES:
            raise BadFileError(f"it is over the limit of {limits.MAX_RECORD_BYTES >> 20} MiB")
        return file_format.parse(retry_if_locked(path.read_bytes))


def write_played_time(folder: str, nanoseconds: int) -> None:
    """The date has a file of its own, since copying a folder changes its files' times.

    It is written for every move, and so not synced. Losing it loses no game.
    """
    with suppress(OSError):
        overwrite_small(f"{folder}/played", b"anthill-played-1 %019d\n" % nanoseconds)


def read_played_time(folder: str, record_changed: int) -> int:
    """In nanoseconds since 1970, as is the time of the record's file."""
    with suppress(OSError):
        if noted := _PLAYED.fullmatch(read_small(f"{folder}/played")):
            return int(noted[1])
    # Releases 1 and 2 noted no date, but an incarnation is the millisecond at which the seat was
    # last taken. The key was written before that, so one that seems newer has been copied.
    with suppress(OSError, ValueError):
        taken = int(read_small(f"{folder}/life")) * 10**6
        if 0 < taken < os.stat(f"{folder}/key").st_mtime_ns - _SLACK:  # noqa: PTH116
            return min(taken, record_changed)
    return record_changed


class _FileOnDisk(RecordFile):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self._path = path

    def stamp(self) -> Stamp:
        try:
            found = self._path.stat()
        except FileNotFoundError:
            return 0, 0
        return found.st_ino, found.st_size

    def extend(self, data: bytes) -> None:
        with retry_if_locked(lambda: self._path.open("ab")) as file:
            file.write(data)
            sync(file)

    def replace(self, data: bytes) -> None:
        write_private(self._path, data)


@dataclass(frozen=True)
class ListenSettings:
    """How a seat's table was reached, so that resuming opens it the same way."""

    format: int = 2
    bind: str | None = None
    port: int | None = None
    ssh_port: int | None = None
    open_to_all: bool = False  # new guests could come from any address; since format 2


class SeatFolder:
    """Friends share Unix accounts, so each seat has a folder of its own.

    Only one process may write to it. Taking the seat stores a new, larger *incarnation* number,
    and every write first checks that nobody has stored a larger one.

    That process also holds the key and the record in memory. If the files are deleted, or a sync
    tool puts older ones in their place, it writes them again.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.game = path.name.partition("-")[0]
        self.record = path / f"{self.game}{SUFFIX}"
        self.incarnation = 0
        self._lock, self._key_file = path / "lock", path / "key"
        self._incarnation_file = path / "life"  # the name that release 1 gave it
        self._key: Key | None = None
        self._file = _FileOnDisk(self.record)
        self._is_new = False  # this process made the folder

    def create(self, key: Key) -> None:
        """Make the folder and take the seat, or leave nothing behind."""
        if os.path.lexists(self.record):
            raise StorageError(
                f"Game {self.game} is saved already, in {self.path}. No new game may replace it."
            )
        self._is_new = not os.path.lexists(self.path)
        try:
            self.save_key(key)
            self.take()
        except StorageError:
            self._remove_if_unused()
            raise

    def _remove_if_unused(self) -> None:
        if self._is_new and not os.path.lexists(self.record):
            shutil.rmtree(self.path, ignore_errors=True)

    def save_key(self, key: Key) -> None:
        self._key = key
        with wrap_os_errors("write", self._key_file):
            write_private(self._key_file, f"{_KEY_LABEL} {key.secret.hex()}\n".encode())

    def key(self) -> Key:
        with wrap_os_errors("read", self._key_file):
            label, _, secret = self._key_file.read_text(errors="replace").partition(" ")
            with suppress(ValueError):
                if label == _KEY_LABEL and len(raw := bytes.fromhex(secret)) == 32:
                    self._key = Key(raw)
                    return self._key
            raise BadFileError("it is damaged, or from a newer release")

    def opening(self) -> Opening | None:
        """The record's first item alone; None if it is missing or damaged."""
        with suppress(OSError, BadFileError, ProtocolError), self.record.open("rb") as file:
            return file_format.opening_of(file.read(limits.MAX_FRAME_BYTES // 8))
        return None

    def take(self) -> SavedRecord | None:
        """Become the one process that may write. Any other learns at its next write or check."""
        with wrap_os_errors("take the seat in", self.path), file_lock(self._lock):
            saved = read_record(self.record) if self.record.exists() else None
            self.incarnation = max(self._current_incarnation() + 1, time.time_ns() // 1_000_000)
            write_private(self._incarnation_file, b"%d" % self.incarnation)
            self._file.opened(saved.whole if saved else b"")
            return saved

    def _current_incarnation(self) -> int:
        try:
            return int(read_small(self._incarnation_file))
        except (FileNotFoundError, ValueError):
            return 0

    def _hold_seat(self) -> None:
        """Call it under the lock."""
        stored = self._current_incarnation()
        if stored > self.incarnation:
            raise SeatTakenError(_OTHER_TERMINAL)
        if stored < self.incarnation:
            write_private(self._incarnation_file, b"%d" % self.incarnation)
            self._save_key_if_gone()

    def _save_key_if_gone(self) -> None:
        if self._key and not self._key_file.exists():
            self.save_key(self._key)

    def append(self, items: Sequence[Item]) -> None:
        """Save items, and return once they are synced. Every move is saved here."""
        try:
            with wrap_os_errors("save the game to", self.record), file_lock(self._lock):
                self._hold_seat()
                self._file.append(items)
                write_played_time(str(self.path), time.time_ns())
        except StorageError:
            # The key is worth keeping only if other players can send the record again.
            if isinstance(opening := items[0], Opening):
                keys = opening.header.open().keys
                if len(keys) == 1 or opening.owner not in keys:
                    self._remove_if_unused()
            raise

    def heartbeat(self) -> None:
        """Call every second: it shows that the seat is in use, and raises if it was taken."""
        with wrap_os_errors("keep the seat in", self.path), file_lock(self._lock):
            self._hold_seat()
            self._save_key_if_gone()
            retry_if_locked(self._incarnation_file.touch)
            self._file.mend()

    def give_way(self, incarnation: int) -> NoReturn:
        if self._current_incarnation() >= incarnation:
            raise SeatTakenError(_OTHER_TERMINAL)
        with suppress(OSError):  # so that resuming here again outbids it, whatever the clocks say
            write_private(self._incarnation_file, b"%d" % incarnation)
        raise SeatTakenError(
            f"This seat is in use on another machine. To take it here: anthill resume {self.game}"
        )

    def release(self) -> None:
        with suppress(OSError):
            if self._current_incarnation() == self.incarnation:
                os.utime(self._incarnation_file, (0, 0))

    @property
    def in_use(self) -> bool:
        try:
            return time.time() - self._incarnation_file.stat().st_mtime < 3
        except OSError:
            return False

    @property
    def can_resume(self) -> bool:
        return os.access(self._key_file, os.F_OK) and os.access(self.record, os.F_OK)

    @property
    def done(self) -> bool:
        """Finished, left or only watched: `resume` does not offer it."""
        return (self.path / "done").exists()

    def mark_done(self) -> None:
        with suppress(OSError):
            (self.path / "done").touch(0o600)

    def save_desync(self, report: dict[str, object]) -> Path:
        """Beside the record, for whoever mends the fault."""
        path, python = self.path / "desync.json", platform.python_version()
        about = {"game": self.game, "release": __version__, "python": python}
        text = json.dumps(about | {"record": str(self.record)} | report, indent=2)
        with wrap_os_errors("write", path):
            write_private(path, text.encode())
        return path

    def remember(self, leads: Sequence[Address]) -> None:
        """For resuming where multicast is blocked. Losing these loses no game."""
        with suppress(OSError):
            write_private(self.path / "leads", codec.pack(tuple(leads), tuple[Address, ...]))

    def candidate_addresses(self) -> list[Address]:
        try:
            return list(codec.unpack((self.path / "leads").read_bytes(), tuple[Address, ...]))
        except (OSError, ProtocolError):
            return []

    def save_listen_settings(self, served: ListenSettings) -> None:
        with suppress(OSError):
            write_private(self.path / "served", codec.pack(served))

    def served(self) -> ListenSettings:
        try:
            served: ListenSettings = codec.unpack(
                (self.path / "served").read_bytes(), ListenSettings
            )
        except (OSError, ProtocolError):
            return ListenSettings()
        return served if served.format in (1, 2) else ListenSettings()
