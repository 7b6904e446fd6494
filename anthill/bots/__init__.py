"""Bots. Each plays from its seat's view alone."""

from anthill.bots.base import Bot
from anthill.bots.normal import NormalBot
from anthill.bots.random import RandomBot

LEVELS: dict[str, type[Bot]] = {"random": RandomBot, "normal": NormalBot}

__all__ = ["LEVELS", "Bot"]
