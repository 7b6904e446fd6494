"""The commands that sit a player at a table: which front end, and which table."""

import getpass
import os
from contextlib import suppress
from functools import partial

from anthill.chance import seed_from
from net.errors import TableError
from net.lan import tcp
from net.session import (
    Address,
    AutoplayConfig,
    Home,
    LanConfig,
    Launcher,
    Table,
    TableConfig,
    open_replay,
    parse_address,
)
from tui import settings
from tui.cli.arguments import Arguments
from tui.cli.games import record_to_review
from tui.cli.levels import load_levels
from tui.cli.replay import find_record
from tui.console import capabilities
from tui.console.output import say
from tui.errors import CommandError
from tui.flows.frontend import Frontend, TableFrontend
from tui.flows.game.table_loop import run_table
from tui.flows.lobby import joining
from tui.flows.lobby.gateway_control import GatewayControl
from tui.flows.menu import run_menu
from tui.flows.saved_games.my_games import review, run_my_games
from tui.flows.signals import run_and_serve_guests
from tui.flows.tutorial.teacher import run_tutorial
from tui.jsonl import JsonFrontend
from tui.settings import login_name


def run(args: Arguments) -> None:
    _check_usage(args)
    home = Home()
    remembered = settings.load(home.settings)
    autoplay = AutoplayConfig(args.autoplay, remembered.pace, args.patience)
    if args.pace is not None or args.json:
        autoplay.pace = args.pace or 0
    autoplay.bots |= load_levels([*args.bots, *filter(None, [args.autoplay])])
    name = args.name or remembered.name or login_name()
    launcher = Launcher(name, home, autoplay, LanConfig(args.bind, args.port), password_for(args))
    ascii_only = args.ascii or not capabilities.supports_utf8()

    frontend = JsonFrontend() if args.json else make_frontend(remembered, args.plain, ascii_only)
    autoplay.on_timeout = frontend.audience.adviser
    guests = GatewayControl(home, args.open_to_all)
    frontend.guests = guests
    with tcp.runner() as runner:
        command = partial(run_command, frontend, launcher, args)
        runner.run(run_and_serve_guests(frontend, guests, command))
    if frontend.farewell and not args.json:
        with suppress(OSError):
            say(frontend.farewell, ascii_only)


def make_frontend(remembered: settings.Settings, plain: bool, ascii_only: bool) -> Frontend:
    if plain:
        from tui.plain.frontend import PlainFrontend

        return PlainFrontend(remembered, ascii_only)
    from tui.screen.frontend import ScreenFrontend

    return ScreenFrontend(remembered, ascii_only)


def _check_usage(args: Arguments) -> None:
    if args.json and not (args.autoplay or args.watch):
        args.usage_error("--json has no screen to ask you on: add --autoplay LEVEL or --watch")
    if args.json and args.plain:
        args.usage_error("choose one of --json and --plain")
    if args.watch and args.autoplay:
        args.usage_error("a watcher has no decisions for --autoplay to take")
    named = len(args.names)
    if args.humans and named > args.humans:
        args.usage_error(f"--names has {named} names, and --humans is {args.humans}")
    seated = (args.humans or named or 1) + len(args.bots)
    if seated > (args.players or 4):
        args.usage_error(f"{seated} people and bots do not fit in {args.players or 4} seats")
    if args.command == "join" and args.target is not None:
        try:
            parse_address(args.target)
        except ValueError as error:
            args.usage_error(str(error))
    if not (args.json or args.plain or capabilities.has_terminal()):
        args.usage_error(
            "there is no terminal to draw on. Over SSH, use `ssh -t`. Leave standard error "
            "unredirected, or add --plain"
        )


def password_for(args: Arguments, prompt: str = "The table's password: ") -> str:
    password = os.environ.get("ANTHILL_PASSWORD", "")
    if args.password and not password:
        if not capabilities.is_terminal(0):
            args.usage_error("--password asks at a terminal; without one, set ANTHILL_PASSWORD")
        with suppress(EOFError, UnicodeError):
            password = getpass.getpass(prompt)
        if not password:
            raise CommandError("No password was typed.")
    return password


async def run_command(frontend: TableFrontend, launcher: Launcher, args: Arguments) -> None:
    if args.command in ("play", "host", "join", "resume"):
        await _play_at_table(frontend, launcher, args)
        return
    assert isinstance(frontend, Frontend), "--json is handled earlier for the other commands"
    if args.command is None:
        await run_menu(frontend, launcher)
        return
    if args.command == "tutorial":
        await run_tutorial(frontend, launcher)
        return
    if args.command == "replay":
        await frontend.replay(find_record(args.file))
        return
    await _look_back(frontend, launcher, args)


async def _play_at_table(frontend: TableFrontend, launcher: Launcher, args: Arguments) -> None:
    table = await _find_table(frontend, launcher, args)  # first: a lingering host has the SSH port
    try:
        if frontend.guests and args.ssh is not None:
            await frontend.guests.open(table, args.ssh)
        await run_table(frontend, launcher, table)
    finally:
        await table.close()


async def _look_back(frontend: Frontend, launcher: Launcher, args: Arguments) -> None:
    if args.command == "games":
        await run_my_games(frontend, launcher, args.name)
    else:
        replay = open_replay(record_to_review(args.file, args.name))
        await review(frontend, launcher, replay, args.name)


async def _join(frontend: TableFrontend, launcher: Launcher, args: Arguments) -> Table:
    try:
        return await joining.join(frontend, launcher, args.target, args.watch, args.name)
    except TableError as error:
        if not (args.port and args.target) or parse_address(args.target).port == args.port:
            raise
        meant = Address(parse_address(args.target).host, args.port)
        raise type(error)(
            f"{error}\n--port is where you listen. To call that port instead: anthill join {meant}"
        ) from None


async def _find_table(frontend: TableFrontend, launcher: Launcher, args: Arguments) -> Table:
    if args.command == "join":
        return await _join(frontend, launcher, args)
    if args.command == "resume":
        return await joining.resume(frontend, launcher, args.target, args.name)
    seed = b"" if args.seed is None else seed_from(args.seed)
    config = TableConfig(
        args.rules,
        args.options,
        args.players,
        tuple(args.bots),
        args.first or "",
        seed,
        args.timer,
    )
    if args.command == "play":
        names = args.names or [launcher.name]
        names += [f"Player {n + 1}" for n in range(len(names), args.humans or 1)]
        return await launcher.play(config, names)
    return await launcher.host(config)
