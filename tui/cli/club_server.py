"""`anthill club` with no action: open the club, and serve it until it is stopped."""

import asyncio
import signal
import sys
import warnings
from contextlib import ExitStack, suppress

from net.club import Club
from net.errors import BadFileError
from net.lan.addresses import own_addresses
from net.session import GuestAccess, Home
from net.storage.files import locked
from tui.cli import crash
from tui.cli.arguments import Arguments
from tui.cli.play import password_for
from tui.console.output import emit, say, say_exactly
from tui.errors import CommandError


def open_club(args: Arguments, club: Club) -> None:
    """Run the club until a signal closes it."""
    if sys.platform == "win32":
        raise CommandError("A club needs pseudo-terminals, which Windows lacks.")
    password = password_for(args, "The password for signing up: ")
    club.found()
    with ExitStack() as running:
        try:
            running.enter_context(locked(club.folder / "running"))
        except BadFileError:
            raise CommandError(f"A club is open already, in {club.folder}.") from None
        if password:
            club.set_password(password)
        with suppress(asyncio.CancelledError):
            asyncio.run(_serve(args, club))


async def _serve(args: Arguments, club: Club) -> None:
    with warnings.catch_warnings(action="ignore"):  # about ciphers that asyncssh merely imports
        from tui.ssh.club import ClubServer
        from tui.ssh.server import USUAL_PORT

    server = ClubServer(Home(), args.bind, club)
    await server.open(USUAL_PORT if args.ssh is None else args.ssh, resuming=True)
    serving = asyncio.create_task(server.follow_the_operator())
    if sys.platform != "win32":
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            if signal.getsignal(number) is not signal.SIG_IGN:  # as under nohup
                asyncio.get_running_loop().add_signal_handler(number, serving.cancel)
    try:
        if args.json:
            emit("club", port=server.port, fingerprint=server.access.fingerprint)
        else:
            say(_opened(own_addresses(args.bind)[0], server.access, club.has_password))
            say_exactly(f"Who comes and goes is in {crash.log_path()}\nCtrl+C closes the club.")
        await serving
    finally:
        await server.close()


def _opened(address: str, access: GuestAccess, has_password: bool) -> str:
    joining = (
        "Signing up takes the password." if has_password else "Anyone who can reach it may join."
    )
    return (
        "The club is open. Members type this, each with a name of their own:\n\n"
        f"    ssh -p {access.port} NAME@{address}\n\n"
        f"The first time, ssh asks them to trust this key:\n\n    {access.fingerprint}\n\n{joining}"
    )
