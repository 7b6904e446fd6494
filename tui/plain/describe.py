"""The board and the hands, in sentences that read well aloud."""

from collections.abc import Sequence

from anthill.board import SQUARES, square_name
from anthill.view import View
from tui.text import words


def board(view: View, names: Sequence[str]) -> str:
    limit = f" of {view.options.rounds}" if view.options.rounds else ""
    rain = " It is raining." if view.rain else ""
    lines = [f"Round {view.round}{limit}.{rain}"]
    for seat, colony in enumerate(view.colonies):
        stacks = ", ".join(f"{view.ants[s]} on {square_name(s)}" for s in view.squares(seat))
        has = f"{words.count(colony.hand_size, 'card')}; tokens: {words.tokens(colony.tokens)}"
        score = f"{words.count(colony.held.bit_count(), 'square')}: {stacks}. {has}"
        lines.append(f"{names[seat]} ({words.COLOURS[seat]}): {score if colony.alive else 'out'}.")
    for terrain, (name, effect) in words.TERRAIN.items():
        squares = words.squares(s for s in SQUARES if view.terrain(s) is terrain)
        lines.append(f"{name.capitalize()}s ({effect}): {squares}.")
    food = ", ".join(f"{view.food[s]} on {square_name(s)}" for s in SQUARES if view.food[s])
    return "\n".join([*lines, f"Food: {food or 'none'}."])


def hand(view: View, whose: str = "Your") -> str:
    cards = "; ".join(words.by_kind(view.hand))
    return f"{whose} hand: {cards}. Tokens: {words.tokens(view.tokens)}."
