"""The command line's grammar, and the `Arguments` that it gives."""

import argparse
import ipaddress
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NoReturn

from anthill import __version__
from anthill.options import HOUSE_RULES, MAX_ROUNDS, PRESETS, Options
from net.limits import MAX_NAME_LENGTH
from net.text import clean_name, too_long

Parser = argparse.ArgumentParser
_LEVELS = "random, easy, normal, hard, expert or module:Class"


@dataclass
class Arguments:
    """Every command's flags. One that was not given has its default here."""

    usage_error: Callable[[str], NoReturn]  # prints this command's usage, and exits with 2
    command: str | None = None
    target: str | None = None
    action: str | None = None
    game: str | None = None
    file: str | None = None
    member: str = ""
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
    # The seat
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
    patience: float | None = None
    ssh: int | None = None
    open_to_all: bool = False
    # Each for one command
    wait: float = 1.0
    verify: bool = False
    yes: bool = False
    games: int = 1000
    jobs: int | None = None

    @property
    def options(self) -> Options:
        return Options(rounds=self.rounds, **dict.fromkeys(self.house_rules, True))


def _whole(least: int, most: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        try:
            if least <= (number := int(text)) <= most:
                return number
        except ValueError:
            pass
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from {least} to {most}")

    return parse


def _seconds(least: float) -> Callable[[str], float]:
    def parse(text: str) -> float:
        try:
            seconds = float(text)
        except ValueError:
            seconds = math.nan
        if not least <= seconds <= 86_400:
            raise argparse.ArgumentTypeError(f"{text!r} is not from {least:g} to 86400 seconds")
        return seconds

    return parse


def _name(text: str) -> str:
    if not clean_name(text) or too_long(text):
        raise argparse.ArgumentTypeError(f"a name has 1 to {MAX_NAME_LENGTH} characters")
    return clean_name(text)


def _names(text: str) -> list[str]:
    return [_name(name) for name in text.split(",")]


def _level(text: str) -> str:
    return text.strip() if ":" in text else text.strip().lower()


def _levels(text: str) -> list[str]:
    return [_level(level) for level in text.split(",") if level.strip()]


def bind_address(text: str) -> str:
    """Empty for every address, which is how `0.0.0.0` and `::` are meant."""
    try:
        address = ipaddress.ip_address(text.strip().strip("[]").replace("localhost", "127.0.0.1"))
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not an IP address") from None
    return "" if address.is_unspecified else str(address)


def _rules(parser: Parser) -> None:
    add = parser.add_argument_group("rules").add_argument
    add("--rules", type=_level, choices=PRESETS, help="the preset (default: classic)")
    add("--rounds", type=_whole(1, MAX_ROUNDS), metavar="N", help="stop and score after N rounds")
    for name, gloss in HOUSE_RULES.items():
        flag = f"--{name.replace('_', '-')}"
        add(flag, action="append_const", dest="house_rules", const=name, help=gloss)
    add("--seed", type=int, metavar="N", help="fix all chance; the whole table is told")


def _table(parser: Parser) -> None:
    _rules(parser)
    add = parser.add_argument_group("table").add_argument
    add("--players", type=_whole(2, 4), metavar="N", help="seats, bots included")
    add("--bots", type=_levels, metavar="LEVEL[,LEVEL...]", help=f"each one {_LEVELS}")
    add("--first", type=_name, metavar="NAME", help="the smallest player, who goes first")
    add("--timer", type=_seconds(0.001), metavar="SECONDS", help="time for each decision")


def _looks(parser: Parser) -> None:
    add = parser.add_argument_group("display").add_argument
    add("--ascii", action="store_true", help="draw with ASCII only")
    add("--plain", action="store_true", help="line by line, for screen readers and dumb terminals")


def _seat(parser: Parser) -> None:
    add = parser.add_argument_group("seat").add_argument
    add("--name", type=_name, help="your name (default: your login name)")
    add("--autoplay", type=_level, metavar="LEVEL", help="let a bot take your decisions")
    add("--pace", type=_seconds(0), metavar="SECONDS", help="the pause before a bot's decision")
    add("--json", action="store_true", help="JSON lines and no screen; needs --autoplay or --watch")
    _looks(parser)


def _bind(add: Callable[..., object]) -> None:
    add("--bind", type=bind_address, metavar="ADDRESS", help="use this address of ours alone")


def _lan(parser: Parser) -> None:
    add = parser.add_argument_group("network").add_argument
    _bind(add)
    add("--port", type=_whole(0, 65535), metavar="N", help="default: 7345, or else a free one")
    add("--password", action="store_true", help="ask for the table's password")
    add("--patience", type=_seconds(0), metavar="SECONDS", help="then agree to a stand-in")


def _gateway(parser: Parser) -> None:
    add = parser.add_argument_group("guests").add_argument
    add("--ssh", type=_whole(0, 65535), metavar="PORT", help="also serve the table over SSH")
    _open_to_all(add, "take new SSH guests from any address, even with no password")


def _open_to_all(add: Callable[..., object], summary: str) -> None:
    add("--open", action="store_true", dest="open_to_all", help=summary)


def parser() -> Parser:
    top = Parser(
        prog="anthill",
        description="Rival ant colonies, for 2 to 4 players. With no command, it shows a menu.",
        allow_abbrev=False,
    )
    top.add_argument("--version", action="version", version=f"anthill {__version__}")
    top.set_defaults(usage_error=top.error)
    _looks(top)
    _bind(top.add_argument)
    commands = top.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, summary: str, *groups: Callable[[Parser], None]) -> Parser:
        sub = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        sub.argument_default = argparse.SUPPRESS  # or it would undo a flag before the command
        sub.set_defaults(usage_error=sub.error)
        for group in groups:
            group(sub)
        return sub

    command("tutorial", "learn the game in five minutes", _looks)

    play = command("play", "play at this terminal, against bots or sharing it", _table, _seat)
    play.add_argument("--humans", type=_whole(1, 4), metavar="N", help="people at this keyboard")
    play.add_argument("--names", type=_names, metavar="NAME,NAME", help="and what they are called")

    command("host", "open a table on the LAN", _table, _seat, _lan, _gateway)

    join = command("join", "find a table and join it", _seat, _lan)
    join.add_argument("target", nargs="?", metavar="GAME|ADDRESS[:PORT]")
    join.add_argument("--watch", action="store_true", help="watch, with no seat")

    resume = command("resume", "take your seat back in a saved game", _seat, _lan, _gateway)
    resume.add_argument("target", nargs="?", metavar="GAME|FILE")

    tables = command("list", "list the tables on the LAN")
    tables.add_argument("--wait", type=_seconds(0), metavar="SECONDS")
    tables.add_argument("--json", action="store_true", help="one JSON object for each table")
    _bind(tables.add_argument)

    replay = command("replay", "step through a recorded game", _looks)
    replay.add_argument("file", nargs="?", metavar="FILE", help="or a game id; default: your last")
    either = replay.add_mutually_exclusive_group().add_argument
    either("--verify", action="store_true", help="check every signature, hash and move")
    either("--json", action="store_true", help="print the state after every phase")

    add = command("games", "list your games, or export or delete one", _looks).add_argument
    add("action", nargs="?", choices=("export", "delete"), default=None)
    add("game", nargs="?", metavar="GAME", default=None)
    add("file", nargs="?", metavar="FILE", default=None, help="to export to")
    add("--name", type=_name, help="whose games, on an account that friends share")
    add("--yes", action="store_true", help="delete without asking")
    add("--json", action="store_true", help="one JSON object for each seat")

    add = command("review", "see how a finished game was won", _looks).add_argument
    add("file", nargs="?", metavar="GAME|FILE", help="default: your last")
    add("--name", type=_name, help="whose choices to judge")
    add("--json", action="store_true", help="print the chances and the turning points")

    add = command("club", "keep a club open, where everyone else needs only ssh").add_argument
    add(
        "action",
        nargs="?",
        choices=("members", "code", "remove"),
        default=None,
        help="list the members, give one a new code, or remove one; by default, open the club",
    )
    add("member", nargs="?", metavar="NAME", default="", help="to give a new code to, or to remove")
    add("--ssh", type=_whole(0, 65535), metavar="PORT", help="default: 2222")
    _bind(add)
    add("--password", action="store_true", help="set the password that signing up takes")
    _open_to_all(add, "take sign-ups from any address, even with no password")
    add("--yes", action="store_true", help="remove without asking")
    add("--json", action="store_true", help="one JSON object once it listens, or for each member")

    add = command("simulate", "play many games among bots", _rules).add_argument
    add("--bots", type=_levels, required=True, metavar="LEVEL,LEVEL[,...]", help=_LEVELS)
    add("--games", type=_whole(1, 10**9), metavar="N", help="default: 1000")
    add("--jobs", type=_whole(1, 1024), metavar="N", help="default: one for each core")
    add("--json", action="store_true", help="one JSON object")

    _bind(command("doctor", "check this machine, and say what to mend").add_argument)
    command("rules", "print the rules")
    return top


def parse(argv: Sequence[str] | None = None) -> Arguments:
    given, unknown = parser().parse_known_args(argv)
    args = Arguments(**vars(given))
    if unknown:  # argparse would show the usage of `anthill` itself, which has other flags
        args.usage_error(f"unrecognized arguments: {' '.join(unknown)}")
    return args
