"""Taking moves back in a local game. Undone entries stay in the record (the game's move log)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from anthill.game import Game
from anthill.interventions import Move
from anthill.timeline import Checkpoints


@dataclass(frozen=True, slots=True)
class TakeBack:
    """A payload that undoes every action after the first `kept`."""

    kept: int


class UndoPoint(NamedTuple):
    """A game as it stood before an action, and how many events and phases there had been."""

    game: Game
    event_count: int
    phase_count: int


class UndoHistory:
    """What a record needs in order to return to the moment before any of its actions.

    A *position* is the number of actions that have been played.
    """

    def __init__(self) -> None:
        self._checkpoints = Checkpoints()
        # For each position, the number of events and the number of ended phases before it.
        self._counts: list[tuple[int, int]] = []

    def mark(self, position: int, game: Game, event_count: int, phase_count: int) -> None:
        """Remember a position, and forget any later ones. Call it before each action."""
        self._checkpoints.save_if_due(position, game)
        del self._counts[position:]
        self._counts.append((event_count, phase_count))

    def back_to(self, position: int, actions: Sequence[Move]) -> UndoPoint:
        """Rebuild the game at a position that was marked. The history is not changed."""
        game = self._checkpoints.game_at(position, actions)
        event_count, phase_count = self._counts[position]
        return UndoPoint(game, event_count, phase_count)
