"""The process that serves a club member. It shows the hall, which is the club's main menu."""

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
        # The lock waits for the member's previous process, which may still be exiting if the club
        # has just restarted.
        with wrap_os_errors("open", launcher.home.data), file_lock(launcher.home.data / "visit"):
            # A Unix socket's path must be short, so the club's sockets are opened by relative name.
            os.chdir(club.sockets)
            farewell = "Your games are saved. The same ssh command brings you back."
            try:
                await run_hall(frontend, launcher)
            except asyncio.CancelledError:  # if the server ended the visit, it prints why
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
        in_plain_mode=lambda: main(ticket, wants_plain=True),
    )
