"""What the player is asked, and the keys that answer."""

from collections.abc import Iterable
from enum import StrEnum

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.reactive import reactive
from textual.widget import Widget

from tui.screen.widgets.text import Text


class Mood(StrEnum):
    """Each is a class in the stylesheet."""

    ASKING = "-asking"
    WAITING = "-waiting"
    STUCK = "-stuck"


class PromptBar(Text):
    def ask(self, mood: Mood, title: str, question: str, detail: str = "") -> None:
        if not self.has_class(mood):
            self.set_classes(mood)
        self.entitle(title)
        # The detail has the second row, unless the question itself runs on to it.
        gap = "\n" if Content(question).cell_length <= self.app.size.width - 4 else " "
        self.show(Content.assemble((question, "bold"), (gap + detail, "$muted") if detail else ""))


class KeyBar(Widget):
    """Like Textual's `Footer`, which rebuilds a widget for each key whenever they change. In a game
    they change with every prompt. As many as fit are shown. Chat and the last two always are."""

    keys: reactive[tuple[tuple[str, str], ...]] = reactive(())

    def render(self) -> Content:
        keys = list(self.keys)
        spare = [pair for pair in keys[:-2] if pair[1] != "chat"]
        while spare and sum(len(key + does) + 3 for key, does in keys) > self.size.width + 2:
            keys.remove(spare.pop())
        pairs = (
            Content.assemble((key, "bold $accent"), (f" {does} ", "$muted")) for key, does in keys
        )
        return Content(" ").join(pairs)


def described(bindings: Iterable[BindingType]) -> tuple[tuple[str, str], ...]:
    """The bindings that ask to be shown, for a `KeyBar`."""
    shown = (binding for binding in bindings if isinstance(binding, Binding) and binding.show)
    return tuple((binding.key_display or binding.key, binding.description) for binding in shown)
