"""`anthill simulate`: its results, its report, and stopping it early."""

import re

import pytest

from tests.support.commands import json_lines

GAMES = 12
SERIES = ("simulate", "--bots", "random,normal,easy", "--rules", "quick", "--seed", 1, "--json")


@pytest.fixture
def summary(cli):
    """The result of `SERIES`, played in this process."""
    (summary,) = json_lines(cli(*SERIES, "--games", GAMES, "--jobs", 1))
    return summary


def test_the_summary_has_the_promised_fields(summary):
    promised = "type games wins draws unfinished median_rounds turns seconds seed"
    assert list(summary) == promised.split()


def test_the_summary_counts_every_game_and_credits_the_right_bot(summary):
    random_wins, normal_wins, _ = summary["wins"]
    assert normal_wins > random_wins
    assert sum(summary["wins"]) + summary["draws"] == GAMES
    assert summary["turns"] <= GAMES * 60
    assert summary["median_rounds"] == 20


def test_the_result_is_the_same_whatever_the_jobs(anthill, summary):
    (with_two_jobs,) = json_lines(anthill.run(*SERIES, "--games", GAMES, "--jobs", 2))
    assert with_two_jobs | {"seconds": 0} == summary | {"seconds": 0}


@pytest.mark.parametrize("jobs", [1, 2])
def test_it_shows_progress_and_ctrl_c_prints_what_it_has(anthill, jobs):
    terminal = anthill.terminal("simulate", "--bots", "easy,easy", "--games", 10**7, "--jobs", jobs)
    terminal.see(r"\d+/10000000")
    terminal.type("\x03")
    assert terminal.exit_code() == 0
    assert re.search(r"(?s)95% interval.*easy .* to .*Rounds: median.*█", terminal.text())


def test_games_of_one_length_get_a_bar_of_that_length(cli):
    line = "simulate --bots easy,easy --rules quick --games 3 --seed 1 --jobs 1"
    last_row = cli(*line.split()).stdout.splitlines()[-1]
    assert last_row.split()[:2] == ["25", "3"]
