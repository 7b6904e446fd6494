"""Adds advice about command-line flags to errors from `net`, which does not know the flags."""

from net.errors import AnthillError, NoPasswordError, PasswordNeededError
from net.session import UnknownFirstPlayerError, UnreachableError
from tui.text.network import describe_call_error


def describe_with_advice(error: AnthillError) -> str:
    """Return an error's message, naming the flags that caused it or that would cure it."""
    match error:
        case NoPasswordError():
            return f"{error} To join it anyway, drop --password and ANTHILL_PASSWORD."
        case PasswordNeededError():
            return f"{error} Add --password, or set ANTHILL_PASSWORD."
        case UnknownFirstPlayerError():
            return f"--first must name a player: choose among {', '.join(error.names)}."
        case UnreachableError():
            return describe_call_error(error)
        case _:
            return str(error)
