"""No command shows a rival's hand while that rival's game may still be going on."""

import json
import shutil

import pytest

from net.session import SavedGames, ask_table, open_replay
from net.storage.seat import SeatFolder
from tests.support.commands import ROOT
from tests.support.controller import at
from tests.support.friends import until_game
from tui.flows.saved_games.deleting import delete_game
from tui.text import status

ANN = 0
BOB = 1


async def resume(friends, name, rival=None):
    """Resume a player's one seat, and dial the rival's table if one is given."""
    launcher = friends.launcher(name)
    address = rival.status.network.listening[0] if rival else None
    return await launcher.resume(launcher.home.seats("*")[0].folder, address)


@pytest.fixture
async def unseen_end(friends):
    """ann's table, at which she has conceded while bob is out of reach."""
    ann, bob = await friends.seat("ann", "bob")
    await bob.close()
    await until_game(ann, lambda game: game.alone)
    ann.concede(ANN)
    assert ann.game.over
    return ann


def hands_shown(cli, *arguments):
    lines = cli("replay", *arguments, "--json", home="ann").stdout.splitlines()
    phases = [line for line in map(json.loads, lines) if line["type"] == "phase"]
    return {seat["name"] for line in phases for seat in line["seats"] if seat["hand"] is not None}


# ---- An end that only its writer has


async def test_a_replay_shows_only_the_conceders_hand(unseen_end, cli):
    assert hands_shown(cli, unseen_end.game.id) == {"ann"}


async def test_an_export_shows_only_the_conceders_hand(unseen_end, cli, tmp_path):
    exported = tmp_path / "game.anthill"
    cli("games", "export", unseen_end.game.id, exported, home="ann")
    assert hands_shown(cli, exported) == {"ann"}


async def test_the_review_says_when_it_will_open(unseen_end, cli):
    refused = cli("review", "--json", home="ann")
    assert (refused.returncode, refused.stdout) == (1, "")
    assert f"have both run:\nanthill resume {unseen_end.game.id}" in refused.stderr


async def test_the_end_screen_says_when_the_review_will_open(unseen_end):
    async with at(unseen_end) as player:
        ending = player.view_model.ending
    assert not ending.hands_open
    assert "bob missed the end. The review opens when you have both resumed" in ending.in_full()


async def test_the_farewell_says_how_to_open_the_review(unseen_end):
    assert "The review opens" in status.farewell_message(unseen_end.status)


async def test_resuming_alone_opens_nothing(unseen_end, friends):
    await unseen_end.close()
    table = await resume(friends, "ann")
    assert table.game.over
    assert not table.game.hands_open


async def test_a_watcher_of_the_conceders_own_is_shown_no_hand(friends):
    ann, bob = await friends.seat("ann", "bob")
    listing = await ask_table(ann.status.network.listening[0], "127.0.0.1")
    await bob.close()
    watcher = await friends.launcher("cy").join(listing, watch=True)
    await until_game(watcher, lambda game: game.in_sync == 1)
    ann.concede(ANN)
    await until_game(watcher, lambda game: game.over)
    assert not watcher.game.hands_open
    assert open_replay(watcher.status.record_path).open_seats == []


async def test_the_hands_open_for_both_once_they_have_resumed(unseen_end, friends):
    await unseen_end.close()
    ann = await resume(friends, "ann")
    bob = await resume(friends, "bob", ann)
    for table in (ann, bob):
        await until_game(table, lambda game: game.hands_open)
        assert open_replay(table.status.record_path).can_be_reviewed


async def test_deleting_the_game_first_passes_its_end_on(unseen_end, friends):
    await unseen_end.close()
    bob = await resume(friends, "bob")
    launcher = friends.launcher("ann")
    saved_games = SavedGames(launcher.home)
    (game,) = saved_games.read_uncached()
    game.folder.save_candidate_addresses(bob.status.network.listening)
    await delete_game(None, launcher, saved_games, game, ask=False)
    assert bob.game.over


# ---- Honest games


@pytest.mark.parametrize("conceder", [ANN, BOB], ids=["in turn", "out of turn"])
async def test_a_concession_opens_every_record_at_once(friends, conceder):
    tables = await friends.seat("ann", "bob")
    listing = await ask_table(tables[ANN].status.network.listening[0], "127.0.0.1")
    tables.append(await friends.launcher("cy").join(listing, watch=True))
    await until_game(tables[-1], lambda game: game.in_sync == 2)
    tables[conceder].concede(conceder)
    for table in tables:
        await until_game(table, lambda game: game.hands_open)
        assert open_replay(table.status.record_path).open_seats == [ANN, BOB]


async def test_an_export_of_a_witnessed_game_opens_anywhere(friends, cli, tmp_path):
    ann, _ = await friends.seat("ann", "bob")
    ann.concede(ANN)
    await until_game(ann, lambda game: game.hands_open)
    exported = tmp_path / "game.anthill"
    cli("games", "export", ann.game.id, exported, home="ann")
    assert cli("review", exported, "--json", home="elsewhere").returncode == 0


async def test_the_hands_open_when_every_other_player_has_left(friends):
    ann, bob = await friends.seat("ann", "bob")
    bob.hand_to_bot()
    await bob.say_goodbye()
    await bob.close()
    ann.concede(ANN)
    assert ann.game.hands_open


# ---- Older records


@pytest.fixture
def format_3_seat(tmp_path):
    """The seat of the player who wrote the last entry of a finished game of two."""
    games = shutil.copytree(ROOT / "tests/samples/3/club/homes", tmp_path / "homes")
    seats = [SeatFolder(path) for path in games.glob("*/games/rdhpuu-*")]
    for seat in seats:
        saved = seat.take()
        if saved.player == saved.record.authors[-1]:
            return seat
    raise AssertionError("the sample has no such seat")


def test_a_game_that_version_3_finished_is_open(format_3_seat):
    assert open_replay(format_3_seat.record).can_be_reviewed


def test_it_stays_open_when_its_file_is_rewritten_in_todays_format(format_3_seat):
    format_3_seat.heartbeat()
    assert format_3_seat.record.read_bytes().startswith(b"ANTHILL\n\x00\x04")
    assert open_replay(format_3_seat.record).can_be_reviewed
