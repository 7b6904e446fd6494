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
from tui.text.network import describe_search_errors

_SEARCH_SECONDS = 1.5  # how long to search before explaining why no table is listed


class TablesAction(Enum):
    """What a player can do instead of picking a listed table."""

    BY_ADDRESS = auto()
    BACK = auto()


class TablesScreen(Page[Listing | TablesAction]):
    """The list of tables that a `Browser` finds, kept up to date."""

    AUTO_FOCUS = "Menu"
    BINDINGS = [
        Binding("a", "by_address", "type an address"),
        BACK,
    ]

    def __init__(self, browser: Browser) -> None:
        super().__init__()
        self._browser = browser
        self._searched = False
        self._listed: list[Listing] = []
        self._menu = Menu([])
        self._advice = Text(id="advice")

    def compose(self) -> ComposeResult:
        box = Vertical(self._menu, self._advice, classes="box")
        box.border_title = "Tables on this network"
        yield box
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self._browser.listeners.append(self._show_tables)
        self.set_timer(_SEARCH_SECONDS, self._end_search)
        self._show_tables()

    def on_unmount(self) -> None:
        self._browser.listeners.remove(self._show_tables)

    def _end_search(self) -> None:
        self._searched = True
        self._show_tables()

    def _show_tables(self) -> None:
        tables = list(self._browser.tables)
        if tables != self._listed:
            self._replace_list(tables)
        advice = []
        if not tables:
            advice.append(NO_TABLES if self._searched else "Looking for tables...")
        advice += describe_search_errors(self._browser)[:2]
        self._advice.show("\n\n".join(advice))

    def _replace_list(self, tables: list[Listing]) -> None:
        """List these tables. The pointer stays with its game, whose row may have changed."""
        row = self._menu.highlighted
        picked = None if row is None else self._listed[row].info.game
        games = [listing.info.game for listing in tables]
        self._listed = tables
        labels = [Content(describe_table(listing)) for listing in tables]
        self._menu.replace_labels(labels, games.index(picked) if picked in games else 0)

    @on(OptionList.OptionSelected)
    def _finish_with_table(self, event: OptionList.OptionSelected) -> None:
        if event.option_index < len(self._listed):
            self.finish(self._listed[event.option_index])

    def action_by_address(self) -> None:
        self.finish(TablesAction.BY_ADDRESS)

    def action_back(self) -> None:
        self.finish(TablesAction.BACK)
