"""Getting a password from the user. It is never a flag's value, which other users could read."""

import getpass
import os
from contextlib import suppress

from tui.cli.arguments import Arguments
from tui.console import capabilities
from tui.errors import CommandError


def read_password(args: Arguments, prompt: str) -> str:
    """Return ANTHILL_PASSWORD, or else ask for a password if `--password` was given, or else ""."""
    password = os.environ.get("ANTHILL_PASSWORD", "")
    if password or not args.password:
        return password
    if not capabilities.is_terminal(0):
        args.usage_error("--password asks at a terminal; without one, set ANTHILL_PASSWORD")
    with suppress(EOFError, UnicodeError):
        password = getpass.getpass(prompt)
    if not password:
        raise CommandError("No password was typed.")
    return password
