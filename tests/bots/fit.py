"""Fit the hard bot's weights by self-play: `python -m tests.bots.fit [GENERATIONS [GAMES]]`.

The first generation watches `normal` play itself. Each later one plays with the weights so far,
jittered so that it also learns what bad moves cost. Every position after a turn is regressed on
the lead that followed it (least squares, on TD(lambda) returns). It rewrites weights.py.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from operator import add, mul
from pathlib import Path
from random import Random

import anthill.bots.weights
from anthill.actions import Ask
from anthill.bots.evaluation import FEATURES, Judge
from anthill.bots.hard import HardBot
from anthill.bots.normal import NormalBot
from anthill.chance import seed_from
from anthill.game import Game
from anthill.options import Options

FIRST_SEED = 10**12  # far from any seed that the ladder is measured on
LAMBDA, RIDGE, JITTER, MEMORY, BATCH = 0.7, 30, 0.15, 0.6, 50
SIZE = 3 * len(FEATURES)
UNTRAINED = dict.fromkeys(FEATURES, (0.0, 0.0, 0.0))


def player(weights, rng):
    if weights == UNTRAINED or rng.random() < 0.25:
        return NormalBot(rng)
    bot = HardBot(rng)
    bot.weights = {
        name: (always + rng.gauss(0, JITTER * rng.random()), *others)
        for name, (always, *others) in weights.items()
    }
    return bot


def samples(weights, seed):
    """Each position that a seat left to its rival, with the return that followed."""
    rng = Random(seed)
    game = Game(2, Options().with_preset("quick", 2), seed_from(seed))
    bots, rows = [player(weights, rng) for _ in range(2)], [[], []]
    while (state := game.state).ask:
        view = game.view(state.asked)
        if state.ask is Ask.WORK and not state.offers and state.round > 1:
            judge = Judge(game.view(1 - state.turn), weights)
            rows[1 - state.turn].append([f * s for f in judge.features() for s in judge.stage])
        game.apply(bots[state.asked].choose(view))
    flat = [weight for name in FEATURES for weight in weights[name]]
    decay = 1 if weights == UNTRAINED else LAMBDA
    squares = [colony.held.bit_count() for colony in game.state.colonies]
    for seat in range(2):
        lead = squares[seat] - squares[1 - seat]
        for row in reversed(rows[seat]):
            yield [*row, lead]
            lead = decay * lead + (1 - decay) * sum(map(mul, flat, row))


def moments(weights, first):
    """The lower triangle of the normal equations, for one batch of games."""
    rows = [row for seed in range(first, first + BATCH) for row in samples(weights, seed)]
    columns = list(zip(*rows, strict=True))
    return [sum(map(mul, a, b)) for n, a in enumerate(columns) for b in columns[: n + 1]]


def solve(triangle):
    def at(i, j):
        return triangle[max(i, j) * (max(i, j) + 1) // 2 + min(i, j)] + RIDGE * (i == j)

    rows = [[at(i, j) for j in range(SIZE + 1)] for i in range(SIZE)]
    for i in range(SIZE):
        pivot = [value / rows[i][i] for value in rows[i]]
        rows = [[a - row[i] * b for a, b in zip(row, pivot, strict=True)] for row in rows]
        rows[i] = pivot
    flat = [round(row[-1], 3) for row in rows]
    return {name: tuple(flat[3 * n : 3 * n + 3]) for n, name in enumerate(FEATURES)}


def source(weights):
    lines = "".join(f'    "{name}": {values},\n' for name, values in weights.items())
    return f'"""Written by `python -m tests.bots.fit`."""\n\nWEIGHTS = {{\n{lines}}}\n'


def fit(generations=6, games=1000):
    weights, total = UNTRAINED, None
    with ProcessPoolExecutor() as pool:
        for generation in range(generations):
            first = FIRST_SEED + generation * games
            total = total and [MEMORY * value for value in total]
            for part in pool.map(partial(moments, weights), range(first, first + games, BATCH)):
                total = list(map(add, total, part)) if total else part
            weights = solve(total)
            yield weights


if __name__ == "__main__":
    for number, weights in enumerate(fit(*map(int, sys.argv[1:])), 1):
        Path(anthill.bots.weights.__file__).write_text(source(weights))
        print(f"Generation {number} written.", flush=True)
