"""`join` and `resume` fail, and say why, if the input ends at a question that is in their way.

The host runs in the test's own process, so each wait for the command is done in a thread.
"""

import asyncio

import pytest

from net.session import TableConfig
from tests.support.friends import address_of, start_game


async def error_of(command):
    """Wait for a command to fail, and return what it wrote to standard error."""
    assert await asyncio.to_thread(command.exit_code) == 1
    return "".join(command.err)


@pytest.mark.parametrize(
    ("password", "cause"), [("", "has a password"), ("barley", "not the table's password")]
)
async def test_a_missing_or_wrong_password(anthill, friends, password, cause):
    table = await friends.launcher("ann", password="sesame").host(TableConfig())
    guest = anthill.start("join", address_of(table), "--plain", ANTHILL_PASSWORD=password)
    assert cause in await error_of(guest)


async def test_a_game_that_has_no_seat_left(anthill, friends):
    table, _ = await friends.seat("ann", "bob")
    guest = anthill.start("join", address_of(table), "--plain")
    assert "Add --watch" in await error_of(guest)


async def test_a_seat_that_is_in_use(anthill, friends):
    ann = friends.launcher("ann")
    await start_game(ann, friends.launcher("bob"))
    command = anthill.start("resume", "--plain", ANTHILL_HOME=str(ann.home.data))
    assert "ann is still connected" in await error_of(command)


async def test_a_choice_between_saved_seats(anthill, friends):
    ann = friends.launcher("ann")
    for _ in range(2):
        table = await ann.host(TableConfig(first="ann", bots=("easy",)))
        table.start()
        await table.close()
    command = anthill.start("resume", "--plain", ANTHILL_HOME=str(ann.home.data))
    assert "No seat was chosen" in await error_of(command)
