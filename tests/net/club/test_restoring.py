"""A backup takes time, so its files are of different ages, and one may be cut short."""

import os
import shutil

import pytest

from net.errors import RefusedError


def back_up(club, *names):
    """Copy some of the club's files now. Return a function that reopens the club with them."""
    backup = club.folder.with_name("backup")
    shutil.copytree(club.folder, backup)

    def restore():
        club.kill()
        for name in names:
            path = club.folder / name
            if path.is_dir():
                shutil.rmtree(path)
            if (backup / name).is_dir():
                shutil.copytree(backup / name, path)
            elif (backup / name).exists():
                shutil.copy(backup / name, path)
        club.open()

    return restore


@pytest.mark.parametrize("also_older", [(), ("results",), ("homes",)])
def test_a_game_that_ended_after_the_database_was_copied_counts_once(club, also_older):
    club.sign_up("ann", "bob")
    restore = back_up(club, "club.sqlite3", *also_older)
    game = club.finish("ann", "bob")
    restore()
    club.restart()
    assert club.places(game) == (0, 1)
    assert club.ladder()["ann"].games == 1


def test_a_result_counts_though_the_homes_were_copied_before_its_game_began(club):
    club.sign_up("ann", "bob")
    game = club.start("ann", "bob")
    restore = back_up(club, "club.sqlite3")
    club.concede("bob", game)
    for folder in club.club.homes.glob("*/games/*"):
        shutil.rmtree(folder)
    restore()
    assert club.places(game) == (0, 1)


def test_a_game_that_ended_after_its_records_were_copied_cannot_be_played_on(club):
    game = club.start("ann", "bob")
    restore = back_up(club, "homes", "results")
    club.concede("bob", game)
    restore()
    with pytest.raises(RefusedError, match="ann wins"):
        club.sit("bob", game)


def test_a_database_that_lacks_its_last_bytes_gives_way_to_the_snapshot(club):
    club.wait(days=1 / 7)
    club.sign_up("ann")
    now = club.clock.now()
    club.kill()
    path = club.club.database.path
    os.truncate(path, path.stat().st_size - 7)
    club.open()
    assert club.clock.now() == now
