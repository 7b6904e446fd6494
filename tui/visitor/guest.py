"""The process that serves a host's SSH guest. It shows no menu, and joins the host's table.

Each guest has a *home*, a folder on the host's disk that holds their saved seats. It is found by
the guest's name and SSH key. A guest with no key is given a secret *code* to use instead.
"""

import asyncio
import secrets
import shutil
from contextlib import suppress

from net import limits
from net.errors import GUEST_NOT_NEARBY, TableError
from net.session import ID_LETTERS, AutoplayConfig, Home, LanConfig, Launcher, Table, ask_table
from net.ssh.ticket import GuestTicket
from tui.errors import CancelledByPlayerError, CommandError
from tui.flows.frontend import Frontend
from tui.flows.game.table_loop import run_table
from tui.flows.lobby import joining
from tui.flows.permissions import GUEST
from tui.settings import Settings
from tui.text import status
from tui.visitor.serving import serve

_CODE_LENGTH = 8


def main(ticket: GuestTicket, wants_plain: bool) -> int:
    """Serve one guest, and return the exit code."""
    tables: list[Table] = []
    return serve(
        visit=lambda frontend: _visit(frontend, ticket, tables),
        tables=tables,
        settings=Settings(),
        wants_plain=wants_plain,
        hidden_folder=ticket.folder,
    )


async def _visit(frontend: Frontend, ticket: GuestTicket, tables: list[Table]) -> None:
    """Seat the guest, and run their table. Each table that is opened is added to `tables`."""
    frontend.permissions = GUEST
    home = None
    try:
        async with asyncio.timeout(limits.SSH_ANSWER_SECONDS):
            home = await _find_home(frontend, ticket)
            autoplay = AutoplayConfig(pace=frontend.settings.pace)
            lan = LanConfig(ticket.bind, 0)
            launcher = Launcher(ticket.name, home, autoplay, lan, opened=tables.append)
            table = await _take_seat(frontend, launcher, ticket)
        await run_table(frontend, launcher, table)
    except TimeoutError:
        raise CommandError("That took too long: connect again.") from None
    finally:
        frontend.farewell = _farewell(ticket, tables)
        if home:
            _remove_home_if_unused(ticket, home)


async def _find_home(frontend: Frontend, ticket: GuestTicket) -> Home:
    """Return the guest's home. It is found by their SSH key, or if they have none, by a code."""
    if ticket.fingerprint:
        return Home(ticket.home())
    if ticket.may_have_seat():
        with suppress(CancelledByPlayerError):  # an empty answer: a new guest with the same name
            return await _ask_for_code(frontend, ticket)
    if not ticket.may_be_new:
        raise CommandError(GUEST_NOT_NEARBY)
    code = await _issue_code(frontend)
    return Home(ticket.home(code))


async def _ask_for_code(frontend: Frontend, ticket: GuestTicket) -> Home:
    """Ask for the code of a seat in this game, and return the home that holds that seat."""
    question = f"{ticket.name} has a seat here. Type its code, or just Enter if that is not you:"
    for _ in range(limits.MAX_SSH_GUESSES):
        typed = await frontend.text(question)
        code = "".join(character for character in typed if character.isalnum()).lower()
        home = Home(ticket.home(code))
        if home.seats(ticket.game):
            return home
        await asyncio.sleep(limits.GUESS_SECONDS)
        question = "That is not the code. Try again:"
    raise CommandError("That is not the code.")


async def _issue_code(frontend: Frontend) -> str:
    """Make a new code, and return it once the guest has noted it."""
    code = "".join(secrets.choice(ID_LETTERS) for _ in range(_CODE_LENGTH))
    await frontend.choose(
        f"You have no SSH key, so note this code: {code[:4]}-{code[4:]}\n"
        "The code gets you your seat back if your connection drops.",
        ["I have noted it"],
    )
    return code


async def _take_seat(frontend: Frontend, launcher: Launcher, ticket: GuestTicket) -> Table:
    """Resume the guest's seat in the game if they have one, or else join the table."""
    seats = launcher.home.seats(ticket.game)
    if seats:
        return await launcher.resume(seats[0].folder, ticket.table)
    # A host who has left the table still serves SSH. The game is then looked for by its id.
    target = ticket.game
    with suppress(TableError):
        listing = await ask_table(ticket.table, ticket.bind)
        if listing.info.game == ticket.game:
            target = str(ticket.table)
    return await joining.join(frontend, launcher, target, False, None)


def _farewell(ticket: GuestTicket, tables: list[Table]) -> str:
    """Return the result of the guest's last game, or how to return to it if it goes on."""
    game = tables[-1].status.game if tables else None
    if game is None:
        return ""
    if game.last_move_played:
        return status.describe_ending(game.history)
    if not game.seated:
        return ""
    farewell = "Your seat is kept. The same ssh command brings you back to it."
    if not ticket.fingerprint:
        farewell += " Keep your code."
    return farewell


def _remove_home_if_unused(ticket: GuestTicket, home: Home) -> None:
    """Leave nothing on the host's disk for a guest who has no seat in any game."""
    if home.seats("*"):
        return
    shutil.rmtree(home.data, ignore_errors=True)
    with suppress(OSError):  # the folder is not empty if another guest has this name
        ticket.name_folder.rmdir()
