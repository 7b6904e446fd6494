"""Staying at a table until the player leaves, and what ends a command from outside."""

import asyncio
import signal
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress

from net.errors import SeatTakenError
from net.session import Launcher, Table
from tui.errors import CancelledByPlayerError, DesyncError
from tui.flows.frontend import Frontend, Next
from tui.text import status


async def stay(frontend: Frontend, launcher: Launcher, table: Table) -> None:
    """Sit at a table, and at any copy or rematch that follows it."""
    try:
        while True:
            choice, game = await frontend.sit(table), table.status.game
            if game and game.desynced:
                report = await table.report_desync()
                frontend.desynced(report)
                raise DesyncError(status.explain_desync(report, game.names))
            await table.say_goodbye()
            frontend.farewell = status.farewell(table.status)
            if choice is Next.QUIT or game is None:
                return
            table = await (launcher.copy(table) if choice is Next.COPY else launcher.rematch(table))
    except SeatTakenError as error:
        frontend.farewell = str(error)
    except asyncio.CancelledError:
        frontend.farewell = status.farewell(table.status)
        raise
    finally:
        await table.close()


def on_ending_signal(handle: Callable[[int], object]) -> None:
    if sys.platform != "win32":
        for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, handle, number)


async def until_told_to_stop(frontend: Frontend, task: Callable[[], Awaitable[None]]) -> int | None:
    """A signal is a way of leaving: all is closed and restored as usual. Returns the signal."""
    running, received = asyncio.ensure_future(frontend.run(task)), None

    def stop(number: int) -> None:
        nonlocal received
        if received is None:  # twice would cut the goodbyes short
            frontend.interrupt(running)
        received = number

    on_ending_signal(stop)
    with suppress(asyncio.CancelledError, CancelledByPlayerError, EOFError):
        await running
    return received
