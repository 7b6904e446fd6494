"""A played game, at any of its positions. A *position* is how many actions have been played."""

from collections.abc import Sequence

from anthill.actions import Action
from anthill.events import Event
from anthill.game import Game

_BOOKMARK_EVERY = 50  # actions; a position is replayed from the bookmark before it


class Timeline:
    def __init__(self, game: Game, actions: Sequence[Action]) -> None:
        """`game` is at its start, and is used up."""
        self.actions = actions
        # For each position: what led to it, the turn that it falls in, and who is asked.
        self.events: list[list[Event]] = []
        self.turns: list[tuple[int, int]] = []
        self.asked: list[int | None] = []
        self._bookmarks: list[Game] = []
        for position in range(len(actions) + 1):
            if position:
                game.apply(actions[position - 1])
            if position % _BOOKMARK_EVERY == 0:
                self._bookmarks.append(game.copy())
            self.events.append(game.state.events)
            self.turns.append((game.state.round, game.state.turn))
            self.asked.append(game.asked)

    def game_at(self, position: int) -> Game:
        game = self._bookmarks[position // _BOOKMARK_EVERY].copy()
        for action in self.actions[position - position % _BOOKMARK_EVERY : position]:
            game.apply(action)
        return game
