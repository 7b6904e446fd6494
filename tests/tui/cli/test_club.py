"""The operator's commands."""

from datetime import datetime

import pytest

from tests.support.commands import json_lines
from tests.support.referee import SimulatedClub


@pytest.fixture(autouse=True)
def closed_club(tmp_path):
    """A club at which ann beat bob in January 2026, and lost to him twice in February."""
    club = SimulatedClub(tmp_path / "home/club")
    for month, winner, loser in [(1, "ann", "bob"), (2, "bob", "ann"), (2, "bob", "ann")]:
        game = club.finish(winner, loser)
        ended_at = datetime(2026, month, 15).astimezone().timestamp()
        club.club.database.execute("UPDATE results SET ended_at = ? WHERE game = ?", ended_at, game)
    club.kill()


def test_a_month_has_its_own_games_and_wins_beside_the_all_time_place(cli):
    rows = json_lines(cli("club", "members", "--month", "2026-01", "--json"))
    figures = [(row["name"], row["games"], row["wins"], row["place"]) for row in rows]
    assert figures == [("ann", 1, 1, 2), ("bob", 1, 0, 1)]


def test_a_month_is_printed_as_a_table(cli):
    printed = cli("club", "members", "--month", "2026-02").stdout
    assert printed == "1. bob: 2 wins in 2 games\n2. ann: 0 wins in 2 games\n"


def test_a_member_is_renamed_while_the_club_is_closed(cli):
    assert cli("club", "rename", "bob", "Robert").returncode == 0
    assert cli("club", "members").stdout.startswith("1. Robert: ")


@pytest.mark.parametrize(
    ("arguments", "code", "reason"),
    [
        (["members", "--month", "Feb"], 2, "'Feb' is not a month"),
        (["--month", "2026-01"], 2, "--month is for"),
        (["rename", "bob"], 2, "the old name and the new one"),
        (["remove", "mary", "lou"], 2, "in quotes"),
        (["rename", "zed", "z"], 1, "No member is called zed"),
        (["rename", "bob", "ANN"], 1, "Another member is called ANN"),
        (["--notify", "say 'hi"], 2, "--notify cannot be split into words"),
    ],
)
def test_a_mistake_is_named(cli, arguments, code, reason):
    done = cli("club", *arguments)
    assert done.returncode == code
    assert reason in " ".join(done.stderr.split())
