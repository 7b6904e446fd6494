"""A seat that is resumed while its rival is away says what it waits for."""

import asyncio
from functools import partial

import pytest

from tests.support.screen import screen
from tui.flows.game.table_loop import run_table

WAITING = "Waiting for bob, to check that your saved game is up to date"


@pytest.fixture
async def game_id(friends):
    """Return a game in which it is ann's move, and from which both players have gone."""
    ann, bob = await friends.seat("ann", "bob")
    await bob.close()
    await ann.close()
    return ann.status.game_id


async def test_json_says_so_on_standard_error(anthill, game_id):
    ann = anthill.robot("resume", "--port", 0, home="ann")
    await asyncio.to_thread(ann.until, lambda: ann.err, 20)
    assert WAITING in ann.err[0]


async def test_plain_mode_says_so_and_can_go_on_in_a_copy(anthill, game_id):
    ann = anthill.start("resume", "--plain", "--port", 0, home="ann", typing=True)
    assert WAITING in await asyncio.to_thread(ann.see, "Type copy")
    ann.type("copy\n")
    await asyncio.to_thread(ann.see, "This is a copy of the game")


async def test_the_screen_says_so_and_offers_a_copy(friends, game_id):
    launcher = friends.launcher("ann")
    table = await launcher.resume(launcher.home.seats()[0].folder)
    async with screen(flow=partial(run_table, launcher=launcher, table=table)) as seen:
        await seen.see("Waiting for bob, to check")
        await seen.see(game_id)
        await seen.see("o go on in a copy")
