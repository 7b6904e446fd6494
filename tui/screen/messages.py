"""What the screens and the driver ask of the app."""

from dataclasses import dataclass

from textual.message import Message


class Ring(Message):
    """Sound the bell, if the player wants it."""


@dataclass
class NameWindow(Message):
    """Put this in the window's title, for a player who is looking elsewhere."""

    state: str


class SettingsChanged(Message):
    pass


class TerminalGone(Message):
    pass


class RepaintNeeded(Message):
    """The terminal no longer shows what was last drawn."""
