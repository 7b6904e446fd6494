"""The saved games, as one of this account's players sees them."""

from pathlib import Path

from net.session import GameSummary, Home, SavedGames
from net.text import same_name
from tui.flows.saved_games.improvement import ImprovementReport
from tui.text import games as text


class GameList:
    """Friends share accounts, so it can be narrowed to one `player`."""

    def __init__(self, home: Home, player: str | None, last_picked: Path | None = None) -> None:
        self._home = home
        self.saved_games, self.player, self.last_picked = SavedGames(home), player, last_picked

    @property
    def players(self) -> list[str]:
        names = dict.fromkeys(name for game in self.saved_games.games for name in game.players)
        return list({name.casefold(): name for name in names}.values())

    def is_listed(self, game: GameSummary) -> bool:
        theirs = any(same_name(name, self.player or "") for name in game.players)
        return theirs or not (self.player and game.seats)

    @property
    def rows(self) -> list[GameSummary]:
        games = self.saved_games.games
        return list(filter(self.is_listed, games)) if self.player else games

    def neighbour_of(self, game: GameSummary) -> Path | None:
        """Where the cursor rests once a game is deleted: on the next, or else the one before."""
        paths = [row.path for row in self.rows]
        place = paths.index(game.path) if game.path in paths else 0
        others = paths[:place] + paths[place + 1 :]
        return Path(others[min(place, len(others) - 1)]) if others else None

    def records(self) -> list[str]:
        games = self.saved_games.games
        return [
            text.record(games, name) for name in ([self.player] if self.player else self.players)
        ]

    def progress(self) -> ImprovementReport | None:
        """Of the one player in view, once the shelf has been read."""
        players = [self.player] if self.player else self.players
        return (
            ImprovementReport(self._home, self.saved_games.games, players[0])
            if len(players) == 1
            else None
        )
