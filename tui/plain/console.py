"""The input and output that the parts of plain mode share."""

from collections.abc import Callable
from typing import NamedTuple

from tui.flows.audience import Audience
from tui.plain.keyboard import Keyboard

QUIT_VERBS = ("q", "quit", "exit")

Say = Callable[[str], None]  # prints its text as a line


class Console(NamedTuple):
    """Where lines come from, how to print and ring the bell, and who is at the other end."""

    keyboard: Keyboard
    say: Say
    ring: Callable[[], None]
    audience: Audience
