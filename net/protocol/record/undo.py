"""Taking moves back, in a game with one player. The entries that are undone stay in the chain."""

from collections.abc import Sequence
from dataclasses import dataclass

from anthill.game import Game
from anthill.interventions import Move
from anthill.timeline import Checkpoints


@dataclass(frozen=True, slots=True)
class TakeBack:
    """Go back to when this many actions had been played."""

    kept: int


class UndoHistory:
    """The way back to the moment before each action."""

    def __init__(self) -> None:
        self._bookmarks = Checkpoints()
        self._counts: list[tuple[int, int]] = []

    def mark(self, position: int, game: Game, events: int, phases: int) -> None:
        """Call it before each action."""
        self._bookmarks.reach(position, game)
        self._counts[position:] = [(events, phases)]

    def back_to(self, position: int, actions: Sequence[Move]) -> tuple[Game, int, int]:
        """The game as it stood, and how many events and phases there had been."""
        return self._bookmarks.game_at(position, actions), *self._counts[position]
