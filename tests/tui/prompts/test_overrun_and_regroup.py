"""The prompts under the `overrun` and `regroup` rules."""

import re

import pytest

from anthill import Discard, Pass
from tests.support.arranged_game import Table
from tests.support.overrun import OVERRUN, table_before_overrun
from tui.prompts import prompt_for
from tui.prompts.base import Mark
from tui.text.overview import describe_danger


def open_prompt(table):
    return prompt_for(table.game.view(table.game.asked), ("ann", "bob"))


def test_the_attackers_preview_draws_the_whole_line():
    prompt = open_prompt(table_before_overrun())
    assert (
        prompt.question() == "Clear b1, c1 and d1 from a1 with Fight 4 (an overrun), and move in?"
    )
    assert prompt.changes() == {1: -2, 2: -1, 3: -1}
    assert [square for square, mark in prompt.marks().items() if mark is Mark.TARGET] == [1, 2, 3]


def test_the_attacker_is_told_what_the_worst_answer_leaves():
    prompt = open_prompt(table_before_overrun())
    assert prompt.detail().endswith("At worst you lose 2 ants, and take 1 of 3 squares.")


def test_the_defender_sees_the_line_and_what_an_answer_saves():
    table = table_before_overrun()
    table.play(OVERRUN)
    prompt = open_prompt(table).press("1")
    assert prompt.question().startswith(
        "Overrun: you lose all ants on b1, c1 and d1. Defend with Fight 1"
    )
    assert prompt.detail() == "The attacker could then take 2 of those 3 squares."


def test_the_preview_of_moving_in_puts_an_ant_on_each_cleared_square():
    table = table_before_overrun()
    table.play(OVERRUN, Pass())
    assert open_prompt(table).changes() == {0: -3, 1: 1, 2: 1, 3: 1}


def prompt_with_a_tiny_meld():
    table = Table(hands=["forage 1,dig 5,breed 5"], regroup=True, rounds=5)
    table.play(Discard())
    return open_prompt(table)


def test_enter_regroups_when_the_meld_is_tiny():
    prompt = prompt_with_a_tiny_meld()
    assert prompt.question().startswith("Draw 2 cards instead of hatching?")
    assert prompt.press("enter") == Pass()


def test_y_proposes_a_tiny_meld_instead_of_regrouping():
    assert prompt_with_a_tiny_meld().press("y").question().startswith("Hatch 1 ant")


def test_squares_that_only_an_overrun_can_reach_are_named_apart():
    view = table_before_overrun().game.view(1)
    assert describe_danger(view) == "In danger next turn: b1. An attack could run on to c1 d1."


@pytest.mark.parametrize("rival_hand", ["fight 1", ""])
def test_an_attacker_who_stays_put_is_not_said_to_take_squares(rival_hand):
    table = Table({"a1": 4}, {"b1": 2, "c1": 1}, hands=["fight 4", rival_hand], overrun=True)
    table.play(Discard())
    prompt = open_prompt(table)
    assert "take" in prompt.detail()
    assert "take" not in prompt.press("w").detail()


def test_the_defenders_help_names_no_card_that_could_be_taken_for_the_real_one():
    table = table_before_overrun()
    table.play(OVERRUN)
    assert not re.search(r"Fight \d", open_prompt(table).help)
