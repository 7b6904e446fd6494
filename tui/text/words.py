"""Names for cards, squares, tokens and results, and small helpers for English.

Every front end uses these, so that each thing is always written in the same way.
"""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

from anthill.board import Terrain, square_name
from anthill.cards import Card, Kind
from anthill.events import Ended, Ending
from anthill.phases.event import EVENTS
from anthill.phases.nest import TOKEN_NAMES
from anthill.view import View
from net.text import listed as listed

COLOURS = ("Red", "Black", "Gold", "Sky")  # each seat's colour
SIGNS = {Terrain.SWEET: "◆", Terrain.SLAB: "╱", Terrain.DRY: "▲", Terrain.COVERED: "♣"}
# Each terrain's name and effect.
TERRAIN = {
    Terrain.SWEET: ("sweet spot", "+1 Food a turn"),
    Terrain.SLAB: ("concrete slab", "no ants, ever"),
    Terrain.DRY: ("dry spot", "+1 Dig a turn"),
    Terrain.COVERED: ("covered spot", "+1 card a turn"),
}

_ASCII_LOOKALIKES = str.maketrans(
    "─│╭╮╰╯├┤┬┴━┃┏┓┗┛›‹·•▸▶◀…×→←↑↓▌▐█░▒✓✗’“”–†◆╱▲♣",
    '-|++++++++=#####><.*>><~x><^v||#::+x\'""-+$#:^',
)


def to_ascii(text: str) -> str:
    """Return the nearest ASCII text that takes the same number of terminal cells."""
    if text.isascii():
        return text
    return "".join(map(_character_to_ascii, text.translate(_ASCII_LOOKALIKES)))


def _character_to_ascii(character: str) -> str:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):  # combining and format characters
        return ""
    if unicodedata.east_asian_width(character) in ("W", "F"):  # two cells wide
        return "??"
    without_accents = unicodedata.normalize("NFKD", character)[0]
    return without_accents if without_accents.isascii() else "?"


def count(number: int, noun: str) -> str:
    """Write a number with its noun: "1 ant", "3 ants"."""
    if number == 1:
        return f"{number} {noun}"
    return f"{number} {noun}s"


def capitalised(text: str) -> str:
    """Make the first letter a capital. Unlike `str.capitalize`, leave the others alone."""
    return text[:1].upper() + text[1:]


def sentence(text: str) -> str:
    """Give the text a capital letter and a full stop."""
    return f"{capitalised(text)}."


def card(card: Card) -> str:
    """Name a card by its kind and level: "Fight 5"."""
    return f"{card.kind} {card.level}"


def cards(cards: Iterable[Card]) -> str:
    """Name several cards: "Dig 2 and Fight 5"."""
    return listed(map(card, cards))


def event_name(roll: int) -> str:
    """Name the event that a roll of the twenty-sided die brings: "Picnic"."""
    name, _ = EVENTS[roll]
    return name


def squares(squares: Iterable[int]) -> str:
    """Name each of the squares once: "a1 c4"."""
    return " ".join(map(square_name, dict.fromkeys(squares)))


def line(squares: Iterable[int]) -> str:
    """Name the squares of a straight line: "a1, b1 and c1" or, if it is longer, "a1 to d1"."""
    names = [square_name(square) for square in squares]
    if len(names) < 4:
        return listed(names)
    return f"{names[0]} to {names[-1]}"


def places(places: Iterable[tuple[int, int]]) -> str:
    """Say where a brood goes, given each square and its number of ants."""
    parts = []
    for square, ants in places:
        name = square_name(square)
        parts.append(f"{name}×{ants}" if ants > 1 else name)
    return ", ".join(parts)


def places_in_full(places: Iterable[tuple[int, int]]) -> str:
    """Say where a brood goes, with no shorthand: "3 on e2, 1 each on f2, e4 and e5"."""
    totals: Counter[int] = Counter()
    for square, ants in places:  # a square may be named twice
        totals[square] += ants
    parts = []
    singles = []
    for square, ants in totals.items():
        if ants > 1:
            parts.append(f"{ants} on {square_name(square)}")
        else:
            singles.append(square_name(square))
    if singles:
        parts.append(f"{'1 each' if len(singles) > 1 else '1'} on {listed(singles)}")
    return ", ".join(parts)


def tokens(tokens: Sequence[int]) -> str:
    """Name amounts of Food, Dig and Breed tokens, leaving out the zeros: "2 Food and 1 Breed"."""
    amounts = zip(tokens, TOKEN_NAMES, strict=True)
    return listed(f"{amount} {name}" for amount, name in amounts if amount)


def tokens_in_full(amounts: Sequence[int]) -> str:
    """Name amounts of tokens, and say that they are tokens: "2 Food and 1 Breed tokens"."""
    noun = "token" if sum(amounts) == 1 else "tokens"
    return f"{tokens(amounts)} {noun}"


def square(view: View, names: Sequence[str], square: int) -> tuple[str, str]:
    """Describe a square in two phrases: what is on it, and its terrain."""
    contents = []
    owner = view.owner(square)
    if owner is not None:
        contents.append(f"{count(view.ants[square], 'ant')} of {names[owner]}")
    if view.food[square]:
        contents.append(f"{view.food[square]} Food")

    ground = "grass"
    terrain = view.terrain(square)
    if terrain:
        name, effect = TERRAIN[terrain]
        ground = f"{name}: {effect}"
    return _label_square(square, contents), ground


def square_briefly(view: View, square: int) -> str:
    """Describe a square in one phrase, which fits in a third of a narrow screen."""
    contents = []
    owner = view.owner(square)
    if owner is not None:
        contents.append(f"{view.ants[square]} {COLOURS[owner]}")
    if view.food[square]:
        contents.append(f"{view.food[square]} Food")
    terrain = view.terrain(square)
    if terrain is Terrain.SLAB:
        contents.append("slab, no entry")
    elif terrain:
        _, effect = TERRAIN[terrain]
        contents.append(effect)
    return _label_square(square, contents)


def _label_square(square: int, contents: Sequence[str]) -> str:
    return f"{square_name(square)}: {', '.join(contents) or 'no ants'}"


def by_kind(cards: Sequence[Card]) -> list[str]:
    """Return a line for each kind of card, with the levels among `cards`: "Dig 2 7"."""
    lines = []
    for kind in Kind:
        levels = " ".join(str(card.level) for card in cards if card.kind is kind)
        lines.append(f"{kind} {levels or 'none'}")
    return lines


def discards(view: View) -> str:
    """Return the page that shows the discard pile, and the size of the deck."""
    pile = "\n".join(f"  {line}" for line in by_kind(view.discard))
    deck = f"{count(view.deck, 'card')} left in the deck. When it is empty, these are shuffled in."
    return f"# The discard pile\n{pile}\n\n{deck}"


def result(end: Ended, names: Sequence[str]) -> str:
    """Say who won a game, and how."""
    winners = listed(names[seat] for seat in end.winners)
    is_draw = len(end.winners) > 1
    if end.ending is Ending.SURVIVAL:
        if is_draw:
            return f"A draw between {winners}: their last ants died together."
        return f"{winners} wins: the last colony alive."
    if is_draw:
        return f"A draw between {winners}: tied on squares and ants."

    best, second_best = sorted(end.squares, reverse=True)[:2]
    if best > second_best:
        margin = f"{best} squares to {second_best}"
    else:
        margin = "tied on squares, with more ants"
    if end.ending is Ending.MERCY:
        margin += ", by the mercy rule"
    return f"{winners} wins: {margin}."
