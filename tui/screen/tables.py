"""The tables on the LAN, to pick one from."""

from net.session import Browser
from tui.screen.dialogs import framed, moved, option_rows
from tui.screen.page import Page
from tui.screen.rows import Row, paragraph
from tui.text.lobby import NO_TABLES, describe_table

BY_ADDRESS = "by address"


class TablesPage(Page):
    """Finishes with a listing, with BY_ADDRESS, or with None."""

    def __init__(self, browser: Browser) -> None:
        self.browser = browser
        self.searched = False  # for long enough that an empty list needs explaining
        self._game = ""  # not a position: the list shifts as tables come and go

    @property
    def _picked(self) -> int:
        games = [listing.info.game for listing in self.browser.tables]
        return games.index(self._game) if self._game in games else 0

    def draw(self, width: int, height: int) -> list[Row]:
        tables, keys = self.browser.tables, [("a", "type an address"), ("q", "back")]
        body: list[Row] = [
            [("Tables on this network" if tables else "Looking for tables...", "bold")],
            [],
        ]
        if tables:
            body += option_rows([describe_table(table) for table in tables], self._picked, 8)
            keys = [("Enter", "join"), ("↑↓", "move"), *keys]
        elif self.searched:
            body += paragraph(NO_TABLES, 72)
        for trouble in self.browser.troubles[:2]:
            body += [[], *paragraph(trouble, 72, "dim")]
        return framed("Join", body, keys, width, height)

    def press(self, key: str) -> None:
        if key in ("q", "a"):
            self.finish(BY_ADDRESS if key == "a" else None)
        elif tables := self.browser.tables:
            listing = tables[moved(self._picked, key, len(tables))]
            self._game = listing.info.game
            if key == "enter":
                self.finish(listing)
