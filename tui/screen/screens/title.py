"""The main menu."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Center, Vertical
from textual.content import Content
from textual.widgets import Footer, OptionList

from anthill import __version__
from tui.flows.frontend import TAGLINE
from tui.screen.screens.backdrop import name_in_blocks, picture
from tui.screen.screens.page import Page
from tui.screen.widgets.menu import Menu
from tui.screen.widgets.text import Text


class TitleScreen(Page[int | None]):
    AUTO_FOCUS = "Menu"
    BINDINGS = [Binding("q", "quit", "quit")]

    def __init__(self, entries: Sequence[tuple[str, str]], start: int) -> None:
        super().__init__()
        self._entries, self._start = entries, start

    def compose(self) -> ComposeResult:
        labels = [
            Content.assemble((f"{word:<10}", "bold"), (does, "$muted"))
            for word, does in self._entries
        ]
        with Vertical(id="title"):
            yield Text(name_in_blocks(), id="name")
            yield Text(picture(), id="picture")
            yield Text(TAGLINE, id="tagline")
            menu = Menu(labels, self._start)
            menu.border_subtitle = __version__
            yield Center(menu)
        yield Footer(compact=True)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.finish(event.option_index)

    def action_quit(self) -> None:
        self.finish(None)
