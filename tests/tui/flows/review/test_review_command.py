"""The review as JSON, in plain mode and on the screen."""

import re

from anthill import Concede, advise
from net.session import AutoplayConfig, Home, Launcher, open_replay
from tests.support.saved_games import lines, played, saved
from tests.support.screen import screen


async def test_json_gives_the_chances_then_the_turning_points_then_each_seats_loss(cli):
    finished = await saved(seed=5)
    await saved(until=2)  # it is newer, but cannot be reviewed
    printed = lines(cli("review", "--json"))
    chances = printed[:12]
    moments = printed[12:-2]
    losses = printed[-2:]

    assert [line["type"] for line in chances] == ["chances"] * 12
    assert chances[-1]["chances"].index(1) == finished.game.history.ending.winners[0]
    assert {line["type"] for line in moments} == {"moment"}
    assert all(line["cause"] in ("choice", "luck") for line in moments)
    assert all(line["text"] for line in moments)
    assert [(line["type"], line["seat"]) for line in losses] == [("accuracy", 0), ("accuracy", 1)]
    assert all(line["loss"] > 0 for line in losses)


async def test_a_learner_loses_more_than_a_bot(cli):
    await played()
    *_, learner, bot = lines(cli("review", "--json"))
    assert learner["loss"] > bot["loss"] >= 0


async def test_an_unfinished_game_is_refused(cli):
    game = await saved(until=2)
    refused = cli("review", game.game_id, "--json")
    assert refused.returncode == 1
    assert "unfinished" in refused.stderr


async def test_a_name_with_no_finished_game_is_refused(cli):
    await saved()
    assert "no finished game of zed's" in cli("review", "--json", "--name", "zed").stderr


async def test_plain_mode_tells_the_review_in_sentences_and_plays_on(anthill):
    await saved(seed=5)
    typed = "\npoint\nround 99\nround 3\nboard\nplay\nquit\n"
    out = anthill.run("review", "--plain", typed=typed).stdout
    assert "After round 1" in out
    assert "cards drawn" in out
    assert "TURNING POINTS" in out
    assert "A round is a number from 1 to 6." in out
    assert "sam chose to" in out
    assert "new dice" in out


async def test_a_mistake_is_tried_again_in_plain_mode(anthill):
    await played()
    typed = "try\nattack z9\nno\nexpert\ntry\nback\nhabits\nquit\n"
    out = anthill.run("review", "--plain", typed=typed).stdout
    assert "SAM'S MISTAKES" in out
    assert "Your try: Hatch nothing" in out
    assert re.search(r"sam's squares: played \d+, expert \d+, your try \d+", out)
    assert "HOW TO WIN" in out


async def test_a_copy_with_no_mistake_left_gives_advice_that_works(anthill):
    history = open_replay(await played(advise)).history
    copy = await Launcher("sam", Home(), AutoplayConfig()).fork(history, 12, [0])
    copy.play(Concede())
    await copy.close()

    reader = anthill.start("review", copy.status.record_path, "--plain", typing=True)
    reader.type("mistake\n")
    advice = re.search(r"Type (round \d+)", reader.see("Type round"))[1]
    assert advice != "round 1"
    reader.type(f"{advice}\nquit\n")
    assert reader.exit_code() == 0
    assert "A round is a number" not in reader.text


async def test_a_mistake_is_tried_again_at_the_real_prompt_and_the_record_is_untouched():
    path = await played()
    record = path.read_bytes()
    async with screen("review") as seen:
        await seen.see("t retry")
        await seen.until(lambda: not seen.app.screen.query_one("ProgressBar").display)
        await seen.press("m")
        await seen.see("Mistake 1 of")
        assert "Expert" not in seen.text
        await seen.press("t")
        await seen.see(r"(?s)Try again.*Find\s.*better")
        await seen.press("enter")
        await seen.see(r"(?s)our try.*Played.*Expert.*What differs")
        await seen.press("escape")
        await seen.see("Mistake 1 of")
    assert path.read_bytes() == record


async def test_the_review_is_one_key_from_the_end_screen_and_back():
    async with screen("play", "--rounds", 2, "--first", "sam") as seen:
        await seen.see("Your turn")
        seen.table.play(Concede())
        await seen.see("v review")
        await seen.press("v")
        await seen.see("Chance of winning")
        await seen.press("q")
        await seen.see("(?s)Final score.*r rematch")


async def test_a_review_with_no_mistake_does_not_offer_a_try():
    async with screen("play", "--rounds", 2, "--first", "sam") as seen:
        await seen.until(lambda: seen.table and seen.game.deciding is not None)
        seen.table.play(Concede())
        await seen.see("v review")
        await seen.press("v")
        await seen.see(r"(?s)No\b.*clear.*mistake")
        assert "retry" not in seen.text
