"""The list of saved games that My games shows."""

from pathlib import Path

from net.session import GameSummary, Home, SavedGames
from net.text import is_same_name
from tui.flows.saved_games.improvement import ImprovementReport
from tui.text import games as text


class GameList:
    """An account's saved games. Friends share accounts, so it can be narrowed to one `player`."""

    def __init__(self, home: Home, player: str | None, last_picked: Path | None = None) -> None:
        self._home = home
        self.saved_games = SavedGames(home)
        self.player = player
        self.last_picked = last_picked  # the folder of the game on which the cursor starts

    @property
    def players(self) -> list[str]:
        """The names that have played from this account, each once, whatever its case."""
        games = self.saved_games.games
        spellings = dict.fromkeys(name for game in games for name in game.players)
        by_folded_name = {name.casefold(): name for name in spellings}
        return list(by_folded_name.values())

    @property
    def rows(self) -> list[GameSummary]:
        """The games to show, newest first."""
        games = self.saved_games.games
        if not self.player:
            return games
        return [game for game in games if self.is_listed(game)]

    def is_listed(self, game: GameSummary) -> bool:
        """Whether to list a game: it is `player`'s, or it is unread or damaged and so may be."""
        if not self.player or not game.seats:
            return True
        return any(is_same_name(name, self.player) for name in game.players)

    def neighbour_of(self, game: GameSummary) -> Path | None:
        """Return the folder to select after deleting this game: the next game's, or the last."""
        paths = [row.path for row in self.rows]
        index = paths.index(game.path) if game.path in paths else 0
        remaining = paths[:index] + paths[index + 1 :]
        if not remaining:
            return None
        return Path(remaining[min(index, len(remaining) - 1)])

    def win_loss_lines(self) -> list[str]:
        """Return a line of wins and losses for `player`, or for every player if none is chosen."""
        return [
            text.describe_record(self.saved_games.games, name) for name in self._players_in_view()
        ]

    def improvement_report(self) -> ImprovementReport | None:
        """Return a report on whether the listed player is improving, or None unless there is one.

        Call it only after `saved_games` has read the games.
        """
        players = self._players_in_view()
        if len(players) != 1:
            return None
        return ImprovementReport(self._home, self.saved_games.games, players[0])

    def _players_in_view(self) -> list[str]:
        return [self.player] if self.player else self.players
