"""The command line's grammar, and the `Arguments` that parsing it gives."""

import argparse
from argparse import ArgumentParser
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NoReturn

from anthill import __version__
from anthill.options import HOUSE_RULES, MAX_ROUNDS, PRESETS, Options
from tui.cli.argument_types import (
    bind_address,
    bot_level,
    bot_levels,
    player_name,
    player_names,
    port,
    preset,
    seconds,
    whole_number,
)

_LEVELS = "random, easy, normal, hard, expert, or your own module:Class"
_AddArgument = Callable[..., object]  # the `add_argument` method of a parser or of a group


@dataclass
class Arguments:
    """A parsed command line, with the flags of every command and their defaults."""

    usage_error: Callable[[str], NoReturn]  # prints this command's usage, and exits with 2
    # The command, and its positional arguments
    command: str | None = None
    target: str | None = None  # the game id, address or file given to `join` or `resume`
    action: str | None = None  # the subcommand of `games` or `club`, such as "export"
    game: str | None = None
    file: str | None = None
    member: str = ""
    new_name: str = ""
    # The rules and the table
    rules: str = "classic"
    rounds: int | None = None
    house_rules: list[str] = field(default_factory=list)
    seed: int | None = None
    players: int | None = None
    bots: list[str] = field(default_factory=list)
    first: str | None = None
    timer: float | None = None
    humans: int | None = None
    names: list[str] = field(default_factory=list)
    # The player at this terminal, and the display
    name: str | None = None
    autoplay: str | None = None
    pace: float | None = None
    watch: bool = False
    json: bool = False
    ascii: bool = False
    plain: bool = False
    # The network
    bind: str | None = None
    port: int | None = None
    password: bool = False
    patience: float | None = None  # seconds before agreeing that a bot plays for an absent player
    ssh: int | None = None  # the port on which to serve SSH
    open_to_all: bool = False
    # Flags that only one or two commands have
    wait: float = 1.0
    verify: bool = False
    yes: bool = False
    notify: str | None = None
    month: str | None = None
    games: int = 1000
    jobs: int | None = None

    @property
    def options(self) -> Options:
        """The rules that flags ask for, on top of the preset."""
        house_rules = dict.fromkeys(self.house_rules, True)
        return Options(rounds=self.rounds, **house_rules)


def parse(argv: Sequence[str] | None = None) -> Arguments:
    """Parse a command line, by default this process's. Wrong usage exits with code 2."""
    given, unknown = build_parser().parse_known_args(argv)
    args = Arguments(**vars(given))
    if unknown:  # argparse would show the usage of `anthill` itself, which has other flags
        args.usage_error(f"unrecognized arguments: {' '.join(unknown)}")
    return args


def options_for(args: Arguments, players: int) -> Options:
    """Return the rules that the flags give. It is wrong usage if the preset has too few seats."""
    try:
        return args.options.with_preset(args.rules, players)
    except ValueError as error:
        args.usage_error(str(error))


def build_parser() -> ArgumentParser:
    """Build the parser for `anthill` and all its commands."""
    parser = ArgumentParser(
        prog="anthill",
        description="Rival ant colonies, for 2 to 4 players. With no command, it shows a menu.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"anthill {__version__}")
    parser.set_defaults(usage_error=parser.error)
    _add_display_flags(parser)
    _add_bind_flag(parser.add_argument)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    def add_command(name: str, summary: str) -> ArgumentParser:
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        # A command's own defaults would undo a flag that was given before the command.
        command.argument_default = argparse.SUPPRESS
        command.set_defaults(usage_error=command.error)
        return command

    _add_display_flags(add_command("tutorial", "learn the game in five minutes"))
    _define_play(add_command("play", "play here, against bots or friends at this keyboard"))
    _define_host(add_command("host", "open a table for friends on your network"))
    _define_join(add_command("join", "find a table and join it"))
    _define_resume(add_command("resume", "continue a saved game"))
    _define_list(add_command("list", "list the open tables on your network"))
    _define_replay(add_command("replay", "step through a saved game"))
    _define_games(add_command("games", "list your games, or export or delete one"))
    _define_review(add_command("review", "see how a finished game was won"))
    _define_club(add_command("club", "run a club, where members play with only ssh"))
    _define_simulate(add_command("simulate", "play many games among bots"))
    doctor = add_command("doctor", "check this machine, and say what to fix")
    _add_bind_flag(doctor.add_argument)
    add_command("rules", "print the rules")
    return parser


# ---- The arguments of each command


def _define_play(parser: ArgumentParser) -> None:
    _add_rules_flags(parser)
    _add_table_flags(parser)
    _add_seat_flags(parser)
    _add_display_flags(parser)
    add = parser.add_argument
    add("--humans", type=whole_number(1, 4), metavar="N", help="how many people play here")
    add("--names", type=player_names, metavar="NAME,NAME", help="those people's names")


def _define_host(parser: ArgumentParser) -> None:
    _add_rules_flags(parser)
    _add_table_flags(parser)
    _add_seat_flags(parser)
    _add_display_flags(parser)
    _add_network_flags(parser)
    _add_guest_flags(parser)


def _define_join(parser: ArgumentParser) -> None:
    _add_seat_flags(parser)
    _add_display_flags(parser)
    _add_network_flags(parser)
    parser.add_argument("target", nargs="?", metavar="GAME|ADDRESS[:PORT]")
    parser.add_argument("--watch", action="store_true", help="watch without playing")


def _define_resume(parser: ArgumentParser) -> None:
    _add_seat_flags(parser)
    _add_display_flags(parser)
    _add_network_flags(parser)
    _add_guest_flags(parser)
    parser.add_argument("target", nargs="?", metavar="GAME|FILE")


def _define_list(parser: ArgumentParser) -> None:
    parser.add_argument("--wait", type=seconds(0), metavar="SECONDS")
    parser.add_argument("--json", action="store_true", help="print each table as JSON")
    _add_bind_flag(parser.add_argument)


def _define_replay(parser: ArgumentParser) -> None:
    _add_display_flags(parser)
    parser.add_argument(
        "file", nargs="?", metavar="FILE", help="a game's file or id (default: your last game)"
    )
    add = parser.add_mutually_exclusive_group().add_argument
    add("--verify", action="store_true", help="check that the file is complete and unaltered")
    add("--json", action="store_true", help="print the position after each phase as JSON")


def _define_games(parser: ArgumentParser) -> None:
    _add_display_flags(parser)
    add = parser.add_argument
    add(
        "action",
        nargs="?",
        choices=("export", "delete"),
        default=None,
        help="what to do with a game (default: list your games)",
    )
    add("game", nargs="?", metavar="GAME", default=None, help="the game's id, from the list")
    add("file", nargs="?", metavar="FILE", default=None, help="the file to export to")
    add("--name", type=player_name, help="only this player's games, if friends share the account")
    add("--yes", action="store_true", help="delete without asking")
    add("--json", action="store_true", help="print the list as JSON, one object for each seat")


def _define_review(parser: ArgumentParser) -> None:
    _add_display_flags(parser)
    add = parser.add_argument
    add(
        "file", nargs="?", metavar="GAME|FILE", help="a game's id or file (default: your last game)"
    )
    add("--name", type=player_name, help="the player whose moves to review")
    add("--json", action="store_true", help="print the review as JSON")


def _define_club(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "action",
        nargs="?",
        choices=("members", "code", "rename", "remove"),
        default=None,
        help="what to do with the members (default: open the club)",
    )
    add("member", nargs="?", metavar="NAME", default="", help="the member")
    add("new_name", nargs="?", metavar="NEW", default="", help="their new name, for rename")
    add("--ssh", type=port, metavar="PORT", help="the port that members connect to (default: 2222)")
    _add_bind_flag(add)
    add("--password", action="store_true", help="set a password for signing up")
    _add_open_flag(add, "take sign-ups from any address, even with no password")
    add(
        "--notify",
        metavar="COMMAND",
        help="run this command when a game or challenge waits for an absent member",
    )
    add("--month", metavar="YYYY-MM", help="list the members by their wins in that month")
    add("--yes", action="store_true", help="remove without asking")
    add("--json", action="store_true", help="print JSON: the club's address, or each member")


def _define_simulate(parser: ArgumentParser) -> None:
    _add_rules_flags(parser)
    add = parser.add_argument
    add("--bots", type=bot_levels, required=True, metavar="LEVEL,LEVEL[,...]", help=_LEVELS)
    add(
        "--games",
        type=whole_number(1, 10**9),
        metavar="N",
        help="how many games to play (default: 1000)",
    )
    add(
        "--jobs",
        type=whole_number(1, 1024),
        metavar="N",
        help="how many games to play at once (default: one for each core)",
    )
    add("--json", action="store_true", help="print the results as JSON")


# ---- Flags that several commands share


def _add_rules_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("rules").add_argument
    add("--rules", type=preset, choices=PRESETS, help="a preset of house rules (default: classic)")
    add(
        "--rounds",
        type=whole_number(1, MAX_ROUNDS),
        metavar="N",
        help="stop and score after N rounds",
    )
    for name, summary in HOUSE_RULES.items():
        flag = f"--{name.replace('_', '-')}"
        add(flag, action="append_const", dest="house_rules", const=name, help=summary)
    add(
        "--seed",
        type=int,
        metavar="N",
        help="the same N gives the same dice and cards; all are told",
    )


def _add_table_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("table").add_argument
    add("--players", type=whole_number(2, 4), metavar="N", help="how many players, counting bots")
    add(
        "--bots",
        type=bot_levels,
        metavar="LEVEL[,LEVEL...]",
        help=f"add a bot for each level: {_LEVELS}",
    )
    add(
        "--first",
        type=player_name,
        metavar="NAME",
        help="who goes first (by custom, the smallest player)",
    )
    add("--timer", type=seconds(0.001), metavar="SECONDS", help="the time limit for each decision")


def _add_seat_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("seat").add_argument
    add("--name", type=player_name, help="your name (default: your login name)")
    add("--autoplay", type=bot_level, metavar="LEVEL", help="let a bot play for you")
    add("--pace", type=seconds(0), metavar="SECONDS", help="the pause before a bot's decision")
    add(
        "--json",
        action="store_true",
        help="print JSON lines instead of a screen; needs --autoplay or --watch",
    )


def _add_display_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("display").add_argument
    add("--ascii", action="store_true", help="draw with ASCII only")
    add("--plain", action="store_true", help="line by line, for screen readers and dumb terminals")


def _add_network_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("network").add_argument
    _add_bind_flag(add)
    add(
        "--port",
        type=port,
        metavar="N",
        help="the port to listen on (default: 7345, or a free one)",
    )
    add("--password", action="store_true", help="ask for the table's password")
    add(
        "--patience",
        type=seconds(0),
        metavar="SECONDS",
        help="wait this long for an absent player, then vote to let a bot play for them",
    )


def _add_guest_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("guests").add_argument
    add("--ssh", type=port, metavar="PORT", help="let guests join with ssh, on this port")
    _add_open_flag(add, "take new SSH guests from any address, even with no password")


def _add_bind_flag(add: _AddArgument) -> None:
    add(
        "--bind",
        type=bind_address,
        metavar="ADDRESS",
        help="use only this one of the machine's IP addresses",
    )


def _add_open_flag(add: _AddArgument, summary: str) -> None:
    add("--open", action="store_true", dest="open_to_all", help=summary)
