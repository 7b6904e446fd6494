"""Which steps get a prompt, at a real table."""

from random import Random
from typing import NamedTuple

import pytest

from anthill import Ask, Options
from anthill.bots import LEVELS
from anthill.bots.proposals import missing_meld_kinds
from anthill.view import View
from tests.support.controller import game
from tests.support.positions import decisions
from tui.flows.game.skipping import forced_answer, is_forced_for_any_hand


class PlayedGame(NamedTuple):
    views: list[View]  # at each prompt
    curtains: int  # how often the keyboard was passed on
    log: str


async def play_by_enter(seed, names=("sam",), bots=(), **settings):
    views = []
    curtains = 0
    table = game(seed, names, extras=Options(rounds=12), bots=bots, first="", settings=settings)
    async with table as player:
        while await player.next_prompt():
            if player.view_model.behind_curtain:
                curtains += 1
            elif player.view_model.view not in views[-1:]:
                views.append(player.view_model.view)
            player.press("enter")
    return PlayedGame(views, curtains, player.log)


@pytest.mark.parametrize(
    ("seed", "bots"), [(0, ("normal",)), (1, ("easy", "normal")), (2, ("normal",) * 3)]
)
async def test_against_bots_a_step_with_no_choice_stops_only_for_a_trade(seed, bots):
    played = await play_by_enter(seed, bots=bots)
    assert len(played.views) > 10
    forced = [view for view in played.views if forced_answer(view) and view.round > 1]
    assert all(view.ask is Ask.WORK for view in forced)
    assert all(missing_meld_kinds(view) for view in forced)
    assert "No hatching: you have no " in played.log


async def test_among_people_only_public_facts_skip_a_step():
    played = await play_by_enter(1, ("sam", "kim"))
    forced = [view for view in played.views if forced_answer(view) and view.ask is not Ask.WORK]
    assert forced
    assert not any(is_forced_for_any_hand(view) for view in forced)


async def test_quick_pass_skips_every_forced_step_and_a_shared_log_does_not_say_why():
    careful = await play_by_enter(1, ("sam", "kim"))
    quick = await play_by_enter(1, ("sam", "kim"), quick_pass=True)
    assert not [view for view in quick.views if forced_answer(view) and view.round > 1]
    assert quick.curtains < careful.curtains
    assert "you have no" not in quick.log


def test_a_step_counts_as_forced_only_if_no_bot_finds_another_answer():
    asks_met = set()
    for seed in range(5):
        for position, view in decisions(seed):
            skip = forced_answer(view)
            if skip is None or view.ask is Ask.WORK:
                continue
            asks_met.add(view.ask)
            answers = {LEVELS["random"](Random(bot_seed)).choose(view) for bot_seed in range(5)}
            assert answers == {skip.action}
            position.apply(skip.action)
    assert asks_met == {Ask.TRADE, Ask.FIGHT, Ask.PRESS, Ask.DEFEND, Ask.NEST}
