"""Train `expert`'s network: `python -m tests.tools.train [GENERATIONS] [--afresh]`.

Its starting point is the shipped network, which may lack the row's newest numbers; or, afresh, what
it learns from games among the older bots. Then each generation plays itself, and learns by
TD(lambda) from the latest games. At the end it calibrates the chances, rewrites weights.json, and
prints the gain. It is seeded, and repeats on one machine; another's floating point may give other
weights of the same strength.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # the cores are busy playing

import json
import math
import sys
import time
from collections import deque
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import pairwise, product
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from anthill import Ask, Game, Options
from anthill.bots import LEVELS
from anthill.bots.expert import search
from anthill.bots.expert.features import describe
from anthill.bots.expert.network import ONE, WEIGHTS, Network, default_network
from anthill.state import Phase
from anthill.view import view_of
from tests.tools.rivals import NoTrades

FIRST_SEED = 10**15  # far from any seed that the ladder is measured on
GENERATIONS, GAMES, OPENING_GAMES, KEPT_GAMES = 20, 400, 3000, 9000
HIDDEN, BREADTH, EXPLORING = (96, 32), 8, 0.04
LAMBDA, LONG_WAR_ROUNDS, LONG_WAR_DISCOUNT = 0.8, 50, 0.992
LEAD_SCALE, DECAY, RATE = 12, 0.15, 5e-4
PHASES = (Phase.WORKER, Phase.EVENT, Phase.FIGHT, Phase.NEST)


class Story(NamedTuple):
    """One seat's positions through one game."""

    rows: np.ndarray
    standing: np.ndarray  # in a game with no limit, how each position stood; otherwise empty
    result: tuple  # the two outputs' targets at the end; None if the game was cut short


def squashed(lead):
    return 1 / (1 + math.exp(-lead / LEAD_SCALE))


def lead_of(state, seat, ant_worth=0.0):
    sizes = [
        colony.held.bit_count() + (ant_worth and ant_worth * view_of(state, n).population(n))
        for n, colony in enumerate(state.colonies)
    ]
    return sizes[seat] - max(size for n, size in enumerate(sizes) if n != seat)


def rules(rng):
    players = rng.choice((2,) * 14 + (3,) * 2 + (4,) * 4)
    options = Options(march=rng.random() < 0.07, long_fights=rng.random() < 0.07)
    if rng.random() < 0.05:
        return players, replace(options, grace=rng.random() < 0.3)
    return players, options.with_preset(
        rng.choice(("quick", "fair", "blitz", "blitz", "blitz")), players
    )


class QuickJudge(search.Judge):
    """`hard`'s opinion steadies the scores better than `promise` does, but takes too long."""

    breadth = BREADTH

    def _steadying(self, stacks, board):
        return 0.03 * board.promise

    def _hand_bonus(self, hand, tokens):
        return 0


def learner(network, rng, exploring):
    """`expert` with less breadth and no trading, and now and then a move at random."""

    def choose(view):
        if view.ask is Ask.WORK and not view.excess:
            return LEVELS["normal"](rng).choose(view)
        judge = QuickJudge(view, network)
        if rng.random() < exploring:
            return rng.choice(search.candidates(judge))
        return search.best(judge)

    return choose


def beginner(rng):
    """Mostly `hard`, with enough of the weaker bots' moves to show what those cost."""
    bots = [NoTrades(rng), *(LEVELS[level](rng) for level in ("normal", "easy", "random"))]
    return lambda view: rng.choices(bots, (70, 15, 7, 8))[0].choose(view._replace(offers_left=0))


def play_one(network, seed):
    rng = Random(seed)
    players, options = rules(rng)
    bots = [learner(network, rng, EXPLORING) if network else beginner(rng) for _ in range(players)]
    rows, standings = [[] for _ in bots], [[] for _ in bots]

    def note(state):
        if state.phase not in PHASES or state.winners:
            return
        for seat in state.living():
            if (
                seat == state.turn
                or rng.random() < (1 + (state.phase is Phase.NEST)) / players / 1.2
            ):
                rows[seat].append(describe(view_of(state, seat), state.phase))
                if options.rounds is None:
                    standings[seat].append(squashed(lead_of(state, seat, 0.2) / 1.5))

    game = Game(players, options, seed, on_phase=note)
    while game.asked is not None and game.state.round <= LONG_WAR_ROUNDS:
        game.apply(bots[game.asked](game.view(game.asked)))
    stories = []
    for seat, seen in enumerate(rows):
        result = None
        if game.winners or not game.state.colonies[seat].alive:
            won = (seat in game.winners) / max(1, len(game.winners))
            by_squares = len(game.state.living()) > 1 and game.state.colonies[seat].alive
            result = (squashed(lead_of(game.state, seat)) if by_squares else won, won)
        if seen:
            array = np.frombuffer(b"".join(seen), np.uint8).reshape(len(seen), -1)
            stories.append(Story(array, np.array(standings[seat]), result))
    return stories


class Model:
    """The network in floats, with Adam. A running average of its weights is what plays."""

    def __init__(self, sample, rng):
        self.mean, self.scale = sample.mean(0).astype("f"), 1 / (sample.std(0) + 0.3).astype("f")
        sizes, self.rng, self.steps = (sample.shape[1], *HIDDEN, 2), rng, 0
        self.weights = []
        for inputs, outputs in pairwise(sizes):
            self.weights.append((rng.normal(size=(inputs, outputs)) / inputs**0.5 / 2).astype("f"))
            self.weights.append(np.zeros(outputs, "f"))
        self.average = [w.copy() for w in self.weights]
        self.momentum, self.variance = ([np.zeros_like(w) for w in self.weights] for _ in "mv")

    def load(self, network):
        """The reverse of `stored`."""
        first, biases, *rest = (part for layer in network.layers for part in layer)
        layers = [first / self.scale[:, None], biases + self.mean @ first, *rest]
        self.weights = [(layer / ONE).astype("f") for layer in layers]
        self.average = [w.copy() for w in self.weights]

    def forward(self, rows, weights):
        layers = [(rows - self.mean) * self.scale]
        for n in range(0, len(weights), 2):
            sums = layers[-1] @ weights[n] + weights[n + 1]
            layers.append(np.maximum(sums, 0) if n + 2 < len(weights) else 1 / (1 + np.exp(-sums)))
        return layers

    def step(self, rows, targets, rate):
        layers, gradients = self.forward(rows, self.weights), []
        error = (layers[-1] - targets) * np.array([1, 0.3], "f") / len(rows)
        for n in reversed(range(len(layers) - 1)):
            gradients[:0] = [layers[n].T @ error, error.sum(0)]
            if n:
                error = error @ self.weights[2 * n].T * (layers[n] > 0)
        self.steps += 1
        rate *= min(1, self.steps / 200)
        for w, g, m, v, average in zip(
            self.weights, gradients, self.momentum, self.variance, self.average, strict=True
        ):
            m += 0.1 * (g - m)
            v += 0.005 * (g * g - v)
            w -= rate * (m / (np.sqrt(v) + 1e-8) + DECAY * w)
            average += max(0.002, 5 / (self.steps + 5)) * (w - average)

    def targets(self, stories, trace):
        """Each position learns from those after it, the nearer ones most."""
        guesses = np.concatenate([self.forward(s.rows, self.average)[-1] for s in stories])
        ends = np.cumsum([len(story.rows) for story in stories])
        lengths = np.diff(ends, prepend=0)
        endless = np.array([len(story.standing) > 0 for story in stories])
        standing = np.concatenate(
            [s.standing if len(s.standing) else np.zeros(len(s.rows)) for s in stories]
        )
        following = np.array(
            [s.result or guesses[end - 1] for s, end in zip(stories, ends, strict=True)]
        )
        targets = np.empty_like(guesses)
        for back in range(1, lengths.max() + 1):  # through all the stories at once
            live = lengths >= back
            at = ends[live] - back
            # A game with no limit has no end to aim at, so it aims at standing well for a while.
            fading = (1 - LONG_WAR_DISCOUNT) * endless[live, None] * np.array([1, 0.2])
            targets[at] = (1 - fading) * following[live] + fading * standing[at, None]
            following[live] = trace * targets[at] + (1 - trace) * guesses[at]
        return targets

    def learn(self, stories, steps, rate, trace=LAMBDA):
        rows, targets = (
            np.concatenate([story.rows for story in stories]),
            self.targets(stories, trace),
        )
        for _ in range(steps):
            batch = self.rng.integers(len(rows), size=512)
            self.step(rows[batch], targets[batch], rate)

    def stored(self, trust=None):
        """In whole numbers, with the inputs' scaling folded into the first layer."""
        first, biases, *rest = (w.astype(float) for w in self.average)
        first = np.round(first * self.scale[:, None] * ONE)
        layers = [first, biases * ONE - self.mean @ first, *(w * ONE for w in rest)]
        whole = [np.round(layer).astype(int).tolist() for layer in layers]
        return {
            "trust": trust or {},
            "layers": list(zip(whole[::2], whole[1::2], strict=True)),
        }


def widened(network):
    """With no weight on the numbers that the row has gained since the network was trained."""
    (first, biases), *rest = network.layers
    missing = len(describe(Game(2).view(0), Phase.WORKER)) - len(first)
    return replace(network, layers=[(np.pad(first, ((0, missing), (0, 0))), biases), *rest])


def duel(ours, theirs, preset, seed):
    """Whether one network beats another, with no trades."""
    rng, game = Random(seed), Game(2, Options().with_preset(preset, 2), seed // 2)
    bots = [learner(ours, rng, 0), learner(theirs, rng, 0)][:: 1 if seed % 2 else -1]
    while game.asked is not None:
        game.apply(bots[game.asked](game.view(game.asked)))
    return game.winners == (1 - seed % 2,)


def forecasts(network, seed):
    """After each turn of a game: the seats' opinions, and which one won."""
    players, rng, seen = 2 + seed % 3, Random(seed), []

    def note(state):
        if state.phase is Phase.NEST and not state.winners:
            views = [view_of(state, seat) for seat in state.living()]
            seen.append((state.living(), network.opinions(views, state.phase)))

    options = Options().with_preset(rng.choice(("fair", "blitz")), players)
    game = Game(players, options, seed, on_phase=note)
    choose = learner(network, rng, 0)
    while game.asked is not None:
        game.apply(choose(game.view(game.asked)))
    return [(odds, living.index(game.winners[0])) for living, odds in seen]


def calibrated(seen):
    """The trust in boards and in hands that best foretells these games."""

    def best(alive):
        opinions = np.array([each for each, _ in seen if len(each) == alive]).reshape(-1, alive, 2)
        won = [winner for each, winner in seen if len(each) == alive]

        def loss(trust):
            odds = opinions @ trust
            return np.log(np.exp(odds).sum(1)).sum() - odds[range(len(won)), won].sum()

        return min(product([n / 50 for n in range(10, 75)], repeat=2), key=loss)

    return {alive: best(alive) for alive in (2, 3, 4)}


def train(generations, start=None, games=GAMES, opening_games=OPENING_GAMES, steps=900):
    """Yields the weights after each generation, and last of all with their chances calibrated."""
    seeds = iter(range(FIRST_SEED * (2 if start else 1), 3 * FIRST_SEED))
    with ProcessPoolExecutor() as pool:

        def each(function, number):
            return pool.map(function, [next(seeds) for _ in range(number)], chunksize=10)

        kept = deque(each(partial(play_one, start), opening_games), KEPT_GAMES)
        sample = np.concatenate([story.rows for game in list(kept)[:500] for story in game])
        model = Model(sample, np.random.default_rng(1))
        if start:
            model.load(start)
        for lesson in range(4 if start else 10):
            # Afresh, its own guesses are no use at first, so it looks to the ends.
            trace = 0.99 if lesson < 2 and not start else LAMBDA
            rate = (RATE if start else 1e-3) * (1 - 0.05 * lesson)
            model.learn([story for game in kept for story in game], steps, rate, trace)
        for generation in range(1, generations + 1):
            network = Network.from_json(model.stored())
            coming = each(partial(play_one, network), games)  # they play while this process learns
            if generation > 1:
                rate = RATE * (1 - 0.8 * generation / generations)
                model.learn([story for game in kept for story in game], steps, rate)
            kept.extend(coming)
            yield model.stored()
        model.learn([story for game in kept for story in game], steps, RATE / 4)
        told = each(partial(forecasts, Network.from_json(model.stored())), games + games // 2)
        yield model.stored(calibrated([pair for game in told for pair in game]))


if __name__ == "__main__":
    generations = next((int(word) for word in sys.argv[1:] if word.isdigit()), GENERATIONS)
    last, began = widened(default_network()), time.monotonic()
    for number, stored in enumerate(train(generations, None if "--afresh" in sys.argv else last)):
        print(f"{number + 1} of {generations + 1}, {time.monotonic() - began:.0f} s", flush=True)
        network = Network.from_json(stored)
    Path(str(WEIGHTS)).write_text(json.dumps(stored, separators=(",", ":")) + "\n")
    with ProcessPoolExecutor() as pool:
        for preset in ("quick", "blitz"):
            seeds = range(FIRST_SEED - GAMES, FIRST_SEED)
            wins = sum(pool.map(partial(duel, network, last, preset), seeds, chunksize=10))
            print(f"Under {preset} it wins {wins} of {GAMES} games against the last network.")
