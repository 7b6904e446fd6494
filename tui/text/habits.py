"""The "How to win" page, and its habits. docs/winning.md is made from this text."""

from enum import Enum

from tui.text import words


class Habit(Enum):
    """A habit of good play, which the help screen teaches and the review looks for.

    Attributes:
        advice: The habit itself, as an instruction.
        why: Why it pays.
        lapse: What a player who forgot the habit did. The review prints it after their name.
        win_rates: The percentage of games that a bot wins without it, under `fair` and `blitz`.
    """

    COVERED = (
        "race for Covered spots",
        "Each is a card a turn, so the earlier the better. Hatch towards the nearest.",
        "passed up one, or a step towards one,",
        (42, 48),
    )
    SPREAD = (
        "spread before you stack",
        "Squares win the game, and one ant holds a square. Put one on each that you can reach.",
        "left empty squares untaken",
        (27, 24),
    )
    ATTACK = (
        "attack whenever you can clear a square",
        "A capture moves the score by two. Use the lowest card that does it.",
        "passed up a capture, or the card for one,",
        (18, 18),
    )
    MELD = (
        "keep your best Forage, Dig and Breed",
        "A low card that completes a meld is worth more than a second high one.",
        "gave up cards for a meld",
        (40, 38),
    )
    DROP = (
        "drop Fight cards until an enemy is within three squares",
        "Until then they only take the place of a spare meld.",
        "kept them with no enemy near",
        (36, 33),
    )
    FRONT = (
        "stack spare ants at the front",
        "A stack plays no Fight card higher than its size. At the back, it does nothing; beside an "
        "enemy, it may be worth more than another square.",
        "left the front weaker than it could be",
        (15, 16),
    )
    TRADES = (
        "be wary of a rival's offers",
        "Whoever asks for a kind is about to hatch with it.",
        "made a trade that helped the rival more",
        (21, 35),
    )

    def __init__(self, advice: str, why: str, lapse: str, win_rates: tuple[int, int]) -> None:
        self.advice = advice
        self.why = why
        self.lapse = lapse
        self.win_rates = win_rates


def how_to_win_page() -> str:
    """Return the "How to win" page."""
    lines = [
        "# How to win",
        "Two bots played alike, but one of them lacked a habit. The figures are how often that one "
        "won, under fair and under blitz: 50% would mean that the habit does not matter.",
    ]
    for number, habit in enumerate(Habit, 1):
        fair, blitz = habit.win_rates
        advice = words.capitalised(habit.advice)
        lines.append(f"{number}. {advice} ({fair}%, {blitz}%). {habit.why}")
    return "\n".join(lines)
