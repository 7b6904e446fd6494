"""A club member's process. It shows the hall, and has a home folder of its own."""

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
    saved_settings = settings.Settings()
    with suppress(AnthillError):  # a member cannot fix the file, and must not be kept out by it
        saved_settings = settings.load(launcher.home.settings)
    launcher.autoplay.pace = saved_settings.pace

    async def visit(frontend: Frontend) -> None:
        # The lock waits for their last process, which may still be ending after a restart.
        with wrap_os_errors("open", launcher.home.data), file_lock(launcher.home.data / "visit"):
            os.chdir(club.sockets)  # a socket's path must be short, so they go by relative names
            farewell = "Your games are saved. The same ssh command brings you back."
            try:
                await run_hall(frontend, launcher)
            except asyncio.CancelledError:  # the club may have ended it, and then it says why
                farewell = ""
                raise
            finally:
                frontend.farewell = farewell

    return serve(
        visit=visit,
        tables=launcher.tables,
        settings=saved_settings,
        wants_plain=wants_plain,
        hidden_folder=ticket.folder,
    )
