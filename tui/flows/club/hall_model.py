"""What a club's hall shows one member, kept up to date."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count

from net.club import ClubLauncher, ClubTable, GameState, MyGame, Visitor
from net.observable import Observable
from tui.flows.menu_choice import MenuChoice
from tui.text import club as text

HallChoice = MenuChoice | MyGame | ClubTable
_MAX_GAMES_SHOWN = 5  # the rest are under Resume
_LISTS = (MenuChoice.LADDER, MenuChoice.MY_GAMES, MenuChoice.SETTINGS)
_SELDOM_NEEDED = (MenuChoice.TUTORIAL, MenuChoice.SETTINGS, MenuChoice.QUIT)


@dataclass(frozen=True)
class HallEntry:
    """One line of the hall that the member can pick."""

    word: str
    detail: str
    pick: HallChoice
    time_left: str = ""  # until the awaited member's deadline
    is_news: bool = False  # it asks for the member's attention
    can_sit: bool = False  # it is a table at which the member can play

    @property
    def subject(self) -> MenuChoice | str:
        """The menu choice, or the game's id. It stays the same while the words change."""
        if isinstance(self.pick, MenuChoice):
            return self.pick
        return self.pick.game


class HallModel(Observable):
    """The hall's menu, tables and visitors. Listeners are called when any of them changes."""

    def __init__(self, launcher: ClubLauncher) -> None:
        super().__init__()
        self._launcher = launcher
        self._unfinished: set[str] = set()  # the ids of the games that Resume would offer
        self._has_played = False
        self.member = launcher.member
        self.entries: list[HallEntry] = []
        self.tables: dict[int, HallEntry] = {}  # each keeps its number for as long as it is there
        self.visitors: tuple[Visitor, ...] = ()
        self.last_pick: HallChoice | None = None

    @property
    def start(self) -> int:
        """The entry to point at: a game that waits, or else the list that was just left."""
        picks = [entry.pick for entry in self.entries]
        if self.last_pick in _LISTS and isinstance(picks[0], MenuChoice):
            return picks.index(self.last_pick)
        return 0

    @contextmanager
    def following_referee(self) -> Iterator[None]:
        """Keep the board up to date while the member is in the hall."""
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
            choices.sort(key=lambda choice: choice in _SELDOM_NEEDED)
        return [HallEntry(choice.value, details[choice], choice) for choice in choices]

    def _numbered_tables(self, tables: dict[str, ClubTable]) -> dict[int, HallEntry]:
        numbers = {entry.subject: number for number, entry in self.tables.items()}
        numbered = {numbers[game]: table for game, table in tables.items() if game in numbers}
        for game, table in tables.items():
            if game not in numbers:
                free = next(number for number in count(1) if number not in numbered)
                numbered[free] = table
        return {number: self._table_entry(numbered[number]) for number in sorted(numbered)}

    def _table_entry(self, table: ClubTable) -> HallEntry:
        detail = text.describe_table(table)
        game = self._launcher.referee.my_game(table.game)
        if game:
            return HallEntry("Resume", detail, game, can_sit=True)
        if table.has_seat_for(self.member.name):
            return HallEntry("Join", detail, table, is_news=True, can_sit=True)
        return HallEntry("Watch", detail, table)


def _game_entry(game: MyGame) -> HallEntry:
    word, detail, time_left = text.describe_game(game)
    return HallEntry(word, detail, game, time_left, is_news=game.state is not GameState.WAITING)
