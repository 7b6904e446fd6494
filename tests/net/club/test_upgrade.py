"""A club that version 3 stored, in member format 1, upgrades as it opens."""

import os
import shutil
import sys
from itertools import count
from pathlib import Path

import pytest

from anthill.options import Options
from net.club import GameState
from net.club.opening import existing_club
from net.errors import RefusedError, StorageError
from net.storage.files import file_lock
from tests.support.commands import ROOT
from tests.support.referee import SimulatedClub

FINISHED = "results/000001-rdhpuu-1.2.anthill"
UNFINISHED = "d6rcsc"


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(ROOT / "tests/samples/3/club", tmp_path / "club")


@pytest.fixture
def upgrade(folder):
    """Return a function that opens the club."""
    clubs = []

    def open_club():
        clubs.append(SimulatedClub(folder))
        return clubs[-1]

    yield open_club
    for club in clubs:
        club.kill()


def totals(club):
    return {name: (row.games, row.wins) for name, row in club.ladder().items()}


def assert_is_whole(club):
    zoe = club.club.named("zoë")
    assert zoe.keys == ("SHA256:wk1uHQ4U3D5engyeKEh9JfIUs5f2/b6C4ZxTk7RUgl0",)
    assert zoe.has_code("ez8v-xp6f-5fa3")
    assert club.club.has_password
    assert totals(club) == {"bob": (1, 1), "Zoë": (1, 0)}
    assert club.states("Zoë") == [GameState.YOUR_MOVE]


def test_members_keys_codes_the_password_results_and_games_are_kept(upgrade):
    assert_is_whole(upgrade())


def test_the_old_files_are_deleted(upgrade, folder):
    (folder / "ladder-cache.json").write_text("[]")
    upgrade()
    kept = {"club.sqlite3", "club-snapshot.sqlite3", "password.json", "running"}
    assert {path.name for path in folder.iterdir()} == kept | {"homes", "results", "sockets"}


def test_a_member_whom_version_3_signed_up_after_the_upgrade_is_not_deleted(upgrade, folder):
    newcomer = folder / "members" / f"3-{'0' * 32}.json"
    with existing_club(folder):
        pass
    newcomer.parent.mkdir()
    newcomer.write_text("{}")
    with pytest.raises(StorageError, match="version 3 has signed up"):
        upgrade()
    assert newcomer.exists()


def test_a_game_in_progress_stays_rated_whatever_its_rules(upgrade):
    club = upgrade()
    assert club.sit("Zoë", UNFINISHED).plan.extras != Options()
    club.sit("bob", UNFINISHED)
    club.play_out(UNFINISHED)
    assert club.ladder()["bob"].games == 2


def test_a_game_in_progress_gets_a_whole_deadline(upgrade):
    with pytest.raises(RefusedError, match="7 days to go"):
        upgrade().claim("bob", UNFINISHED)


def test_a_game_that_was_entered_twice_counts_once(upgrade, folder):
    shutil.copy(folder / FINISHED, folder / "results/000002-rdhpuu-1.2.anthill")
    shutil.copy(folder / FINISHED, folder / "results/000003-rdhpuu-0.2.anthill")
    assert totals(upgrade()) == {"bob": (1, 1), "Zoë": (1, 0)}


@pytest.mark.parametrize("kept_bytes", [0, -100])
def test_a_result_that_is_cut_short_is_repaired_from_a_seats_copy(upgrade, folder, kept_bytes):
    path = folder / FINISHED
    path.write_bytes(path.read_bytes()[:kept_bytes])
    assert totals(upgrade()) == {"bob": (1, 1), "Zoë": (1, 0)}


def test_a_result_with_no_end_anywhere_is_not_rated_as_if_it_had_one(upgrade, folder):
    path = folder / FINISHED
    path.write_bytes(path.read_bytes()[:-100])
    for seat in folder.glob("homes/*/games/rdhpuu-*"):
        shutil.rmtree(seat)
    assert totals(upgrade()) == {"bob": (0, 0), "Zoë": (0, 0)}


def test_a_finished_game_that_was_never_entered_counts(upgrade, folder):
    (folder / FINISHED).unlink()
    for done in folder.glob("homes/*/games/*/done"):
        done.unlink()
    assert totals(upgrade()) == {"bob": (1, 1), "Zoë": (1, 0)}


def test_an_end_that_a_member_missed_is_still_shown(upgrade, folder):
    next(folder.glob("homes/2/games/*/done")).unlink()
    assert GameState.ENDED in upgrade().states("bob")


def test_the_results_of_a_removed_member_still_count_for_their_rival(upgrade, folder):
    next(folder.glob("members/1-*")).unlink()
    assert totals(upgrade()) == {"bob": (1, 1)}


def test_a_damaged_member_keeps_their_name_and_record_until_a_new_code_mends_them(upgrade, folder):
    next(folder.glob("members/2-*")).write_text("{")
    club = upgrade()
    with pytest.raises(StorageError, match="it is damaged"):
        club.club.named("bob")
    with pytest.raises(RefusedError, match="taken"):
        club.club.check_free("BOB")
    club.club.renew("bob")
    assert totals(club) == {"bob": (1, 1), "Zoë": (1, 0)}


def test_a_file_that_cannot_be_read_stops_the_upgrade_and_loses_nothing(
    upgrade, folder, monkeypatch
):
    read_bytes = Path.read_bytes

    def fail_for_the_result(path):
        if path == folder / FINISHED:
            raise OSError(5, "Input/output error")
        return read_bytes(path)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "read_bytes", fail_for_the_result)
        with pytest.raises(StorageError, match="Input/output error"):
            upgrade()
    assert_is_whole(upgrade())


def test_an_operators_command_does_not_upgrade_a_club_that_version_3_is_running(folder):
    refused = pytest.raises(StorageError, match="Restart it first")
    with file_lock(folder / "running"), refused, existing_club(folder):
        pass
    assert (folder / "members").exists()


def open_in_a_child_that_dies(folder, calls_allowed):
    """Die, with no clean-up, at that call into SQLite or the system. Tell whether it got so far."""
    child = os.fork()
    if child:
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 9
    calls = count()
    changes = {"execute", "executescript", "backup", "replace", "unlink", "rmdir", "fsync", "open"}

    def die_when_due(frame, event, function):
        is_change = event == "c_call" and function.__name__ in changes
        if is_change and next(calls) == calls_allowed:
            os._exit(9)

    try:
        sys.setprofile(die_when_due)
        with existing_club(folder):
            pass
    finally:
        os._exit(0)


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(os, "fork"), reason="a club does not run on Windows")
def test_a_kill_at_any_point_of_the_upgrade_loses_nothing(folder, tmp_path):
    SimulatedClub(shutil.copytree(folder, tmp_path / "warm-up")).kill()  # imports open files too
    for calls_allowed in range(1000):
        copy = shutil.copytree(folder, tmp_path / "copy")
        was_killed = open_in_a_child_that_dies(copy, calls_allowed)
        club = SimulatedClub(copy)
        try:
            assert_is_whole(club)
        finally:
            club.kill()
        shutil.rmtree(copy)
        if not was_killed:
            break
    assert 50 < calls_allowed < 999
