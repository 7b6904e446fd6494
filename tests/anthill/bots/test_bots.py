from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from anthill import Accept, Ask, Card, Kind, Offer, Options, Pass, play
from anthill.bots import LEVELS, evaluation
from anthill.bots.weights import WEIGHTS
from anthill.chance import Chance, seed_from
from anthill.game import Game
from anthill.match import MAX_BOT_GAME_ROUNDS
from tests.support.positions import shuffle_hidden_cards
from tests.tools import fit
from tui.cli.series import Series
from tui.cli.simulate import wilson_interval

SKILLED = ["easy", "normal", "hard"]
EVERYTHING = Options(rounds=18, march=True, long_fights=True, grace=True)


def dealt_again(game, rng):
    """Return a game that looks the same to the asked seat, with other hidden cards and dice."""
    other = game.copy()
    shuffle_hidden_cards(other.state, kept=[game.asked], rng=rng)
    other.state.chance = Chance(rng.randbytes(32))
    return other


@pytest.mark.parametrize("level", LEVELS)
def test_hidden_cards_and_coming_dice_never_change_a_choice(level):
    game = Game(3, replace(EVERYTHING, rounds=9), seed_from(1))
    rng = Random(1)
    while game.state.ask:
        seat = game.state.asked
        seed = rng.random()
        other_view = dealt_again(game, rng).view(seat)
        choice = LEVELS[level](Random(seed)).choose(game.view(seat))
        assert LEVELS[level](Random(seed)).choose(other_view) == choice
        game.apply(choice)


@pytest.mark.parametrize("level", SKILLED)
def test_they_fight_defend_spend_tokens_and_use_the_options(level):
    seen = Counter()

    class Observed(LEVELS[level]):
        def choose(self, view):
            action = super().choose(view)
            seen[view.ask, type(action).__name__] += 1
            seen["tokens"] += any(getattr(action, "tokens", ()))
            return action

    moves = {("fight", "Attack"), ("fight", "March"), ("press", "Attack"), ("defend", "Defend")}
    moves |= {("move-in", "Accept"), "tokens"}
    for seed in range(13, 33):  # `hard` seldom presses an attack, and in game 13 it does
        play([Observed, Observed], replace(EVERYTHING, rounds=30), seed)
        moves -= {move for move, count in seen.items() if count}
        if not moves:
            break
    assert not moves


@pytest.mark.parametrize("level", SKILLED)
def test_they_take_a_good_trade_and_refuse_a_bad_one(level):
    game = Game(2, Options(), seed_from(1), 0)
    queen = Card.of(Kind.BREED, 10)
    crumbs = Card.of(Kind.FORAGE, 1)
    soil = Card.of(Kind.DIG, 1)
    bot = LEVELS[level](Random())
    view = game.view(1)._replace(ask=Ask.TRADE)
    good = view._replace(hand=(soil,), offer=Offer(1, (queen,), Kind.DIG))
    bad = view._replace(hand=(queen,), offer=Offer(1, (crumbs,), Kind.BREED))
    assert bot.choose(good) == Accept(soil)
    assert bot.choose(bad) == Pass()


@pytest.mark.parametrize("level", SKILLED)
def test_they_finish_a_classic_game(level):
    for seed in range(3):
        result = play([level, "easy"], seed=seed)
        assert result.winners
        assert result.rounds < MAX_BOT_GAME_ROUNDS


@pytest.mark.parametrize(
    ("levels", "games"), [("easy random", 20), ("normal easy", 60), ("hard normal", 16)]
)
def test_each_level_beats_the_one_below(levels, games):
    series = Series(levels.split(), Options().with_preset("quick", 2), 5)
    needed = int(games * 0.55) + 1
    wins = 0
    for number in range(games):
        (result,) = series.play(range(number, number + 1))
        wins += result.winners == (0,)
        if wins == needed:
            break
    assert wins == needed


def test_an_endless_game_is_given_up(monkeypatch):
    monkeypatch.setattr("anthill.match.MAX_BOT_GAME_ROUNDS", 3)
    assert play(["easy", "easy"], Options(grace=True)) == ((), 3, 6)


def test_wilsons_interval():
    assert wilson_interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)


def test_hard_has_a_weight_for_every_feature():
    assert list(WEIGHTS) == [*evaluation.GROUND, *evaluation.FRONT, *evaluation.HAND]


def test_the_fitting_runs_and_repeats():
    first = fit.pull(fit.START, fit.FIRST_SEED)
    again = fit.pull(fit.START, fit.FIRST_SEED)
    assert first == again
    assert len(first) == 2 * len(WEIGHTS)
    assert any(first)
