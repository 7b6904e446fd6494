from collections import Counter
from dataclasses import replace
from itertools import islice
from random import Random

import pytest

from anthill import Accept, Ask, Card, Kind, Offer, Options, Pass, play
from anthill.bots import LEVELS, evaluation
from anthill.bots.weights import WEIGHTS
from anthill.chance import Chance, seed_from
from anthill.game import Game
from anthill.match import GIVE_UP_AFTER
from tests.tools import fit
from tui.cli.simulate import Series, interval

SKILLED = ["easy", "normal", "hard"]
EVERYTHING = Options(rounds=18, march=True, long_fights=True, grace=True)


def dealt_again(game, rng):
    """The same game to the asked seat, with other hidden cards and other dice to come."""
    other = game.copy()
    state = other.state
    rivals = [colony for seat, colony in enumerate(state.colonies) if seat != state.asked]
    piles = [state.deck, *(colony.hand for colony in rivals)]
    hidden = [card for pile in piles for card in pile]
    rng.shuffle(hidden)
    for pile in piles:
        pile[:] = sorted(hidden.pop() for _ in pile)
    state.chance = Chance(rng.randbytes(32))
    return other


@pytest.mark.parametrize("level", LEVELS)
def test_hidden_cards_and_coming_dice_never_change_a_choice(level):
    game, rng = Game(3, EVERYTHING, seed_from(1)), Random(1)
    while game.state.ask:
        seat, seed = game.state.asked, rng.random()
        views = game.view(seat), dealt_again(game, rng).view(seat)
        choice, again = (LEVELS[level](Random(seed)).choose(view) for view in views)
        assert choice == again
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
        if not (moves := moves - set(+seen)):
            break
    assert not moves


@pytest.mark.parametrize("level", SKILLED)
def test_they_take_a_good_trade_and_refuse_a_bad_one(level):
    game = Game(2, Options(), seed_from(1), 0)
    queen, crumbs, soil = Card.of(Kind.BREED, 10), Card.of(Kind.FORAGE, 1), Card.of(Kind.DIG, 1)
    bot, view = LEVELS[level](Random()), game.view(1)._replace(ask=Ask.TRADE)
    good = view._replace(hand=(soil,), offer=Offer(1, (queen,), Kind.DIG))
    bad = view._replace(hand=(queen,), offer=Offer(1, (crumbs,), Kind.BREED))
    assert (bot.choose(good), bot.choose(bad)) == (Accept(soil), Pass())


@pytest.mark.parametrize("level", SKILLED)
def test_they_finish_a_classic_game(level):
    results = [play([level, "easy"], seed=seed) for seed in range(3)]
    assert all(result.winners and result.rounds < GIVE_UP_AFTER for result in results)


@pytest.mark.parametrize(
    ("levels", "games"), [("easy random", 20), ("normal easy", 100), ("hard normal", 30)]
)
def test_each_level_beats_the_one_below(levels, games):
    series = Series(levels.split(), Options().with_preset("quick", 2), 5)
    wins = (n for n in range(games) if series.play(range(n, n + 1))[0].winners == (0,))
    needed = int(games * 0.55) + 1
    assert len(list(islice(wins, needed))) == needed


def test_an_endless_game_is_given_up(monkeypatch):
    monkeypatch.setattr("anthill.match.GIVE_UP_AFTER", 3)
    assert play(["easy", "easy"], Options(grace=True)) == ((), 3, 6)


def test_wilsons_interval():
    assert interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)


def test_the_fitting_runs_and_repeats():
    assert list(WEIGHTS) == [*evaluation.GROUND, *evaluation.FRONT, *evaluation.HAND]
    first, again = (fit.pull(fit.START, fit.FIRST_SEED) for _ in range(2))
    assert first == again and len(first) == 2 * len(WEIGHTS) and any(first)
