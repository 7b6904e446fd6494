"""What every bot is."""

from abc import ABC, abstractmethod
from random import Random

from anthill.actions import Action
from anthill.view import View


class Bot(ABC):
    """One bot plays one seat of one game. Take all chance from `rng`, so that seeds repeat."""

    def __init__(self, rng: Random) -> None:
        self.rng = rng

    @abstractmethod
    def choose(self, view: View) -> Action:
        """Answer `view.ask`."""
