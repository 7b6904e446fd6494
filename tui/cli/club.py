"""`anthill club`, and its operator's commands."""

import asyncio
import signal
import sys
import warnings
from contextlib import ExitStack, suppress

from net.club import Club, Ladder
from net.errors import BadFileError, RefusedError, StorageError
from net.lan.addresses import own_addresses
from net.session import Home
from net.storage.files import locked
from net.text import tidy_name
from tui.cli import crash
from tui.cli.arguments import Arguments
from tui.cli.play import password_for
from tui.console.output import complain, emit, say, say_exactly
from tui.errors import CommandError
from tui.text import club as text


def run(args: Arguments) -> None:
    _check_usage(args)
    club = Club(Home().data / "club")
    try:
        if args.action is None:
            _open(args, club)
        elif not club.folder.is_dir():
            raise CommandError(f"There is no club in {club.folder}. `anthill club` opens one.")
        elif args.action == "members":
            _list(club, args.json)
        elif args.action == "code":
            member = club.renew(args.member)
            say(f"{member.name}'s keys are forgotten, and their code is now {member.code}")
        else:
            _remove(club, args.member, args.yes)
    except RefusedError as refusal:
        raise CommandError(f"{refusal} `anthill club members` lists them.") from None


def _check_usage(args: Arguments) -> None:
    if (args.action in ("code", "remove")) != bool(args.member):
        args.usage_error(f"{args.action} takes {'no name' if args.member else 'a name'}")
    if args.action and (args.password or args.ssh is not None):
        args.usage_error(
            f"--ssh and --password are for opening the club, and not for {args.action}"
        )
    if args.json and args.member:
        args.usage_error(f"--json is not for {args.action}")


def _open(args: Arguments, club: Club) -> None:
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
            say(text.opened(own_addresses(args.bind)[0], server.access, club.has_password))
            say_exactly(f"Who comes and goes is in {crash.log_path()}\nCtrl+C closes the club.")
        await serving
    finally:
        await server.close()


def _list(club: Club, as_json: bool) -> None:
    ladder = Ladder(club)
    list(ladder.catch_up())
    for damaged in (each for each in club.members() if isinstance(each, StorageError)):
        complain(f"{damaged} `anthill club code NAME` writes it afresh.")
    rows = ladder.standings()
    for place, row in enumerate(rows, 1):
        if as_json:
            emit("member", name=row.name, games=row.games, wins=row.wins, rating=row.rating)
        else:
            say(text.standing(place, row))
    if not (rows or as_json):
        say("The club has no members yet.")


def _remove(club: Club, name: str, confirmed: bool) -> None:
    club.check_member(name)
    if not confirmed:
        say(f"Remove {tidy_name(name)}? They lose their name and their games. Type yes.")
        if (answer := sys.stdin.readline()) == "":
            raise CommandError("Nothing was done: nobody answered. Add --yes.")
        confirmed = answer.strip().lower() in ("y", "yes")
    if confirmed:
        club.remove(name)
    say(f"{tidy_name(name)} {'is removed' if confirmed else 'stays'}.")
