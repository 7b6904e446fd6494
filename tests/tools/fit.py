"""Fit the hard bot's weights by self-play: `python -m tests.tools.fit [STEPS]`.

From the guesses below, each pair of games sets a random nudge to every weight against the
opposite nudge, with the seats swapped for the second game. The weights then move towards the
side that led (SPSA). It is seeded, and rewrites anthill/bots/weights.py.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from random import Random

import anthill.bots.weights
from anthill.bots.hard import HardBot
from anthill.chance import seed_from
from anthill.game import Game
from anthill.options import Options

FIRST_SEED = 10**15  # far from any seed that the ladder is measured on
PAIRS, RATE, WIDEST_LEAD = 40, 4e-4, 15

GUESSES = {
    "squares": (1, 1), "their squares": (-1, -1), "nearer": (0.3, 0.2), "theirs nearer": (0, 0),
    "sites": (0.5, 0.2), "their sites": (-0.5, -0.2), "covered": (9, 0.5),
    "their covered": (-9, -0.5), "spots": (2, 0), "their spots": (-2, 0), "covered near": (5, 0.2),
    "spots near": (1, 0), "covered nearer": (2, 0), "covered in reach": (1, 0), "food": (0.5, 0.1),
    "contested": (0, 0), "distance": (-0.2, -0.1), "reach": (0.5, 0.2),
    "danger": (-0.4, -0.4), "dangers": (-0.1, -0.1), "chance": (0.4, 0.3), "chances": (0.2, 0.2),
    "thin": (0, 0), "their thin": (0.2, 0.1), "front ants": (0.3, 0.1),
    "their front ants": (-0.6, -0.3), "spearhead": (0.2, 0.1), "can clear": (0.4, 0.4),
    "brood": (0.3, 0.1), "forage": (0.05, 0.02), "dig": (0.1, 0.03), "breed": (0.05, 0.02),
    "kinds": (0.3, 0.05), "spares": (0.1, 0.02), "food tokens": (0.15, 0.02),
    "dig tokens": (0.2, 0.03), "breed tokens": (0.15, 0.02), "fighter": (0.2, 0.2),
    "fighters": (0.1, 0.1), "best fighter": (0.05, 0.05),
}  # fmt: skip
START = [weight for pair in GUESSES.values() for weight in pair]
NUDGES = [0.4 * abs(weight) + 0.15 for weight in START]


def named(flat):
    return {name: (flat[2 * n], flat[2 * n + 1]) for n, name in enumerate(GUESSES)}


def pull(weights, seed):
    """How far, and which way, one pair of games moves each weight."""
    rng = Random(seed)
    nudge = [size * rng.choice((-1, 1)) for size in NUDGES]
    bots = [HardBot(rng), HardBot(rng)]
    for bot, sign in zip(bots, (1, -1), strict=True):
        bot.weights = named([w + sign * n for w, n in zip(weights, nudge, strict=True)])
    total = 0
    for nudged in range(2):
        game = Game(2, Options().with_preset("quick", 2), seed_from(seed))
        while game.state.ask:
            game.apply(bots[game.state.asked != nudged].choose(game.view(game.state.asked)))
        squares = [colony.held.bit_count() for colony in game.state.colonies]
        total += max(-WIDEST_LEAD, min(WIDEST_LEAD, squares[nudged] - squares[1 - nudged]))
    return [RATE * total * n for n in nudge]


def fit(steps, pairs=PAIRS):
    weights = START
    with ProcessPoolExecutor() as pool:
        for step in range(steps):
            seeds = range(FIRST_SEED + step * pairs, FIRST_SEED + (step + 1) * pairs)
            pulls = pool.map(partial(pull, weights), seeds)
            weights = [round(sum(parts), 4) for parts in zip(weights, *pulls, strict=True)]
            yield named(weights)


if __name__ == "__main__":
    steps = int(sys.argv[1]) if sys.argv[1:] else 200
    for step, weights in enumerate(fit(steps), 1):
        print(f"Step {step} of {steps}", end="\r", flush=True)
        lines = "".join(f'    "{name}": {pair},\n' for name, pair in weights.items())
        source = f'"""Written by `python -m tests.tools.fit`."""\n\nWEIGHTS = {{\n{lines}}}\n'
        Path(anthill.bots.weights.__file__).write_text(source)
