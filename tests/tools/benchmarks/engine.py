"""Benchmarks of the rules engine and the bots."""

import json
import random
import time
from collections import Counter

from anthill import Options, play
from anthill.bots import LEVELS
from tests.tools.benchmarks.measure import in_turn, lone_row, row


def _simulate(anthill, games, jobs):
    """Return the turns a second of `anthill simulate`, with random bots."""
    line = f"simulate --bots random,random --seed 1 --json --games {games} --jobs {jobs}"
    summary = json.loads(anthill.run(*line.split()).stdout)
    return summary["turns"] / summary["seconds"]


def _rate(one_game):
    """Return the turns a second of a function that plays a game and returns its turns."""
    began = time.perf_counter()
    turns = 0
    while time.perf_counter() - began < 2:
        turns += one_game()
    return turns / (time.perf_counter() - began)


def _catan():
    from catanatron import Color, Game, RandomPlayer

    game = Game([RandomPlayer(color) for color in Color])
    game.play()
    return game.state.num_turns


def _backgammon():
    import pyspiel

    state = pyspiel.load_game("backgammon").new_initial_state()
    turns = 0
    while not state.is_terminal():
        if state.is_chance_node():
            rolls, chances = zip(*state.chance_outcomes(), strict=True)
            state.apply_action(random.choices(rolls, chances)[0])
            turns += 1
        else:
            state.apply_action(random.choice(state.legal_actions()))
    return turns


def turns(anthill):
    """Compare the speed of random play with two other game engines."""
    ours, catan, backgammon = in_turn(
        5, lambda: _simulate(anthill, 30, 1), lambda: _rate(_catan), lambda: _rate(_backgammon)
    )
    yield row("Random play, turns a second", ours, "catanatron", catan, "", "2 or more")
    yield row("Random play, turns a second", ours, "OpenSpiel's C++ backgammon", backgammon, "")


def cores(anthill):
    """Compare `simulate` on two cores and on one."""
    two, one = in_turn(7, lambda: _simulate(anthill, 120, 2), lambda: _simulate(anthill, 120, 1))
    yield row("`simulate` on two cores, turns a second", two, "one core", one, "", "1.8 or more")


def thinking(_):
    """Find the longest that each of the slower bots thinks in one turn."""
    for level in ("hard", "expert"):
        spent = Counter()
        longest = 0

        class Timed(LEVELS[level]):
            def choose(self, view, spent=spent):
                began = time.perf_counter()
                action = super().choose(view)
                spent[id(self), view.round] += time.perf_counter() - began
                return action

        play([level, level], Options(rounds=1))  # loads what it needs
        for seed in range(12):
            play([Timed] * (2 + seed % 3), Options(rounds=40, long_fights=seed % 2 == 1), seed)
            longest = max(longest, *spent.values())
            spent.clear()
        label = f"`{level}`'s longest turn in 12 games"
        yield lone_row(label, f"{longest * 1000:.0f} ms", "under 500 ms")
