"""Which steps get a prompt, at a real table."""

from random import Random

from anthill import Ask
from anthill.bots import LEVELS
from anthill.bots.proposals import lacking
from tests.support.controller import game
from tests.support.positions import decisions
from tui.flows.game.skipping import forced_answer, is_forced_for_any_hand


async def prompts_of_a_game(seed, names=("sam",), bots=(), **settings):
    """The view at each prompt, how often the keyboard was passed on, and the log."""
    views, curtains = [], 0
    async with game(seed, names, bots=bots, first="", settings=settings) as player:
        while await player.next_prompt():
            if player.picture.behind_curtain:
                curtains += 1
            elif player.picture.view not in views[-1:]:
                views.append(player.picture.view)
            player.press("enter")
    return views, curtains, player.log


async def test_against_bots_a_step_with_no_choice_stops_only_for_a_trade():
    for seed, bots in enumerate([("normal",), ("easy", "normal"), ("normal",) * 3] * 2):
        views, _, log = await prompts_of_a_game(seed, bots=bots)
        idle = [view for view in views if forced_answer(view) and view.round > 1]
        assert all(view.ask is Ask.WORK and lacking(view) for view in idle) and len(views) > 10
        assert "No meld: you have no " in log


async def test_among_people_only_public_facts_skip_a_step_unless_the_player_says_so():
    careful, curtains, log = await prompts_of_a_game(1, ("sam", "kim"))
    empty = [view for view in careful if forced_answer(view) and view.ask is not Ask.WORK]
    assert empty and not any(map(is_forced_for_any_hand, empty))
    quick, fewer, log = await prompts_of_a_game(1, ("sam", "kim"), quick_pass=True)
    assert not [view for view in quick if forced_answer(view) and view.round > 1]
    assert fewer < curtains and "you have no" not in log


def test_a_step_counts_as_forced_only_if_no_bot_finds_another_answer():
    met = set()
    for position, view in (pair for seed in range(5) for pair in decisions(seed)):
        if (skip := forced_answer(view)) and view.ask is not Ask.WORK:
            met.add(view.ask)
            assert all(LEVELS["random"](Random(n)).choose(view) == skip.action for n in range(5))
            position.apply(skip.action)
    assert met == {Ask.TRADE, Ask.FIGHT, Ask.PRESS, Ask.DEFEND, Ask.NEST}
