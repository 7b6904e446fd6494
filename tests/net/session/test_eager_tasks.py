"""From Python 3.12, Textual runs each new task at once, inside `create_task`."""

import asyncio
import sys

import pytest

from net.session import Address, TableConfig
from tests.net.session.test_table import SHORT, comes, ended, player, seat  # noqa: F401
from tests.support.playing import peaceful

pytestmark = pytest.mark.skipif(sys.version_info < (3, 12), reason="needs eager tasks")


@pytest.fixture(autouse=True)
async def eager_tasks():
    asyncio.get_running_loop().set_task_factory(asyncio.eager_task_factory)


async def test_a_game_and_its_rematch_are_played(player):  # noqa: F811
    ann, bob = player("ann", level="easy"), player("bob", level="easy")
    host, guest = await seat(ann, bob, bots=("easy",))
    assert await ended(host, guest)
    host, guest = await ann.rematch(host), await bob.rematch(guest)
    await comes(guest, lambda: guest.status.lobby.rules)


async def test_a_step_to_be_played_soon_can_still_be_called_off(player):  # noqa: F811
    table = await player("ann").play(TableConfig(extras=SHORT, first="ann"))
    table.play_soon(peaceful(table.status.game.views[0]))
    table.restart_decision()
    assert (table.status.game.history.length, table.status.game.deciding) == (0, 0)


async def test_an_address_that_fails_at_once_is_dialled_again(player, monkeypatch):  # noqa: F811
    table, calls = await player("ann").host(TableConfig()), []

    async def unreachable(*args, **kwargs):
        calls.append(args)
        raise OSError("Network is unreachable")

    monkeypatch.setattr(asyncio.get_running_loop(), "create_connection", unreachable)
    lead = Address("127.0.0.1", 1)
    monkeypatch.setattr(table.runtime.node.stage, "addresses_to_dial", lambda: [lead])
    assert await table.until(lambda: len(calls) == 2, 10)
