"""A played game, at any of its positions. A *position* is how many actions have been played."""

from collections.abc import Sequence

from anthill.events import Event
from anthill.game import Game
from anthill.interventions import Move

_BOOKMARK_EVERY = 50  # actions


class Checkpoints:
    """Copies of a game, taken now and then, so that any position is a short replay away."""

    def __init__(self) -> None:
        self._games: list[Game] = []

    def reach(self, position: int, game: Game) -> None:
        """Call it at every position. Reaching one again replaces what came after it."""
        if position % _BOOKMARK_EVERY == 0:
            self._games[position // _BOOKMARK_EVERY :] = [game.copy()]

    def game_at(self, position: int, actions: Sequence[Move]) -> Game:
        game = self._games[position // _BOOKMARK_EVERY].copy()
        for action in actions[position - position % _BOOKMARK_EVERY : position]:
            game.advance(action)
        return game


class Timeline:
    def __init__(self, game: Game, actions: Sequence[Move]) -> None:
        """`game` is at its start, and is used up."""
        self.actions = actions
        # For each position: what led to it, the turn that it falls in, and who is asked.
        self.events: list[list[Event]] = []
        self.turns: list[tuple[int, int]] = []
        self.asked: list[int | None] = []
        self._bookmarks = Checkpoints()
        for position in range(len(actions) + 1):
            if position:
                game.advance(actions[position - 1])
            self._bookmarks.reach(position, game)
            self.events.append(game.state.events)
            self.turns.append((game.state.round, game.state.turn))
            self.asked.append(game.asked)

    def game_at(self, position: int) -> Game:
        return self._bookmarks.game_at(position, self.actions)
