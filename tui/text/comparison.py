"""Words for the facts that set two moves side by side, in a review or a hint."""

from collections.abc import Sequence

from anthill.cards import Kind
from anthill.review.comparison import Fact, Row
from anthill.view import View
from tui.text import words

NO_DIFFERENCE = "The moves leave the same counts. They differ only as shown above."

# The facts whose value is a card's level, or 0 for no card, and the kind of that card.
CARD_FACTS = {
    Fact.BEST_FORAGE_CARD: Kind.FORAGE,
    Fact.BEST_DIG_CARD: Kind.DIG,
    Fact.BEST_BREED_CARD: Kind.BREED,
    Fact.PLAYABLE_FIGHT_CARD: Kind.FIGHT,
    Fact.BEST_FIGHT_CARD: Kind.FIGHT,
    Fact.LOWEST_FIGHT_CARD: Kind.FIGHT,
}

_LABELS = {
    Fact.SQUARES: "{own} squares",
    Fact.RIVAL_SQUARES: "{rival} squares",
    Fact.ANTS: "{own} ants",
    Fact.RIVAL_ANTS: "{rival} ants",
    Fact.COVERED_SPOTS: "{own} Covered spots",
    Fact.OTHER_SPOTS: "{own} Sweet and Dry spots",
    Fact.SQUARES_AT_RISK: "squares in danger",
    Fact.FRONT_STACK: "largest stack next to a rival",
    Fact.PLAYABLE_FIGHT_CARD: "highest playable Fight card",
    Fact.ANTS_AT_STAKE: "ants a defence could kill",
    Fact.NEXT_HATCH: "next hatch, from this hand",
    Fact.BEST_FIGHT_CARD: "highest Fight card kept",
    Fact.LOWEST_FIGHT_CARD: "lowest Fight card kept",
    Fact.BEST_FORAGE_CARD: "highest Forage card kept",
    Fact.BEST_DIG_CARD: "highest Dig card kept",
    Fact.BEST_BREED_CARD: "highest Breed card kept",
    Fact.TOKENS: "tokens left",
    Fact.MELD_CARDS: "Forage, Dig and Breed cards kept",
    Fact.ROOM_TO_GROW: "empty squares within reach",
    Fact.PARTNERS_NEXT_HATCH: "what the other side could hatch",
}


# Each fact as a clause of a hint, which is completed by its value.
_CLAUSES = {
    Fact.SQUARES: "your squares come to",
    Fact.RIVAL_SQUARES: "{rival} squares come to",
    Fact.ANTS: "your ants come to",
    Fact.RIVAL_ANTS: "{rival} ants come to",
    Fact.COVERED_SPOTS: "your Covered spots come to",
    Fact.OTHER_SPOTS: "your Sweet and Dry spots come to",
    Fact.SQUARES_AT_RISK: "your squares in danger come to",
    Fact.FRONT_STACK: "your largest stack next to a rival is",
    Fact.PLAYABLE_FIGHT_CARD: "your highest playable Fight card is",
    Fact.ANTS_AT_STAKE: "a defence could kill",
    Fact.NEXT_HATCH: "your next hatch is",
    Fact.BEST_FIGHT_CARD: "your highest Fight card is",
    Fact.LOWEST_FIGHT_CARD: "your lowest Fight card is",
    Fact.BEST_FORAGE_CARD: "your highest Forage card is",
    Fact.BEST_DIG_CARD: "your highest Dig card is",
    Fact.BEST_BREED_CARD: "your highest Breed card is",
    Fact.TOKENS: "your tokens come to",
    Fact.MELD_CARDS: "your Forage, Dig and Breed cards come to",
    Fact.ROOM_TO_GROW: "the empty squares next to yours come to",
    Fact.PARTNERS_NEXT_HATCH: "the other side's next hatch is",
}


def _rivals_possessive(view: View, names: Sequence[str]) -> str:
    rivals = [name for seat, name in enumerate(names) if seat != view.seat]
    return f"{rivals[0]}'s" if len(rivals) == 1 else "all rivals'"


def table_label(fact: Fact, view: View, names: Sequence[str]) -> str:
    """Name a fact for a row of a table. A player's name keeps its own case."""
    template = _LABELS[fact]
    text = template.format(own=f"{names[view.seat]}'s", rival=_rivals_possessive(view, names))
    starts_with_name = template.startswith("{own") or (
        template.startswith("{rival") and len(names) == 2
    )
    return text if starts_with_name else words.capitalised(text)


def table_value(fact: Fact, value: int) -> str:
    """Write a fact's value for a cell of a table."""
    return "none" if fact in CARD_FACTS and not value else str(value)


def in_a_line(rows: Sequence[Row], view: View, names: Sequence[str]) -> str:
    """Give the differences between two moves: "your next hatch is 9 instead of 8"."""
    parts = []
    for fact, (first, second) in rows:
        if fact is Fact.LOWEST_FIGHT_CARD and not (first and second):
            continue  # the highest card has said that there is none
        if fact is Fact.PLAYABLE_FIGHT_CARD and not first:
            parts.append(f"you can play no Fight card instead of Fight {second}")
            continue
        if fact in CARD_FACTS and not first:
            kind = CARD_FACTS[fact]
            parts.append(f"you keep no {kind} card instead of {kind} {second}")
            continue
        clause = _CLAUSES[fact].format(rival=_rivals_possessive(view, names))
        parts.append(f"{clause} {first} instead of {second or 'none'}")
    return "; ".join(parts)
