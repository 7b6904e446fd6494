"""Members' launchers and the referee's server in one process, over their real sockets."""

from contextlib import AsyncExitStack, asynccontextmanager, chdir

from net.club import ClubLauncher
from net.club.clock import ClubClock
from net.club.service import RefereeServer, running_club
from net.session import AutoplayConfig, TableConfig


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


@asynccontextmanager
async def live_club(folder):
    async with AsyncExitStack() as stack:
        club = stack.enter_context(running_club(folder))
        stack.enter_context(chdir(club.sockets))
        live = LiveClub(club, stack)
        await stack.enter_async_context(live.server)
        yield live
