"""One seat on disk: its key, its record, and which process may write to them."""

import os
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from net import limits
from net.errors import RefusedError, SeatTakenError, TableError
from net.protocol.record import file_format as recordfile
from net.protocol.record.file_format import Item, Opening, Saved
from net.protocol.record.notes import Address
from net.protocol.wire import codec as wire
from net.protocol.wire.keys import Key
from net.storage.lock import locked

SUFFIX = ".anthill"
_KEY_LABEL = "anthill-key-1"
_BINARY = getattr(os, "O_BINARY", 0)


@contextmanager
def reported(doing: str, path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise TableError(f"Cannot {doing} {path}: {error.strerror or error}.") from None
    except RefusedError as error:
        raise TableError(f"Cannot {doing} {path}: {str(error).rstrip('.')}.") from None


def private_folder(path: Path) -> None:
    if not path.is_dir():
        private_folder(path.parent)
        path.mkdir(mode=0o700, exist_ok=True)
        _sync_folder(path.parent)


def write_private(path: Path, data: bytes) -> None:
    """All of it or none, readable by its owner alone."""
    private_folder(path.parent)
    draft = path.with_name(f"{path.name}.{os.getpid()}.new")
    flags = os.O_WRONLY | os.O_CREAT | os.O_TRUNC | _BINARY
    try:
        with os.fdopen(os.open(draft, flags, 0o600), "wb") as file:
            file.write(data)
            _sync(file)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    _sync_folder(path.parent)


def _sync(file: BinaryIO) -> None:
    file.flush()
    os.fsync(file.fileno())
    if sys.platform == "darwin":  # where fsync stops at the drive's own cache
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(file, fcntl.F_FULLFSYNC)


def _sync_folder(path: Path) -> None:
    with suppress(OSError):  # Windows cannot, and need not
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def read_record(path: Path) -> Saved:
    with reported("open", path):
        if path.exists() and not path.is_file():
            raise RefusedError("it is not a file")
        if path.stat().st_size > limits.RECORD_BYTES:
            raise RefusedError(f"it is over the limit of {limits.RECORD_BYTES >> 20} MiB")
        return recordfile.parse(path.read_bytes())


def _read_small(path: Path) -> bytes:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        return os.read(descriptor, 64)
    finally:
        os.close(descriptor)


class SeatFolder:
    """Friends share Unix accounts, so each seat has a folder of its own."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.game = path.name.partition("-")[0]
        self.record = path / f"{self.game}{SUFFIX}"
        self.life = 0
        self._lock = path / "lock"
        self._life_file = path / "life"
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
            raise RefusedError("it is damaged, or from a newer release")

    def take(self) -> Saved | None:
        """Become the one process that may write. Any other learns at its next write or check."""
        with reported("take the seat in", self.path), locked(self._lock):
            saved = read_record(self.record) if self.record.exists() else None
            self.life = max(self._current_life() + 1, time.time_ns() // 1_000_000)
            write_private(self._life_file, b"%d" % self.life)
            self._end = saved.whole if saved else 0
            return saved

    def _current_life(self) -> int:
        try:
            return int(_read_small(self._life_file))
        except (FileNotFoundError, ValueError):
            return 0

    def _check(self) -> None:
        if (life := self._current_life()) != self.life:
            if not life:
                raise RefusedError("its folder has gone")
            raise SeatTakenError("You have taken this seat from another terminal.")

    def append(self, items: Sequence[Item]) -> None:
        data = recordfile.frames(items)
        with reported("save the game to", self.record), locked(self._lock):
            self._check()
            if isinstance(items[0], Opening):
                write_private(self.record, data)
            else:
                with self.record.open("r+b") as file:
                    if file.seek(0, os.SEEK_END) != self._end:
                        file.truncate(file.seek(self._end))  # a torn tail
                    file.write(data)
                    _sync(file)
            self._end += len(data)

    def beat(self) -> None:
        """Call every second: it shows that the seat is in use, and raises if it was taken."""
        with reported("keep the seat in", self.path):
            self._check()
            self._life_file.touch()

    def release(self) -> None:
        with suppress(OSError):
            if self._current_life() == self.life:
                os.utime(self._life_file, (0, 0))

    @property
    def in_use(self) -> bool:
        try:
            return time.time() - self._life_file.stat().st_mtime < 3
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
            write_private(self.path / "leads", wire.pack(tuple(leads), tuple[Address, ...]))

    def leads(self) -> list[Address]:
        try:
            return list(wire.unpack((self.path / "leads").read_bytes(), tuple[Address, ...]))
        except (OSError, RefusedError):
            return []
