"""Words for the facts that set two moves side by side, in a review or a hint."""

from collections.abc import Sequence

from anthill.review.comparison import Fact, Row
from anthill.view import View
from tui.text import words

NO_DIFFERENCE = "The moves leave the same counts of squares, ants and spots."

_LABELS = {
    Fact.SQUARES: "{own} squares",
    Fact.RIVAL_SQUARES: "{rival} squares",
    Fact.ANTS: "{own} ants",
    Fact.RIVAL_ANTS: "{rival} ants",
    Fact.COVERED_SPOTS: "Covered spots held",
    Fact.OTHER_SPOTS: "Sweet and Dry spots held",
    Fact.SQUARES_AT_RISK: "squares a rival could clear",
    Fact.FRONT_STACK: "largest stack next to a rival",
    Fact.ANTS_AT_STAKE: "ants a defence could kill",
    Fact.NEXT_HATCH: "next hatch, from this hand",
    Fact.BEST_FIGHT_CARD: "level of best Fight card held",
    Fact.PARTNERS_NEXT_HATCH: "the other side's next hatch",
}


def label(fact: Fact, view: View, names: Sequence[str], own: str) -> str:
    """Name a fact. `own` is the mover's possessive, such as "your"."""
    rivals = [name for seat, name in enumerate(names) if seat != view.seat]
    rival = f"{rivals[0]}'s" if len(rivals) == 1 else "all rivals'"
    return _LABELS[fact].format(own=own, rival=rival)


def table_label(fact: Fact, view: View, names: Sequence[str]) -> str:
    """Name a fact for a row of a table. A player's name keeps its own case."""
    text = label(fact, view, names, own=f"{names[view.seat]}'s")
    starts_with_name = _LABELS[fact].startswith("{own") or (
        _LABELS[fact].startswith("{rival") and len(names) == 2
    )
    return text if starts_with_name else words.capitalised(text)


def in_a_line(rows: Sequence[Row], view: View, names: Sequence[str]) -> str:
    """Give the differences between two moves: "your squares 9, not 8; your ants 12, not 14"."""
    parts = []
    for fact, (first, second) in rows:
        parts.append(f"{label(fact, view, names, own='your')} {first}, not {second}")
    return "; ".join(parts)
