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
from anthill.bots.expert.features import encode_position
from anthill.bots.expert.network import ONE, WEIGHTS, Network, default_network
from anthill.state import Phase
from anthill.view import view_of
from tests.tools.rivals import NoTrades

FIRST_SEED = 10**15  # far from any seed that the ladder is measured on
GENERATIONS = 20
GAMES = 400  # in each generation
OPENING_GAMES = 3000  # played before the first generation
KEPT_GAMES = 9000  # the latest so many are learnt from
HIDDEN = (96, 32)  # the sizes of the hidden layers
BREADTH = 8
EXPLORING = 0.04  # the share of moves that are made at random
LAMBDA = 0.8
LONG_WAR_ROUNDS = 50  # a game with no round limit is cut short here
LONG_WAR_DISCOUNT = 0.992
LEAD_SCALE = 12  # in squares
DECAY = 0.15  # of the weights
RATE = 5e-4
PHASES = (Phase.WORKER, Phase.EVENT, Phase.FIGHT, Phase.NEST)


class Episode(NamedTuple):
    """One seat's positions through one game."""

    rows: np.ndarray
    standing: np.ndarray  # in a game with no limit, how each position stood; otherwise empty
    result: tuple  # the two outputs' targets at the end; None if the game was cut short


def squashed(lead):
    """Map a lead in squares to a number between 0 and 1."""
    return 1 / (1 + math.exp(-lead / LEAD_SCALE))


def lead_of(state, seat, ant_worth=0.0):
    """Return a seat's lead over its best rival, in squares. Each ant adds `ant_worth`."""
    sizes = []
    for number, colony in enumerate(state.colonies):
        size = colony.held.bit_count()
        if ant_worth:
            size += ant_worth * view_of(state, number).population(number)
        sizes.append(size)
    own_size = sizes.pop(seat)
    return own_size - max(sizes)


def random_rules(rng):
    """Pick the number of players and the options for a training game."""
    players = rng.choice((2,) * 14 + (3,) * 2 + (4,) * 4)
    options = Options(march=rng.random() < 0.07, long_fights=rng.random() < 0.07)
    if rng.random() < 0.05:
        return players, replace(options, grace=rng.random() < 0.3)
    preset = rng.choice(("quick", "fair", "blitz", "blitz", "blitz"))
    return players, options.with_preset(preset, players)


class QuickJudge(search.MoveScorer):
    """A faster judge, which does without `hard`'s opinion: that is better, but takes too long."""

    breadth = BREADTH

    def _heuristic_bonus(self, stacks, board):
        return 0.03 * board.promise

    def _hand_bonus(self, hand, tokens):
        return 0


def learner(network, rng, exploring):
    """Return a player like `expert`, with less breadth, no trades, and some random moves."""

    def choose(view):
        if view.ask is Ask.WORK and not view.excess:
            return LEVELS["normal"](rng).choose(view)
        judge = QuickJudge(view, network)
        if rng.random() < exploring:
            return rng.choice(search.candidate_moves(judge))
        return search.best_move(judge)

    return choose


def beginner(rng):
    """Return a player like `hard`, with enough of the weaker bots' moves to show their cost."""
    bots = [NoTrades(rng), *(LEVELS[level](rng) for level in ("normal", "easy", "random"))]

    def choose(view):
        (bot,) = rng.choices(bots, weights=(70, 15, 7, 8))
        return bot.choose(view._replace(offers_left=0))

    return choose


def final_targets(game, seat):
    """Return the targets of the two outputs at a seat's end, or None if it was cut short."""
    is_alive = game.state.colonies[seat].alive
    if is_alive and not game.winners:
        return None
    won = (seat in game.winners) / max(1, len(game.winners))
    if is_alive and len(game.state.living()) > 1:  # the game was decided by squares
        return squashed(lead_of(game.state, seat)), won
    return won, won


def play_one(network, seed):
    """Play a game, and return each seat's episode. With no network, beginners play it."""
    rng = Random(seed)
    players, options = random_rules(rng)
    bots = [learner(network, rng, EXPLORING) if network else beginner(rng) for _ in range(players)]
    rows = [[] for _ in bots]
    seat_controls = [[] for _ in bots]

    def note(state):
        if state.phase not in PHASES or state.winners:
            return
        # The mover's position is always kept, and the others' are sampled.
        weight = 2 if state.phase is Phase.NEST else 1
        for seat in state.living():
            if seat == state.turn or rng.random() < weight / players / 1.2:
                rows[seat].append(encode_position(view_of(state, seat), state.phase))
                if options.rounds is None:
                    seat_controls[seat].append(squashed(lead_of(state, seat, 0.2) / 1.5))

    game = Game(players, options, seed, on_phase=note)
    while game.asked is not None and game.state.round <= LONG_WAR_ROUNDS:
        game.apply(bots[game.asked](game.view(game.asked)))
    episodes = []
    for seat, seen in enumerate(rows):
        if seen:
            array = np.frombuffer(b"".join(seen), np.uint8).reshape(len(seen), -1)
            episodes.append(
                Episode(array, np.array(seat_controls[seat]), final_targets(game, seat))
            )
    return episodes


class Model:
    """The network in floats, with Adam. A running average of its weights is what plays."""

    def __init__(self, sample, rng):
        self.mean = sample.mean(0).astype("f")
        self.scale = 1 / (sample.std(0) + 0.3).astype("f")
        self.rng = rng
        self.steps = 0
        sizes = (sample.shape[1], *HIDDEN, 2)
        self.weights = []  # each layer's matrix, followed by its biases
        for inputs, outputs in pairwise(sizes):
            self.weights.append((rng.normal(size=(inputs, outputs)) / inputs**0.5 / 2).astype("f"))
            self.weights.append(np.zeros(outputs, "f"))
        self.average = [w.copy() for w in self.weights]
        self.momentum = [np.zeros_like(w) for w in self.weights]
        self.variance = [np.zeros_like(w) for w in self.weights]

    def load(self, network):
        """Take a network's weights. This is the reverse of `stored`."""
        first, biases, *rest = (part for layer in network.layers for part in layer)
        layers = [first / self.scale[:, None], biases + self.mean @ first, *rest]
        self.weights = [(layer / ONE).astype("f") for layer in layers]
        self.average = [w.copy() for w in self.weights]

    def forward(self, rows, weights):
        """Return every layer's values for these rows, from the scaled inputs to the outputs."""
        layers = [(rows - self.mean) * self.scale]
        for n in range(0, len(weights), 2):
            sums = layers[-1] @ weights[n] + weights[n + 1]
            if n + 2 < len(weights):
                layers.append(np.maximum(sums, 0))
            else:
                layers.append(1 / (1 + np.exp(-sums)))
        return layers

    def step(self, rows, targets, rate):
        """Take one step of Adam on a batch, by backpropagation."""
        layers = self.forward(rows, self.weights)
        gradients = []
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

    def targets(self, episodes, trace):
        """Return the TD(lambda) target of each position, from those that follow it."""
        guesses = np.concatenate([self.forward(s.rows, self.average)[-1] for s in episodes])
        ends = np.cumsum([len(episode.rows) for episode in episodes])
        lengths = np.diff(ends, prepend=0)
        endless = np.array([len(episode.standing) > 0 for episode in episodes])
        standing = np.concatenate(
            [s.standing if len(s.standing) else np.zeros(len(s.rows)) for s in episodes]
        )
        following = np.array(
            [s.result or guesses[end - 1] for s, end in zip(episodes, ends, strict=True)]
        )
        targets = np.empty_like(guesses)
        for back in range(1, lengths.max() + 1):  # through all the episodes at once
            live = lengths >= back
            at = ends[live] - back
            # A game with no limit has no end to aim at, so it aims at standing well for a while.
            fading = (1 - LONG_WAR_DISCOUNT) * endless[live, None] * np.array([1, 0.2])
            targets[at] = (1 - fading) * following[live] + fading * standing[at, None]
            following[live] = trace * targets[at] + (1 - trace) * guesses[at]
        return targets

    def learn(self, episodes, steps, rate, trace=LAMBDA):
        """Train on random batches of the positions in these episodes."""
        rows = np.concatenate([episode.rows for episode in episodes])
        targets = self.targets(episodes, trace)
        for _ in range(steps):
            batch = self.rng.integers(len(rows), size=512)
            self.step(rows[batch], targets[batch], rate)

    def stored(self, trust=None):
        """Return the JSON to store: whole numbers, with the scaling folded into the first layer."""
        first, biases, *rest = (w.astype(float) for w in self.average)
        first = np.round(first * self.scale[:, None] * ONE)
        layers = [first, biases * ONE - self.mean @ first, *(w * ONE for w in rest)]
        whole = [np.round(layer).astype(int).tolist() for layer in layers]
        return {
            "trust": trust or {},
            "layers": list(zip(whole[::2], whole[1::2], strict=True)),
        }


def widened(network):
    """Give a network zero weights for the inputs that were added since it was trained."""
    (first, biases), *rest = network.layers
    missing = len(encode_position(Game(2).view(0), Phase.WORKER)) - len(first)
    return replace(network, layers=[(np.pad(first, ((0, missing), (0, 0))), biases), *rest])


def duel(ours, theirs, preset, seed):
    """Whether one network beats another, with no trades."""
    rng = Random(seed)
    game = Game(2, Options().with_preset(preset, 2), seed // 2)
    our_seat = 1 - seed % 2
    bots = [learner(theirs, rng, 0)]
    bots.insert(our_seat, learner(ours, rng, 0))
    while game.asked is not None:
        game.apply(bots[game.asked](game.view(game.asked)))
    return game.winners == (our_seat,)


def forecasts(network, seed):
    """Play a game. For each turn, return the living seats' opinions and which of them won."""
    players = 2 + seed % 3
    rng = Random(seed)
    seen = []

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
    """For each number of colonies, find the trust in boards and in hands that predicts best."""

    def best(alive):
        turns = [(opinions, winner) for opinions, winner in seen if len(opinions) == alive]
        opinions = np.array([opinions for opinions, _ in turns]).reshape(-1, alive, 2)
        won = [winner for _, winner in turns]

        def loss(trust):
            odds = opinions @ trust
            return np.log(np.exp(odds).sum(1)).sum() - odds[range(len(won)), won].sum()

        return min(product([n / 50 for n in range(10, 75)], repeat=2), key=loss)

    return {alive: best(alive) for alive in (2, 3, 4)}


def flatten(lists):
    return [item for items in lists for item in items]


def train(generations, start=None, games=GAMES, opening_games=OPENING_GAMES, steps=900):
    """Yield the weights after each generation, and last of all with their chances calibrated."""
    seeds = iter(range(FIRST_SEED * (2 if start else 1), 3 * FIRST_SEED))
    with ProcessPoolExecutor() as pool:

        def play_games(function, number):
            return pool.map(function, [next(seeds) for _ in range(number)], chunksize=10)

        kept = deque(play_games(partial(play_one, start), opening_games), KEPT_GAMES)
        sample = np.concatenate([episode.rows for game in list(kept)[:500] for episode in game])
        model = Model(sample, np.random.default_rng(1))
        if start:
            model.load(start)
        for lesson in range(4 if start else 10):
            # Afresh, its own guesses are no use at first, so it looks to the ends.
            trace = 0.99 if lesson < 2 and not start else LAMBDA
            rate = (RATE if start else 1e-3) * (1 - 0.05 * lesson)
            model.learn(flatten(kept), steps, rate, trace)
        for generation in range(1, generations + 1):
            network = Network.from_json(model.stored())
            # The pool plays these while this process learns.
            coming = play_games(partial(play_one, network), games)
            if generation > 1:
                rate = RATE * (1 - 0.8 * generation / generations)
                model.learn(flatten(kept), steps, rate)
            kept.extend(coming)
            yield model.stored()
        model.learn(flatten(kept), steps, RATE / 4)
        network = Network.from_json(model.stored())
        predictions = play_games(partial(forecasts, network), games + games // 2)
        yield model.stored(calibrated(flatten(predictions)))


def main(arguments):
    numbers = [int(word) for word in arguments if word.isdigit()]
    generations = numbers[0] if numbers else GENERATIONS
    last = widened(default_network())
    start = None if "--afresh" in arguments else last
    began = time.monotonic()
    for number, stored in enumerate(train(generations, start)):
        print(f"{number + 1} of {generations + 1}, {time.monotonic() - began:.0f} s", flush=True)
        network = Network.from_json(stored)
    Path(str(WEIGHTS)).write_text(json.dumps(stored, separators=(",", ":")) + "\n")
    with ProcessPoolExecutor() as pool:
        for preset in ("quick", "blitz"):
            seeds = range(FIRST_SEED - GAMES, FIRST_SEED)
            wins = sum(pool.map(partial(duel, network, last, preset), seeds, chunksize=10))
            print(f"Under {preset} it wins {wins} of {GAMES} games against the last network.")


if __name__ == "__main__":
    main(sys.argv[1:])
