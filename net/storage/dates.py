"""When a seat was last played. It is kept in a file, since copying a folder changes its times."""

import os
import re
from contextlib import suppress

from net.storage.files import overwrite_small, read_small

_PLAYED = re.compile(rb"anthill-played-1 ([0-3]\d{18})\n")
_SLACK = 2 * 10**9  # FAT rounds a file's time to two seconds


def note_played(folder: str, nanoseconds: int) -> None:
    """For every move, so it is not synced. Losing it loses no game."""
    with suppress(OSError):
        overwrite_small(f"{folder}/played", b"anthill-played-1 %019d\n" % nanoseconds)


def played(folder: str, record_changed: int) -> int:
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
