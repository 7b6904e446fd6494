"""The Scout phase: collect the food on the colony's squares, and any cards from house rules."""

from anthill.board import squares_in
from anthill.events import OpenedLarder, Regrouped
from anthill.state import State

REGROUP_CARDS = 2  # the cards drawn after a turn with no meld, under the `regroup` house rule
# Under the `larder` house rule, a colony with `FULL_LARDER` Food tokens or more must buy cards,
# at `CARD_PRICE` tokens each.
FULL_LARDER = 8
CARD_PRICE = 4


def begin(state: State) -> None:
    """Play the whole Scout phase, which has no decisions."""
    _take_food(state)
    if state.options.regroup and not state.melded:
        state.emit(Regrouped, state.turn)
        state.draw(state.turn, REGROUP_CARDS)
    if state.options.larder:
        _buy_cards_with_food(state)
    state.melded = False


def _take_food(state: State) -> None:
    with_food = state.fed & state.colonies[state.turn].held
    if not with_food:
        return
    squares = squares_in(with_food)
    total = 0
    for square in squares:
        total += state.food[square]
        state.food[square] = 0
    state.fed ^= with_food
    state.gain(state.turn, (total, 0, 0), squares)


def larder_cards(food: int) -> int:
    """Return how many cards a colony must buy to bring its Food below `FULL_LARDER`."""
    return max(0, (food - FULL_LARDER) // CARD_PRICE + 1)


def _buy_cards_with_food(state: State) -> None:
    colony = state.colonies[state.turn]
    food, dig, breed = colony.tokens
    available = len(state.deck) + len(state.discard)
    cards = min(larder_cards(food), available)
    if cards:
        colony.tokens = (food - cards * CARD_PRICE, dig, breed)
        state.emit(OpenedLarder, state.turn, cards * CARD_PRICE)
        state.draw(state.turn, cards)
