"""A write that fails, or is refused, leaves the saved games as they were."""

import errno
import os
import stat

import pytest

from net.errors import TableError
from net.protocol.record.file_format import Opening
from net.session import Home, SavedGames
from net.storage.seat import SeatFolder, read_record
from tests.support.game_list import listed_games, local_launcher
from tests.support.saved_games import saved


def fill_the_disk(monkeypatch, room=0):
    """Make the syncing of files fail for lack of space, after `room` more have succeeded."""
    real_fsync = os.fsync

    def fsync(descriptor):
        nonlocal room
        if stat.S_ISREG(os.fstat(descriptor).st_mode):
            if room == 0:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            room -= 1
        real_fsync(descriptor)

    monkeypatch.setattr(os, "fsync", fsync)


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.mark.parametrize("overwrite", [False, True])
async def test_an_export_to_a_full_disk_changes_nothing(tmp_path, monkeypatch, overwrite):
    await saved(until=1)
    (game,) = listed_games()
    folder = tmp_path / "out"
    folder.mkdir()
    if overwrite:
        (folder / "x").write_text("old")
    before = contents(folder)
    fill_the_disk(monkeypatch)
    with pytest.raises(TableError, match="No space left"):
        SavedGames(Home()).export(game, folder / "x", overwrite)
    assert contents(folder) == before


@pytest.mark.parametrize("room", range(3))
async def test_a_copy_on_a_full_disk_leaves_nothing(monkeypatch, room):
    status = await saved(until=2)
    fill_the_disk(monkeypatch, room)
    with pytest.raises(TableError, match="No space left"):
        await local_launcher().fork(status.game.history, 3, [0])
    assert list(Home().games.iterdir()) == [status.record_path.parent]


async def test_a_new_seat_is_not_made_over_a_saved_game():
    folder = SeatFolder((await saved()).record_path.parent)
    before = contents(folder.path)
    with pytest.raises(TableError, match="saved already"):
        Home().new_seat(folder.game, folder.key())
    assert contents(folder.path) == before


async def test_a_record_is_not_opened_over_an_existing_one():
    path = (await saved()).record_path
    before = path.read_bytes()
    folder = SeatFolder(path.parent)
    opening = Opening(read_record(path).record.header, folder.key().public)
    folder.take()
    with pytest.raises(TableError, match="saved already"):
        folder.append([opening])
    assert path.read_bytes() == before
