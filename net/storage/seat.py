"""One seat on disk: its key, its record, and which process may write to them."""

import os
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from net import limits
from net.errors import BadFileError, ProtocolError, SeatTakenError
from net.protocol.record import file_format
from net.protocol.record.file_format import Item, Opening, Saved
from net.protocol.wire import codec
from net.protocol.wire.address import Address
from net.protocol.wire.keys import Key
from net.storage.files import reported, sync, write_private
from net.storage.lock import locked

SUFFIX = ".anthill"
_KEY_LABEL = "anthill-key-1"


def read_record(path: Path) -> Saved:
    with reported("open", path):
        if path.exists() and not path.is_file():
            raise BadFileError("it is not a file")
        if path.stat().st_size > limits.RECORD_BYTES:
            raise BadFileError(f"it is over the limit of {limits.RECORD_BYTES >> 20} MiB")
        return file_format.parse(path.read_bytes())


def _read_small(path: Path) -> bytes:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        return os.read(descriptor, 64)
    finally:
        os.close(descriptor)


class SeatFolder:
    """Friends share Unix accounts, so each seat has a folder of its own.

    Only one process may write to it. Taking the seat stores a new, larger *incarnation* number,
    and every write first checks that the stored number is still its own.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.game = path.name.partition("-")[0]
        self.record = path / f"{self.game}{SUFFIX}"
        self.incarnation = 0
        self._lock = path / "lock"
        self._incarnation_file = path / "life"  # the name that release 1 gave it
        self._end = 0

    def save_key(self, key: Key) -> None:
        with reported("write", self.path / "key"):
            write_private(self.path / "key", f"{_KEY_LABEL} {key.secret.hex()}\n".encode())

    def key(self) -> Key:
        with reported("read", self.path / "key"):
            label, _, secret = (self.path / "key").read_text(errors="replace").partition(" ")
            with suppress(ValueError):
                if label == _KEY_LABEL and len(raw := bytes.fromhex(secret)) == 32:
                    return Key(raw)
            raise BadFileError("it is damaged, or from a newer release")

    def take(self) -> Saved | None:
        """Become the one process that may write. Any other learns at its next write or check."""
        with reported("take the seat in", self.path), locked(self._lock):
            saved = read_record(self.record) if self.record.exists() else None
            self.incarnation = max(self._current_incarnation() + 1, time.time_ns() // 1_000_000)
            write_private(self._incarnation_file, b"%d" % self.incarnation)
            self._end = saved.whole if saved else 0
            return saved

    def _current_incarnation(self) -> int:
        try:
            return int(_read_small(self._incarnation_file))
        except (FileNotFoundError, ValueError):
            return 0

    def _check_still_ours(self) -> None:
        if (incarnation := self._current_incarnation()) != self.incarnation:
            if not incarnation:
                raise BadFileError("its folder has gone")
            raise SeatTakenError("You have taken this seat from another terminal.")

    def append(self, items: Sequence[Item]) -> None:
        """Save items, and return once they are synced. Every move is saved here."""
        data = file_format.frames(items)
        with reported("save the game to", self.record), locked(self._lock):
            self._check_still_ours()
            if isinstance(items[0], Opening):
                write_private(self.record, data)
            else:
                with self.record.open("r+b") as file:
                    if file.seek(0, os.SEEK_END) != self._end:
                        file.truncate(file.seek(self._end))  # a torn tail
                    file.write(data)
                    sync(file)
            self._end += len(data)

    def heartbeat(self) -> None:
        """Call every second: it shows that the seat is in use, and raises if it was taken."""
        with reported("keep the seat in", self.path):
            self._check_still_ours()
            self._incarnation_file.touch()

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
    def done(self) -> bool:
        """Finished, left or only watched: `resume` does not offer it."""
        return (self.path / "done").exists()

    def mark_done(self) -> None:
        with suppress(OSError):
            (self.path / "done").touch(0o600)

    def remember(self, leads: Sequence[Address]) -> None:
        """For resuming where multicast is blocked. Losing these loses no game."""
        with suppress(OSError):
            write_private(self.path / "leads", codec.pack(tuple(leads), tuple[Address, ...]))

    def leads(self) -> list[Address]:
        try:
            return list(codec.unpack((self.path / "leads").read_bytes(), tuple[Address, ...]))
        except (OSError, ProtocolError):
            return []
