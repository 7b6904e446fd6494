"""From Python 3.12, Textual runs each new task at once, inside `create_task`."""

import asyncio
import sys

import pytest

from net.session import Address, TableConfig
from tests.support.friends import (
    LOOPBACK,
    SHORT_GAME,
    start_game,
    until_admitted,
    until_over,
    wait_until,
)
from tests.support.playing import peaceful

pytestmark = pytest.mark.skipif(sys.version_info < (3, 12), reason="needs eager tasks")


@pytest.fixture(autouse=True)
async def eager_tasks():
    asyncio.get_running_loop().set_task_factory(asyncio.eager_task_factory)


async def test_a_game_and_its_rematch_are_played(player):
    ann = player("ann", level="easy")
    bob = player("bob", level="easy")
    host, guest = await start_game(ann, bob, bots=("easy",))
    await until_over(host, guest)
    await ann.rematch(host)
    await until_admitted(await bob.rematch(guest))


async def test_a_step_to_be_played_soon_can_still_be_called_off(player):
    table = await player("ann").play(TableConfig(extras=SHORT_GAME, first="ann"))
    table.play_soon(peaceful(table.game.views[0]))
    table.restart_decision()
    assert table.game.history.length == 0
    assert table.game.deciding == 0


async def test_an_address_that_fails_at_once_is_dialled_again(player, monkeypatch):
    table = await player("ann").host(TableConfig())
    calls = []

    async def unreachable(*args, **kwargs):
        calls.append(args)
        raise OSError("Network is unreachable")

    monkeypatch.setattr(asyncio.get_running_loop(), "create_connection", unreachable)
    address = Address(LOOPBACK, 1)
    monkeypatch.setattr(table.runtime.node.stage, "addresses_to_dial", lambda: [address])
    await wait_until(table, lambda: len(calls) == 2)
