"""Writing files so that they are private, whole, and survive a power cut; and locking them."""

import errno
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeVar

from net.errors import BadFileError, StorageError

_BINARY = getattr(os, "O_BINARY", 0)
LOCK_SECONDS = 5.0
_TRIES = 40  # two seconds, which is too short for the others to think us gone
T = TypeVar("T")

if sys.platform == "win32":
    import msvcrt

    def _try_lock(descriptor: int) -> None:
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)

else:
    import fcntl

    def _try_lock(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)


@contextmanager
def wrap_os_errors(doing: str, path: Path) -> Iterator[None]:
    """Turn trouble with a file into a sentence that names it."""
    try:
        yield
    except OSError as error:
        raise StorageError(f"Cannot {doing} {path}: {error.strerror or error}.") from None
    except BadFileError as error:
        raise StorageError(f"Cannot {doing} {path}: {str(error).rstrip('.')}.") from None


def expand_user_path(typed: str) -> Path:
    """A path as a person typed it, perhaps with a `~`."""
    try:
        return Path(typed).expanduser()
    except RuntimeError:
        raise StorageError(f"Cannot find the home folder that {typed} starts with.") from None


def is_file(typed: str) -> bool:
    """`Path.is_file` would raise in a folder that cannot be read."""
    return os.path.isfile(typed)  # noqa: PTH113


def read_small(path: Path | str) -> bytes:
    descriptor = retry_if_locked(lambda: os.open(path, os.O_RDONLY | _BINARY))
    try:
        return os.read(descriptor, 128)
    finally:
        os.close(descriptor)


def overwrite_small(path: Path | str, data: bytes) -> None:
    """In place and unsynced, for a file whose size never changes."""
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | _BINARY, 0o600)
    try:
        os.write(descriptor, data)
    finally:
        os.close(descriptor)


def make_private_folder(path: Path) -> None:
    if not path.is_dir():
        make_private_folder(path.parent)
        path.mkdir(mode=0o700, exist_ok=True)
        _sync_folder(path.parent)


def write_private(path: Path, data: bytes) -> None:
    """All of it or none, readable by its owner alone."""
    make_private_folder(path.parent)
    draft = path.with_name(f"{path.name}.{os.getpid()}.new")
    flags = os.O_WRONLY | os.O_CREAT | os.O_TRUNC | _BINARY
    try:
        with os.fdopen(os.open(draft, flags, 0o600), "wb") as file:
            file.write(data)
            sync(file)
        retry_if_locked(lambda: draft.replace(path))
    finally:
        draft.unlink(missing_ok=True)
    _sync_folder(path.parent)


def write_public(path: Path, data: bytes, overwrite: bool) -> None:
    """All of it or none, with the usual permissions, in a folder that is there already."""
    written = path.with_name(f".anthill-{os.getpid()}.new") if overwrite else path
    file = written.open("xb")
    try:
        with file:
            file.write(data)
            sync(file)
        if overwrite:
            retry_if_locked(lambda: written.replace(path))
    except BaseException:
        written.unlink(missing_ok=True)
        raise


def retry_if_locked(attempt: Callable[[], T]) -> T:
    """Windows refuses while another program, such as a backup or a scanner, has the file open."""
    for _ in range(_TRIES if sys.platform == "win32" else 0):
        with suppress(PermissionError):
            return attempt()
        time.sleep(0.05)
    return attempt()


def sync(file: BinaryIO) -> None:
    file.flush()
    os.fsync(file.fileno())
    if sys.platform == "darwin":  # where fsync stops at the drive's own cache
        with suppress(OSError):
            fcntl.fcntl(file, fcntl.F_FULLFSYNC)


def _sync_folder(path: Path) -> None:
    with suppress(OSError):  # Windows cannot, and need not
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextmanager
def file_lock(path: Path, *, wait: bool = True) -> Iterator[None]:
    """A lock between processes, which dies with its holder. Raises BadFileError if it is held.

    It is taken for every move, and the `filelock` package costs more than the write and the sync.
    """
    flags = os.O_RDWR | os.O_CREAT
    try:
        descriptor = retry_if_locked(lambda: os.open(path, flags, 0o600))
    except FileNotFoundError:  # its folder has been deleted
        make_private_folder(path.parent)
        descriptor = os.open(path, flags, 0o600)
    try:
        deadline = time.monotonic() + LOCK_SECONDS
        while not _got_lock(descriptor):
            if not wait or time.monotonic() > deadline:
                raise BadFileError("a stopped process holds its lock")
            time.sleep(0.01)
        yield
    finally:
        os.close(descriptor)


def _got_lock(descriptor: int) -> bool:
    try:
        _try_lock(descriptor)
    except OSError as error:
        if error.errno not in (errno.EAGAIN, errno.EACCES):
            raise
        return False
    return True
