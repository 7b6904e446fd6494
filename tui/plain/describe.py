"""Descriptions of the board and of a hand, in sentences that read well aloud."""

from collections.abc import Sequence

from anthill.board import SQUARES, square_name
from anthill.view import View
from tui.text import words


def describe_board(view: View, names: Sequence[str]) -> str:
    """Describe the round, each colony, the terrain and the food, a line for each."""
    lines = [_describe_round(view)]
    for seat in range(len(view.colonies)):
        lines.append(f"{names[seat]} ({words.COLOURS[seat]}): {_describe_colony(view, seat)}.")
    for terrain, (name, effect) in words.TERRAIN.items():
        squares = [square for square in SQUARES if view.terrain(square) is terrain]
        lines.append(f"{name.capitalize()}s ({effect}): {words.squares(squares)}.")
    squares_with_food = [square for square in SQUARES if view.food[square]]
    food = _list_amounts(view.food, squares_with_food)
    lines.append(f"Food: {food or 'none'}.")
    return "\n".join(lines)


def describe_hand(view: View, whose: str = "Your") -> str:
    """Describe the cards and tokens of the view's seat. `whose` is a possessive, as in "ann's"."""
    cards = "; ".join(words.by_kind(view.hand))
    return f"{whose} hand: {cards}. Tokens: {words.tokens(view.tokens)}."


def _describe_round(view: View) -> str:
    limit = f" of {view.options.rounds}" if view.options.rounds else ""
    rain = " It is raining." if view.rain else ""
    return f"Round {view.round}{limit}.{rain}"


def _describe_colony(view: View, seat: int) -> str:
    colony = view.colonies[seat]
    if not colony.alive:
        return "out"
    squares = view.squares(seat)
    score = words.count(len(squares), "square")
    stacks = _list_amounts(view.ants, squares)
    cards = words.count(colony.hand_size, "card")
    return f"{score}: {stacks}. {cards}; tokens: {words.tokens(colony.tokens)}"


def _list_amounts(amounts: Sequence[int], squares: Sequence[int]) -> str:
    """List how much is on each of the squares: "10 on a1, 2 on b1"."""
    return ", ".join(f"{amounts[square]} on {square_name(square)}" for square in squares)
