"""Dialogs that ask a question or show a text. A question's result is None if it is cancelled."""

from collections.abc import Iterable, Sequence
from typing import Self

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Footer, Input, OptionList

from tui.screen.screens.page import BACK, Dialog
from tui.screen.widgets.form import Menu
from tui.screen.widgets.text import Text
from tui.screen.widgets.text_field import TextField


class ChoiceDialog(Dialog[int | None]):
    """A question with a menu of answers. Its result is the index of the one chosen."""

    BINDINGS = [BACK]

    def __init__(
        self, question: str, options: Sequence[str], start: int = 0, *, classes: str = ""
    ) -> None:
        super().__init__(classes=classes)
        self._question = question
        self._menu = Menu([Content(option) for option in options], start)

    def compose(self) -> ComposeResult:
        yield Vertical(Text(self._question, classes="question"), self._menu, classes="box")
        yield Footer(compact=True)

    def on_mount(self) -> None:
        # Take the focus at once, so that a key typed just as the dialog opens reaches the menu.
        self.set_focus(self._menu)

    @on(OptionList.OptionSelected)
    def _finish_with_option(self, event: OptionList.OptionSelected) -> None:
        self.finish(event.option_index)


class TextDialog(Dialog[str | None]):
    """A question whose answer is typed. An empty answer counts as backing out."""

    AUTO_FOCUS = "TextField"
    BINDINGS = [Binding("escape", "back", "back", key_display="Esc")]

    def __init__(self, question: str, secret: bool = False) -> None:
        super().__init__()
        self._question = question
        self._secret = secret

    def compose(self) -> ComposeResult:
        yield Vertical(
            Text(self._question, classes="question"), TextField(secret=self._secret), classes="box"
        )
        yield Footer(compact=True)

    @on(Input.Submitted)
    def _finish_with_text(self, event: Input.Submitted) -> None:
        self.finish(event.value or None)


class ReadingDialog(Dialog[None]):
    """A box to scroll through: the help, a table, or the whole log."""

    BINDINGS = [
        Binding("down,j", "scroll('scroll_down')", "scroll", key_display="↑↓", priority=True),
        Binding("up,k", "scroll('scroll_up')", show=False, priority=True),
        Binding(
            "space,pagedown", "scroll('page_down')", "page", key_display="Space/b", priority=True
        ),
        Binding("b,pageup", "scroll('page_up')", show=False, priority=True),
        Binding("g,home", "scroll('scroll_home')", "ends", key_display="g/G", priority=True),
        Binding("G,end", "scroll('scroll_end')", show=False, priority=True),
        Binding(
            "escape,enter,q,backspace,question_mark,e,d,v,o,L",
            "back",
            "close",
            key_display="Esc",
            priority=True,
        ),
    ]

    def __init__(self, title: str, body: Widget, *, classes: str = "") -> None:
        super().__init__(classes=classes)
        self._body = body
        body.add_class("box")
        body.border_title = Content(title)

    @classmethod
    def of_text(cls, title: str, text: str | Content, *, classes: str = "") -> Self:
        """Return a dialog that shows text. A plain string is styled like the rulebook."""
        content = text if isinstance(text, Content) else styled_rules(text)
        return cls(title, VerticalScroll(Text(content)), classes=classes)

    def compose(self) -> ComposeResult:
        yield self._body
        yield Footer(compact=True)

    async def action_scroll(self, scroll_action: str) -> None:
        await self._body.run_action(scroll_action)


def styled_rules(text: str) -> Content:
    """Style text in the rulebook's format, where a line that starts with `# ` is a heading."""
    lines = []
    for line in text.splitlines():
        if line.startswith("# "):
            lines.append(Content.styled(line.removeprefix("# "), "bold $accent"))
        else:
            lines.append(Content(line))
    return Content("\n").join(lines)


def keys_help(bindings: Iterable[BindingType]) -> str:
    """Return the "Keys" section of a screen's help, which lists each binding with a tooltip."""
    rows = ["# Keys"]
    for binding in bindings:
        if isinstance(binding, Binding) and binding.tooltip:
            rows.append(f"  {binding.key_display or binding.key:<13} {binding.tooltip}")
    return "\n".join(rows)
