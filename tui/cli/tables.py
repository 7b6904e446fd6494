"""`anthill list`: the tables that are announced on the LAN."""

from dataclasses import asdict

from net.session import Browser, Listing
from tui.cli.arguments import Arguments
from tui.console.output import emit, print_error, say
from tui.text import rulebook
from tui.text.lobby import NO_TABLES, describe_table
from tui.text.network import describe_search_errors


async def list_tables(args: Arguments) -> None:
    """Look for tables for `--wait` seconds, and print each as soon as it is found."""
    printed_games: set[str] = set()

    def print_new_tables() -> None:
        for listing in browser.tables:
            if listing.info.game not in printed_games:
                printed_games.add(listing.info.game)
                _print_table(listing, args.json)

    async with Browser(args.bind) as browser:
        # `until` calls this at each change. It returns None, so the wait runs its whole time.
        await browser.until(print_new_tables, args.wait)
        for problem in describe_search_errors(browser):
            print_error(problem)
    if not printed_games and not args.json:
        say(rulebook.wrap_for_terminal(NO_TABLES))


def _print_table(listing: Listing, as_json: bool) -> None:
    if as_json:
        address = listing.address
        emit("table", **asdict(listing.info), address=address.host, port=address.port)
    else:
        say(describe_table(listing))
