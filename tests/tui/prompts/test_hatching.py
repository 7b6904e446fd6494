"""The hatching prompt, which takes a meld and its placement together."""

import pytest

from anthill import Ask, Discard, IllegalActionError, Pass
from anthill.board import parse_square
from anthill.bots.proposals import propose
from tests.support.arranged_game import Table
from tui.prompts import prompt_for
from tui.screen.widgets.squares import Sign

HAND = "forage 2,forage 5,dig 7,breed 8"


def hatching(stacks=None, hand=HAND, **options):
    table = Table(stacks or {"a1": 10}, {"h8": 10}, hands=[hand], **options)
    table.play(Discard())
    assert table.state.ask is Ask.NEST
    return prompt_for(table.game.view(0), ("ann", "bob"))


def test_one_enter_takes_the_proposed_meld_and_its_placement():
    prompt = hatching()
    assert prompt.press("enter") == propose(prompt.view)


def test_the_board_previews_the_placement():
    prompt = hatching()
    assert prompt.changes() == dict(propose(prompt.view).places)


def test_the_prompt_says_what_a_meld_is():
    assert hatching().detail() == (
        "You hatch as many ants as the lowest of: Forage 5, Dig 7, Breed 8."
    )


def test_a_smaller_meld_gets_a_placement_of_its_own():
    meld = hatching().press("2").press("enter")
    assert sum(ants for _, ants in meld.places) == 2


def test_an_ant_can_be_carried_across_the_board_to_any_legal_square():
    prompt = hatching({"a1": 10, "h1": 1}, hand="forage 1,dig 7,breed 8").press("m")
    for name in ("b1", "c1", "d1", "e1", "f1", "g1", "h1"):
        prompt.point(parse_square(name))
    assert prompt.press("enter").places == ((parse_square("h1"), 1),)


def test_a_square_out_of_reach_says_why_and_takes_no_ant():
    prompt = hatching().press("m").press("2")
    before = dict(prompt.changes())
    prompt.point(parse_square("d4"))
    assert prompt.question().startswith("d4 is too far")
    assert prompt.changes() == before


def test_enter_on_a_square_out_of_reach_is_refused():
    prompt = hatching().press("m")
    prompt.point(parse_square("d4"))
    with pytest.raises(IllegalActionError, match="d4 is too far"):
        prompt.press("enter")


def test_stepping_back_to_the_cards_keeps_the_placement():
    prompt = hatching().press("m")
    prompt.point(parse_square("a1"))
    placed = dict(prompt.changes())
    assert dict(prompt.press("backspace").press("enter").places) == placed


def test_a_refused_key_does_not_turn_regrouping_into_hatching():
    prompt = hatching(hand="forage 1,dig 5,breed 5", regroup=True, rounds=5)
    with pytest.raises(IllegalActionError):
        prompt.press("9")
    assert prompt.press("enter") == Pass()


def test_the_keys_say_that_not_hatching_draws_cards_under_regroup():
    labels = dict(hatching(regroup=True, rounds=5).keys())
    assert labels["n"] == "draw 2 instead"


def test_placing_names_the_sign_that_marks_the_allowed_squares():
    assert hatching().press("m").question().endswith(f"any square marked {Sign.OPEN.value}.")
