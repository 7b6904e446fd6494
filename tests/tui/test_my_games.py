"""The list of games, export, delete and the review, by command and on the screen."""

import asyncio
import json
import re
import shutil
from datetime import datetime

from anthill import Call, Concede, Options, advise
from anthill.chance import seed_from
from net.session import AutoplayConfig, Home, Launcher, TableConfig, open_replay
from tests.support.commands import ROOT
from tests.support.playing import skip_to_round
from tests.support.screen import screen

SAMPLES = ROOT / "tests/samples"


async def saved(name="sam", until=None, bots=("normal",), last=None, seed=2):
    """A game of six rounds, played to the end or until a round begins."""
    config = TableConfig("fair", Options(rounds=6), bots=bots, first=name, seed=seed_from(seed))
    table = await Launcher(name, Home(), AutoplayConfig()).play(config)
    skip_to_round(table, until or 6)
    if last:
        table.play(last)
    game = table.runtime.peer.record.game
    while not until and game.asked is not None:
        table.play(advise(game.view(game.asked)))
    await table.close()
    return table.status


def lines(done):
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


async def test_every_game_is_listed_newest_first_and_a_damaged_one_hides_none(anthill):
    old = Home().games / "k3x9pq-00000000"
    old.mkdir(parents=True)
    shutil.copy2(SAMPLES / "1/quick-unfinished.key", old / "key")
    shutil.copy(SAMPLES / "1/quick-unfinished.anthill", old / "k3x9pq.anthill")
    finished, unfinished, damaged = await saved(), await saved("kim", until=3), await saved()
    damaged.record_path.write_bytes(b"junk")
    listed = lines(anthill.run("games", "--json"))
    order = [damaged.game_id, unfinished.game_id, finished.game_id, "k3x9pq"]
    assert [game["game"] for game in listed] == order
    assert listed[1].items() >= {"names": ["kim", "Formica"], "rounds": 3, "winners": None}.items()
    assert listed[2]["winners"] == list(finished.game.history.ending.winners)
    assert "not an Anthill record" in listed[0]["damaged"]
    assert datetime.fromisoformat(listed[2]["played"]).tzinfo and listed[2]["rules"] == "fair"

    cache = Home().data / "games-cache.json"
    for harm in (cache.read_bytes(), cache.read_bytes().replace(b"kim", b"tim"), b"", b"\xff"):
        cache.write_bytes(harm)
        assert lines(anthill.call("games", "--json")) == listed
    kims = anthill.call("games", "--name", "KIM").stdout
    assert "kim against normal" in kims and "sam" not in kims


async def test_the_record_leaves_out_copies_take_backs_and_games_called_on_bots(anthill):
    lost = await saved(last=Concede())
    await saved(last=Call())
    launcher = Launcher("sam", Home(), AutoplayConfig("normal"))
    copy = await launcher.fork(lost.game.history, 3, [0])
    await copy.until(lambda: copy.status.game.over)
    await copy.close()
    table = await Launcher("sam", Home(), AutoplayConfig()).play(
        TableConfig(first="sam", seed=seed_from(2))
    )
    skip_to_round(table, 2)
    table.take_back(lambda *_: True)
    table.play(Concede())
    await table.close()
    (lost.record_path.parent / "desync.json").touch()
    out = anthill.call("games").stdout
    assert out.endswith("sam: against normal bots, won 0, lost 1.\n")
    assert all(mark in out for mark in ("(copy)", "(undo)", "(desync)"))


async def test_export_writes_the_record_alone_and_overwrites_nothing(anthill, tmp_path):
    game, live, out = await saved(), await saved(until=2), tmp_path / "out"
    out.mkdir()
    assert anthill.run("games", "export", game.game_id, cwd=out).returncode == 0
    (file,) = out.iterdir()
    assert game.game_id in file.name and file.read_bytes() == game.record_path.read_bytes()
    assert lines(anthill.call("review", file, "--json", home="a friend's"))
    again = anthill.call("games", "export", live.game_id, file)
    assert again.returncode == 1 and file.read_bytes() == game.record_path.read_bytes()
    assert (
        "a program could read every hand"
        in anthill.call("games", "export", live.game_id, out).stderr
    )


async def test_delete_asks_first_and_refuses_a_game_in_use(anthill):
    game = await saved(until=2)
    for typed in ("", "\n"):
        done = anthill.run("games", "delete", game.game_id, typed=typed)
        assert "gives up your seat" in done.stdout and game.record_path.exists()
    table = await Launcher("sam", Home(), AutoplayConfig()).resume(Home().seats()[0].folder)
    done = await asyncio.to_thread(anthill.run, "games", "delete", game.game_id, "--yes")
    await table.close()
    assert done.returncode == 1 and "being played" in done.stderr
    assert anthill.run("games", "delete", game.game_id, "--yes", "--name", "kim").returncode == 1
    assert anthill.run("games", "delete", game.game_id, typed="yes\n").returncode == 0
    assert not Home().folders()


async def test_review_as_json_and_in_sentences(anthill):
    finished, live = await saved(seed=5), await saved(until=2)
    printed = lines(anthill.run("review", "--json"))
    kinds = [line["type"] for line in printed]
    assert kinds[:12] == ["chances"] * 12 and set(kinds[12:-2]) == {"moment"}
    assert [(line["type"], line["seat"]) for line in printed[-2:]] == [
        ("accuracy", n) for n in (0, 1)
    ]
    assert all(line["loss"] > 0 for line in printed[-2:])
    assert printed[11]["chances"].index(1) == finished.game.history.ending.winners[0]
    assert all(line["cause"] in ("choice", "luck") and line["text"] for line in printed[12:-2])
    refused = anthill.call("review", live.game_id, "--json")
    assert refused.returncode == 1 and "unfinished" in refused.stderr
    assert "no finished game of zed's" in anthill.run("review", "--name", "zed").stderr
    typed = "\npoint\nround 99\nround 3\nboard\nplay\nquit\n"
    out = anthill.run("review", "--plain", typed=typed).stdout
    for said in (
        "After round 1",
        "On this yard",
        "TURNING POINTS",
        "A round is a number from 1 to 6.",
        "sam chose to",
        "new dice",
    ):
        assert said in out


async def test_a_copy_shows_no_secret_from_before_its_fork(anthill):
    original = await saved(until=4)
    history, launcher = original.game.history, Launcher("sam", Home(), AutoplayConfig())
    copy = await launcher.fork(history, history.action_count, [0])
    copy.play(Concede())
    await copy.close()
    path, before = copy.status.record_path, len(history.phases())
    assert "is sound" in anthill.call("replay", path, "--verify").stdout
    *phases, _ = lines(anthill.call("replay", path, "--json"))
    assert [line["seats"][1]["hand"] is None for line in phases] == [True] * before + [False]
    rivals_real_hand = open_replay(original.record_path).history._record.state.colonies[1].hand
    assert phases[-1]["seats"][1]["hand"] != list(map(str, rivals_real_hand))
    told = anthill.run("replay", path, "--plain", typed="round\nboard\nend\nquit\n").stdout
    assert "Formica draws 3 cards" in told and "Formica's hand" not in told
    assert not re.search(r"Formica draws [A-Z]", told)
    assert {line["round"] for line in lines(anthill.call("review", path, "--json"))[:-2]} == {4}
    async with screen("replay", path) as seen:
        await seen.see("Move 0")
        await seen.press("n")
        await seen.see("cards, hidden")


async def test_from_the_menu_to_the_review_and_on_into_a_new_game():
    game, _ = await saved(seed=5), await saved("kim", until=2)
    record = game.record_path.read_bytes()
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
        await seen.press("enter")
        await seen.pick("Review")
        await seen.see(r"(?s)Chance of winning.*The yard.*Round 1\. sam \d+%")
        start = seen.text
        await seen.until(lambda: not seen.app.screen.query_one("ProgressBar").display)
        await seen.press("tab")
        await seen.see("(?s)Turning point 1 of.*After this turn")
        await seen.press("r", "5", "enter")
        await seen.see(r"Round 5\. sam")
        assert seen.text != start
        await seen.press("o")
        await seen.see(r"(?s)sam made\s+\w+\s+clear.*sam drew \d+ cards")
        await seen.press("escape", "f")
        await seen.see("(?s)Round 5 of 6.*This copy has new dice")
        await seen.press("q")
        await seen.pick("Come back later")
        await seen.see(r"(?s)Chance of winning.*Round 5\. sam")
    assert game.record_path.read_bytes() == record


async def test_the_review_is_one_key_from_the_end_screen_and_back():
    async with screen("play", "--rounds", 2, "--first", "sam") as seen:
        await seen.see("Your turn")
        seen.table.play(Concede())
        await seen.see("v review")
        await seen.press("v")
        await seen.see("Chance of winning")
        await seen.press("q")
        await seen.see("(?s)Final score.*r rematch")
