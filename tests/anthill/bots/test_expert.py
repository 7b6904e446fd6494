import json
import subprocess
import sys
from collections import Counter
from functools import partial
from random import Random

import numpy as np
import pytest

from anthill import Ask, Game, Options, Pass, play
from anthill.bots import LEVELS
from anthill.bots.expert import network
from anthill.bots.expert.features import encode_position
from anthill.state import Phase
from tests.support.positions import decisions
from tests.tools import rivals, train

Expert = LEVELS["expert"]
QUICK = Options().with_preset("quick", 2)


@pytest.mark.parametrize("rival", [rivals.JunkSeller, rivals.Hoarder, rivals.Rusher])
def test_it_plays_legal_games_against_bots_that_are_meant_to_exploit_it(rival):
    options = Options(rounds=8, march=True, long_fights=True)
    assert play([Expert, rival, "random"], options, seed=1).winners


def test_it_beats_easy():
    wins = 0
    for seed in range(5):
        wins += play([Expert, "easy"], QUICK, seed).winners == (0,)
        if wins == 4:
            break
    assert wins == 4


def test_it_does_not_nag_someone_who_refuses():
    offers = Counter()

    def note(view):
        offers[view.round] += view.ask is Ask.TRADE

    play([Expert, rivals.NoTrades], QUICK, seed=2, watch=note)
    assert 2 <= offers.total() <= 6
    assert max(offers.values()) == 1


def test_it_keeps_back_the_card_that_a_rival_needs_most():
    """`normal` takes any trade that improves its own hand."""
    offers = Counter()
    for seed in range(4):
        game = Game(2, QUICK, seed)
        seller = rivals.JunkSeller(Random(seed))
        while game.asked is not None and game.state.round < 12:
            view = game.view(game.asked)
            if view.ask is Ask.TRADE:
                for level in ("expert", "normal"):
                    offers[level] += LEVELS[level](Random(0)).choose(view) != Pass()
            game.apply(seller.choose(view))
    assert offers["expert"] < offers["normal"] * 0.7


def test_its_sums_are_exact_and_so_the_same_on_any_machine():
    rows = [encode_position(view, Phase.NEST) for _, view in decisions(1)]
    layers = [(w.astype(np.int64), b.astype(np.int64)) for w, b in network.default_network().layers]
    values = np.array([list(row) for row in rows]) @ layers[0][0] + layers[0][1]
    for weights, biases in layers[1:]:
        sums = np.maximum(values, 0) @ weights
        assert abs(sums).max() < 2**53
        values = sums // network.ONE + biases
    assert (network.default_network().outputs(rows) * network.ONE == values).all()


@pytest.mark.slow
def test_nobody_else_waits_for_numpy():
    code = "import sys, tui.cli.play, tui.screen.screens.game; sys.exit('numpy' in sys.modules)"
    assert subprocess.call([sys.executable, "-c", code]) == 0


@pytest.mark.slow
@pytest.mark.parametrize("start", [None, network.default_network()], ids=["afresh", "onward"])
def test_the_training_runs_and_repeats(start, monkeypatch):
    monkeypatch.setattr(train, "Options", partial(Options, rounds=4))
    small = {"games": 2, "opening_games": 2, "steps": 1}
    first = list(train.train(1, start, **small))
    again = list(train.train(1, start, **small))
    assert first == again
    trained = network.Network.from_json(json.loads(json.dumps(first[-1])))
    shipped_shapes = [weights.shape for weights, _ in network.default_network().layers]
    assert [weights.shape for weights, _ in trained.layers] == shipped_shapes


def test_a_long_war_among_experts_ends():
    """Experts who hunt only mildly are still fighting this one after 280 rounds."""
    game = Game(3, Options(), 600000000)
    bot = Expert(Random(0))
    while game.asked is not None and game.state.round <= 150:
        game.apply(bot.choose(game.view(game.asked)._replace(offers_left=0)))
    assert game.winners
