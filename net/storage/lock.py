"""A lock between processes, which dies with its holder.

It is taken for every move. The `filelock` package cost more each time than the write and the sync.
"""

import errno
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from net.errors import BadFileError
from net.storage.files import private_folder

WAIT_SECONDS = 5.0
_FLAGS = os.O_RDWR | os.O_CREAT

if sys.platform == "win32":
    import msvcrt

    def _try(descriptor: int) -> None:
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)

else:
    import fcntl

    def _try(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    try:
        descriptor = os.open(path, _FLAGS, 0o600)
    except FileNotFoundError:  # its folder has been deleted
        private_folder(path.parent)
        descriptor = os.open(path, _FLAGS, 0o600)
    try:
        deadline = time.monotonic() + WAIT_SECONDS
        while not _got(descriptor):
            if time.monotonic() > deadline:
                raise BadFileError("a stopped process holds its lock")
            time.sleep(0.01)
        yield
    finally:
        os.close(descriptor)


def _got(descriptor: int) -> bool:
    try:
        _try(descriptor)
    except OSError as error:
        if error.errno not in (errno.EAGAIN, errno.EACCES):
            raise
        return False
    return True
