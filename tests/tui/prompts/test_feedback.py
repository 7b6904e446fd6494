"""A prompt warns before a move, answers every key, and fits an 80-column window."""

from contextlib import suppress
from random import Random

import pytest

from anthill import Discard, IllegalActionError, Options
from tests.support.arranged_game import Table
from tests.support.controller import game
from tests.support.positions import EVERYTHING, decisions
from tui.flows.game.view_model import Question
from tui.prompts import prompt_for
from tui.prompts.base import Prompt

NAMES = ("Formica", "Atta", "Lasius")
KEYS = [*"0123456789+-tmyxafw", "tab", "shift+tab", "backspace", "enter"]
GAMES = [(EVERYTHING, "random", 3), (Options().with_preset("duel", 2), "hard", 2)]


def key_presses(options, bot, players):
    """Press random keys at each decision of a game. Yield each, with the display around it."""
    rng = Random(0)
    for _, view in decisions(1, options, bot, players):
        prompt = prompt_for(view, NAMES)
        for key in rng.choices(KEYS, k=12):
            before = (Question.from_prompt(prompt), prompt.cursor)
            with suppress(IllegalActionError):
                prompt = prompt.press(key)
                if not isinstance(prompt, Prompt):
                    break
                yield key, before, (Question.from_prompt(prompt), prompt.cursor)


@pytest.mark.parametrize("setup", GAMES)
def test_a_key_that_is_not_refused_changes_what_is_shown(setup):
    silent = {key for key, before, after in key_presses(*setup) if before == after}
    assert silent == set()


@pytest.mark.parametrize("setup", GAMES)
def test_a_question_and_its_detail_fit_two_rows(setup):
    too_long = set()
    for _, *states in key_presses(*setup):
        for question, _ in states:
            # A question with no detail may run on to the second row.
            room = 76 if question.detail else 140
            if len(question.text) > room:
                too_long.add(question.text)
            if len(question.detail) > 78:
                too_long.add(question.detail)
    assert too_long == set()


async def test_an_arrow_at_the_edge_of_the_board_says_so():
    async with game() as player:
        await player.enter_until("Hatch")
        player.press("m")
        player.look(7, 0)
        with pytest.raises(IllegalActionError, match="edge of the board"):
            player.look(1, 0)


def test_an_attack_from_a_stack_of_one_warns_that_its_square_would_be_left_empty():
    table = Table({"a1": 1}, {"b1": 1, "h8": 5}, hands=["fight 1"])
    table.play(Discard())
    assert "moving in leaves a1 empty" in prompt_for(table.game.view(0), NAMES).question()
