"""`blitz` as a player meets it: prompts, the log, the board and the lobby."""

import pytest

from anthill import Accept, Discard, Pass
from anthill.bots.expert import network, search
from net.session import Home
from tests.support.arranged_game import Table, attack
from tests.support.screen import screen
from tui.prompts import prompt_for
from tui.prompts.base import Mark
from tui.screen.screens.animation import flashes_in
from tui.text.digest import digest
from tui.text.narration import BriefNarrator, Narrator, narrate

NAMES = ("ann", "bob")


def before_the_blow():
    theirs = {"b1": 2, "c1": 1, "d1": 1, "e1": 4}
    table = Table({"a1": 4}, theirs, hands=["fight 4", "fight 1"], overrun=True)
    table.play(Discard())
    return table


def asked(table):
    return prompt_for(table.game.view(table.game.asked), NAMES)


def test_the_preview_draws_the_line_and_counts_what_the_worst_answer_leaves():
    prompt = asked(before_the_blow())
    assert prompt.question() == "Overrun b1, c1 and d1 from a1 with Fight 4, and you move in?"
    assert prompt.changes() == {1: -2, 2: -1, 3: -1}
    assert [square for square, mark in prompt.marks().items() if mark is Mark.TARGET] == [1, 2, 3]
    assert prompt.detail().endswith("At worst Fight 2 kills 2: you take 1 of 3.")


def test_the_defender_sees_the_line_and_what_an_answer_saves():
    table = before_the_blow()
    table.play(attack("a1", "b1", 4))
    prompt = asked(table).press("1")
    assert prompt.question().startswith("Overrun: you lose b1, c1 and d1. Defend with Fight 1")
    assert prompt.detail() == "They could then move into 2 of the 3 squares."
    table.play(Pass())
    assert asked(table).changes() == {0: -3, 1: 1, 2: 1, 3: 1}


def test_an_overrun_is_told_and_sweeps_down_the_board():
    events = before_the_blow().play(attack("a1", "b1", 4), Pass(), Accept())[:4]
    assert [narrate(event, Narrator(NAMES)).text for event in events][-2:] == [
        "ann overruns c1 and d1! bob loses 2 more",
        "ann takes b1, c1 and d1",
    ]
    voice = BriefNarrator(NAMES, me=1)
    lines = [narrate(event, voice) for event in events]
    assert [line.text for line in digest(lines, voice).lines] == ["ann overruns your b1 c1 d1"]
    assert flashes_in(lines) == [{0, 1}, {0, 1, 2}, {0, 1, 2, 3}]


def test_enter_regroups_when_the_meld_is_tiny_and_y_hatches_it():
    table = Table(hands=["forage 1,dig 5,breed 5"], regroup=True, rounds=5)
    table.play(Discard())
    assert asked(table).question().startswith("Regroup, and draw 2 cards?")
    assert asked(table).press("enter") == Pass()
    assert asked(table).press("y").question().startswith("Place 1 ant")


def test_expert_keeps_a_high_card_that_another_target_needs():
    table = Table({"a1": 8, "a2": 8}, {"b1": 1, "b2": 6, "h8": 1}, hands=["fight 4,fight 7"])
    table.play(Discard())
    moves = search.candidates(search.Judge(table.game.view(0), network.default_network()))
    assert attack("a1", "b1", 4) in moves and attack("a2", "b2", 7) in moves
    assert attack("a1", "b1", 7) not in moves


async def test_the_lobby_shows_every_preset_and_folds_the_house_rules():
    async with screen() as seen:
        await seen.pick("Play")
        await seen.see(r"▸ fair +25 rounds, 12 min")
        await seen.see(r"blitz +12 rounds, 6 min\n.*attacks sweep down whole lines")
        assert "Larder" not in seen.text and "try the blitz" not in seen.text
        await seen.go_to_row("House rules")
        await seen.press("right")
        await seen.go_to_row("Larder")
        await seen.press("right")
        await seen.until(lambda: seen.table.status.lobby.rules.options.larder)
        await seen.go_to_row("House rules")
        await seen.press("right")
        await seen.see("House rules +‹ 5 on")


@pytest.mark.parametrize("finished", [False, True])
async def test_blitz_is_suggested_once_after_a_first_game(anthill, finished):
    if finished:
        anthill.run("play", "--rounds", 1, "--autoplay", "easy", "--json")
    assert Home().games.exists() == finished
    for expected in (finished, False):
        async with screen() as seen:
            await seen.pick("Play")
            await seen.see("▸ fair")
            assert ("try the blitz" in seen.text) == expected
