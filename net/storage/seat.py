"""A seat's folder: the files that one player saves for one game.

GAME.anthill   the game's record, which is its log of signed moves
key            the player's secret key
life           the incarnation number of the process that may write; its mtime is a heartbeat
lock           locked during every write
played         when the last move was saved
done           present once the seat is no longer worth resuming
leads          the other players' last known addresses
served         the address and the ports on which the table last listened
desync.json    a report, if the players' games came to differ
"""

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
from net.storage import older_formats
from net.storage.files import (
    file_lock,
    overwrite_small,
    read_small,
    retry_if_locked,
    sync,
    wrap_os_errors,
    write_private,
)

RECORD_SUFFIX = ".anthill"
_KEY_LABEL = "anthill-key-1"
_KEY_BYTES = 32
_TAKEN_FROM_OTHER_TERMINAL = "You have taken this seat from another terminal."
_PLAYED_PATTERN = re.compile(rb"anthill-played-1 ([0-3]\d{18})\n")
_SERVED_FORMAT = 2
_MAX_OPENING_BYTES = limits.MAX_FRAME_BYTES // 8  # how much of a record to read for its header
_MAX_HEARTBEAT_AGE_SECONDS = 3


def read_record(path: Path) -> SavedRecord:
    """Read a record file, and check it by replaying it. Raises StorageError if that fails."""
    with wrap_os_errors("open", path):
        if path.exists() and not path.is_file():
            raise BadFileError("it is not a file")
        if path.stat().st_size > limits.MAX_RECORD_BYTES:
            raise BadFileError(f"it is over the limit of {limits.MAX_RECORD_BYTES >> 20} MiB")
        data = retry_if_locked(path.read_bytes)
        return file_format.parse(data)


def write_played_time(folder: str, nanoseconds: int) -> None:
    """Note when a seat was last played, in nanoseconds since 1970.

    The date has a file of its own, since copying a folder changes its files' times. It is written
    for every move, and so is not synced. Losing it loses no game.
    """
    with suppress(OSError):
        overwrite_small(f"{folder}/played", b"anthill-played-1 %019d\n" % nanoseconds)


def read_played_time(folder: str, record_mtime_ns: int) -> int:
    """Return when a seat was last played, in nanoseconds since 1970."""
    with suppress(OSError):
        match = _PLAYED_PATTERN.fullmatch(read_small(f"{folder}/played"))
        if match:
            return int(match[1])
    return older_formats.played_time_in_versions_1_and_2(folder, record_mtime_ns)


class _FileOnDisk(RecordFile):
    """A `RecordFile` that is kept in a real file."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._path = path

    def stamp(self) -> Stamp:
        try:
            file_stat = self._path.stat()
        except FileNotFoundError:
            return 0, 0
        return file_stat.st_ino, file_stat.st_size

    def extend(self, data: bytes) -> None:
        with retry_if_locked(lambda: self._path.open("ab")) as file:
            file.write(data)
            sync(file)

    def replace(self, data: bytes) -> None:
        write_private(self._path, data)


@dataclass(frozen=True)
class ListenSettings:
    """Where a seat's table listened, which is saved so that resuming opens it the same way."""

    format: int = _SERVED_FORMAT
    bind: str | None = None
    port: int | None = None
    ssh_port: int | None = None
    open_to_all: bool = False  # whether SSH guests could come from any address; new in format 2


class SeatFolder:
    """The folder that holds one player's key and record for one game.

    Friends may share a Unix account, so each player of a game has a separate folder.

    Only one process may write to it. A process *takes the seat*, and so becomes that writer, by
    storing a new and larger *incarnation* number. Every write first checks that no other process
    has stored a larger one.

    The writer also holds the key and the record in memory. If the files are deleted, or a sync tool
    puts older ones in their place, it writes them again.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.game = path.name.partition("-")[0]
        self.record = path / f"{self.game}{RECORD_SUFFIX}"
        self.incarnation = 0
        self._lock_file = path / "lock"
        self._key_file = path / "key"
        self._incarnation_file = path / "life"
        self._done_file = path / "done"
        self._addresses_file = path / "leads"
        self._listen_settings_file = path / "served"
        self._key: Key | None = None
        self._record_file = _FileOnDisk(self.record)
        self._created_here = False  # this process made the folder

    def create(self, key: Key) -> None:
        """Make the folder and take the seat, or leave nothing behind."""
        if os.path.lexists(self.record):
            raise StorageError(
                f"Game {self.game} is saved already, in {self.path}. No new game may replace it."
            )
        self._created_here = not os.path.lexists(self.path)
        try:
            self.save_key(key)
            self.take()
        except StorageError:
            self._remove_if_unused()
            raise

    def _remove_if_unused(self) -> None:
        """Delete the folder if this process created it and no record has been saved in it."""
        if self._created_here and not os.path.lexists(self.record):
            shutil.rmtree(self.path, ignore_errors=True)

    def save_key(self, key: Key) -> None:
        """Write the player's secret key, and keep it in case the file is deleted."""
        self._key = key
        with wrap_os_errors("write", self._key_file):
            write_private(self._key_file, f"{_KEY_LABEL} {key.secret.hex()}\n".encode())

    def key(self) -> Key:
        """Read the player's secret key. Raises StorageError if it is missing or damaged."""
        with wrap_os_errors("read", self._key_file):
            self._key = _parse_key(self._key_file.read_text(errors="replace"))
        return self._key

    def opening(self) -> Opening | None:
        """Read only the record's first item. Return None if it is missing or damaged."""
        with suppress(OSError, BadFileError, ProtocolError), self.record.open("rb") as file:
            return file_format.read_opening(file.read(_MAX_OPENING_BYTES))
        return None

    def take(self) -> SavedRecord | None:
        """Become the one process that may write, and return the record if there is one.

        The process that had the seat finds out at its next write or heartbeat.
        """
        with wrap_os_errors("take the seat in", self.path), file_lock(self._lock_file):
            saved = None
            if self.record.exists():
                saved = read_record(self.record)
            now_ms = time.time_ns() // 1_000_000
            self.incarnation = max(self._read_incarnation() + 1, now_ms)
            self._write_incarnation(self.incarnation)
            self._record_file.opened(saved.whole if saved else b"")
            return saved

    def _read_incarnation(self) -> int:
        try:
            return int(read_small(self._incarnation_file))
        except (FileNotFoundError, ValueError):
            return 0

    def _write_incarnation(self, incarnation: int) -> None:
        write_private(self._incarnation_file, b"%d" % incarnation)

    def _confirm_ownership(self) -> None:
        """Raise SeatTakenError if a newer process has the seat. The caller must hold the lock."""
        stored = self._read_incarnation()
        if stored > self.incarnation:
            raise SeatTakenError(_TAKEN_FROM_OTHER_TERMINAL)
        if stored < self.incarnation:  # the folder was deleted, or replaced by an older copy
            self._write_incarnation(self.incarnation)
            self._save_key_if_gone()

    def _save_key_if_gone(self) -> None:
        if self._key and not self._key_file.exists():
            self.save_key(self._key)

    def append(self, items: Sequence[Item]) -> None:
        """Append items to the record file, and sync it. Every move is saved by this method."""
        try:
            with wrap_os_errors("save the game to", self.record), file_lock(self._lock_file):
                self._confirm_ownership()
                self._record_file.append(items)
                write_played_time(str(self.path), time.time_ns())
        except StorageError:
            first_item = items[0]
            if isinstance(first_item, Opening) and not _is_key_worth_keeping(first_item):
                self._remove_if_unused()
            raise

    def heartbeat(self) -> None:
        """Show that the seat is in use, and restore any lost files. Call it every second.

        Raises SeatTakenError if another process has taken the seat.
        """
        with wrap_os_errors("keep the seat in", self.path), file_lock(self._lock_file):
            self._confirm_ownership()
            self._save_key_if_gone()
            retry_if_locked(self._incarnation_file.touch)
            self._record_file.rewrite_if_changed()

    def give_way(self, incarnation: int) -> NoReturn:
        """Raise SeatTakenError, because a process with this newer incarnation has the seat."""
        if self._read_incarnation() >= incarnation:
            raise SeatTakenError(_TAKEN_FROM_OTHER_TERMINAL)
        # The other process is on another machine. Store its number, so that resuming on this
        # machine gets a larger one even if the two clocks disagree.
        with suppress(OSError):
            self._write_incarnation(incarnation)
        raise SeatTakenError(
            f"This seat is in use on another machine. To take it here: anthill resume {self.game}"
        )

    def release(self) -> None:
        """Show at once that the seat is no longer in use, unless another process has taken it."""
        with suppress(OSError):
            if self._read_incarnation() == self.incarnation:
                os.utime(self._incarnation_file, (0, 0))

    @property
    def in_use(self) -> bool:
        """Whether some process has called `heartbeat` in the last few seconds."""
        try:
            last_heartbeat = self._incarnation_file.stat().st_mtime
        except OSError:
            return False
        return time.time() - last_heartbeat < _MAX_HEARTBEAT_AGE_SECONDS

    @property
    def can_resume(self) -> bool:
        """Whether both the key and the record are there."""
        return os.access(self._key_file, os.F_OK) and os.access(self.record, os.F_OK)

    @property
    def done(self) -> bool:
        """Whether the game was finished, left or only watched, so `resume` does not offer it."""
        return self._done_file.exists()

    def mark_done(self) -> None:
        """Stop `resume` from offering this seat."""
        with suppress(OSError):
            self._done_file.touch(0o600)

    def save_desync(self, report: dict[str, object]) -> Path:
        """Save a desync report beside the record, for a bug report. Return its path."""
        path = self.path / "desync.json"
        contents = {
            "game": self.game,
            "release": __version__,
            "python": platform.python_version(),
            "record": str(self.record),
            **report,
        }
        text = json.dumps(contents, indent=2)
        with wrap_os_errors("write", path):
            write_private(path, text.encode())
        return path

    def save_candidate_addresses(self, addresses: Sequence[Address]) -> None:
        """Save the other players' addresses, for resuming where multicast is blocked.

        A failure is ignored, since losing them loses no game.
        """
        data = codec.pack(tuple(addresses), tuple[Address, ...])
        with suppress(OSError):
            write_private(self._addresses_file, data)

    def candidate_addresses(self) -> list[Address]:
        """Return the other players' saved addresses, or none if they cannot be read."""
        try:
            data = self._addresses_file.read_bytes()
            return list(codec.unpack(data, tuple[Address, ...]))
        except (OSError, ProtocolError):
            return []

    def save_listen_settings(self, settings: ListenSettings) -> None:
        """Save where the table listens. A failure is ignored."""
        with suppress(OSError):
            write_private(self._listen_settings_file, codec.pack(settings))

    def read_listen_settings(self) -> ListenSettings:
        """Return where the table last listened, or the defaults if that cannot be read."""
        try:
            data = self._listen_settings_file.read_bytes()
            settings: ListenSettings = codec.unpack(data, ListenSettings)
        except (OSError, ProtocolError):
            return ListenSettings()
        if settings.format not in (_SERVED_FORMAT, older_formats.SERVED_FORMAT_1):
            return ListenSettings()
        return settings


def _parse_key(text: str) -> Key:
    label, _, secret_hex = text.partition(" ")
    with suppress(ValueError):
        secret = bytes.fromhex(secret_hex)
        if label == _KEY_LABEL and len(secret) == _KEY_BYTES:
            return Key(secret)
    raise BadFileError("it is damaged, or from a newer version")


def _is_key_worth_keeping(opening: Opening) -> bool:
    """Return whether the key is a player's in a network game, whose record others can resend."""
    keys = opening.header.open().keys
    return len(keys) > 1 and opening.owner in keys
