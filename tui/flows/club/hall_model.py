"""The contents of the hall, a club's main menu: what waits for a member, and what others are doing.

The *referee* is the club's server, which sends an update whenever any of that changes.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from net.club import (
    ClubLauncher,
    ClubTable,
    GameState,
    HallLine,
    Ladder,
    ListedGame,
    MyChallenge,
    MyGame,
    Visitor,
)
from net.observable import Observable
from tui.flows.menu_choice import MenuChoice
from tui.text import club as text

HallChoice = MenuChoice | MyGame | MyChallenge | ClubTable | ListedGame
_MAX_IDLE_GAMES_SHOWN = 4  # the member's games that wait for a rival; the rest are under Resume
_PAGES = (MenuChoice.LADDER, MenuChoice.MY_GAMES, MenuChoice.SETTINGS)
_SELDOM_NEEDED = (MenuChoice.TUTORIAL, MenuChoice.SETTINGS, MenuChoice.QUIT)


class Candidate(NamedTuple):
    """A member who can be challenged."""

    name: str
    is_here: bool
    rating: float | None
    history: str  # says so if the two are playing now, or have played this month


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
    # How much chat waits for the member at the game's table.
    unread: str = ""

    @property
    def identity(self) -> MenuChoice | str:
        """The menu choice or game id, which identifies the entry even as its text changes."""
        if isinstance(self.choice, MenuChoice):
            return self.choice
        return self.choice.game


class HallModel(Observable):
    """The hall's menu, games, visitors and chat. Listeners are called when any of them changes."""

    def __init__(self, launcher: ClubLauncher) -> None:
        super().__init__()
        self.launcher = launcher
        self._unfinished: set[str] = set()  # the ids of the games that Resume would offer
        self._has_played = False
        self.member = launcher.member
        # The member's games and challenges, with those that need them first, and then the menu.
        self.entries: list[HallEntry] = []
        # Maps the number shown beside each open table to its entry. A table keeps its number while
        # listed.
        self.tables: dict[int, HallEntry] = {}
        # The games in progress that nobody has open, and then the latest results.
        self.other_games: list[HallEntry] = []
        self.visitors: tuple[Visitor, ...] = ()
        self.chat: tuple[HallLine, ...] = ()
        self.last_pick: HallChoice | None = None

    @property
    def initial_row(self) -> int:
        """The index of the entry to select: what needs the member, else the page just left."""
        picks = [entry.choice for entry in self.entries]
        if self.last_pick in _PAGES and not self.entries[0].needs_attention:
            return picks.index(self.last_pick)
        return 0

    def candidates(self) -> list[Candidate]:
        """List the other members: first those who are here, and then by the ladder."""
        here = {visitor.number for visitor in self.visitors}
        histories = dict.fromkeys(self.launcher.rivals_this_month(), "played you this month")
        histories |= dict.fromkeys(self.launcher.rivals_now(), "playing you")
        candidates = [
            Candidate(row.name, row.number in here, row.rating, histories.get(row.number, ""))
            for row in Ladder(self.launcher.club).standings()
            if row.number != self.member.number
        ]
        return sorted(candidates, key=lambda candidate: not candidate.is_here)

    @contextmanager
    def following_referee(self) -> Iterator[None]:
        """Keep this model up to date while the member is in the hall."""
        home = self.launcher.home
        self._unfinished = {folder.game for folder in home.unfinished()}
        self._has_played = home.games.exists()
        self._update()
        listeners = self.launcher.referee.listeners
        listeners.append(self._update)
        try:
            yield
        finally:
            listeners.remove(self._update)

    def _update(self) -> None:
        referee = self.launcher.referee
        before = self._contents()
        self.visitors = referee.visitors
        self.chat = referee.chat
        own_entries = self._own_entries()
        self.entries = own_entries + self._menu_entries(own_entries)
        tables = {visitor.table.game: visitor.table for visitor in self.visitors if visitor.table}
        self.tables = self._numbered_tables(tables)
        self.other_games = [
            self._listed_entry(game) for game in referee.club_games if game.game not in tables
        ]
        if self._contents() != before:
            self.notify()

    def _contents(self) -> tuple[object, ...]:
        return (self.entries, self.tables, self.other_games, self.visitors, self.chat)

    def _own_entries(self) -> list[HallEntry]:
        """Return the entries for the member's games and challenges."""
        referee = self.launcher.referee
        games = [_game_entry(game) for game in referee.games]
        challenges = [_challenge_entry(challenge) for challenge in referee.challenges]
        urgent = [entry for entry in games + challenges if entry.needs_attention]
        idle_games = [entry for entry in games if not entry.needs_attention]
        pending = [entry for entry in challenges if not entry.needs_attention]
        return urgent + idle_games[:_MAX_IDLE_GAMES_SHOWN] + pending

    def _menu_entries(self, shown: list[HallEntry]) -> list[HallEntry]:
        """Return the entries that come below the member's own games and challenges."""
        others = len(self._unfinished - {entry.identity for entry in shown})
        details = {
            MenuChoice.TUTORIAL: "learn it in five minutes",
            MenuChoice.CHALLENGE: "anyone, at your own pace",
            MenuChoice.HOST: "a table for members here",
            MenuChoice.PLAY: "against bots",
            MenuChoice.RESUME: f"{others} more unfinished" if shown else f"{others} unfinished",
            MenuChoice.LADDER: "ratings, and this month",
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
        game = self.launcher.referee.my_game(table.game)
        if game:
            return HallEntry("Resume", detail, game, can_sit=True)
        if table.has_seat_for(self.member.name):
            return HallEntry("Join", detail, table, needs_attention=True, can_sit=True)
        return HallEntry("Watch", detail, table)

    def _listed_entry(self, listed: ListedGame) -> HallEntry:
        detail = text.describe_listed_game(listed)
        if listed.places is not None:
            return HallEntry("Result", detail, listed)
        game = self.launcher.referee.my_game(listed.game)
        if game:
            return HallEntry("Resume", detail, game)
        return HallEntry("Ongoing", detail, listed)


def _game_entry(game: MyGame) -> HallEntry:
    word, detail, time_left = text.describe_game(game)
    return HallEntry(
        label=word,
        detail=detail,
        choice=game,
        time_left=time_left,
        needs_attention=game.state is not GameState.WAITING or game.unread_lines > 0,
        unread=text.describe_unread(game),
    )


def _challenge_entry(challenge: MyChallenge) -> HallEntry:
    word, detail = text.describe_challenge(challenge)
    return HallEntry(word, detail, challenge, needs_attention=challenge.needs_my_answer)
