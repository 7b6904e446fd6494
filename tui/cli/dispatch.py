"""What each command does."""

import argparse
import asyncio
import os
from dataclasses import asdict

from net.lan import tcp
from net.session import Browser
from tui.cli import arguments, club, crash, doctor, games, play, replay, simulate
from tui.console import capabilities
from tui.console.output import emit, print_error, say
from tui.text import rulebook
from tui.text.lobby import NO_TABLES, describe_table


def run(args: arguments.Arguments) -> None:
    crash.start_logging()
    # `expert`'s sums are small. numpy's threads would only spin, and slow the other cores' games.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if args.bind is None and (chosen := os.environ.get("ANTHILL_BIND", "").strip()):
        try:
            args.bind = arguments.bind_address(chosen)
        except argparse.ArgumentTypeError as error:
            args.usage_error(f"ANTHILL_BIND: {error}")
    args.bind = args.bind or None

    match args.command:
        case "rules":
            say(rulebook.wrapped(rulebook.whole()))
        case "list":
            asyncio.run(_list(args))
        case "simulate":
            simulate.run(args)
        case "club":
            club.run(args)
        case "doctor":
            asyncio.run(doctor.examine(args.bind))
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
            games.print_review(args)
        case _:
            if capabilities.has_terminal():
                args.plain |= capabilities.is_dumb_terminal() and not args.json
            else:
                args.plain |= args.command == "review"
            play.run(args)


async def _list(args: arguments.Arguments) -> None:
    shown: set[str] = set()

    def show_new() -> None:
        for listing in browser.tables:
            info, address = listing
            if info.game in shown:
                continue
            shown.add(info.game)
            if args.json:
                emit("table", **asdict(info), address=address.host, port=address.port)
            else:
                say(describe_table(listing))

    async with Browser(args.bind) as browser:
        await browser.until(show_new, args.wait)
        for trouble in browser.troubles:
            print_error(trouble)
    if not shown and not args.json:
        say(rulebook.wrapped(NO_TABLES))
