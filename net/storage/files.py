"""File helpers: private and atomic writes that survive a power cut, and file locks."""

import errno
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeVar

from net.errors import BadFileError, StorageError

MAX_LOCK_WAIT_SECONDS = 5.0
_MAX_SMALL_FILE_BYTES = 128
# The retries take two seconds in all, too short for the other players to think that we have gone.
_MAX_RETRIES = 40
_RETRY_SECONDS = 0.05
_BINARY = getattr(os, "O_BINARY", 0)  # only Windows has it
T = TypeVar("T")

if sys.platform == "win32":
    import msvcrt

    def _lock_or_raise(descriptor: int) -> None:
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)

else:
    import fcntl

    def _lock_or_raise(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)


@contextmanager
def wrap_os_errors(verb: str, path: Path) -> Iterator[None]:
    """Re-raise an OSError or a BadFileError as a StorageError: "Cannot {verb} {path}: reason"."""
    try:
        yield
    except OSError as error:
        raise StorageError(f"Cannot {verb} {path}: {error.strerror or error}.") from None
    except BadFileError as error:
        raise StorageError(f"Cannot {verb} {path}: {str(error).rstrip('.')}.") from None


def expand_user_path(typed: str) -> Path:
    """Turn a path that a person typed into a `Path`, expanding a leading `~`."""
    try:
        return Path(typed).expanduser()
    except RuntimeError:
        raise StorageError(f"Cannot find the home folder that {typed} starts with.") from None


def is_file(typed: str) -> bool:
    """Return whether a path names a file. Unlike `Path.is_file`, never raise PermissionError."""
    return os.path.isfile(typed)  # noqa: PTH113


def read_small(path: Path | str) -> bytes:
    """Read a file of a few bytes. Anything past the first 128 is ignored."""
    descriptor = retry_if_locked(lambda: os.open(path, os.O_RDONLY | _BINARY))
    try:
        return os.read(descriptor, _MAX_SMALL_FILE_BYTES)
    finally:
        os.close(descriptor)


def overwrite_small(path: Path | str, data: bytes) -> None:
    """Overwrite a file in place, without syncing. Use it only if the size never changes."""
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | _BINARY, 0o600)
    try:
        os.write(descriptor, data)
    finally:
        os.close(descriptor)


def make_private_folder(path: Path) -> None:
    """Create a folder and any missing parents, each open to its owner alone."""
    if not path.is_dir():
        make_private_folder(path.parent)
        path.mkdir(mode=0o700, exist_ok=True)
        _sync_folder(path.parent)


def write_private(path: Path, data: bytes) -> None:
    """Write a file atomically, readable by its owner alone. Create its folder if need be."""
    make_private_folder(path.parent)
    draft = path.with_name(f"{path.name}.{os.getpid()}.new")
    flags = os.O_WRONLY | os.O_CREAT | os.O_TRUNC | _BINARY
    try:
        descriptor = os.open(draft, flags, 0o600)
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
            sync(file)
        retry_if_locked(lambda: draft.replace(path))
    finally:
        draft.unlink(missing_ok=True)
    _sync_folder(path.parent)


def write_public(path: Path, data: bytes, overwrite: bool) -> None:
    """Write a whole file or none of it, with the usual permissions, in an existing folder."""
    draft = path
    if overwrite:
        draft = path.with_name(f".anthill-{os.getpid()}.new")
    file = draft.open("xb")  # outside the `try`: if it exists, it is not ours to delete
    try:
        with file:
            file.write(data)
            sync(file)
        if overwrite:
            retry_if_locked(lambda: draft.replace(path))
    except BaseException:
        draft.unlink(missing_ok=True)
        raise


def retry_if_locked(attempt: Callable[[], T]) -> T:
    """Call `attempt` and return its result. On Windows, retry it briefly after a PermissionError.

    Windows refuses while another program, such as a backup or a virus scanner, has the file open.
    """
    if sys.platform == "win32":
        for _ in range(_MAX_RETRIES):
            with suppress(PermissionError):
                return attempt()
            time.sleep(_RETRY_SECONDS)
    return attempt()


def sync(file: BinaryIO) -> None:
    """Flush an open file all the way to the disk."""
    file.flush()
    os.fsync(file.fileno())
    if sys.platform == "darwin":  # on macOS, fsync does not flush the drive's own cache
        with suppress(OSError):
            fcntl.fcntl(file, fcntl.F_FULLFSYNC)


def _sync_folder(path: Path) -> None:
    with suppress(OSError):  # Windows cannot sync a folder, and does not need to
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextmanager
def file_lock(path: Path, *, wait: bool = True) -> Iterator[None]:
    """Hold a lock between processes. The system releases it if its holder dies.

    Raises BadFileError if another process holds it, after a few seconds if `wait` is set.

    The `filelock` package is not used because this lock is taken for every move, and that package
    takes longer than writing and syncing the move does.
    """
    flags = os.O_RDWR | os.O_CREAT
    try:
        descriptor = retry_if_locked(lambda: os.open(path, flags, 0o600))
    except FileNotFoundError:  # its folder has been deleted
        make_private_folder(path.parent)
        descriptor = os.open(path, flags, 0o600)
    try:
        deadline = time.monotonic() + MAX_LOCK_WAIT_SECONDS
        while not _try_lock(descriptor):
            if not wait or time.monotonic() > deadline:
                raise BadFileError("a stopped process holds its lock")
            time.sleep(0.01)
        yield
    finally:
        os.close(descriptor)


def _try_lock(descriptor: int) -> bool:
    try:
        _lock_or_raise(descriptor)
    except OSError as error:
        if error.errno not in (errno.EAGAIN, errno.EACCES):
            raise
        return False
    return True
