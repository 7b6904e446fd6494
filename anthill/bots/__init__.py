"""Bots. Each plays from its seat's view alone."""

from anthill.bots.base import Bot
from anthill.bots.expert import ExpertBot
from anthill.bots.hard import HardBot
from anthill.bots.normal import EasyBot, NormalBot
from anthill.bots.random import RandomBot

LEVELS: dict[str, type[Bot]] = {
    "random": RandomBot,
    "easy": EasyBot,
    "normal": NormalBot,
    "hard": HardBot,
    "expert": ExpertBot,
}

__all__ = ["LEVELS", "Bot"]
