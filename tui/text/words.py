"""The game's things, in words. Every front end says them the same way."""

import unicodedata
from collections.abc import Iterable, Sequence

from anthill.board import Terrain, square_name
from anthill.cards import Card, Kind
from anthill.events import Ended, Ending
from anthill.phases.nest import TOKEN_NAMES
from anthill.view import View

COLOURS = ("Red", "Black", "Gold", "Sky")
SIGNS = {Terrain.SWEET: "◆", Terrain.SLAB: "╱", Terrain.DRY: "▲", Terrain.COVERED: "♣"}
TERRAIN = {
    Terrain.SWEET: ("sweet spot", "+1 Food a turn"),
    Terrain.SLAB: ("concrete slab", "no ants, ever"),
    Terrain.DRY: ("dry spot", "+1 Dig a turn"),
    Terrain.COVERED: ("covered spot", "+1 card a turn"),
}

_ASCII = str.maketrans(
    "─│╭╮╰╯├┤┬┴━┃┏┓┗┛›‹·•▸▶◀…×→←↑↓▌▐█░▒✓✗’“”–†◆╱▲♣",
    '-|++++++++=#####><.*>><~x><^v||#::+x\'""-+$#:^',
)


def to_ascii(text: str) -> str:
    """The nearest ASCII, in as many cells."""
    if text.isascii():
        return text
    return "".join(map(_nearest, text.translate(_ASCII)))


def _nearest(character: str) -> str:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return ""
    if unicodedata.east_asian_width(character) in "WF":
        return "??"
    base = unicodedata.normalize("NFKD", character)[0]
    return base if base.isascii() else "?"


def count(number: int, thing: str) -> str:
    return f"{number} {thing}{'' if number == 1 else 's'}"


def listed(items: Iterable[str], last: str = "and") -> str:
    *most, final = list(items) or ["nothing"]
    return f"{', '.join(most)} {last} {final}" if most else final


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}."


def card(card: Card) -> str:
    return f"{card.kind} {card.level}"


def title(card: Card) -> str:
    return f"{card.title} {card.level}"


def cards(cards: Iterable[Card]) -> str:
    return listed(map(card, cards))


def squares(squares: Iterable[int]) -> str:
    return " ".join(map(square_name, dict.fromkeys(squares)))


def line(squares: Iterable[int]) -> str:
    """Squares in a straight line, with a long one by its ends."""
    names = list(map(square_name, squares))
    return listed(names) if len(names) < 4 else f"{names[0]} to {names[-1]}"


def places(places: Iterable[tuple[int, int]]) -> str:
    return ", ".join(square_name(s) + (f"×{ants}" if ants > 1 else "") for s, ants in places)


def tokens(tokens: Sequence[int]) -> str:
    return listed(f"{n} {name}" for n, name in zip(tokens, TOKEN_NAMES, strict=True) if n)


def square(view: View, names: Sequence[str], square: int) -> tuple[str, str]:
    """What stands on a square, and what its ground does."""
    owner, terrain = view.owner(square), view.terrain(square)
    found = [] if owner is None else [f"{count(view.ants[square], 'ant')} of {names[owner]}"]
    found += [f"{view.food[square]} Food"] if view.food[square] else []
    ground = ": ".join(TERRAIN[terrain]) if terrain else "grass"
    return f"{square_name(square)}: {', '.join(found) or 'no ants'}", ground


def square_briefly(view: View, square: int) -> str:
    """Like `square`, in a third of a narrow screen."""
    owner, terrain = view.owner(square), view.terrain(square)
    found = [] if owner is None else [f"{view.ants[square]} {COLOURS[owner]}"]
    if view.food[square]:
        found.append(f"{view.food[square]} Food")
    if terrain:
        found.append(f"{terrain}, {TERRAIN[terrain][1].removesuffix(' a turn')}")
    return f"{square_name(square)}: {', '.join(found) or 'no ants'}"


def by_kind(cards: Sequence[Card]) -> list[str]:
    levels = {kind: [str(card.level) for card in cards if card.kind is kind] for kind in Kind}
    return [f"{kind} {' '.join(found) or 'none'}" for kind, found in levels.items()]


def discards(view: View) -> str:
    pile = "\n".join(f"  {line}" for line in by_kind(view.discard))
    deck = f"{count(view.deck, 'card')} left in the deck. When it is empty, these are shuffled in."
    return f"# The discard pile\n{pile}\n\n{deck}"


def result(end: Ended, names: Sequence[str]) -> str:
    who, survival = listed(names[seat] for seat in end.winners), end.ending is Ending.SURVIVAL
    if len(end.winners) > 1:
        how = "they fell together" if survival else "level on squares and ants"
        return f"A draw between {who}: {how}."
    most, next_most, *_ = sorted(end.squares, reverse=True)
    how = f"{most} squares to {next_most}" if most > next_most else "level on squares, more ants"
    how += ", by mercy" if end.ending is Ending.MERCY else ""
    return f"{who} wins: {'the last colony alive' if survival else how}."
