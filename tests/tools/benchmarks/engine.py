import json
import random
import subprocess
import time
from collections import Counter
from functools import partial

from anthill import Options, play
from anthill.bots import LEVELS
from tests.support.commands import ROOT
from tests.tools.benchmarks.measure import in_turn, row

RELEASE_1 = "adcce77"


def _simulate(anthill, games, jobs):
    line = f"simulate --bots random,random --seed 1 --json --games {games} --jobs {jobs}"
    summary = json.loads(anthill.run(*line.split()).stdout)
    return summary["turns"] / summary["seconds"]


def _rate(one_game):
    began, turns = time.perf_counter(), 0
    while (seconds := time.perf_counter() - began) < 2:
        turns += one_game()
    return turns / seconds


def _catan():
    from catanatron import Color, Game, RandomPlayer

    game = Game([RandomPlayer(color) for color in Color])
    game.play()
    return game.state.num_turns


def _backgammon():
    import pyspiel

    state, turns = pyspiel.load_game("backgammon").new_initial_state(), 0
    while not state.is_terminal():
        if state.is_chance_node():
            state.apply_action(random.choices(*zip(*state.chance_outcomes(), strict=True))[0])
            turns += 1
        else:
            state.apply_action(random.choice(state.legal_actions()))
    return turns


def turns(anthill):
    ours, catan, backgammon = in_turn(
        5, lambda: _simulate(anthill, 30, 1), lambda: _rate(_catan), lambda: _rate(_backgammon)
    )
    yield row("Random play, turns a second", ours, "catanatron", catan, "", "2 or more")
    yield row("The same", ours, "OpenSpiel's C++ backgammon", backgammon, "")


def cores(anthill):
    two, one = in_turn(7, lambda: _simulate(anthill, 120, 2), lambda: _simulate(anthill, 120, 1))
    yield row("`simulate` on two cores, turns a second", two, "one core", one, "", "1.8 or more")


def thinking(_):
    for level in ("hard", "expert"):
        spent, longest = Counter(), 0

        class Timed(LEVELS[level]):
            def choose(self, view, spent=spent):
                began, action = time.perf_counter(), super().choose(view)
                spent[id(self), view.round] += time.perf_counter() - began
                return action

        play([level, level], Options(rounds=1))  # loads what it needs
        for seed in range(12):
            play([Timed] * (2 + seed % 3), Options(rounds=40, long_fights=seed % 2 == 1), seed)
            longest = max(longest, *spent.values())
            spent.clear()
        what = f"`{level}`'s longest turn in 12 games"
        yield what, f"{longest * 1000:.0f} ms", "", "", "under 500 ms"


def release_1(anthill):
    """It needs a clone, for the history."""
    old = anthill.folder / "release-1"
    old.mkdir()
    archive = subprocess.check_output(["git", "archive", RELEASE_1], cwd=ROOT)
    subprocess.run(["tar", "-x", "-C", old], input=archive, check=True)
    results = set()

    def rate(folder):
        line = "simulate --bots random,random --seed 1 --json --games 20 --jobs 1"
        done = anthill.run(*line.split(), cwd=folder, PYTHONPATH=str(folder))
        summary = json.loads(done.stdout)
        seconds = summary.pop("seconds")
        results.add(str(summary))
        return summary["turns"] / seconds

    ours, theirs = in_turn(11, partial(rate, ROOT), partial(rate, old))
    assert len(results) == 1, "the two played different games"
    yield row("Random play, with the same results", ours, "release 1", theirs, "", "1.3 or more")
