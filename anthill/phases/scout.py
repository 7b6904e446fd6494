"""Scout: take the food from every square that you hold, and any cards that house rules give."""

from anthill.board import squares_in
from anthill.events import OpenedLarder, Regrouped
from anthill.state import State

REGROUP_CARDS = 2
FULL_LARDER, CARD_PRICE = 8, 4  # in Food tokens


def begin(state: State) -> None:
    _take_food(state)
    if state.options.regroup and not state.melded:
        state.emit(Regrouped, state.turn)
        state.draw(state.turn, REGROUP_CARDS)
    if state.options.larder:
        _open_larder(state)
    state.melded = False


def _take_food(state: State) -> None:
    if found := state.fed & state.colonies[state.turn].held:
        squares, total = squares_in(found), 0
        for square in squares:
            total += state.food[square]
            state.food[square] = 0
        state.fed ^= found
        state.gain(state.turn, (total, 0, 0), squares)


def larder_cards(food: int) -> int:
    """How many cards a colony must buy before its larder is no longer full."""
    return max(0, (food - FULL_LARDER) // CARD_PRICE + 1)


def _open_larder(state: State) -> None:
    colony = state.colonies[state.turn]
    food, dig, breed = colony.tokens
    if cards := min(larder_cards(food), len(state.deck) + len(state.discard)):
        colony.tokens = (food - cards * CARD_PRICE, dig, breed)
        state.emit(OpenedLarder, state.turn, cards * CARD_PRICE)
        state.draw(state.turn, cards)
