"""`--ssh`: the gateway opens with the table, and stays open for guests after the host has left."""

import asyncio
import signal
import sys
import warnings
from collections.abc import Awaitable, Callable
from contextlib import suppress

from net.session import Launcher, Table
from tui.console.output import complain, say
from tui.errors import CommandError
from tui.flows.frontend import Frontend
from tui.flows.sitting import on_ending_signal, stay, until_told_to_stop
from tui.text import words

_LAST_LOOK_SECONDS = 10  # at the results, when the host is a script


async def serve(
    frontend: Frontend, launcher: Launcher, port: int, find_table: Callable[[], Awaitable[Table]]
) -> None:
    if sys.platform == "win32":
        raise CommandError("--ssh needs pseudo-terminals, which Windows lacks.")
    with warnings.catch_warnings(action="ignore"):  # about ciphers that asyncssh merely imports
        from tui.ssh.gateway import Gateway

    gateway = Gateway(launcher.home, launcher.lan.bind)

    async def task() -> None:
        table = await find_table()  # first, so that a lingering host gives up its port
        try:
            await gateway.open(port, table.status.resumed)
            gateway.follow(table)
            launcher.opened, frontend.guest_access = gateway.follow, gateway.access
            await stay(frontend, launcher, table)
        finally:
            await table.close()

    async def keep_serving(seconds: float | None) -> None:
        if frontend.farewell and frontend.attended:
            say(frontend.farewell)
            frontend.farewell = ""
        complain(
            f"Guests are still at the table: {words.listed(gateway.guests)}.\n"
            "This process goes on serving them until they leave. Ctrl+C cuts them off."
        )
        async with asyncio.timeout(seconds):
            while not await gateway.until(lambda: not gateway.guests, 1):
                pass

    try:
        stopped_by = await until_told_to_stop(frontend, task)
        status = gateway.table.status if gateway.table else None
        on_purpose = status and not status.failed and stopped_by in (None, signal.SIGINT)
        if status and status.game and gateway.guests and on_purpose:
            brief = status.game.over and not frontend.attended
            serving = asyncio.ensure_future(keep_serving(_LAST_LOOK_SECONDS if brief else None))
            on_ending_signal(lambda _: serving.cancel())
            with suppress(asyncio.CancelledError, OSError):
                await serving
    finally:
        await gateway.close()
