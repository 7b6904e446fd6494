"""The errors that end a command early, besides those in `net.errors`."""

from net.errors import AnthillError


class CommandError(AnthillError):
    """What was asked cannot be done here, such as resuming a game that is not saved."""


class UsageError(AnthillError):
    """The command line is wrong, in a way that parsing it could not show."""

    exit_code = 2


class DesyncError(AnthillError):
    """The game has stopped, because two players' programs disagree about its state."""

    exit_code = 3


class CancelledByPlayerError(Exception):
    """The player backed out of a question."""
