"""What each command does."""

import argparse
import asyncio
import gc
import os
from dataclasses import asdict

from tui.cli import arguments, crash
from tui.console import capabilities
from tui.console.output import complain, emit, say
from tui.text import rulebook

Args = argparse.Namespace


def run(args: Args) -> None:
    crash.start_logging()
    # `expert`'s sums are small. numpy's threads would only spin, and slow the other cores' games.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if args.bind is None and (chosen := os.environ.get("ANTHILL_BIND", "").strip()):
        try:
            args.bind = arguments.bind_address(chosen)
        except argparse.ArgumentTypeError as error:
            args.usage_error(f"ANTHILL_BIND: {error}")
    args.bind = args.bind or None

    if args.command == "rules":
        say(rulebook.wrapped(rulebook.whole()))
    elif args.command == "list":
        asyncio.run(_list(args))
    elif args.command == "simulate":
        from tui.cli import simulate

        simulate.run(args)
    elif args.command == "doctor":
        from tui.cli import doctor

        asyncio.run(doctor.examine(args.bind))
    elif args.command == "replay" and (args.verify or args.json):
        from tui.cli import replay

        (replay.verify if args.verify else replay.print_json)(replay.find_record(args.file))
    elif args.command == "games" and (args.action or args.json or not capabilities.present()):
        _games(args)
    elif args.command == "review" and args.json:
        from net.session import open_replay
        from tui.cli.games import print_review, record_to_review
        from tui.flows.my_games import reviewable

        print_review(reviewable(open_replay(record_to_review(args.file, args.name)), args.name))
    else:
        # Starting up makes many objects and no garbage, and looking for it took a tenth longer.
        gc.disable()  # `play` turns it on again
        from tui.cli import play

        args.plain = args.plain or (
            capabilities.dumb() and capabilities.present() and not args.json
        )
        args.plain = args.plain or (args.command == "review" and not capabilities.present())
        play.run(args)


def _games(args: Args) -> None:
    from tui.cli import games

    if args.action and args.game is None:
        args.usage_error(f"name the game to {args.action}: `anthill games` lists them")
    if args.action == "delete" and args.file:
        args.usage_error("delete takes one game")
    if args.action and args.json:
        args.usage_error(f"--json is for the list, and not for {args.action}")
    if args.action:
        asyncio.run(games.export_or_delete(args))
    else:
        games.print_list(args)


async def _list(args: Args) -> None:
    from net.session import Browser
    from tui.text.lobby import NO_TABLES, describe_table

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
            complain(trouble)
    if not shown and not args.json:
        say(rulebook.wrapped(NO_TABLES))
