"""Choosing the code that carries out a parsed command line."""

import argparse
import asyncio
import os

from net.lan import tcp
from tui.cli import crash, doctor, games, play, replay, review, simulate, tables
from tui.cli.argument_types import bind_address
from tui.cli.arguments import Arguments
from tui.console import capabilities
from tui.console.output import say
from tui.text import rulebook


def run(args: Arguments) -> None:
    """Carry out the command. Those that need a front end go to `play.run`."""
    crash.start_logging()
    # The expert bot's matrices are too small to gain from threads. numpy's extra threads would only
    # busy-wait, and slow down games that are running on the other cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    args.bind = _choose_bind_address(args)

    match args.command:
        case "rules":
            say(rulebook.wrap_for_terminal(rulebook.full_text()))
        case "list":
            asyncio.run(tables.list_tables(args))
        case "simulate":
            simulate.run(args)
        case "club":
            from tui.cli import club  # late, since it loads the whole of the club's server

            club.run(args)
        case "doctor":
            asyncio.run(doctor.run(args.bind))
        case "replay" if args.verify:
            replay.verify(replay.find_record(args.file))
        case "replay" if args.json:
            replay.print_json(replay.find_record(args.file))
        case "games" if args.action:
            with tcp.runner() as runner:
                runner.run(games.export_or_delete(args))
        case "games" if args.json or not capabilities.has_terminal():
            games.print_list(args)
        case "review" if args.json:
            review.print_json(args)
        case _:
            if _falls_back_to_plain(args):
                args.plain = True
            play.run(args)


def _choose_bind_address(args: Arguments) -> str | None:
    """Return the address that `--bind` or else ANTHILL_BIND gives, or None for every address."""
    address = args.bind
    from_environment = os.environ.get("ANTHILL_BIND", "").strip()
    if address is None and from_environment:
        try:
            address = bind_address(from_environment)
        except argparse.ArgumentTypeError as error:
            args.usage_error(f"ANTHILL_BIND: {error}")
    return address or None


def _falls_back_to_plain(args: Arguments) -> bool:
    """Return whether to use plain mode unasked: on a dumb terminal, or for a review in a pipe."""
    if capabilities.has_terminal():
        return capabilities.is_dumb_terminal() and not args.json
    return args.command == "review"
