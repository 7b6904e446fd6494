"""The computer players. Each decides from its own seat's view alone."""

from anthill.bots.base import Bot
from anthill.bots.expert import ExpertBot
from anthill.bots.hard import HardBot
from anthill.bots.normal import EasyBot, NormalBot
from anthill.bots.random import RandomBot

# The built-in bots by name, weakest first.
LEVELS: dict[str, type[Bot]] = {
    "random": RandomBot,
    "easy": EasyBot,
    "normal": NormalBot,
    "hard": HardBot,
    "expert": ExpertBot,
}

__all__ = ["LEVELS", "Bot"]
