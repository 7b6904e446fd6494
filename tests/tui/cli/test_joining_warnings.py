"""What `anthill join` says when a table has no password, or a fixed seed.

The host runs in the test's own process, so each wait for the guest is done in a thread.
"""

import asyncio

import pytest

from anthill import Options
from anthill.chance import seed_from
from net.session import TableConfig
from tests.support.friends import address_of, wait_until


@pytest.mark.parametrize("flags", ["--plain", "--json --watch"])
async def test_a_script_with_a_password_is_not_seated_at_an_open_table(anthill, friends, flags):
    table = await friends.launcher("ann").host(TableConfig())
    guest = anthill.start("join", address_of(table), *flags.split(), ANTHILL_PASSWORD="sesame")
    assert await asyncio.to_thread(guest.exit_code) == 1
    assert "this table has none" in "".join(guest.err)


async def test_a_person_is_asked_and_may_join_anyway(anthill, friends):
    table = await friends.launcher("ann").host(TableConfig())
    guest = anthill.terminal("join", address_of(table), "--plain", ANTHILL_PASSWORD="sesame")
    await asyncio.to_thread(guest.see, "this table has none(?s:.*)Enter for 1")
    guest.type("join\r")
    await asyncio.to_thread(guest.see, "Waiting for ann to start")


async def test_a_script_is_told_of_a_fixed_seed(anthill, friends):
    table = await friends.launcher("ann").host(
        TableConfig(extras=Options(rounds=1), seed=seed_from(1))
    )
    guest = anthill.robot("join", address_of(table), "--port", 0)
    await wait_until(table, lambda: len(table.status.lobby.seats) == 2)
    table.start()
    warning = await asyncio.to_thread(guest.see, "used --seed")
    assert warning in guest.err
