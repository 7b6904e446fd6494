"""Members' launchers and the referee's server together, over their real sockets."""

from contextlib import AsyncExitStack

import pytest

from net.club import ClubLauncher, GameState
from net.club.clock import ClubClock
from net.club.opening import running_club
from net.club.server import RefereeServer
from net.errors import TableError
from net.session import AutoplayConfig, TableConfig
from tests.support.referee import DAY


class LiveClub:
    def __init__(self, club, stack):
        self.seconds = 0
        self.club = club
        self.stack = stack
        self.server = RefereeServer(club, ClubClock(club.database, lambda: self.seconds))

    async def connect(self, name):
        launcher = ClubLauncher.for_member(self.club, self.club.sign_up(name, ""), AutoplayConfig())
        await self.stack.enter_async_context(launcher.referee)
        return launcher

    async def start(self, host, guest):
        """Return their two tables. The host moves first."""
        hosted = await host.host(TableConfig("quick", first=host.name))
        self.stack.push_async_callback(hosted.close)
        referee = guest.referee
        assert await referee.until(lambda: any(it.table for it in referee.visitors), 30)
        listed = next(visitor.table for visitor in referee.visitors if visitor.table)
        joined = await guest.join(listed.listing)
        self.stack.push_async_callback(joined.close)
        assert await hosted.until(lambda: len(hosted.status.lobby.seats) == 2, 30)
        hosted.start()
        assert await referee.until(lambda: referee.games, 30)
        return hosted, joined


@pytest.fixture
async def live(tmp_path, monkeypatch):
    async with AsyncExitStack() as stack:
        club = stack.enter_context(running_club(tmp_path / "club"))
        monkeypatch.chdir(club.sockets)
        live = LiveClub(club, stack)
        await stack.enter_async_context(live.server)
        yield live


async def test_a_claim_stops_the_table_of_a_member_who_sits_there_and_never_moves(live):
    bob = await live.connect("bob")
    ann = await live.connect("ann")
    bobs_table, anns_table = await live.start(bob, ann)
    live.seconds += 7 * DAY
    await live.server.tick()
    assert await ann.referee.until(lambda: ann.referee.games[0].state is GameState.CLAIMABLE, 30)
    await ann.claim(anns_table.status.game_id)
    assert await anns_table.until(lambda: anns_table.game.over, 30)
    assert anns_table.game.history.ending.winners == (1,)
    with pytest.raises(TableError, match="Your time ran out"):
        await bobs_table.until(lambda: False, 30)


async def test_a_table_that_closes_leaves_its_game_in_the_hall(live):
    bob = await live.connect("bob")
    bobs_table, _ = await live.start(bob, await live.connect("ann"))
    await bobs_table.close()
    await bob.referee.sync()
    table = await bob.open_game(bob.referee.games[0])
    live.stack.push_async_callback(table.close)
    assert table.game.deciding == 0
