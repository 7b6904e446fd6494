"""A club member's process: the hall, with a home of their own."""

import asyncio
import os
from contextlib import suppress
from pathlib import Path

from net.club import Club, ClubLauncher, Member
from net.errors import AnthillError
from net.session import AutoplayConfig
from net.ssh.ticket import MemberTicket
from net.storage.files import file_lock, wrap_os_errors
from tui import settings
from tui.flows.club.hall import run_hall
from tui.flows.frontend import Frontend
from tui.visitor.serving import serve


def main(ticket: MemberTicket, wants_plain: bool) -> int:
    """Serve one member, and return the exit code."""
    club = Club(Path(ticket.folder))
    member = Member(ticket.number, ticket.name, ticket.code)
    launcher = ClubLauncher.for_member(club, member, AutoplayConfig())
    remembered = settings.Settings()
    with suppress(AnthillError):  # a member cannot mend the file, and must not be kept out by it
        remembered = settings.load(launcher.home.settings)
    launcher.autoplay.pace = remembered.pace

    async def stay_at_the_club(frontend: Frontend) -> None:
        # After a restart, their last process may still be saying its goodbyes.
        with wrap_os_errors("open", launcher.home.data), file_lock(launcher.home.data / "visit"):
            os.chdir(club.sockets)
            goodbye = "Your games are saved. The same ssh command brings you back."
            try:
                await run_hall(frontend, launcher)
            except asyncio.CancelledError:  # the club may have ended it, and then it says why
                goodbye = ""
                raise
            finally:
                frontend.farewell = goodbye

    return serve(stay_at_the_club, launcher.tables, remembered, wants_plain)
