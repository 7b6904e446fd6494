"""Random access to the positions of a played game.

A *position* is a number: how many moves have been played.
"""

from collections.abc import Sequence

from anthill.events import Event
from anthill.game import Game
from anthill.interventions import Move

_MOVES_PER_CHECKPOINT = 50


class Checkpoints:
    """Copies of a game, taken at intervals, so that any position is a short replay away."""

    def __init__(self) -> None:
        self._games: list[Game] = []

    def save_if_due(self, position: int, game: Game) -> None:
        """Take a copy of the game if one is due. Call this at every position, in order.

        If the caller has gone back to an earlier position, the new copy replaces the old one for
        that position, and all later copies are dropped.
        """
        index, moves_since = divmod(position, _MOVES_PER_CHECKPOINT)
        if moves_since == 0:
            self._games[index:] = [game.copy()]

    def game_at(self, position: int, actions: Sequence[Move]) -> Game:
        """Return a new game at `position`. `actions` are all the moves from the start."""
        index, moves_since = divmod(position, _MOVES_PER_CHECKPOINT)
        game = self._games[index].copy()
        for action in actions[position - moves_since : position]:
            game.advance(action)
        return game


class Timeline:
    """A game's moves, replayed once so that any position can be looked up.

    Attributes:
        actions: The moves. `actions[n]` leads from position n to position n + 1.
        events: For each position, the events that led to it.
        turns: For each position, the round and the seat whose turn it is.
        asked: For each position, the seat that must decide, or None at the end of the game.
    """

    def __init__(self, game: Game, actions: Sequence[Move]) -> None:
        """Replay `actions` on `game`, which must be at its start and is changed."""
        self.actions = actions
        self.events: list[list[Event]] = []
        self.turns: list[tuple[int, int]] = []
        self.asked: list[int | None] = []
        self._checkpoints = Checkpoints()
        for position in range(len(actions) + 1):
            if position > 0:
                game.advance(actions[position - 1])
            self._checkpoints.save_if_due(position, game)
            self.events.append(game.state.events)
            self.turns.append((game.state.round, game.state.turn))
            self.asked.append(game.asked)

    def game_at(self, position: int) -> Game:
        """Return a new game at `position`, which the caller may change."""
        return self._checkpoints.game_at(position, self.actions)
