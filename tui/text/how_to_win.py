"""The "How to win" page. docs/winning.md is made from this text."""

from enum import Enum
from typing import NamedTuple

from tui.text import words

_MIN_WORTH = 4  # fewer wins in 100 than this are within the measurement's error
_INTRODUCTION = (
    "The most valuable habit comes first. "
    "Its worth is how many wins a player loses by dropping that habit alone."
)


class Worth(NamedTuple):
    """How many more games in 100 a bot wins with a habit than without it, under each preset."""

    duel: int
    blitz: int
    fair: int


class Habit(Enum):
    """A habit of good play: the advice, why it pays, and what it is worth."""

    FRONT = (
        "stack your spare ants next to a rival",
        "To play Fight 7 you need a stack of 7 ants, and a stack far from a rival cannot attack.",
        Worth(duel=36, blitz=34, fair=35),
    )
    ATTACK = (
        "attack whenever you can clear a square",
        "Kill every ant on a square, and you can take it. Use the lowest card that is enough.",
        Worth(duel=42, blitz=32, fair=32),
    )
    SPREAD = (
        "spread out before you stack",
        "Squares win the game. Put one ant on every empty square in reach, and stack the rest.",
        Worth(duel=28, blitz=26, fair=23),
    )
    TRADES = (
        "be wary when a rival asks for a card",
        "A rival who asks for a Forage, Dig or Breed card is about to hatch with it.",
        Worth(duel=11, blitz=15, fair=29),
    )
    MELD = (
        "keep your best Forage, Dig and Breed",
        "You need all three to hatch, so your only Dig card matters more than a second Breed.",
        Worth(duel=9, blitz=12, fair=10),
    )
    DROP = (
        "discard Fight cards while no rival is within three squares",
        "Until then, they only take the place of cards that you could hatch with.",
        Worth(duel=11, blitz=17, fair=14),
    )
    COVERED = (
        "race for Covered spots",
        "These squares each give you a card every turn, so they pay most if you take them early.",
        Worth(duel=4, blitz=2, fair=8),
    )

    def __init__(self, advice: str, why: str, worth: Worth) -> None:
        self.advice = advice
        self.why = why
        self.worth = worth


def page() -> str:
    """Return the "How to win" page, with the habit that is worth most in a duel first."""
    lines = ["# How to win", _INTRODUCTION]
    habits = sorted(Habit, key=lambda habit: habit.worth, reverse=True)
    for number, habit in enumerate(habits, 1):
        advice = words.capitalised(habit.advice)
        lines.append(f"{number}. {advice}. {habit.why} {_describe_worth(habit.worth)}")
    return "\n".join(lines)


def _describe_worth(worth: Worth) -> str:
    if worth.duel >= _MIN_WORTH:
        return f"Worth about {worth.duel} wins in 100 duels."
    return f"Worth little in a duel, but about {worth.fair} wins in 100 longer games."
