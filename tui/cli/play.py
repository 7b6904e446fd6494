"""The commands that sit a player at a table: which front end, which player, which table."""

import argparse
import asyncio
import getpass
import os
import signal
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from anthill.chance import seed_from
from net.errors import TableError
from net.lan.addresses import parse_address
from net.session.bot_runner import Habits
from net.session.launcher import Player, Wishes
from net.session.table import Lan, Table
from net.storage.home import Home
from net.text import tidy_name
from tui import settings
from tui.cli.dispatch import options_of
from tui.cli.levels import load_levels
from tui.cli.replay import find_record
from tui.console import capabilities as terminal
from tui.console.output import say
from tui.flows import joining as flow
from tui.flows.joining import CancelledByPlayerError, Front
from tui.jsonl import Headless

Args = argparse.Namespace


def run(args: Args) -> None:
    _check_usage(args)
    home = Home()
    remembered = settings.load(home.settings)
    habits = Habits(args.autoplay, remembered.pace, args.patience)
    if args.pace is not None or args.json:
        habits.pace = args.pace or 0
    habits.bots |= load_levels([*(args.bots or []), *filter(None, [args.autoplay])])
    name = args.name or remembered.name or login_name()
    player = Player(name, home, habits, Lan(args.bind, args.port), _password(args))
    ascii_only = bool(args.ascii) or not terminal.speaks_utf8()

    front = Headless() if args.json else front_for(remembered, args.plain, ascii_only)
    if args.ssh is None:
        asyncio.run(until_told_to_stop(front, partial(_errand, front, player, args)))
    else:
        from tui.flows.hosting import serve

        asyncio.run(serve(front, player, args.ssh, partial(_find_table, front, player, args)))
    if front.farewell and not args.json:
        with suppress(OSError):
            say(front.farewell, ascii_only)


def front_for(remembered: settings.Settings, plain: bool, ascii_only: bool) -> Front:
    if plain:
        from tui.plain.front import Plain

        return Plain(remembered, ascii_only)
    from tui.screen.front import ScreenFront

    return ScreenFront(remembered, ascii_only)


def login_name() -> str:
    try:
        return tidy_name(getpass.getuser()) or "ant"
    except (KeyError, OSError):
        return "ant"


def _check_usage(args: Args) -> None:
    if args.json and not (args.autoplay or args.watch):
        args.usage_error("--json has no screen to ask you on: add --autoplay LEVEL or --watch")
    if args.json and args.plain:
        args.usage_error("choose one of --json and --plain")
    if args.watch and args.autoplay:
        args.usage_error("a watcher has no decisions for --autoplay to take")
    seated = (args.humans or 1) + len(args.bots or [])
    if seated > (args.players or 4):
        args.usage_error(f"{seated} people and bots do not fit in {args.players or 4} seats")
    if args.command == "join" and args.target is not None:
        try:
            parse_address(args.target)
        except ValueError as error:
            args.usage_error(str(error))
    if not (args.json or args.plain or terminal.present()):
        args.usage_error(
            "there is no terminal to draw on. Over SSH, use `ssh -t`. Leave standard error "
            "unredirected, or add --plain"
        )


def _password(args: Args) -> str:
    password = os.environ.get("ANTHILL_PASSWORD", "")
    if args.password and not password:
        if not os.isatty(0):
            args.usage_error("--password asks at a terminal; without one, set ANTHILL_PASSWORD")
        with suppress(EOFError, UnicodeError):
            password = getpass.getpass("The table's password: ")
        if not password:
            raise TableError("No password was typed.")
    return password


def on_ending_signal(handle: Callable[[int], object]) -> None:
    if sys.platform != "win32":
        for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, handle, number)


async def until_told_to_stop(front: Front, errand: Callable[[], Awaitable[None]]) -> int | None:
    """A signal is a way of leaving: all is closed and restored as usual. Returns the signal."""
    task, received = asyncio.ensure_future(front.run(errand)), None

    def stop(number: int) -> None:
        nonlocal received
        if received is None:  # twice would cut the goodbyes short
            front.interrupt(task)
        received = number

    on_ending_signal(stop)
    with suppress(asyncio.CancelledError, CancelledByPlayerError, EOFError):
        await task
    return received


async def _errand(front: Front, player: Player, args: Args) -> None:
    if args.command is None:
        from tui.flows.menu import menu

        await menu(front, player)
        return
    if args.command == "tutorial":
        from tui.flows.tutorial import teach

        await teach(front, player)
        return
    if args.command == "replay":
        await front.replay(find_record(args.file))
        return
    await flow.stay(front, player, await _find_table(front, player, args))


async def _find_table(front: Front, player: Player, args: Args) -> Table:
    if args.command == "join":
        return await flow.join(front, player, args.target, args.watch, args.name)
    if args.command == "resume":
        return await flow.resume(front, player, args.target, args.name)
    seed = b"" if args.seed is None else seed_from(args.seed)
    wishes = Wishes(
        args.rules or "classic",
        options_of(args),
        args.players,
        tuple(args.bots or ()),
        args.first or "",
        seed,
        args.timer,
    )
    if args.command == "play":
        return await player.play(wishes, args.humans or 1)
    return await player.host(wishes)
