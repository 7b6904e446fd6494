"""Every row of My games is true, however the game ended and whatever was done to its folder."""

import errno
import os
import re
import shutil
import time
from dataclasses import replace

import pytest

from anthill import Concede, Options, advise
from anthill.chance import seed_from
from net.errors import TableError
from net.protocol.record.file_format import Opening
from net.session import AutoplayConfig, Home, Launcher, SavedGames, TableConfig, open_replay
from net.storage.seat import SeatFolder, read_record
from tests.support.friends import Friends, start_game, wait_until
from tests.support.playing import skip_to_round
from tests.support.saved_games import SAMPLES, lines, saved
from tests.support.screen import screen
from tui.text import games as text
from tui.text.narration import Narrator, narrate


@pytest.fixture
async def player(tmp_path):
    """Makes launchers that share the test's one data folder."""
    friends = Friends(tmp_path)
    yield lambda name: replace(friends.launcher(name), home=Home())
    await friends.close()


def rows():
    shelf = SavedGames(Home())
    list(shelf.read_uncached())
    return shelf.games


def row_of(name):
    (row,) = (row for row in rows() if name in row.players)
    return row


def alone(name="sam"):
    return Launcher(name, Home(), AutoplayConfig())


def fill_the_disk(monkeypatch, after=0):
    """So many more files can be synced."""
    room, real = iter(range(after)), os.fsync

    def fsync(descriptor):
        if os.path.isfile(descriptor) and next(room, None) is None:  # noqa: PTH113
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        real(descriptor)

    monkeypatch.setattr(os, "fsync", fsync)


# ---- How it ended


@pytest.mark.parametrize(("names", "shown"), [(["sam"], "lost "), (["sam", "kim"], "kim and ")])
async def test_a_loss_while_two_rivals_tie_is_no_draw(names, shown):
    """The seeds are searched for one that ends so, as the first does today."""
    for seed in range(165, 365):
        bots = ("normal",) * (3 - len(names))
        config = TableConfig("classic", Options(rounds=1), bots=bots, seed=seed_from(seed))
        table = await alone().play(config, names)
        game = table.runtime.peer.record.game
        while game.asked is not None:
            table.play(advise(game.view(game.asked)))
        await table.close()
        if game.state.winners == (1, 2):
            break
        shutil.rmtree(Home().games)
    assert text.result(row_of("sam")).startswith(shown)
    assert "won 0, lost 1" in text.record(rows(), "sam")


@pytest.mark.parametrize("way", ["concede now", "concede out of turn", "hand to a bot"])
async def test_a_seat_that_was_given_up_says_so_and_is_not_resumed(player, way):
    tables = await start_game(player("ann"), player("bob"), player("cy"))
    number, name = (0, "ann") if way == "concede now" else (1, "bob")
    table = tables[number]
    await wait_until(table, lambda: table.status.game.can_hand_over)
    table.hand_to_bot() if way == "hand to a bot" else table.concede(number)
    await wait_until(table, lambda: table.runtime.folder.done)
    await table.close()
    shown, tally = ("left", "no finished game") if "bot" in way else ("conceded", "won 0, lost 1")
    assert text.result(row_of(name)) == shown and tally in text.record(rows(), name)
    assert text.result(row_of("cy")).startswith("round 1")
    assert name not in [each.name for each in Home().seats(table.status.game_id)]
    with pytest.raises(TableError, match="gave up your seat"):
        Home().seats_for_record(table.status.record_path)
    async with screen("games", "--name", name) as seen:
        await seen.see(shown)
        await seen.press("enter")
        await seen.see("Replay")
        assert "Resume" not in seen.text


async def test_a_bots_result_is_not_that_of_the_player_who_left(player):
    host, guest = await start_game(player("ann"), player("bob"))
    await wait_until(guest, lambda: guest.status.game.can_hand_over)
    guest.hand_to_bot()
    await wait_until(guest, lambda: guest.runtime.folder.done)
    host.concede(0)
    await wait_until(guest, lambda: guest.status.game.over)
    assert row_of("bob").winners == (1,) and text.result(row_of("bob")) == "left"
    assert "no finished game" in text.record(rows(), "bob")


async def test_conceding_among_bots_is_a_loss_before_they_finish(anthill):
    await saved(until=2, bots=("normal", "normal"), last=Concede())
    (game,) = lines(anthill.call("games", "--json"))
    assert (game["winners"], game["result"]) == (None, "conceded")
    assert "won 0, lost 1" in text.record(rows(), "sam")


# ---- What was done to its folder


def copy_home(tmp_path, monkeypatch):
    """As `cp -r` does, an hour later, and the newest game first."""
    old, new, later = rows(), tmp_path / "copy", time.time() + 3600
    shutil.copytree(Home().data, new)
    for number, game in enumerate(old):
        for file in (new / "games" / game.folder.path.name).iterdir():
            os.utime(file, (later + number, later + number))
    monkeypatch.setenv("ANTHILL_HOME", str(new))
    return old


async def test_games_keep_their_dates_and_order_in_a_copied_folder(tmp_path, monkeypatch):
    await saved(), await saved(until=2), await saved()
    old = copy_home(tmp_path, monkeypatch)
    assert [(row.game, row.played) for row in rows()] == [(row.game, row.played) for row in old]
    assert [each.game for each in Home().saved("*")] == [row.game for row in old]


async def test_an_older_releases_games_keep_the_best_date_known(tmp_path, monkeypatch):
    await saved(), await saved(until=2), await saved(until=2)
    for file in Home().games.glob("*/played"):
        file.unlink()
    old = copy_home(tmp_path, monkeypatch)
    new = rows()
    assert [row.game for row in new] == [row.game for row in old]
    assert all(abs(a.played - b.played) < 60e9 for a, b in zip(old, new, strict=True))
    assert new[-1].played == old[-1].played  # it was finished, and had been listed


@pytest.mark.parametrize("name", ["{} copy", "{}.bak", "{:.7}0"])
async def test_a_duplicated_folder_is_one_game_and_the_furthest_on(anthill, name):
    folder = (await saved(until=2)).record_path.parent
    shutil.copytree(folder, folder.with_name(name.format(folder.name)))
    folder.with_name(f"{folder.name}-link").symlink_to(folder)
    assert len(Home().seats()) == 1
    table = await alone().resume(SeatFolder(folder))
    await wait_until(table, lambda: table.runtime.peer.may_write)
    table.play(Concede())
    await table.close()
    folder.with_name(f"{folder.name}.zip").touch()
    assert len(rows()) == 1 and "won 0, lost 1." in text.record(rows(), "sam")
    assert not Home().seats()
    assert anthill.run("games", "delete", rows()[0].game, "--yes").returncode == 0
    assert [path.suffix for path in Home().games.iterdir()] == [".zip"]


async def test_deleting_a_linked_folder_keeps_its_target(tmp_path):
    folder = (await saved()).record_path.parent
    folder.symlink_to(target := folder.rename(tmp_path / "elsewhere"))
    (game,), held = rows(), sorted(target.iterdir())
    with pytest.raises(TableError, match="among the saved games"):
        SavedGames(Home()).export(game, target / "key", True)
    SavedGames(Home()).delete(game)
    assert not os.path.lexists(folder) and sorted(target.iterdir()) == held


@pytest.mark.parametrize(("deleted", "rests_on"), [(3, "p0"), (4, "p1")])
async def test_after_a_delete_the_cursor_rests_on_a_neighbour(deleted, rests_on):
    for number in range(5):
        await saved(f"p{number}", until=1)
    async with screen("games") as seen:
        await seen.see("p0 +normal")
        await seen.press(*["down"] * deleted, "enter")
        await seen.pick("Delete")
        await seen.see("Who are you")
        await seen.press(*["down"] * deleted, "enter")
        await seen.pick("Yes, delete it")
        await seen.see("My games  4")
        await seen.pilot.pause()
        assert rests_on in (await seen.see("▸ .*"))[0]


# ---- Exports and copies


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("x" * 300, "File name too long"),
        ("loop", "Too many levels of symbolic links"),
        ("loop/x", "There is no folder loop."),
        ("newdir/", "There is no folder newdir."),
        ("newdir/x", "There is no folder newdir."),
    ],
    ids=lambda value: value[:12],
)
async def test_an_export_that_cannot_be_written_says_why(anthill, tmp_path, typed, said):
    game, out = await saved(until=1), tmp_path / "out"
    out.mkdir()
    (out / "loop").symlink_to("loop")
    done = anthill.run("games", "export", game.game_id, typed, cwd=out)
    assert done.returncode == 1 and said in done.stderr
    assert [path.name for path in out.iterdir()] == ["loop"]


@pytest.mark.parametrize("typed", ["o", "x" * 300], ids=["loop", "long"])
async def test_a_failed_export_goes_back_to_the_list(tmp_path, monkeypatch, typed):
    await saved(until=1)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "o").symlink_to("o")
    async with screen("games") as seen:
        await seen.see("sam +normal")
        await seen.press("enter")
        await seen.pick("Export")
        await seen.pick("Under another name")
        await seen.see("The file's name")
        seen.app.screen.query_one("TextField").value = typed
        await seen.press("enter")
        await seen.pick("Back to the list")
        await seen.see("My games  1")


@pytest.mark.parametrize("overwrite", [False, True])
async def test_an_export_to_a_full_disk_changes_nothing(tmp_path, monkeypatch, overwrite):
    await saved(until=1)
    (game,), out = rows(), tmp_path / "out"
    out.mkdir()
    if overwrite:
        (out / "x").write_text("old")
    fill_the_disk(monkeypatch)
    with pytest.raises(TableError, match="No space left"):
        SavedGames(Home()).export(game, out / "x", overwrite)
    assert [path.read_text() for path in out.iterdir()] == ["old"] * overwrite


@pytest.mark.parametrize("room", range(3))
async def test_a_copy_on_a_full_disk_leaves_nothing(monkeypatch, room):
    game = await saved(until=2)
    fill_the_disk(monkeypatch, room)
    with pytest.raises(TableError, match="No space left"):
        await alone().fork(game.game.history, 3, [0])
    assert list(Home().games.iterdir()) == [game.record_path.parent]


async def test_a_copy_of_a_copy_shows_nothing_that_its_parent_hid():
    first = (await saved(until=3)).game.history
    middle = await alone().fork(first, first.action_count, [0])
    skip_to_round(middle, 5)
    await middle.close()
    parent = middle.status.game.history
    last = await alone().fork(parent, parent.action_count, [1])
    last.play(Concede())
    await last.close()
    replay = open_replay(last.status.record_path)
    shown = [list(replay.open_during(n)) for n in range(-1, parent.action_count + 1)]
    hidden, kept = first.action_count + 1, parent.action_count - first.action_count
    assert shown == [[]] * hidden + [[1]] * kept + [[0, 1]]
    told = [
        narrate(event, Narrator(first.names))
        for event in replay.history.events_seen_by([1], 0, replay.history.event_count)
    ]
    named = [n for n, line in enumerate(told) if re.search("Formica draws [A-Z]", line.text)]
    assert named and min(named) >= first.event_count
    (warning,) = text.export_warnings(rows()[0])
    assert f"seeds of game {parent.game} and game {first.game}," in warning


def test_release_2s_copy_of_a_copy_warns_of_the_game_that_it_cannot_name():
    folder = Home().games / "k3x9pq-00000000"
    folder.mkdir(parents=True)
    shutil.copy(SAMPLES / "2/fair-unfinished.anthill", folder / "k3x9pq.anthill")
    assert re.search(r"game \w{6} and 1 earlier game,", text.export_warnings(rows()[0])[1])


async def test_a_new_seat_never_opens_over_a_record():
    path = (await saved()).record_path
    folder, held = SeatFolder(path.parent), {f: f.read_bytes() for f in path.parent.iterdir()}
    with pytest.raises(TableError, match="saved already"):
        Home().new_seat(folder.game, folder.key())
    assert {file: file.read_bytes() for file in path.parent.iterdir()} == held
    folder.take()
    with pytest.raises(TableError, match="saved already"):
        folder.append([Opening(read_record(path).record.header, folder.key().public)])
    assert path.read_bytes() == held[path]
