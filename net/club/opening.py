"""Making a club's folder ready for use: creating it, upgrading it, or recovering it."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from net.club import format1
from net.club.members import Club
from net.errors import BadFileError, StorageError
from net.storage.files import file_lock, make_private_folder, wrap_os_errors

_LOCK_FILE = "running"


@contextmanager
def running_club(folder: Path) -> Iterator[Club]:
    """Open a club as the one process that runs it, creating it if there is none."""
    club = Club(folder)
    with ExitStack() as stack:
        with wrap_os_errors("keep a club in", folder):
            make_private_folder(folder)
            folder.chmod(0o700)  # it may have been restored from a backup
            try:
                stack.enter_context(file_lock(folder / _LOCK_FILE))
            except BadFileError:
                raise StorageError(f"A club is open already, in {folder}.") from None
            shutil.rmtree(club.sockets, ignore_errors=True)
            make_private_folder(club.sockets)
        stack.enter_context(closing(club.database))
        _prepare(club)
        yield club


@contextmanager
def existing_club(folder: Path) -> Iterator[Club]:
    """Open a club for an operator's command, whether or not it is running."""
    club = Club(folder)
    with closing(club.database):
        with wrap_os_errors("open", folder), ExitStack() as stack:
            try:
                stack.enter_context(file_lock(folder / _LOCK_FILE, wait=False))
            except BadFileError:  # the club is running, so it has already prepared the database
                if not club.database.path.exists():
                    raise StorageError(
                        "The club that is running has not upgraded its files. Restart it first."
                    ) from None
            else:
                _prepare(club)
        yield club


def _prepare(club: Club) -> None:
    """Recover, upgrade or create the club's database. The caller must hold the lock."""
    if club.database.exists:
        club.database.recover()
        format1.check_for_later_members(club)
    elif format1.has_old_files(club):
        format1.upgrade(club)
    elif club.home_numbers():
        # Starting afresh would let anyone sign up under a member's name.
        raise StorageError(
            f"Cannot open the club: {club.database.path} is missing, and so is its snapshot. "
            "Restore the club's folder from a backup."
        )
    else:
        with club.database.create():
            pass
    if format1.has_old_files(club):
        club.database.save_snapshot()
        format1.delete_old_files(club)
