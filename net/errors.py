"""The errors that a player is told about in a sentence, with no traceback."""

import os
import sys

TABLE_FULL = "That table is full."
GAME_STARTED = "That game has started, and you have no seat in it."
GUEST_NOT_NEARBY = (
    "This table takes new guests only from the host's own network. Ask the host to set a password."
)


class AnthillError(Exception):
    """An expected failure. It ends the command, with its message on standard error."""

    exit_code = 1


class TableError(AnthillError):
    """This process cannot reach the table, or cannot go on at it."""


class StorageError(TableError):
    """A file cannot be read or written. The message names it."""


class PasswordError(TableError):
    """The table requires a password, and the player gave none or a wrong one."""


class PasswordNeededError(PasswordError):
    """The table requires a password, and the player gave none."""

    def __init__(self) -> None:
        super().__init__("This table has a password.")


class NoPasswordError(TableError):
    """The player gave a password, but the table has none, so it may be an impostor."""

    def __init__(self) -> None:
        super().__init__(
            "You gave a password, but this table has none, so it may not be the one that you mean."
        )


class SeatTakenError(TableError):
    """The same player has resumed this game in another process, so this one must stop."""


class RefusedError(Exception):
    """The player asked for something impossible, such as a fifth seat. Nothing has changed."""


class ProtocolError(Exception):
    """A peer sent something that is not allowed. Its connection is closed, and the game goes on."""


class BadFileError(Exception):
    """A file's contents cannot be used. `files.wrap_os_errors` adds the file's name."""


def describe_socket_error(error: OSError) -> str:
    """Return the system's own words for a socket error, without the details that asyncio adds."""
    if sys.platform != "win32" and error.errno and error.errno > 0:
        return os.strerror(error.errno)
    # On Windows, `os.strerror` does not know the numbers of socket errors.
    message = error.strerror or "the connection failed"
    return message.partition(" (while")[0].rstrip(".")
