"""The main menu, and the backdrop that lies under every screen."""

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


def hill_art() -> Content:
    """Return the drawing of two rival ants and the hill between them."""
    rows = []
    for row in _HILL:
        left_ant = (row[:10], "bold $colony0")
        hill = (row[10:-10], "$kind1")
        right_ant = (row[-10:], "bold $colony3")
        rows.append(Content.assemble(left_ant, hill, right_ant))
    rows.append(Content.styled(_LAWN, "$tuft"))
    return Content("\n").join(rows)


def _name_in_blocks() -> Content:
    return Content.styled("\n".join(row.ljust(35) for row in _NAME.splitlines()), "bold $accent")


class Backdrop(Page[None]):
    """The screen beneath all others. It is visible between them, such as while joining a table."""

    def compose(self) -> ComposeResult:
        yield Text(Content.assemble(hill_art(), ("\n\nAnthill", "bold $accent")), id="hill")


class TitleScreen(Page[int | None]):
    """The main menu. Its result is the index of the entry chosen."""

    AUTO_FOCUS = "Menu"
    BINDINGS = [Binding("q", "back", "quit")]

    def __init__(self, entries: Sequence[tuple[str, str]], start: int) -> None:
        super().__init__()
        self._entries = entries
        self._start = start

    def compose(self) -> ComposeResult:
        labels = [
            Content.assemble((f"{word:<10}", "bold"), (description, "$muted"))
            for word, description in self._entries
        ]
        with Vertical(id="title"):
            yield Text(_name_in_blocks(), id="name")
            yield Text(hill_art(), id="hill")
            yield Text(TAGLINE, id="tagline")
            menu = Menu(labels, self._start)
            menu.border_subtitle = __version__
            yield Center(menu)
        yield Footer(compact=True)

    @on(OptionList.OptionSelected)
    def _finish_with_option(self, event: OptionList.OptionSelected) -> None:
        self.finish(event.option_index)
