"""The list of games, and exporting, deleting and replaying one, by command and on the screen."""

import re
import shutil
from datetime import datetime

import pytest

from anthill import Call, Concede
from anthill.chance import seed_from
from net.session import AutoplayConfig, Home, Launcher, TableConfig, open_replay
from tests.support.playing import skip_to_round
from tests.support.saved_games import SAMPLES, lines, saved
from tests.support.screen import screen


def launcher(autoplay=None):
    return Launcher("sam", Home(), AutoplayConfig(autoplay))


# ---- The list


async def test_every_game_is_listed_newest_first_and_a_damaged_one_hides_none(cli):
    old = Home().games / "k3x9pq-00000000"
    old.mkdir(parents=True)
    shutil.copy2(SAMPLES / "1/quick-unfinished.key", old / "key")
    shutil.copy(SAMPLES / "1/quick-unfinished.anthill", old / "k3x9pq.anthill")
    finished = await saved()
    unfinished = await saved("kim", until=3)
    damaged = await saved(until=1)
    damaged.record_path.write_bytes(b"junk")

    listed = lines(cli("games", "--json"))
    order = [damaged.game_id, unfinished.game_id, finished.game_id, "k3x9pq"]
    assert [game["game"] for game in listed] == order
    assert "not a saved Anthill game" in listed[0]["damaged"]
    assert listed[1].items() >= {"names": ["kim", "Formica"], "rounds": 3, "winners": None}.items()
    assert listed[2]["winners"] == list(finished.game.history.ending.winners)
    assert listed[2]["rules"] == "fair"
    assert datetime.fromisoformat(listed[2]["played"]).tzinfo


async def test_a_damaged_cache_does_not_change_the_list(cli):
    await saved()
    await saved("kim", until=3)
    listed = lines(cli("games", "--json"))
    cache = Home().data / "games-cache.json"
    sound = cache.read_bytes()
    for contents in (sound, sound.replace(b"kim", b"tim"), b"", b"\xff"):
        cache.write_bytes(contents)
        assert lines(cli("games", "--json")) == listed


async def test_a_name_narrows_the_list_to_that_players_games(cli):
    await saved()
    await saved("kim", until=3)
    out = cli("games", "--name", "KIM").stdout
    assert "kim against normal" in out
    assert "sam" not in out


async def test_the_record_leaves_out_copies_take_backs_and_games_called_on_bots(cli):
    lost = await saved(last=Concede())
    (lost.record_path.parent / "desync.json").touch()
    await saved(last=Call())

    copy = await launcher("normal").fork(lost.game.history, 3, [0])
    await copy.until(lambda: copy.status.game.over)
    await copy.close()

    taken_back = await launcher().play(TableConfig(first="sam", seed=seed_from(2)))
    skip_to_round(taken_back, 2)
    taken_back.take_back(lambda *_: True)
    taken_back.play(Concede())
    await taken_back.close()

    out = cli("games").stdout
    assert out.endswith("sam: against normal bots, won 0, lost 1.\n")
    for mark in ("(copy)", "(undo)", "(out of sync)"):
        assert mark in out


# ---- Exporting


@pytest.fixture
def out(tmp_path):
    folder = tmp_path / "out"
    folder.mkdir()
    return folder


async def test_export_writes_the_record_alone_and_a_friend_can_review_it(cli, out):
    game = await saved()
    assert cli("games", "export", game.game_id, cwd=out).returncode == 0
    (file,) = out.iterdir()
    assert game.game_id in file.name
    assert file.read_bytes() == game.record_path.read_bytes()
    assert lines(cli("review", file, "--json", home="a friend's"))


async def test_export_overwrites_nothing(cli, out):
    game = await saved(until=2)
    file = out / "taken"
    file.write_bytes(b"mine")
    assert cli("games", "export", game.game_id, file).returncode == 1
    assert file.read_bytes() == b"mine"


async def test_exporting_an_unfinished_game_warns_that_it_holds_the_hands(cli, out):
    game = await saved(until=2)
    assert "gives away every hand" in cli("games", "export", game.game_id, out).stderr


# ---- Deleting


async def test_delete_asks_first_and_only_a_yes_deletes(anthill):
    game = await saved(until=2)
    for typed in ("", "\n"):
        done = anthill.run("games", "delete", game.game_id, typed=typed)
        assert "gives up your seat" in done.stdout
        assert game.record_path.exists()
    assert anthill.run("games", "delete", game.game_id, typed="yes\n").returncode == 0
    assert not Home().folders()


async def test_delete_refuses_a_game_in_use(cli):
    game = await saved(until=2)
    table = await launcher().resume(Home().seats()[0].folder)
    done = cli("games", "delete", game.game_id, "--yes")
    await table.close()
    assert done.returncode == 1
    assert "being played" in done.stderr


async def test_delete_refuses_another_players_game(cli):
    game = await saved(until=2)
    assert cli("games", "delete", game.game_id, "--yes", "--name", "kim").returncode == 1
    assert game.record_path.exists()


# ---- A copy shows no secret from before its fork


@pytest.fixture
async def original():
    return await saved(until=4)


@pytest.fixture
async def copy_path(original):
    """The record of a copy that sam made of an unfinished game, and conceded at once."""
    history = original.game.history
    copy = await launcher().fork(history, history.action_count, [0])
    copy.play(Concede())
    await copy.close()
    return copy.status.record_path


async def test_a_copy_is_a_sound_record(cli, copy_path):
    assert "is intact" in cli("replay", copy_path, "--verify").stdout


async def test_a_copy_shows_a_rivals_hand_only_once_it_is_dealt_afresh(cli, original, copy_path):
    *phases, _ = lines(cli("replay", copy_path, "--json"))
    *hands_before, hand_after = [phase["seats"][1]["hand"] for phase in phases]
    assert hands_before == [None] * len(original.game.history.phases())
    assert hand_after is not None
    real_hand = open_replay(original.record_path).history._record.state.colonies[1].hand
    assert hand_after != [str(card) for card in real_hand]


async def test_a_copy_is_reviewed_from_its_fork(cli, copy_path):
    about_turns = lines(cli("review", copy_path, "--json"))[:-2]
    assert {line["round"] for line in about_turns} == {4}


async def test_plain_mode_tells_no_secret_from_before_the_fork(anthill, copy_path):
    told = anthill.run("replay", copy_path, "--plain", typed="round\nboard\nend\nquit\n").stdout
    assert "Formica draws 3 cards" in told
    assert "Formica's hand" not in told
    assert not re.search(r"Formica draws [A-Z]", told)


async def test_the_screen_hides_the_cards_from_before_the_fork(copy_path):
    async with screen("replay", copy_path) as seen:
        await seen.see("Move 0")
        await seen.press("n")
        await seen.see("cards, hidden")


# ---- On the screen


async def test_on_a_shared_account_a_friends_seat_is_not_opened():
    await saved(seed=5)
    await saved("kim", until=2)
    async with screen() as seen:
        await seen.pick("My games")
        await seen.see(r"(?s)kim +normal +fair\+ +round 2.*sam +normal.*sam: against normal bots")
        await seen.press("enter")
        await seen.pick("Resume")
        await seen.see("Who are you")
        await seen.pick("sam")
        await seen.see("That seat is kim's")
        await seen.press("enter")
        await seen.see("Tab player")
        await seen.press("tab", "tab")
        await seen.see("sam's games  1")


async def test_from_the_list_to_the_review_and_on_into_a_new_game():
    game = await saved(seed=5)
    record = game.record_path.read_bytes()
    async with screen("games") as seen:
        await seen.see("sam +normal")
        await seen.press("enter")
        await seen.pick("Review")
        await seen.see(r"(?s)Chance of winning.*The game.*Round 1\. .*sam \d+%")
        start = seen.text
        await seen.until(lambda: not seen.app.screen.query_one("ProgressBar").display)
        await seen.press("tab")
        await seen.see("(?s)Turning point 1 of.*The board after that turn")
        await seen.press("r", "5", "enter")
        await seen.see(r"Round 5\. As this turn began: sam")
        assert seen.text != start
        await seen.press("o")
        await seen.see(r"(?s)sam: cards drawn \d+.*sam's mistakes")
        await seen.press("escape", "f")
        await seen.see("(?s)Round 5 of 6.*This is a copy of the game")
        await seen.press("q")
        await seen.pick("Come back later")
        await seen.see(r"(?s)Chance of winning.*Round 5\. As this turn began: sam")
    assert game.record_path.read_bytes() == record
