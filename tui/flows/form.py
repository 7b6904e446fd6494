"""Forms: things that a player can set, described once for the screen and for plain mode."""

from dataclasses import dataclass
from typing import Protocol

from net.errors import RefusedError
from tui.prompts.base import next_in_cycle

_ON_WORDS = ("on", "yes", "true")
_OFF_WORDS = ("off", "no", "false")


@dataclass(frozen=True)
class Field:
    """One row of a form, with its current value."""

    # Identifies the field, and is the word that sets it in plain mode.
    key: str
    label: str
    value: str
    # The values to choose from. If there are none, the player types the value.
    choices: tuple[str, ...] = ()
    help: str = ""
    placeholder: str = ""  # what an empty value means
    secret: bool = False
    fixed: bool = False  # it is shown, but cannot be changed
    # For a typed number: the values that the Left and the Right key lead to.
    neighbours: tuple[str, str] | None = None

    @property
    def can_step(self) -> bool:
        """Whether the Left and Right keys change this field."""
        return bool(self.choices or self.neighbours)

    def stepped(self, step: int) -> str:
        """Return the value that Left (a `step` of -1) or Right (1) leads to, wrapping round."""
        if self.neighbours:
            lower, higher = self.neighbours
            return higher if step > 0 else lower
        return next_in_cycle(self.choices, self.value, step)


class Form(Protocol):
    """A set of fields that a front end can show and change."""

    def fields(self) -> list[Field]:
        """Return the fields as they stand now."""

    async def set(self, key: str, text: str) -> None:
        """Change a field. Raise RefusedError, with the reason, if the text is not valid for it."""


def switch_field(key: str, label: str, on: bool, help: str = "") -> Field:
    """Make a field that is either on or off."""
    return Field(key, label, "on" if on else "off", choices=("off", "on"), help=help)


def parse_switch(key: str, text: str) -> bool:
    """Return whether the text means "on". Raise RefusedError if it means neither on nor off."""
    word = text.strip().lower()
    if word not in _ON_WORDS + _OFF_WORDS:
        raise RefusedError(f"{key} is on or off, not {text!r}.")
    return word in _ON_WORDS
