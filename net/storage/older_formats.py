"""Support for data folders that earlier versions of Anthill wrote.

Older record formats are read by `net.protocol.record.file_format`.
"""

import os
import sys
from contextlib import suppress
from pathlib import Path

from net.storage.files import read_small

# The `served` file holds a seat's `ListenSettings`. Its format 1 lacks only the last field of
# format 2, which has a default.
SERVED_FORMAT_1 = 1

_FILE_TIME_TOLERANCE_NS = 2 * 10**9  # FAT rounds a file's time to two seconds


def is_settled_in_version_1(folder: Path) -> bool:
    """Return whether a finished game's result was final, as version 1 noted it.

    Version 1 wrote only a `done` file. Later versions note this in the record too.
    """
    return (folder / "done").exists()


def is_undated_as_in_versions_1_and_2(folder: str) -> bool:
    """Return whether a seat's folder lacks `played`, the date file that version 3 introduced."""
    return not os.access(f"{folder}/played", os.F_OK)


def played_time_in_versions_1_and_2(folder: str, record_mtime_ns: int) -> int:
    """Estimate when a seat with no `played` file was last played, in nanoseconds since 1970.

    The record's modification time is right unless the folder has been copied. To detect a copy,
    use the `life` file, which holds the millisecond at which the seat was last taken. The key was
    written before that, so a key that seems newer has been copied.
    """
    with suppress(OSError, ValueError):
        taken_ns = int(read_small(f"{folder}/life")) * 10**6
        key_mtime_ns = Path(folder, "key").stat().st_mtime_ns
        if 0 < taken_ns < key_mtime_ns - _FILE_TIME_TOLERANCE_NS:
            return min(taken_ns, record_mtime_ns)
    return record_mtime_ns


def macos_folder_before_platformdirs_4_6(current: Path) -> Path | None:
    """Return the data folder that was used on macOS, if it exists and is not the `current` one.

    Before 4.6, platformdirs ignored XDG_DATA_HOME and XDG_CONFIG_HOME there.
    """
    older = Path.home() / "Library/Application Support/anthill"
    if sys.platform == "darwin" and older != current and older.exists():
        return older
    return None
