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
from net.errors import TableError
from net.lan.browser import ask
from net.protocol.record.header import ID_LETTERS
from net.protocol.wire import codec as wire
from net.session.bot_runner import Habits
from net.session.launcher import Player
from net.session.table import Lan, Table
from net.storage.home import Home
from tui.cli import crash
from tui.cli import play as sitting
from tui.console import capabilities as terminal
from tui.console.output import say
from tui.flows import joining as flow
from tui.flows.joining import CancelledByPlayerError, Front
from tui.settings import Settings
from tui.ssh.ticket import Ticket
from tui.text import status


async def _code(front: Front, ticket: Ticket) -> str:
    """What stands in for a key: the code of a seat that they have, or else a new one."""
    if ticket.may_have_seat():
        question = (
            f"{ticket.name} has a seat here. Its code, or just Enter if you are someone else:"
        )
        with suppress(CancelledByPlayerError):
            for _ in range(limits.SSH_GUESSES):
                code = "".join(filter(str.isalnum, await front.text(question))).lower()
                if Home(ticket.home(code)).seats(ticket.game):
                    return code
                await asyncio.sleep(limits.GUESS_SECONDS)
                question = "That is not the code. Try again:"
            raise TableError("That is not the code.")
    code = "".join(secrets.choice(ID_LETTERS) for _ in range(8))
    await front.choose(
        f"You have no SSH key, so note this code: {code[:4]}-{code[4:]}\n"
        "It gets you your seat back if your link drops.",
        ["I have noted it"],
    )
    return code


async def _sit_down(front: Front, player: Player, ticket: Ticket) -> Table:
    if seats := player.home.seats(ticket.game):
        return await player.resume(seats[0].folder, ticket.table)
    target = ticket.game  # for when the host has left, and only serves
    with suppress(TableError):
        if (await ask(ticket.table, ticket.bind)).sign.game == ticket.game:
            target = str(ticket.table)
    return await flow.join(front, player, target, False, None)


async def _visit(front: Front, ticket: Ticket) -> None:
    watching = asyncio.create_task(_follow_the_gateway(os.getppid()))
    home, tables = None, list[Table]()
    try:
        async with asyncio.timeout(limits.SSH_ANSWER_SECONDS):
            home = Home(ticket.home("" if ticket.fingerprint else await _code(front, ticket)))
            habits = Habits(pace=front.settings.pace, guest=True)
            player = Player(ticket.name, home, habits, Lan(ticket.bind, 0), opened=tables.append)
            table = await _sit_down(front, player, ticket)
        await flow.stay(front, player, table)
    except TimeoutError:
        raise TableError("That took too long: connect again.") from None
    finally:
        watching.cancel()
        peer = tables[-1].peer if tables else None
        front.farewell = ""
        if peer and peer.record.state.winners:
            front.farewell = status.verdict(peer.record)
        elif peer and peer.seated:
            front.farewell = "Your seat is kept. The same ssh command brings you back to it."
            front.farewell += "" if ticket.fingerprint else " Keep your code."
        if home and not home.seats("*"):  # a passer-by leaves nothing on the host's disk
            shutil.rmtree(home.data, ignore_errors=True)
            with suppress(OSError):
                ticket.namesakes.rmdir()


async def _follow_the_gateway(parent: int) -> None:
    while os.getppid() == parent:
        await asyncio.sleep(0.5)
    os.kill(os.getpid(), signal.SIGHUP)


def main() -> int:
    ticket: Ticket = wire.unpack(bytes.fromhex(os.environ["ANTHILL_TICKET"]), Ticket)
    signal.signal(signal.SIGQUIT, signal.SIG_IGN)
    if terminal.present():
        fcntl.ioctl(0, termios.TIOCSCTTY, 0)
    crash.start_logging()
    try:
        front = sitting.front_for(Settings(), terminal.dumb(), not terminal.speaks_utf8())
        asyncio.run(sitting.until_told_to_stop(front, lambda: _visit(front, ticket)))
        last_words, code = front.farewell, 0
    except TableError as error:  # the host's folders are no business of a guest's
        last_words, code = str(error).replace(os.fsdecode(ticket.guests), "..."), error.exit_code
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
