"""Things that a player can set, described once for the screen and for plain mode."""

from dataclasses import dataclass
from typing import Protocol

from net.errors import RefusedError
from tui.prompts.base import cycled

_SWITCHES = {"on": True, "yes": True, "true": True, "off": False, "no": False, "false": False}


@dataclass(frozen=True)
class Field:
    key: str  # also the word that sets it in plain mode
    label: str
    value: str
    choices: tuple[str, ...] = ()  # with none, the value is typed
    help: str = ""
    placeholder: str = ""  # what an empty value means
    secret: bool = False
    fixed: bool = False  # it is shown, but cannot be changed

    def stepped(self, step: int) -> str:
        return cycled(self.choices, self.value, step)


class Form(Protocol):
    def fields(self) -> list[Field]: ...

    async def set(self, key: str, text: str) -> None:
        """Raise RefusedError, with the reason, if the text will not do."""


def switch(key: str, label: str, on: bool, help: str = "") -> Field:
    return Field(key, label, "on" if on else "off", ("off", "on"), help)


def is_on(key: str, text: str) -> bool:
    if (word := text.strip().lower()) not in _SWITCHES:
        raise RefusedError(f"{key} is on or off, not {text!r}.")
    return _SWITCHES[word]
