"""The game of Anthill, for bot writers and analysts. docs/bots.md is the manual.

Only the names in `__all__` are promised to stay. The submodules are internal.
"""

from anthill.actions import (
    Accept,
    Action,
    Ask,
    Attack,
    Call,
    Concede,
    Defend,
    Discard,
    IllegalActionError,
    March,
    Meld,
    Offer,
    Pass,
)
from anthill.board import square_name
from anthill.bots import Bot
from anthill.bots.normal import advise
from anthill.cards import Card, Kind
from anthill.game import Game
from anthill.match import Result, play
from anthill.options import Options
from anthill.view import View

__version__ = "4.0.0"
__all__ = [
    "Accept",
    "Action",
    "Ask",
    "Attack",
    "Bot",
    "Call",
    "Card",
    "Concede",
    "Defend",
    "Discard",
    "Game",
    "IllegalActionError",
    "Kind",
    "March",
    "Meld",
    "Offer",
    "Options",
    "Pass",
    "Result",
    "View",
    "advise",
    "play",
    "square_name",
]
