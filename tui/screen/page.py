"""What fills the screen. Pages lie in a pile, and the top one is drawn and gets the keys."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, NamedTuple

from tui.screen.rows import Row

ARROWS = {"k": "up", "j": "down", "h": "left", "l": "right"}
BACK = ("q", "backspace", "escape")


class Edges(NamedTuple):
    """Where rows may be repainted in pieces, because no wide character lies across the cut."""

    columns: tuple[int, ...]
    rows: range


NO_EDGES = Edges((), range(0))


class Page(ABC):
    title = ""  # for the window
    bell = False  # set to ring it once
    edges = NO_EDGES
    pressed_at = 0.0  # when the key at hand was typed

    pile: list["Page"]
    _then: Callable[[Any], None]

    @abstractmethod
    def draw(self, width: int, height: int) -> list[Row]: ...

    @abstractmethod
    def press(self, key: str) -> None:
        """`key` is a character, or a name such as `enter` and `shift+tab`."""

    def paste(self, text: str) -> None:  # noqa: B027
        """Only pages that take text want it: pasted letters are not moves."""

    def follow(self) -> None:  # noqa: B027
        """Catch up with the world. Called before each drawing, on covered pages too."""

    def lay_on(self, pile: list["Page"], then: Callable[[Any], None] = lambda _: None) -> None:
        self.pile, self._then = pile, then
        pile.append(self)

    def remove(self) -> None:
        if self in self.pile:
            del self.pile[self.pile.index(self) :]

    def finish(self, result: Any = None) -> None:
        if self in self.pile:
            self.remove()
            self._then(result)
