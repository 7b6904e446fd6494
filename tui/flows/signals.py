"""Shutting a command down cleanly, on a signal or when the host leaves before the SSH guests."""

import asyncio
import signal
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress

from tui.console.output import print_error, say
from tui.errors import CancelledByPlayerError
from tui.flows.frontend import TableFrontend
from tui.flows.lobby.gateway_control import GatewayControl
from tui.text import words

_LAST_LOOK_SECONDS = 10  # how long guests may read the results, when the host is a program


async def run_until_signal(
    frontend: TableFrontend, task: Callable[[], Awaitable[None]]
) -> int | None:
    """Run a task on a front end, and return the number of the signal that ended it, if any.

    A signal is one more way of leaving: tables are closed and the terminal is restored as usual.
    """
    running = asyncio.ensure_future(frontend.run(task))
    received = None

    def stop(number: int) -> None:
        nonlocal received
        # Interrupt only once: a second time would cut short the clean-up and the goodbyes to other
        # players.
        if received is None:
            frontend.interrupt(running)
        received = number

    _on_termination_signal(stop)
    with suppress(asyncio.CancelledError, CancelledByPlayerError, EOFError):
        await running
    return received


async def run_and_serve_guests(
    frontend: TableFrontend, guests: GatewayControl, task: Callable[[], Awaitable[None]]
) -> None:
    """Run a command. If the host leaves while SSH guests are playing, go on serving them."""
    try:
        stopped_by = await run_until_signal(frontend, task)
        left_on_purpose = stopped_by in (None, signal.SIGINT)
        if left_on_purpose and _are_in_a_game(guests):
            serving = asyncio.ensure_future(_serve_until_guests_leave(frontend, guests))
            _on_termination_signal(lambda _: serving.cancel())
            with suppress(asyncio.CancelledError, OSError):  # TimeoutError is an OSError too
                await serving
    finally:
        await guests.close()


def _on_termination_signal(handle: Callable[[int], object]) -> None:
    loop = asyncio.get_running_loop()
    if sys.platform == "win32":
        signal.signal(signal.SIGINT, lambda number, _: loop.call_soon_threadsafe(handle, number))
    else:
        for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
            loop.add_signal_handler(number, handle, number)


def _are_in_a_game(guests: GatewayControl) -> bool:
    if guests.table is None or not guests.names:
        return False
    status = guests.table.status
    return status.game is not None and not status.failed


async def _serve_until_guests_leave(frontend: TableFrontend, guests: GatewayControl) -> None:
    host_is_reading = frontend.audience.can_answer
    if frontend.farewell and host_is_reading:
        say(frontend.farewell)
        frontend.farewell = ""
    print_error(
        f"Guests are still at the table: {words.listed(guests.names)}.\n"
        "This process goes on serving them until they leave. Ctrl+C cuts them off."
    )
    time_limit = None
    if not host_is_reading and guests.table and guests.table.game.over:
        time_limit = _LAST_LOOK_SECONDS
    async with asyncio.timeout(time_limit):
        await guests.until_empty()
