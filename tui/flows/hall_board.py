"""What a club's hall shows one member, kept up to date."""

import asyncio
from itertools import count
from typing import NamedTuple

from net.club import ClubLauncher, ClubTable, Unfinished, Visitor
from net.observable import Observable
from tui.text import club as text

Pick = str | Unfinished | ClubTable  # a word of the menu, or a game
_LOOK_SECONDS = 0.5
_MOST_WAITING = 5  # the rest are under Resume


class Entry(NamedTuple):
    word: str
    does: str
    pick: Pick


class HallBoard(Observable):
    def __init__(self, launcher: ClubLauncher) -> None:
        super().__init__()
        self._launcher, self.member = launcher, launcher.member
        self.entries: list[Entry] = []
        self.tables: dict[int, Entry] = {}  # each keeps its number for as long as it is there
        self.visitors: list[Visitor] = []
        self.last_pick: Pick = ""

    @property
    def start(self) -> int:
        """The entry to point at: a game that waits, or else the list that was just left."""
        picks = [entry.pick for entry in self.entries]
        is_back = self.last_pick in ("Ladder", "My games", "Settings") and isinstance(picks[0], str)
        return picks.index(self.last_pick) if is_back else 0

    async def keep_up(self) -> None:
        while True:
            await asyncio.sleep(_LOOK_SECONDS)
            await self.look()

    async def look(self) -> None:
        launcher, before = self._launcher, (self.entries, self.tables, self.visitors)
        games = await asyncio.to_thread(launcher.unfinished)
        self.visitors = launcher.presence.visitors()
        tables = {it.table.game: it.table for it in self.visitors if it.table}
        self.entries = self._entries(games[:_MOST_WAITING], set(tables))
        self._number(tables, {game.game: game for game in games})
        if (self.entries, self.tables, self.visitors) != before:
            self.notify()

    def _entries(self, games: list[Unfinished], attended: set[str]) -> list[Entry]:
        home = self._launcher.home
        ours = [Entry(*text.unfinished(game, game.game in attended), game) for game in games]
        more = len(home.unfinished()) - len(games)
        menu = {
            "Tutorial": "learn it in five minutes",
            "Host": "a table for members",
            "Play": "against bots",
            **({"Resume": f"{more}{' more' if games else ''} unfinished"} if more > 0 else {}),
            "Ladder": "ratings and rivalries",
            "My games": "review, and your record",
            "Settings": "theme, pace, your code",
            "Quit": "",
        }
        words = sorted(
            menu, key=lambda word: home.games.exists() and word in ("Tutorial", "Settings", "Quit")
        )
        return [*ours, *(Entry(word, menu[word], word) for word in words)]

    def _number(self, tables: dict[str, ClubTable], ours: dict[str, Unfinished]) -> None:
        numbers = {
            game_of(entry): n for n, entry in self.tables.items() if game_of(entry) in tables
        }
        free = (number for number in count(1) if number not in numbers.values())
        for game in tables.keys() - numbers.keys():
            numbers[game] = next(free)
        self.tables = {
            number: Entry(*text.table(tables[game], game in ours), ours.get(game, tables[game]))
            for game, number in sorted(numbers.items(), key=lambda pair: pair[1])
        }


def game_of(entry: Entry) -> str:
    """What an entry is about. It stays the same while its words change."""
    pick = entry.pick
    return pick if isinstance(pick, str) else pick.game
