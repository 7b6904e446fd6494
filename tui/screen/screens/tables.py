"""The tables on the LAN, to pick one from."""

from enum import Enum, auto

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Footer, OptionList

from net.session import Browser, Listing
from tui.screen.screens.page import BACK, Page
from tui.screen.widgets.form import Menu
from tui.screen.widgets.text import Text
from tui.text.lobby import NO_TABLES, describe_table

_SEARCH_SECONDS = 1.5  # after this, an empty list needs explaining


class Otherwise(Enum):
    BY_ADDRESS = auto()
    BACK = auto()


class TablesScreen(Page[Listing | Otherwise]):
    AUTO_FOCUS = "Menu"
    BINDINGS = [
        Binding("a", "by_address", "type an address"),
        BACK,
    ]

    def __init__(self, browser: Browser) -> None:
        super().__init__()
        self._browser, self._searched = browser, False
        self._listed: list[Listing] = []
        self._menu, self._advice = Menu([]), Text(id="advice")

    def compose(self) -> ComposeResult:
        box = Vertical(self._menu, self._advice, classes="box")
        box.border_title = "Tables on this network"
        yield box
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self._browser.listeners.append(self._show_tables)
        self.set_timer(_SEARCH_SECONDS, self._explain)
        self._show_tables()

    def on_unmount(self) -> None:
        self._browser.listeners.remove(self._show_tables)

    def _explain(self) -> None:
        self._searched = True
        self._show_tables()

    def _show_tables(self) -> None:
        if (tables := list(self._browser.tables)) != self._listed:
            # The list shifts as tables come and go, so the pointer stays with a game, not a row.
            row, games = self._menu.highlighted, [listing.info.game for listing in tables]
            picked = None if row is None else self._listed[row].info.game
            self._listed = tables
            labels = [Content(describe_table(listing)) for listing in tables]
            self._menu.replace_labels(labels, games.index(picked) if picked in games else 0)
        advice = [] if tables else [NO_TABLES if self._searched else "Looking for tables..."]
        self._advice.show("\n\n".join([*advice, *self._browser.troubles[:2]]))

    @on(OptionList.OptionSelected)
    def _chosen(self, event: OptionList.OptionSelected) -> None:
        if event.option_index < len(self._listed):
            self.finish(self._listed[event.option_index])

    def action_by_address(self) -> None:
        self.finish(Otherwise.BY_ADDRESS)

    def action_back(self) -> None:
        self.finish(Otherwise.BACK)
