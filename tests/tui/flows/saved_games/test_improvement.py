"""The line in My games that says whether a player is getting better."""

import re

from anthill import advise
from net.session import Home
from tests.support.saved_games import played, stacking
from tui.flows.saved_games.game_list import GameList
from tui.flows.saved_games.improvement import ImprovementReport


def new_report():
    games = GameList(Home(), None)
    list(games.saved_games.read_uncached())
    return ImprovementReport(Home(), games.rows, "sam")


async def judged_report(game_count):
    for seed in range(game_count):
        await played(seed=seed, rounds=2)
    report = new_report()
    list(report.work())
    return report


async def test_it_needs_several_games():
    report = await judged_report(1)
    assert report.line().startswith("After 5 finished games")


async def test_it_compares_the_last_ten_games_with_those_before_and_with_bots():
    for seed in range(15):
        await played(stacking if seed < 5 else advise, seed, rounds=3)
    report = new_report()
    assert report.line() == "Judging your choices: 15 to go."
    list(report.work())
    latest, earlier, *_ = re.findall(r"\d+\.\d\d", report.line())
    assert float(latest) < float(earlier)
    assert "in the last 10 games" in report.line()
    assert "normal" in report.line()


async def test_a_game_is_judged_only_once():
    report = await judged_report(5)
    assert "in the last 5 games" in report.line()
    assert new_report().line() == report.line()


async def test_a_damaged_cache_has_the_games_judged_again():
    await judged_report(5)
    (Home().data / "losses-cache.json").write_bytes(b"\xff[")
    assert new_report().line() == "Judging your choices: 5 to go."
