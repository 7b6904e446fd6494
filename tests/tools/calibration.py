"""Are the review's chances honest? `python -m tests.tools.calibration [GAMES] [LEVEL]`.

It plays unseen `fair` games, and sorts every seat's chance after every turn into tenths.
"""

import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from random import Random

from anthill import Game, Options, review
from anthill.bots import LEVELS

FIRST_SEED = 2 * 10**9


def recorded(levels, seed, options=None):
    """A game's actions, and a function that starts it again."""
    options = options or Options().with_preset("fair", len(levels))
    new_game = partial(Game, len(levels), options, seed, None)
    game, bots, actions = new_game(), [LEVELS[level](Random(seed)) for level in levels], []
    while game.asked is not None:
        actions.append(bots[game.asked].choose(game.view(game.asked)))
        game.apply(actions[-1])
    return new_game, actions


def tally(level, players, seed):
    *turns, last = review.turns(*recorded([level] * players, seed))
    counts = Counter()
    for turn in turns:
        for chance, won in zip(turn.after, last.after, strict=True):
            tenth = min(9, int(chance * 10))
            counts.update({(tenth, "positions"): 1, (tenth, "given"): chance, (tenth, "won"): won})
    return counts


if __name__ == "__main__":
    games, level = int(sys.argv[1]) if sys.argv[1:] else 1000, "".join(sys.argv[2:]) or "expert"
    with ProcessPoolExecutor() as pool:
        seeds = range(FIRST_SEED, FIRST_SEED + games)
        totals = [
            sum(pool.map(partial(tally, level, n), seeds, chunksize=5), Counter()) for n in (2, 4)
        ]
    for tenth in range(10):
        cells = [f"{10 * tenth} to {10 * tenth + 10}%"]
        for total in totals:
            seen = total[tenth, "positions"]
            cells += [
                f"{seen:,}",
                *(f"{total[tenth, what] / seen:.1%}" for what in ("given", "won")),
            ]
        print("|", " | ".join(cells), "|")
