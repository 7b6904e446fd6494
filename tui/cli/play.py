"""The commands that need a front end: the menu, `play`, `host`, `join`, `resume` and the like."""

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
from tui.cli.advice import describe_with_advice
from tui.cli.arguments import Arguments, options_for
from tui.cli.levels import load_levels
from tui.cli.password import read_password
from tui.cli.replay import find_record
from tui.cli.review import find_record_to_review
from tui.console import capabilities
from tui.console.output import say
from tui.errors import CommandError
from tui.flows.frontend import Frontend, TableFrontend
from tui.flows.game.table_loop import run_table
from tui.flows.lobby import joining
from tui.flows.lobby.gateway_control import GatewayControl
from tui.flows.menu import run_menu
from tui.flows.saved_games.my_games import run_my_games, run_review
from tui.flows.signals import run_and_serve_guests
from tui.flows.tutorial.teacher import run_tutorial
from tui.jsonl import JsonFrontend
from tui.settings import Settings


def run(args: Arguments) -> None:
    """Set up a front end, run the command on it, and print its parting message."""
    _check_usage(args)
    home = Home()
    saved_settings = settings.load(home.settings)
    autoplay = _make_autoplay_config(args, saved_settings)
    name = args.name or saved_settings.name or settings.login_name()
    password = read_password(args, "The table's password: ")
    launcher = Launcher(name, home, autoplay, LanConfig(args.bind, args.port), password)
    ascii_only = args.ascii or not capabilities.supports_utf8()

    frontend: TableFrontend
    if args.json:
        frontend = JsonFrontend()
    else:
        frontend = make_frontend(saved_settings, args.plain, ascii_only)
    autoplay.on_timeout = frontend.audience.adviser
    guests = GatewayControl(home, args.open_to_all)
    frontend.guests = guests
    with tcp.runner() as runner:
        command = partial(run_command, frontend, launcher, args)
        runner.run(run_and_serve_guests(frontend, guests, command))
    if frontend.farewell and not args.json:
        with suppress(OSError):
            say(frontend.farewell, ascii_only)


def make_frontend(saved_settings: Settings, plain: bool, ascii_only: bool) -> Frontend:
    """Make plain mode or the screen. Only the chosen one is imported, as Textual loads slowly."""
    if plain:
        from tui.plain.frontend import PlainFrontend

        return PlainFrontend(saved_settings, ascii_only)
    from tui.screen.frontend import ScreenFrontend

    return ScreenFrontend(saved_settings, ascii_only)


def _make_autoplay_config(args: Arguments, saved_settings: Settings) -> AutoplayConfig:
    if args.pace is not None:
        pace = args.pace
    elif args.json:
        pace = 0
    else:
        pace = saved_settings.pace
    levels = list(args.bots)
    if args.autoplay:
        levels.append(args.autoplay)
    return AutoplayConfig(
        level=args.autoplay, pace=pace, patience=args.patience, bots=load_levels(levels)
    )


def _check_usage(args: Arguments) -> None:
    if args.json and not (args.autoplay or args.watch):
        args.usage_error("--json has no screen to ask you on: add --autoplay LEVEL or --watch")
    if args.json and args.plain:
        args.usage_error("choose one of --json and --plain")
    if args.watch and args.autoplay:
        args.usage_error("choose one of --watch and --autoplay")
    _check_seats(args)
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


def _check_seats(args: Arguments) -> None:
    named = len(args.names)
    if args.humans and named > args.humans:
        args.usage_error(f"--names has {named} names, and --humans is {args.humans}")
    people = args.humans or named or 1
    seats_needed = people + len(args.bots)
    seats = args.players or 4
    if seats_needed > seats:
        args.usage_error(f"{seats_needed} people and bots do not fit in {seats} seats")
    options_for(args, players=max(2, seats_needed, args.players or 0))


async def run_command(frontend: TableFrontend, launcher: Launcher, args: Arguments) -> None:
    """Run the command on a front end that is ready."""
    if args.command in ("play", "host", "join", "resume"):
        await _play_at_table(frontend, launcher, args)
        return
    assert isinstance(frontend, Frontend), "--json is handled earlier for the other commands"
    match args.command:
        case None:
            await run_menu(frontend, launcher)
        case "tutorial":
            await run_tutorial(frontend, launcher)
        case "replay":
            await frontend.replay(open_replay(find_record(args.file)))
        case "games":
            await run_my_games(frontend, launcher, args.name)
        case "review":
            replay = open_replay(find_record_to_review(args.file, args.name))
            await run_review(frontend, launcher, replay, args.name)


async def _play_at_table(frontend: TableFrontend, launcher: Launcher, args: Arguments) -> None:
    # Open the table before the SSH server. Resuming a seat ends any earlier process that is playing
    # it, and that process may be holding the SSH port.
    table = await _open_table(frontend, launcher, args)
    try:
        if frontend.guests and args.ssh is not None:
            await frontend.guests.open(table, args.ssh)
        await run_table(frontend, launcher, table)
    finally:
        await table.close()


async def _open_table(frontend: TableFrontend, launcher: Launcher, args: Arguments) -> Table:
    match args.command:
        case "play":
            return await launcher.play(_make_table_config(args), _name_people(args, launcher.name))
        case "host":
            return await launcher.host(_make_table_config(args))
        case "join":
            return await _join(frontend, launcher, args)
        case "resume":
            return await joining.resume(frontend, launcher, args.target, args.name)
        case _:
            raise AssertionError(f"{args.command} opens no table")


def _make_table_config(args: Arguments) -> TableConfig:
    seed = b"" if args.seed is None else seed_from(args.seed)
    return TableConfig(
        preset=args.rules,
        extras=args.options,
        players=args.players,
        bots=tuple(args.bots),
        first=args.first or "",
        seed=seed,
        timer=args.timer,
    )


def _name_people(args: Arguments, own_name: str) -> list[str]:
    """Return a name for each person at this keyboard, making up those that were not given."""
    names = list(args.names) or [own_name]
    while len(names) < (args.humans or 1):
        names.append(f"Player {len(names) + 1}")
    return names


async def _join(frontend: TableFrontend, launcher: Launcher, args: Arguments) -> Table:
    """Join a table. On failure, explain `--port` if it may have been meant as the host's port."""
    try:
        return await joining.join(frontend, launcher, args.target, args.watch, args.name)
    except TableError as error:
        if not args.port or not args.target:
            raise
        called = parse_address(args.target)
        if called.port == args.port:
            raise
        meant = Address(called.host, args.port)
        raise CommandError(
            f"{describe_with_advice(error)}\n"
            f"--port sets your own port. To connect to that port instead: anthill join {meant}"
        ) from None
