"""The two bars at the bottom of a game: the prompt, and the keys that answer it."""

from enum import StrEnum

from textual.content import Content
from textual.reactive import reactive
from textual.widget import Widget

from tui.screen.widgets.text import Text

CHAT_KEY = "c"


class Mood(StrEnum):
    """Whether the prompt asks, waits, or reports a problem. Each value is a CSS class."""

    ASKING = "-asking"
    WAITING = "-waiting"
    STUCK = "-stuck"


class PromptBar(Text):
    """The two rows that say what the player is asked, or what the game is waiting for."""

    def ask(self, mood: Mood, title: str, question: str, detail: str = "") -> None:
        """Show a question in bold, followed by its detail."""
        if not self.has_class(mood):
            self.set_classes(mood)
        self.set_title(title)
        # The detail has the second row, unless the question itself runs on to it.
        gap = "\n" if Content(question).cell_length <= self.app.size.width - 4 else " "
        self.show(Content.assemble((question, "bold"), (gap + detail, "$muted") if detail else ""))


class KeyBar(Widget):
    """The row of keys, each with its label. It shows as many as fit.

    Textual's `Footer` rebuilds a widget for each key whenever they change, and in a game they
    change with every prompt.
    """

    keys: reactive[tuple[tuple[str, str], ...]] = reactive(())

    def render(self) -> Content:
        keys = list(self.keys)
        # Chat and the last two, which are quit and help, are never dropped.
        droppable = [(key, label) for key, label in keys[:-2] if key != CHAT_KEY]
        while droppable and _width_of(keys) > self.size.width:
            keys.remove(droppable.pop())
        parts = [
            Content.assemble((key, "bold $accent"), (f" {label} ", "$muted")) for key, label in keys
        ]
        return Content(" ").join(parts)


def _width_of(keys: list[tuple[str, str]]) -> int:
    """Return the columns that keys take: a space before each label, and two between keys."""
    return sum(len(key) + 1 + len(label) for key, label in keys) + 2 * (len(keys) - 1)
