"""The ways that a command can end early, beside those of the table."""

from net.errors import AnthillError


class CommandError(AnthillError):
    """What was asked cannot be done here, such as resuming a game that is not saved."""


class UsageError(AnthillError):
    exit_code = 2


class DesyncError(AnthillError):
    exit_code = 3


class CancelledByPlayerError(Exception):
    """The player backed out of a question."""
