"""The list of games stays true when a player copies, renames or links the games' folders."""

import os
import shutil
import time

import pytest

from anthill import Concede
from net.errors import TableError
from net.session import Home, SavedGames
from net.storage.seat import SeatFolder
from tests.support.friends import wait_until
from tests.support.game_list import listed_games, local_launcher
from tests.support.saved_games import saved
from tui.text import games as text


def copy_home(target):
    """Copy the data folder as `cp -r` would an hour later, with the newest game first."""
    an_hour_later = time.time() + 3600
    games = listed_games()
    shutil.copytree(Home().data, target)
    for number, game in enumerate(games):
        copied_at = an_hour_later + number
        for file in (target / "games" / game.folder.path.name).iterdir():
            os.utime(file, (copied_at, copied_at))
    return Home(target)


def ids(games):
    return [game.game for game in games]


async def test_games_keep_their_dates_and_order_in_a_copied_folder(tmp_path):
    for until in (None, 2, None):
        await saved(until=until)
    originals = listed_games()
    home = copy_home(tmp_path / "copy")
    copies = listed_games(home)
    assert ids(copies) == ids(originals)
    assert [game.played for game in copies] == [game.played for game in originals]
    assert ids(home.saved("*")) == ids(originals)


async def test_games_with_no_stored_date_keep_the_best_date_known(tmp_path):
    for until in (None, 2, 2):
        await saved(until=until)
    for file in Home().games.glob("*/played"):  # versions 1 and 2 did not write it
        file.unlink()
    originals = listed_games()
    copies = listed_games(copy_home(tmp_path / "copy"))
    assert ids(copies) == ids(originals)
    for original, copy in zip(originals, copies, strict=True):
        assert abs(original.played - copy.played) < 60e9
    assert copies[-1].played == originals[-1].played  # it was finished, and had been listed


@pytest.mark.parametrize("copy_name", ["{} copy", "{}.bak", "{:.7}0"])
async def test_a_duplicated_folder_is_one_game_and_the_furthest_on(cli, copy_name):
    folder = (await saved(until=2)).record_path.parent
    shutil.copytree(folder, folder.with_name(copy_name.format(folder.name)))
    folder.with_name(f"{folder.name}-link").symlink_to(folder)
    assert len(Home().seats()) == 1

    table = await local_launcher().resume(SeatFolder(folder))
    await wait_until(table, lambda: table.runtime.peer.may_write)
    table.play(Concede())
    await table.close()
    folder.with_name(f"{folder.name}.zip").touch()
    (game,) = listed_games()
    assert "won 0, lost 1." in text.describe_record([game], "sam")
    assert not Home().seats()

    assert cli("games", "delete", game.game, "--yes").returncode == 0
    assert [path.suffix for path in Home().games.iterdir()] == [".zip"]


@pytest.fixture
async def link(tmp_path):
    """The folder of the only saved game, which is a symbolic link to somewhere else."""
    folder = (await saved(until=2, last=Concede())).record_path.parent
    target = folder.rename(tmp_path / "elsewhere")
    folder.symlink_to(target)
    return folder


async def test_an_export_cannot_overwrite_a_file_behind_a_linked_folder(link):
    (game,) = listed_games()
    key = link.resolve() / "key"
    before = key.read_bytes()
    with pytest.raises(TableError, match="among the saved games"):
        SavedGames(Home()).export(game, key, overwrite=True)
    assert key.read_bytes() == before


async def test_deleting_a_linked_folder_keeps_its_target(link):
    (game,) = listed_games()
    target = link.resolve()
    files = sorted(target.iterdir())
    SavedGames(Home()).delete(game)
    assert not os.path.lexists(link)
    assert sorted(target.iterdir()) == files
