"""`anthill club` with no action: open the club, and serve it until it is stopped."""

import asyncio
import os
import shlex
import shutil
import signal
import sys
import time
import warnings
from contextlib import AsyncExitStack, suppress
from pathlib import Path

from net.club import Club
from net.club.service import NotifyHook, RefereeServer, running_club
from net.lan.addresses import is_unavailable, own_addresses
from net.session import GuestAccess, Home
from tui.cli import crash
from tui.cli.arguments import Arguments
from tui.cli.password import read_password
from tui.console.output import emit, print_error, say, say_verbatim
from tui.errors import CommandError
from tui.visitor_program import VISITOR_PROGRAM

_ADDRESS_POLL_SECONDS = 0.5


def open_club(args: Arguments, folder: Path) -> None:
    """Run the club until a signal closes it."""
    if sys.platform == "win32":
        raise CommandError("Windows cannot run a club, because it has no pseudo-terminals.")
    notify_command = _notify_command(args)
    password = read_password(args, "The password for signing up: ")
    with running_club(folder) as club:
        if password:
            club.set_password(password)
            _report_new_password(club)
        if args.bind:
            _wait_for_address(args.bind)
        with suppress(asyncio.CancelledError):
            asyncio.run(_serve(args, club, notify_command))


def _notify_command(args: Arguments) -> list[str]:
    """Return the words of `--notify` or else of ANTHILL_NOTIFY. There are none if it is not set."""
    source = "--notify"
    command = args.notify
    if command is None:
        source = "ANTHILL_NOTIFY"
        command = os.environ.get(source, "")
    try:
        words = shlex.split(command)
    except ValueError as error:
        args.usage_error(f"{source} cannot be split into words: {str(error).lower()}")
    if words:
        words[0] = os.path.expanduser(words[0])  # noqa: PTH111  # `Path` would drop a leading ./
        if not shutil.which(words[0]):
            print_error(f"{source} names {words[0]}, which cannot be run. The club opens anyway.")
    return words


def _report_new_password(club: Club) -> None:
    """Say that a password was set, since ANTHILL_PASSWORD may have been meant for a table."""
    path = club.password_file
    if os.environ.get("ANTHILL_PASSWORD"):
        notice = (
            "The club has set its password from ANTHILL_PASSWORD, and keeps it from now on.\n"
            f"To remove it, unset that variable and delete {path}"
        )
    else:
        notice = f"The club keeps this password from now on. To remove it, delete {path}"
    print(notice, file=sys.stderr, flush=True)


def _wait_for_address(address: str) -> None:
    """Wait until this machine has `address`. At boot, the club may start before the network."""
    if is_unavailable(address):
        print_error(f"Waiting for {address}, which is not one of this machine's addresses yet.")
    while is_unavailable(address):
        time.sleep(_ADDRESS_POLL_SECONDS)


async def _serve(args: Arguments, club: Club, notify_command: list[str]) -> None:
    """Run the SSH server alongside the referee, which keeps track of the club's games."""
    async with AsyncExitStack() as stack:
        notify = None
        if notify_command:
            hook = await stack.enter_async_context(NotifyHook(notify_command))
            notify = hook.post
        referee = await stack.enter_async_context(RefereeServer(club, notify=notify))
        await _serve_ssh(args, club, referee)


async def _serve_ssh(args: Arguments, club: Club, referee: RefereeServer) -> None:
    # Importing asyncssh gives warnings about old ciphers, even though they are not used.
    with warnings.catch_warnings(action="ignore"):
        from net.ssh.club import ClubServer
        from net.ssh.server import USUAL_PORT

    server = ClubServer(Home(), args.bind, VISITOR_PROGRAM, club, referee, args.open_to_all)
    port = USUAL_PORT if args.ssh is None else args.ssh
    await server.open(port, wait_for_port=True)
    serving = asyncio.create_task(server.end_revoked_sessions())
    _cancel_on_signals(serving)
    try:
        if args.json:
            emit("club", port=server.port, fingerprint=server.access.fingerprint)
        else:
            say(_describe_how_to_connect(own_addresses(args.bind)[0], server.access))
            say(_describe_who_can_sign_up(club.has_password, args.open_to_all))
            say_verbatim(f"Visits are logged in {crash.log_path()}\nCtrl+C closes the club.")
        await serving
    finally:
        await server.close()


def _cancel_on_signals(task: asyncio.Task[None]) -> None:
    if sys.platform != "win32":
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            if signal.getsignal(number) is not signal.SIG_IGN:  # nohup, for one, ignores SIGHUP
                asyncio.get_running_loop().add_signal_handler(number, task.cancel)


def _describe_how_to_connect(address: str, access: GuestAccess) -> str:
    return (
        "The club is open. Members type this, each with a name of their own:\n\n"
        f"    ssh -p {access.port} NAME@{address}\n\n"
        f"The first time, ssh asks them to trust this key:\n\n    {access.fingerprint}\n"
    )


def _describe_who_can_sign_up(has_password: bool, open_to_all: bool) -> str:
    if has_password:
        return "Newcomers can sign up from anywhere, with the password."
    if open_to_all:
        return "Anyone who can reach this port can sign up."
    return (
        "Newcomers can sign up only from this machine's own network. Members can connect\n"
        "from anywhere. Behind a tunnel or proxy everyone looks local, so use --password."
    )
