"""Prompts, over all the decisions of some seeded games."""

import re
from collections import Counter
from contextlib import suppress
from itertools import chain, islice
from random import Random
from statistics import median

import pytest

from anthill import Ask, Discard, IllegalActionError, Offer, Options, advise
from anthill.bots.proposals import propose
from anthill.events import Event
from anthill.view import as_seen_by
from tests.support.positions import decisions
from tui.prompts import prompt_for
from tui.prompts.base import Prompt
from tui.text import hints, words
from tui.text.narration import Narrator, narrate

NAMES = ["ann", "bob", "cy"]


@pytest.fixture(scope="module")
def quick_game_views():
    return [view for _, view in decisions(1, Options().with_preset("quick", 3), "normal")]


def test_enter_alone_takes_the_advice(quick_game_views):
    for view in quick_game_views:
        _, action = prompt_for(view, NAMES, advise).confirm_all_steps()
        assert action == advise(view)


def test_a_median_turn_takes_under_ten_keys(quick_game_views):
    keys_by_turn = Counter()
    for view in quick_game_views:
        steps, _ = prompt_for(view, NAMES, advise).confirm_all_steps()
        keys_by_turn[view.round, view.seat] += len(steps)
    assert median(keys_by_turn.values()) < 10


@pytest.mark.parametrize("seed", range(4))
def test_any_keys_give_a_legal_move_or_a_reason(seed):
    rng = Random(seed)
    prompts_met = set()
    keys = [*"0123456789+-tmyxafw", "tab", "shift+tab", "backspace", "enter", "enter"]
    for game, view in decisions(seed):
        answer = prompt_for(view, NAMES)
        for _ in range(15):
            prompts_met.add(type(answer))
            assert answer.question()
            assert answer.keys()
            assert answer.help
            assert answer.marks().keys() | answer.changes().keys() <= set(range(64))
            with suppress(IllegalActionError):
                if rng.random() < 0.2:
                    answer.point(rng.randrange(64))
                answer = answer.press(rng.choice(keys))
            if not isinstance(answer, Prompt):
                with suppress(IllegalActionError):
                    game.apply(answer)
                break
    assert len(prompts_met) >= 9


def test_a_refusal_teaches_the_rule():
    view = next(view for _, view in decisions(1, Options()) if view.ask is Ask.WORK)
    with pytest.raises(IllegalActionError, match="Stacks never move"):
        prompt_for(view, NAMES).press("m")


def test_no_log_names_a_card_that_its_seat_has_not_seen():
    kinds = set()
    blitz = decisions(2, Options().with_preset("blitz", 3), "normal")
    for game, _ in chain(decisions(2), blitz):
        unseen = [card for colony in game.state.colonies[1:] for card in colony.hand]
        for event in game.state.events:
            kinds.add(type(event))
            if 0 not in (getattr(event, "seat", None), getattr(event, "rival", None)):
                text = narrate(as_seen_by(event, [0]), Narrator(NAMES)).text
                shown = any(re.search(rf"{words.card(card)}\b", text) for card in unseen)
                assert not shown or "discards" in text, text
    assert len(kinds) >= len(Event.__args__) - 5


def test_a_hint_says_how_it_differs_from_the_proposed_move_or_that_it_does_not():
    forms = set()
    for _, view in islice(decisions(0), 80):
        action = hints.best_move(view)
        advice = hints.recommend_move(view, action, NAMES)
        if not isinstance(action, Offer) and action != Discard():
            is_proposed = action == propose(view)
            assert ("as proposed" in advice) == is_proposed
            assert not (is_proposed and "Compared with" in advice)
            forms.add("Compared with the proposed move" in advice)
        if view.excess:
            assert not isinstance(action, Offer)
        assert "Black" not in advice
    assert forms == {True, False}


def test_a_token_that_adds_nothing_is_pointed_out():
    for _, view in decisions(1, Options().with_preset("quick", 2), "normal"):
        prompt = prompt_for(view, NAMES)
        if view.ask is Ask.NEST and prompt.chosen and view.tokens[0] > prompt.tokens[0]:
            assert "wasted" not in prompt.question()
            brood = prompt.brood
            prompt.press("+")
            if brood > 0 and prompt.brood == brood:
                assert prompt.question().endswith("1 token would be wasted.")
                return
    raise AssertionError("no spare token")
