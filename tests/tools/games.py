"""Seeded games among bots, for the tools that measure."""

from concurrent.futures import ProcessPoolExecutor
from functools import partial
from random import Random

from anthill import Game, Options
from anthill.bots import LEVELS

FIRST_SEED = 2 * 10**9  # far from the seeds that any bot was trained on


def recorded(levels, seed, rules="fair"):
    """A function that starts the game again, and its actions. A level may also be a class,
    and the rules are a preset or `Options`."""
    options = rules if isinstance(rules, Options) else Options().with_preset(rules, len(levels))
    new_game = partial(Game, len(levels), options, seed, None)
    bots = [LEVELS.get(level, level)(Random(seed)) for level in levels]
    game, actions = new_game(), []
    while game.asked is not None:
        actions.append(bots[game.asked].choose(game.view(game.asked)))
        game.apply(actions[-1])
    return new_game, actions


def each_seed(function, games, *arguments):
    """`function(*arguments, seed)` for so many seeds, on every core."""
    with ProcessPoolExecutor() as pool:
        seeds = range(FIRST_SEED, FIRST_SEED + games)
        return list(pool.map(partial(function, *arguments), seeds, chunksize=5))


def print_row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)
