"""A member's link to the referee, over a real socket."""

import asyncio

import pytest

from net.club import RefereeClient
from net.club.opening import running_club
from net.club.server import RefereeServer
from net.errors import StorageError, TableError


@pytest.fixture
def files(tmp_path):
    with running_club(tmp_path / "club") as club:
        yield club


async def test_a_listener_that_fails_does_not_leave_a_request_waiting_for_ever(files, caplog):
    def fail():
        raise StorageError("The disk has gone.")

    async with RefereeServer(files), RefereeClient(files, files.sign_up("ann", "")) as client:
        client.listeners.append(fail)
        async with asyncio.timeout(10):
            await client.sync()
    assert "The disk has gone." in caplog.text


async def test_the_club_closes_while_a_member_is_connected_and_tells_them(files):
    client = RefereeClient(files, files.sign_up("ann", ""))
    async with asyncio.timeout(10):
        async with RefereeServer(files):
            await client.__aenter__()
        with pytest.raises(TableError, match="The club has closed"):
            await client.sync()
