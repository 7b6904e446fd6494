"""The main menu, and the picture that lies under every screen."""

from collections.abc import Sequence

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Center, Vertical
from textual.content import Content
from textual.widgets import Footer, OptionList

from anthill import __version__
from tui.flows.frontend import TAGLINE
from tui.screen.screens.page import Page
from tui.screen.widgets.form import Menu
from tui.screen.widgets.text import Text

_NAME = """\
▄▀▀▄ █▄  █ ▀▀█▀▀ █  █ ▀█▀ █    █
█▄▄█ █ ▀▄█   █   █▀▀█  █  █    █
█  █ █   █   █   █  █ ▄█▄ █▄▄▄ █▄▄▄"""
_HILL = (
    "                        .:.                        ",
    "     \\_/             .:::::::.             \\_/     ",
    '   oO(")          .:::::( ):::::.          (")Oo   ',
    "   /|\\         .:::::::::::::::::::.         /|\\   ",
)
_LAWN = ',,",,,,\',,,",,,\',,,,",,,,,\',,,",,,,\',,,,",,,\',,,",,'


def picture() -> Content:
    """Two rivals, and the hill between them."""
    rows = [
        Content.assemble(
            (row[:10], "bold $colony0"), (row[10:-10], "$kind1"), (row[-10:], "bold $colony3")
        )
        for row in _HILL
    ]
    return Content("\n").join([*rows, Content.styled(_LAWN, "$tuft")])


def _name_in_blocks() -> Content:
    return Content.styled("\n".join(row.ljust(35) for row in _NAME.splitlines()), "bold $accent")


class Backdrop(Page[None]):
    """It shows while a table is being reached."""

    def compose(self) -> ComposeResult:
        yield Text(Content.assemble(picture(), ("\n\nAnthill", "bold $accent")), id="picture")


class TitleScreen(Page[int | None]):
    AUTO_FOCUS = "Menu"
    BINDINGS = [Binding("q", "back", "quit")]

    def __init__(self, entries: Sequence[tuple[str, str]], start: int) -> None:
        super().__init__()
        self._entries, self._start = entries, start

    def compose(self) -> ComposeResult:
        labels = [
            Content.assemble((f"{word:<10}", "bold"), (does, "$muted"))
            for word, does in self._entries
        ]
        with Vertical(id="title"):
            yield Text(_name_in_blocks(), id="name")
            yield Text(picture(), id="picture")
            yield Text(TAGLINE, id="tagline")
            menu = Menu(labels, self._start)
            menu.border_subtitle = __version__
            yield Center(menu)
        yield Footer(compact=True)

    @on(OptionList.OptionSelected)
    def _chosen(self, event: OptionList.OptionSelected) -> None:
        self.finish(event.option_index)
