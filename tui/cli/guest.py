"""A guest's process: `anthill join` for one table, with no menu and a home of its own."""

import asyncio
import fcntl
import os
import secrets
import shutil
import signal
import sys
import termios
from contextlib import suppress

from net import limits
from net.errors import AnthillError, TableError
from net.session import ID_LETTERS, AutoplayConfig, Home, LanConfig, Launcher, Table, ask_table
from tui.cli import crash, play
from tui.console import capabilities
from tui.console.output import say
from tui.errors import CancelledByPlayerError, CommandError
from tui.flows import joining
from tui.flows.frontend import Frontend
from tui.flows.sitting import stay, until_told_to_stop
from tui.settings import Settings
from tui.ssh.ticket import AWAY, BACK, Ticket
from tui.text import status


async def _code(frontend: Frontend, ticket: Ticket) -> str:
    """What stands in for a key: the code of a seat that they have, or else a new one."""
    if ticket.may_have_seat():
        question = (
            f"{ticket.name} has a seat here. Its code, or just Enter if you are someone else:"
        )
        with suppress(CancelledByPlayerError):
            for _ in range(limits.SSH_GUESSES):
                code = "".join(filter(str.isalnum, await frontend.text(question))).lower()
                if Home(ticket.home(code)).seats(ticket.game):
                    return code
                await asyncio.sleep(limits.GUESS_SECONDS)
                question = "That is not the code. Try again:"
            raise CommandError("That is not the code.")
    code = "".join(secrets.choice(ID_LETTERS) for _ in range(8))
    await frontend.choose(
        f"You have no SSH key, so note this code: {code[:4]}-{code[4:]}\n"
        "It gets you your seat back if your link drops.",
        ["I have noted it"],
    )
    return code


async def _sit_down(frontend: Frontend, launcher: Launcher, ticket: Ticket) -> Table:
    if seats := launcher.home.seats(ticket.game):
        return await launcher.resume(seats[0].folder, ticket.table)
    target = ticket.game  # for when the host has left, and only serves
    with suppress(TableError):
        if (await ask_table(ticket.table, ticket.bind)).info.game == ticket.game:
            target = str(ticket.table)
    return await joining.join(frontend, launcher, target, False, None)


async def _visit(frontend: Frontend, ticket: Ticket) -> None:
    watching = asyncio.create_task(_follow_the_gateway(os.getppid()))
    home, tables = None, list[Table]()

    def set_offline(offline: bool) -> None:
        for table in tables[-1:]:
            table.set_offline(offline)

    asyncio.get_running_loop().add_signal_handler(AWAY, set_offline, True)
    asyncio.get_running_loop().add_signal_handler(BACK, set_offline, False)
    try:
        async with asyncio.timeout(limits.SSH_ANSWER_SECONDS):
            home = Home(ticket.home("" if ticket.fingerprint else await _code(frontend, ticket)))
            autoplay = AutoplayConfig(pace=frontend.settings.pace)
            launcher = Launcher(
                ticket.name, home, autoplay, LanConfig(ticket.bind, 0), opened=tables.append
            )
            table = await _sit_down(frontend, launcher, ticket)
        await stay(frontend, launcher, table)
    except TimeoutError:
        raise CommandError("That took too long: connect again.") from None
    finally:
        watching.cancel()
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


async def _follow_the_gateway(parent: int) -> None:
    while os.getppid() == parent:
        await asyncio.sleep(0.5)
    os.kill(os.getpid(), signal.SIGHUP)


def main() -> int:
    ticket = Ticket.from_json(os.environ["ANTHILL_TICKET"])
    signal.signal(signal.SIGQUIT, signal.SIG_IGN)
    if capabilities.present():
        fcntl.ioctl(0, termios.TIOCSCTTY, 0)
    crash.start_logging()
    try:
        plain = "--plain" in sys.argv or capabilities.dumb()
        frontend = play.make_frontend(Settings(), plain, not capabilities.speaks_utf8())
        frontend.is_guest = True
        asyncio.run(until_told_to_stop(frontend, lambda: _visit(frontend, ticket)))
        last_words, code = frontend.farewell, 0
    except AnthillError as error:  # the host's folders are no business of a guest's
        last_words, code = str(error).replace(ticket.guests, "..."), error.exit_code
    except KeyboardInterrupt:
        return 0
    except Exception as error:
        crash.log_crash(error)
        last_words, code = "Something went wrong. Connect again: your seat is kept.", 1
    with suppress(OSError):
        say(last_words)
    return code


if __name__ == "__main__":
    sys.exit(main())
