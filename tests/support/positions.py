"""Positions from seeded games, and checks that should hold in all of them."""

from random import Random

from anthill import Options
from anthill.bots import LEVELS
from anthill.cards import DECK
from anthill.chance import seed_from
from anthill.game import Game

EVERYTHING = Options(rounds=25, march=True, long_fights=True, grace=True)
BLITZ_RULES = ("opening_hand", "overrun", "regroup", "larder")


def decisions(seed, options=EVERYTHING, bot="random", players=3):
    """Yield the game and the asked seat's view before each decision of a seeded game.

    The bot then makes the decision, unless the caller has already played a move.
    """
    game = Game(players, options, seed_from(seed))
    player = LEVELS[bot](Random(seed))
    while game.state.ask:
        view = game.view(game.state.asked)
        yield game, view
        if game.view(view.seat) == view:
            game.apply(player.choose(view))


def all_cards(state):
    """Return the cards of the deck, the discard pile and every hand, sorted."""
    in_hands = [card for colony in state.colonies for card in colony.hand]
    return sorted(state.deck + state.discard + in_hands)


def shuffle_hidden_cards(state, kept, rng):
    """Shuffle the deck together with the hands of all but the `kept` seats."""
    hands = [colony.hand for seat, colony in enumerate(state.colonies) if seat not in kept]
    piles = [state.deck, *hands]
    hidden = [card for pile in piles for card in pile]
    rng.shuffle(hidden)
    for pile in piles:
        pile[:] = sorted(hidden.pop() for _ in pile)


def check_pieces(state):
    """Assert that no card is lost, and that the state's fields agree with each other."""
    assert all_cards(state) == list(DECK)
    held = [colony.held for colony in state.colonies]
    with_ants = sum(1 << square for square, ants in enumerate(state.ants) if ants)
    with_food = sum(1 << square for square, food in enumerate(state.food) if food)
    assert sum(held) == state.occupied() == with_ants
    assert state.fed == with_food
    assert not with_ants & state.yard.slab
    assert not with_food & state.yard.slab
    assert min(state.ants) >= 0
    assert min(state.food) >= 0
    for colony in state.colonies:
        assert colony.alive == bool(colony.held)
        assert min(colony.tokens) >= 0
        if not colony.alive:
            assert colony.hand == []
            assert colony.tokens == (0, 0, 0)
    assert (state.ask is None) == bool(state.winners)
    if state.ask is not None:
        assert {state.asked, state.turn} <= set(state.living())
