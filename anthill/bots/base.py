"""The base class of all bots."""

from abc import ABC, abstractmethod
from random import Random

from anthill.actions import Action
from anthill.view import View


class Bot(ABC):
    """A computer player for one seat of one game. Subclasses implement `choose`.

    Take all randomness from `self.rng`, so that seeded games repeat.
    """

    def __init__(self, rng: Random) -> None:
        self.rng = rng

    @abstractmethod
    def choose(self, view: View) -> Action:
        """Return a legal action for the decision in `view.ask`."""
