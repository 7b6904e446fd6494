"""The two kinds of question. Each is dismissed with None if the player backs out."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Footer, Input, OptionList

from tui.screen.screens.page import Dialog
from tui.screen.widgets.menu import Menu
from tui.screen.widgets.text import Text
from tui.screen.widgets.text_field import TextField


class ChoiceDialog(Dialog[int | None]):
    BINDINGS = [Binding("escape,q", "back", "back", key_display="Esc")]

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
        self.set_focus(self._menu)  # now, for a key that was typed straight after the last

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.finish(event.option_index)

    def action_back(self) -> None:
        self.finish(None)


class TextDialog(Dialog[str | None]):
    AUTO_FOCUS = "TextField"
    BINDINGS = [Binding("escape", "back", "back", key_display="Esc")]

    def __init__(self, question: str, secret: bool = False) -> None:
        super().__init__()
        self._question, self._secret = question, secret

    def compose(self) -> ComposeResult:
        yield Vertical(
            Text(self._question, classes="question"), TextField(secret=self._secret), classes="box"
        )
        yield Footer(compact=True)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.finish(event.value or None)

    def action_back(self) -> None:
        self.finish(None)
