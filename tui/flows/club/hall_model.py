"""The contents of the hall, a club's main menu: a member's games, the tables and who is online.

The *referee* is the club's server, which sends an update whenever any of those change.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from net.club import ClubLauncher, ClubTable, GameState, MyGame, Visitor
from net.observable import Observable
from tui.flows.menu_choice import MenuChoice
from tui.text import club as text

HallChoice = MenuChoice | MyGame | ClubTable
_MAX_GAMES_SHOWN = 5  # the rest are under Resume
_PAGES = (MenuChoice.LADDER, MenuChoice.MY_GAMES, MenuChoice.SETTINGS)
_SELDOM_NEEDED = (MenuChoice.TUTORIAL, MenuChoice.SETTINGS, MenuChoice.QUIT)


@dataclass(frozen=True)
class HallEntry:
    """One line of the hall that the member can pick."""

    label: str
    detail: str
    choice: HallChoice
    # The time left until the deadline of the member whom the game waits for.
    time_left: str = ""
    # Whether the entry needs the member's attention.
    needs_attention: bool = False
    # Whether the entry is a table at which the member can play.
    can_sit: bool = False

    @property
    def identity(self) -> MenuChoice | str:
        """The menu choice or game id, which identifies the entry even as its text changes."""
        if isinstance(self.choice, MenuChoice):
            return self.choice
        return self.choice.game


class HallModel(Observable):
    """The hall's menu, tables and visitors. Listeners are called when any of them changes."""

    def __init__(self, launcher: ClubLauncher) -> None:
        super().__init__()
        self._launcher = launcher
        self._unfinished: set[str] = set()  # the ids of the games that Resume would offer
        self._has_played = False
        self.member = launcher.member
        self.entries: list[HallEntry] = []
        # Maps the number shown beside each table to its entry. A table keeps its number while
        # listed.
        self.tables: dict[int, HallEntry] = {}
        self.visitors: tuple[Visitor, ...] = ()
        self.last_pick: HallChoice | None = None

    @property
    def initial_row(self) -> int:
        """The index of the entry to select: the first game, else the page just left, else 0."""
        picks = [entry.choice for entry in self.entries]
        has_games = isinstance(picks[0], MyGame)
        if self.last_pick in _PAGES and not has_games:
            return picks.index(self.last_pick)
        return 0

    @contextmanager
    def following_referee(self) -> Iterator[None]:
        """Keep this model up to date while the member is in the hall."""
        home = self._launcher.home
        self._unfinished = {folder.game for folder in home.unfinished()}
        self._has_played = home.games.exists()
        self._update()
        listeners = self._launcher.referee.listeners
        listeners.append(self._update)
        try:
            yield
        finally:
            listeners.remove(self._update)

    def _update(self) -> None:
        referee = self._launcher.referee
        before = (self.entries, self.tables, self.visitors)
        self.visitors = referee.visitors
        tables = {visitor.table.game: visitor.table for visitor in self.visitors if visitor.table}
        games = referee.games[:_MAX_GAMES_SHOWN]
        self.entries = [_game_entry(game) for game in games]
        self.entries += self._menu_entries(games)
        self.tables = self._numbered_tables(tables)
        if (self.entries, self.tables, self.visitors) != before:
            self.notify()

    def _menu_entries(self, shown: tuple[MyGame, ...]) -> list[HallEntry]:
        """Return the entries that come below the games that are shown."""
        others = len(self._unfinished - {game.game for game in shown})
        details = {
            MenuChoice.TUTORIAL: "learn it in five minutes",
            MenuChoice.HOST: "a table for members",
            MenuChoice.PLAY: "against bots",
            MenuChoice.RESUME: f"{others} more unfinished" if shown else f"{others} unfinished",
            MenuChoice.LADDER: "ratings and rivalries",
            MenuChoice.MY_GAMES: "review, and your record",
            MenuChoice.SETTINGS: "theme, your code and keys",
            MenuChoice.QUIT: "",
        }
        if not others:
            del details[MenuChoice.RESUME]
        choices = list(details)
        if self._has_played:
            # The sort is stable, so this only moves the seldom needed entries to the end.
            choices.sort(key=lambda choice: choice in _SELDOM_NEEDED)
        return [HallEntry(choice.value, details[choice], choice) for choice in choices]

    def _numbered_tables(self, tables: dict[str, ClubTable]) -> dict[int, HallEntry]:
        """Number the tables, given by game id. A new table takes the lowest free number."""
        old_numbers = {entry.identity: number for number, entry in self.tables.items()}
        numbered = {
            old_numbers[game]: table for game, table in tables.items() if game in old_numbers
        }
        for game, table in tables.items():
            if game not in old_numbers:
                number = 1
                while number in numbered:
                    number += 1
                numbered[number] = table
        return {number: self._table_entry(numbered[number]) for number in sorted(numbered)}

    def _table_entry(self, table: ClubTable) -> HallEntry:
        detail = text.describe_table(table)
        game = self._launcher.referee.my_game(table.game)
        if game:
            return HallEntry("Resume", detail, game, can_sit=True)
        if table.has_seat_for(self.member.name):
            return HallEntry("Join", detail, table, needs_attention=True, can_sit=True)
        return HallEntry("Watch", detail, table)


def _game_entry(game: MyGame) -> HallEntry:
    word, detail, time_left = text.describe_game(game)
    return HallEntry(
        word, detail, game, time_left, needs_attention=game.state is not GameState.WAITING
    )
