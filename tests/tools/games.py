"""Seeded games among bots, and other helpers for the tools that measure."""

import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from random import Random

from anthill import Game, Options
from anthill.bots import LEVELS

FIRST_SEED = 2 * 10**9  # far from the seeds that any bot was trained on


def recorded(levels, seed, rules="fair"):
    """Play a game among bots. Return a function that starts it again, and its actions.

    Each of `levels` is a level's name or a bot's class. `rules` is a preset's name or `Options`.
    """
    players = len(levels)
    options = rules
    if not isinstance(rules, Options):
        options = Options().with_preset(rules, players)
    new_game = partial(Game, players, options, seed, None)
    bots = [LEVELS.get(level, level)(Random(seed)) for level in levels]
    game = new_game()
    actions = []
    while game.asked is not None:
        action = bots[game.asked].choose(game.view(game.asked))
        actions.append(action)
        game.apply(action)
    return new_game, actions


def is_rout(state):
    """Whether the leader holds at least twice as many squares as the next colony."""
    squares = sorted(colony.held.bit_count() for colony in state.colonies)
    return squares[-1] >= 2 * squares[-2]


def map_seeds(function, games, *arguments):
    """Return `function(*arguments, seed)` for each of `games` seeds, using every core."""
    with ProcessPoolExecutor() as pool:
        seeds = range(FIRST_SEED, FIRST_SEED + games)
        return list(pool.map(partial(function, *arguments), seeds, chunksize=5))


def add_up(counters):
    """Return the sum of several counters, keeping the counts that are zero."""
    total = Counter()
    for counter in counters:
        total.update(counter)
    return total


def number_argument(default):
    """Return the command line's first argument as a number, or `default` if there is none."""
    return int(sys.argv[1]) if len(sys.argv) > 1 else default


def print_row(*cells):
    """Print a row of a Markdown table."""
    print("|", " | ".join(map(str, cells)), "|", flush=True)
