"""A list to choose from."""

from collections.abc import Sequence

from textual.binding import Binding
from textual.content import Content
from textual.widgets import OptionList


class Menu(OptionList):
    """Textual's `OptionList` with a pointer, so that the choice shows without colour."""

    BINDINGS = [
        Binding("enter", "select", "choose", key_display="Enter"),
        Binding("down,j,tab", "cursor_down", "move", show=False),
        Binding("up,k,shift+tab", "cursor_up", "move", show=False),
    ]

    def __init__(self, labels: Sequence[Content], start: int = 0) -> None:
        self._labels = list(labels)
        super().__init__(
            *(_pointed(label, n == start) for n, label in enumerate(labels)), compact=True
        )
        self.highlighted = start if labels else None

    def replace_labels(self, labels: Sequence[Content], start: int) -> None:
        self._labels = list(labels)
        self.set_options(_pointed(label, n == start) for n, label in enumerate(labels))
        self.highlighted = start if labels else None

    def watch_highlighted(self, highlighted: int | None) -> None:
        super().watch_highlighted(highlighted)
        for number, label in enumerate(self._labels[: self.option_count]):
            self.replace_option_prompt_at_index(number, _pointed(label, number == highlighted))


def _pointed(label: Content, picked: bool) -> Content:
    # The picked row loses its own colours, which might not read on the highlight.
    return Content(f"▸ {label.plain}") if picked else Content("  ") + label
