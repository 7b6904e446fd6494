"""Which steps get a prompt, at a real table."""

from random import Random

from anthill import Ask
from anthill.bots import LEVELS
from anthill.chance import seed_from
from net.session import AutoplayConfig, Home, Launcher, TableConfig
from tests.support.positions import decisions
from tui.flows.presenter import Presenter
from tui.flows.skipping import forced, is_public
from tui.plain.parser import preselected
from tui.screen.frontend import ScreenFrontend
from tui.settings import Settings


async def prompts_of_a_game(seed, names=("sam",), bots=(), **settings):
    """The view at each prompt, how often the keyboard was passed on, and the log."""
    config = TableConfig("quick", bots=bots, seed=seed_from(seed))
    table = await Launcher("sam", Home(), AutoplayConfig()).play(config, names)
    presenter = Presenter(table, ScreenFrontend(Settings(**settings), False), None)
    views, curtains = [], 0
    while await table.until(
        lambda: presenter.follow().ended or presenter.game.deciding is not None
    ):
        if presenter.game.over:
            break
        if presenter.behind_curtain:
            curtains += 1
            presenter.lift_curtain()
        views.append(presenter.view)
        table.play(preselected(presenter.prompt)[1])
    await table.close()
    return views, curtains, "\n".join(line.text for line in presenter.log.lines)


async def test_against_bots_under_a_tenth_of_prompts_have_no_choice():
    for seed, bots in enumerate([("normal",), ("easy", "normal"), ("normal",) * 3] * 2):
        views, _, log = await prompts_of_a_game(seed, bots=bots)
        assert [view.round for view in views if forced(view)] == [1] and len(views) > 10
        assert "No meld: you have no " in log


async def test_among_people_only_public_facts_skip_a_step_unless_the_player_says_so():
    careful, curtains, log = await prompts_of_a_game(1, ("sam", "kim"))
    empty = [view for view in careful if forced(view) and view.round > 1]
    assert empty and not any(map(is_public, empty))
    quick, fewer, log = await prompts_of_a_game(1, ("sam", "kim"), quick_pass=True)
    assert not [view for view in quick if forced(view) and view.round > 1]
    assert fewer < curtains and "you have no" not in log


def test_a_step_counts_as_forced_only_if_no_bot_finds_another_answer():
    met = set()
    for game, view in (pair for seed in range(5) for pair in decisions(seed)):
        if (skip := forced(view)) and view.ask is not Ask.WORK:
            met.add(view.ask)
            assert all(LEVELS["random"](Random(n)).choose(view) == skip.action for n in range(5))
            game.apply(skip.action)
    assert met == {Ask.TRADE, Ask.FIGHT, Ask.PRESS, Ask.DEFEND, Ask.NEST}
