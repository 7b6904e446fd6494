"""Why a game was lost, trying again, and progress."""

import re

from anthill import Concede, Meld, Options, advise
from anthill.bots.proposals import propose
from anthill.chance import seed_from
from net.session import AutoplayConfig, Home, Launcher, TableConfig, open_replay
from tests.support.screen import screen
from tests.tui.test_my_games import lines
from tui.flows.review.session import ReviewSession
from tui.flows.saved_games.game_list import GameList
from tui.flows.saved_games.improvement import ImprovementReport
from tui.prompts.base import Mark
from tui.screen.screens.review import _two_moves


def stacking(view):
    """A learner who hatches every brood at home."""
    if not isinstance(move := advise(view), Meld):
        return move
    home = view.squares(view.seat)[0]
    return Meld(move.cards, move.tokens, ((home, view.brood(move.cards, move.tokens)),))


async def played(habit=stacking, seed=2, rounds=5, name="sam"):
    config = TableConfig("blitz", Options(rounds=rounds), first=name, seed=seed_from(seed))
    table = await Launcher(name, Home(), AutoplayConfig()).play(config)
    game = table.runtime.peer.record.game
    while game.asked is not None:
        table.play((advise if game.asked else habit)(game.view(game.asked)))
    await table.close()
    return table.status.record_path


def analysed(path):
    review = ReviewSession(open_replay(path))
    list(review.analyse())
    return review


async def test_the_answer_is_three_sentences_that_end_in_a_habit_with_its_evidence():
    review = analysed(await played())
    sentences = re.split(r"(?<=\.) ", review.answer(to_its_player=True))
    assert review.question == "Why it was lost" and len(sentences) == 3
    assert sentences[0].startswith("The yard") and not re.search(r"\d", sentences[0])
    assert re.fullmatch(
        r"Next time, (spread before|race for).*: you .* \d rounds, .* points.*", sentences[2]
    )


async def test_nothing_is_called_final_before_it_is_known():
    review = ReviewSession(open_replay(await played()))
    assert "no clear mistake so far" in review.summary()[0] and not review.answer()
    list(review.analyse())
    assert re.search(r"\d clear mistakes?\.$", review.summary()[0])


async def test_moves_after_a_handover_are_not_the_players(monkeypatch):
    review = ReviewSession(open_replay(await played()))
    own = review.decisions
    monkeypatch.setattr(type(review.history), "stood_in", lambda _, position: position > own[2])
    list(review.analyse())
    assert review.decisions == own[:3] and review.verdict_at(own[3]) is None
    late = [p for p in review.points if p.choice and p.position in own[3:]]
    assert late and all("the bot for sam chose" in review.tell(point) for point in late)


async def test_the_board_marks_the_two_moves_and_nothing_else():
    for found in analysed(await played()).mistakes.values():
        if isinstance(found.played, Meld) and isinstance(found.better, Meld):
            lit = _two_moves(found)
            assert set(lit.touches) == {square for square, _ in found.played.places}
            assert dict(lit.changes) == dict(found.better.places)
            assert Mark.OPEN not in lit.marks.values()
            return
    raise AssertionError("no mistake in hatching")


async def test_a_mistake_is_tried_again_at_the_real_prompt_and_the_record_is_untouched():
    path = await played()
    record = path.read_bytes()
    async with screen("review") as seen:
        await seen.see(r"(?s)Why it was lost.*retry")
        await seen.press("t")
        await seen.see(r"(?s)Try again.*Find\s.*better")
        for _ in range(50):
            if "Your try" not in seen.text:
                await seen.press("enter")
        await seen.see(r"(?s)Your try.*You would hatch")
        await seen.press("e")
        await seen.see(r"(?s)Mistake 1 of.*Expert")
    assert path.read_bytes() == record


async def test_trying_again_in_plain_mode(anthill):
    await played()
    typed = "try\nattack z9\nno\nexpert\ntry\nback\nhabits\nquit\n"
    out = anthill.run("review", "--plain", typed=typed).stdout
    for said in ("WHY IT WAS LOST", "You would hatch nothing", "Expert would", "HOW TO WIN"):
        assert said in out


async def test_a_copy_with_no_mistake_left_gives_advice_that_works(anthill):
    history = open_replay(await played(advise)).history
    copy = await Launcher("sam", Home(), AutoplayConfig()).fork(history, 12, [0])
    copy.play(Concede())
    await copy.close()
    review = ("review", copy.status.record_path, "--plain")
    advice = re.search(r"Type (round \d+)", anthill.run(*review, typed="mistake\n").stdout)[1]
    assert advice != "round 1"
    assert "A round is a number" not in anthill.run(*review, typed=f"{advice}\n").stdout


async def test_a_bots_seat_is_judged_by_its_name(anthill):
    await played()
    assert "Formica made" in anthill.run("review", "--plain", "--name", "Formica").stdout
    sams, formicas = (line["loss"] for line in lines(anthill.call("review", "--json"))[-2:])
    assert sams > formicas >= 0


async def test_progress_needs_several_games_and_compares_the_last_ten_with_those_before():
    def progress():
        games = GameList(Home(), None)
        list(games.saved_games.read_uncached())
        return ImprovementReport(Home(), games.rows, "sam")

    for seed in range(15):
        await played(stacking if seed < 5 else advise, seed, rounds=3)
        if seed == 0:
            assert progress().line().startswith("After 5 finished games")
    first = progress()
    assert first.line() == "Judging your choices: 15 to go."
    list(first.work())
    now, before = map(float, re.findall(r"\d+\.\d\d", first.line())[:2])
    assert now < before and "in the last 10 games" in first.line() and "normal" in first.line()
    assert progress().line() == first.line()
    (Home().data / "losses-cache.json").write_bytes(b"\xff[")
    assert progress().line() == "Judging your choices: 15 to go."


async def test_a_game_with_no_clear_mistake_still_has_slips_to_learn_from():
    review = analysed(await played(propose, seed=3, rounds=8))
    assert review.kind_of_mistake == "slip" and "no clear mistake" in review.summary()[0]
    assert re.search(r"Next time, .* \d squares?( a time)?\.$", review.answer())
    review.try_again()
    slip = review.mistakes[review.playback.position]
    assert slip.loss >= 1 and slip.points < 5 and slip.view.round < 7
    assert re.search(r"Yes! It is about \d squares? better", review.compare(slip.better))
