"""A guest's process: `anthill join` for one table, with no menu and a home of its own."""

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


async def _code(frontend: Frontend, ticket: GuestTicket) -> str:
    """What stands in for a key: the code of a seat that they have, or else a new one."""
    if ticket.may_have_seat():
        question = (
            f"{ticket.name} has a seat here. Its code, or just Enter if you are someone else:"
        )
        with suppress(CancelledByPlayerError):
            for _ in range(limits.MAX_SSH_GUESSES):
                code = "".join(filter(str.isalnum, await frontend.text(question))).lower()
                if Home(ticket.home(code)).seats(ticket.game):
                    return code
                await asyncio.sleep(limits.GUESS_SECONDS)
                question = "That is not the code. Try again:"
            raise CommandError("That is not the code.")
    if not ticket.may_be_new:
        raise CommandError(GUEST_NOT_NEARBY)
    code = "".join(secrets.choice(ID_LETTERS) for _ in range(8))
    await frontend.choose(
        f"You have no SSH key, so note this code: {code[:4]}-{code[4:]}\n"
        "It gets you your seat back if your link drops.",
        ["I have noted it"],
    )
    return code


async def _sit_down(frontend: Frontend, launcher: Launcher, ticket: GuestTicket) -> Table:
    if seats := launcher.home.seats(ticket.game):
        return await launcher.resume(seats[0].folder, ticket.table)
    target = ticket.game  # for when the host has left, and only serves
    with suppress(TableError):
        if (await ask_table(ticket.table, ticket.bind)).info.game == ticket.game:
            target = str(ticket.table)
    return await joining.join(frontend, launcher, target, False, None)


async def _visit(frontend: Frontend, ticket: GuestTicket, tables: list[Table]) -> None:
    home, frontend.rights = None, GUEST
    try:
        async with asyncio.timeout(limits.SSH_ANSWER_SECONDS):
            home = Home(ticket.home("" if ticket.fingerprint else await _code(frontend, ticket)))
            autoplay = AutoplayConfig(pace=frontend.settings.pace)
            launcher = Launcher(
                ticket.name, home, autoplay, LanConfig(ticket.bind, 0), opened=tables.append
            )
            table = await _sit_down(frontend, launcher, ticket)
        await run_table(frontend, launcher, table)
    except TimeoutError:
        raise CommandError("That took too long: connect again.") from None
    finally:
        game = tables[-1].status.game if tables else None
        frontend.farewell = ""
        if game and game.last_move_played:
            frontend.farewell = status.verdict(game.history)
        elif game and game.seated:
            frontend.farewell = "Your seat is kept. The same ssh command brings you back to it."
            frontend.farewell += "" if ticket.fingerprint else " Keep your code."
        if home and not home.seats("*"):  # a passer-by leaves nothing on the host's disk
            shutil.rmtree(home.data, ignore_errors=True)
            with suppress(OSError):
                ticket.namesakes.rmdir()


def main(ticket: GuestTicket, wants_plain: bool) -> int:
    """Serve one guest, and return the exit code."""
    tables: list[Table] = []
    return serve(lambda frontend: _visit(frontend, ticket, tables), tables, Settings(), wants_plain)
