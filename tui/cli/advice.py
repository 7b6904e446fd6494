"""Adding to an error the flags that would cure it. `net` knows nothing of the command line."""

from net.errors import AnthillError, NoPasswordError, PasswordNeededError


def describe_with_advice(error: AnthillError) -> str:
    """Return an error's message, followed by any advice on how to change the command line."""
    match error:
        case NoPasswordError():
            return f"{error} To join it anyway, drop --password and ANTHILL_PASSWORD."
        case PasswordNeededError():
            return f"{error} Add --password, or set ANTHILL_PASSWORD."
        case _:
            return str(error)
