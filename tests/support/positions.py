"""Positions from seeded games, for tests that hold something true of all of them."""

from random import Random

from anthill import Options
from anthill.bots import LEVELS
from anthill.chance import seed_from
from anthill.game import Game

EVERYTHING = Options(rounds=25, march=True, long_fights=True, grace=True)


def decisions(seed, options=EVERYTHING, bot="random", players=3):
    """Each game and view before a decision. The bot takes it, unless the caller has."""
    game, player = Game(players, options, seed_from(seed)), LEVELS[bot](Random(seed))
    while game.state.ask:
        view = game.view(game.state.asked)
        yield game, view
        if game.view(view.seat) == view:
            game.apply(player.choose(view))
