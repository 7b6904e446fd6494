"""A club opens whole from a copy of its folder, even one whose database is torn."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from net.club import GameState
from net.club.opening import existing_club, running_club
from net.errors import StorageError


def cut_short(path):
    path.write_bytes(path.read_bytes()[:10_000])


def fill_a_page_with_junk(path):
    data = bytearray(path.read_bytes())
    data[4096:8192] = b"junk" * 1024
    path.write_bytes(data)


def empty(path):
    path.write_bytes(b"")


def delete(path):
    path.unlink()


@pytest.mark.parametrize("harm", [cut_short, fill_a_page_with_junk, empty, delete])
def test_the_snapshot_stands_in_for_a_damaged_database(club, harm):
    club.finish("ann", "bob")
    game = club.start("ann", "bob")
    club.play_turn("ann", game)
    ladder = club.ladder()
    club.kill()
    harm(club.club.database.path)
    club.open()
    assert club.ladder() == ladder
    assert club.states("bob")[0] is GameState.YOUR_MOVE


def test_a_result_that_the_database_lacks_is_found_in_the_records(club, tmp_path):
    game = club.start("ann", "bob")
    earlier = shutil.copy(club.club.database.path, tmp_path)
    club.concede("bob", game)
    club.kill()
    shutil.copy(earlier, club.club.database.path)
    club.open()
    assert club.ladder()["ann"].wins == 1


def test_a_game_whose_folders_were_not_copied_is_forgotten(club):
    club.start("ann", "bob")
    club.kill()
    for games in club.club.homes.glob("*/games"):
        shutil.rmtree(games)
    club.open()
    assert club.hall("ann") == ()


def test_a_number_is_not_used_again_if_only_its_home_was_copied(club):
    (club.club.homes / "7").mkdir(parents=True)
    assert club.club.sign_up("ann", "").number == 8


@pytest.mark.parametrize("harm", [cut_short, delete])
def test_a_club_does_not_start_afresh_when_the_snapshot_is_lost_too(club, harm):
    club.sign_up("ann")
    club.kill()
    harm(club.club.database.path)
    harm(club.club.database.snapshot_path)
    with pytest.raises(StorageError, match="Restore the club's folder from a backup"):
        club.open()


def test_a_database_from_a_newer_release_is_left_alone(club):
    club.kill()
    with closing(sqlite3.connect(club.club.database.path)) as connection:
        connection.execute("PRAGMA user_version = 99")
    with pytest.raises(StorageError, match="from a newer version"):
        club.open()


def test_a_folder_with_marks_that_a_uri_uses_holds_a_club(tmp_path):
    folder = tmp_path / "50% of a club? #1"
    with running_club(folder) as club:
        club.sign_up("ann", "")
    with existing_club(folder) as club:
        assert club.named("ann").number == 1
