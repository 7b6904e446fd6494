"""Fit the hard bot's weights by self-play: `python -m tests.tools.fit [STEPS]`.

From the guesses below, each pair of games sets a random nudge to every weight against the
opposite nudge, with the seats swapped for the second game. The weights then move towards the
side that led (SPSA). It is seeded, and rewrites anthill/bots/weights.py.
"""

from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from random import Random

import anthill.bots.weights
from anthill.bots.hard import HardBot
from anthill.chance import seed_from
from anthill.game import Game
from anthill.options import Options
from tests.tools.games import number_argument

FIRST_SEED = 10**15  # far from any seed that the ladder is measured on
PAIRS = 40  # of games, in each step
RATE = 4e-4
MAX_LEAD = 15  # in squares; a wider lead counts as this

GUESSES = {
    "squares": (1, 1),
    "their squares": (-1, -1),
    "nearer": (0.3, 0.2),
    "theirs nearer": (0, 0),
    "sites": (0.5, 0.2),
    "their sites": (-0.5, -0.2),
    "covered": (9, 0.5),
    "their covered": (-9, -0.5),
    "spots": (2, 0),
    "their spots": (-2, 0),
    "covered near": (5, 0.2),
    "spots near": (1, 0),
    "covered nearer": (2, 0),
    "covered in reach": (1, 0),
    "food": (0.5, 0.1),
    "contested": (0, 0),
    "distance": (-0.2, -0.1),
    "reach": (0.5, 0.2),
    "danger": (-0.4, -0.4),
    "dangers": (-0.1, -0.1),
    "chance": (0.4, 0.3),
    "chances": (0.2, 0.2),
    "thin": (0, 0),
    "their thin": (0.2, 0.1),
    "front ants": (0.3, 0.1),
    "their front ants": (-0.6, -0.3),
    "spearhead": (0.2, 0.1),
    "can clear": (0.4, 0.4),
    "brood": (0.3, 0.1),
    "forage": (0.05, 0.02),
    "dig": (0.1, 0.03),
    "breed": (0.05, 0.02),
    "kinds": (0.3, 0.05),
    "spares": (0.1, 0.02),
    "food tokens": (0.15, 0.02),
    "dig tokens": (0.2, 0.03),
    "breed tokens": (0.15, 0.02),
    "fighter": (0.2, 0.2),
    "fighters": (0.1, 0.1),
    "best fighter": (0.05, 0.05),
}
START = [weight for pair in GUESSES.values() for weight in pair]
NUDGES = [0.4 * abs(weight) + 0.15 for weight in START]


def by_feature(weights):
    """Turn a flat list of weights into the bot's table, which has a pair for each feature."""
    return {name: (weights[2 * n], weights[2 * n + 1]) for n, name in enumerate(GUESSES)}


def nudged_bot(weights, nudges, sign, rng):
    bot = HardBot(rng)
    pairs = zip(weights, nudges, strict=True)
    bot.weights = by_feature([weight + sign * nudge for weight, nudge in pairs])
    return bot


def pull(weights, seed):
    """Play one pair of games, and return the change that it makes to each weight."""
    rng = Random(seed)
    nudges = [size * rng.choice((-1, 1)) for size in NUDGES]
    nudged = nudged_bot(weights, nudges, 1, rng)
    opposite = nudged_bot(weights, nudges, -1, rng)
    total_lead = 0
    for nudged_seat in range(2):
        game = Game(2, Options().with_preset("quick", 2), seed_from(seed))
        while game.state.ask:
            bot = nudged if game.state.asked == nudged_seat else opposite
            game.apply(bot.choose(game.view(game.state.asked)))
        squares = [colony.held.bit_count() for colony in game.state.colonies]
        lead = squares[nudged_seat] - squares[1 - nudged_seat]
        total_lead += max(-MAX_LEAD, min(MAX_LEAD, lead))
    return [RATE * total_lead * nudge for nudge in nudges]


def fit(steps, pairs=PAIRS):
    """Yield the table of weights after each step."""
    weights = START
    with ProcessPoolExecutor() as pool:
        for step in range(steps):
            seeds = range(FIRST_SEED + step * pairs, FIRST_SEED + (step + 1) * pairs)
            pulls = pool.map(partial(pull, weights), seeds)
            weights = [round(sum(parts), 4) for parts in zip(weights, *pulls, strict=True)]
            yield by_feature(weights)


if __name__ == "__main__":
    steps = number_argument(200)
    for step, weights in enumerate(fit(steps), 1):
        print(f"Step {step} of {steps}", end="\r", flush=True)
        lines = "".join(f'    "{name}": {pair},\n' for name, pair in weights.items())
        source = f'"""Written by `python -m tests.tools.fit`."""\n\nWEIGHTS = {{\n{lines}}}\n'
        Path(anthill.bots.weights.__file__).write_text(source)
