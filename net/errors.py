"""Failures that a player is told about in one sentence, with no traceback."""

import os
import sys

FULL = "That table is full."
STARTED = "That game has started, and you have no seat in it."
TO_WATCH = "Add --watch to watch."


class TableError(Exception):
    """This process cannot go on at the table."""

    exit_code = 1


class PasswordError(TableError):
    """The table wants a password, or another one."""


class SeatTakenError(TableError):
    """The owner has taken this seat from another terminal."""


class RefusedError(Exception):
    """A peer or a file said something that is not allowed. It costs them their link, no more."""


def socket_trouble(error: OSError) -> str:
    """The system's own words, which asyncio replaces. Only Windows has none for the number."""
    if sys.platform != "win32" and error.errno and error.errno > 0:
        return os.strerror(error.errno)
    return (error.strerror or "the connection failed").partition(" (while")[0].rstrip(".")
