"""A host's sitting with the gateway around it, which closes last."""

import asyncio
import signal
import sys
import warnings
from collections.abc import Awaitable, Callable
from contextlib import suppress

from net.errors import TableError
from net.lan.tcp import HANDOVER_SECONDS
from net.session.launcher import Player
from net.session.table import Table
from tui.cli import play as sitting
from tui.console.output import complain, say
from tui.flows import joining as flow
from tui.flows.joining import Front
from tui.text import words

_LAST_LOOK_SECONDS = 10  # at the results, when the host is a script


async def serve(
    front: Front, player: Player, port: int, find_table: Callable[[], Awaitable[Table]]
) -> None:
    if sys.platform == "win32":
        raise TableError("--ssh needs pseudo-terminals, which Windows lacks.")
    with warnings.catch_warnings(action="ignore"):  # about ciphers that asyncssh merely imports
        from tui.ssh.gateway import Gateway

    gateway = Gateway(player.home, player.lan.bind)

    async def errand() -> None:
        table = await find_table()  # first, so that a lingering host gives up its port
        try:
            await gateway.open(port, HANDOVER_SECONDS * table.returning)
            gateway.follow(table)
            player.opened, front.ssh_port = gateway.follow, gateway.port
            await flow.stay(front, player, table)
        finally:
            await table.close()

    async def keep_serving(seconds: float | None) -> None:
        if front.farewell and front.attended:
            say(front.farewell)
            front.farewell = ""
        complain(
            f"Guests are still at the table: {words.listed(gateway.guests)}.\n"
            "This process goes on serving them until they leave. Ctrl+C cuts them off."
        )
        async with asyncio.timeout(seconds):
            while not await gateway.until(lambda: not gateway.guests, 1):
                pass

    try:
        stopped_by = await sitting.until_told_to_stop(front, errand)
        table = gateway.table
        on_purpose = table and not table.node.failure and stopped_by in (None, signal.SIGINT)
        if table and table.peer and gateway.guests and on_purpose:
            brief = table.over and not front.attended
            serving = asyncio.ensure_future(keep_serving(_LAST_LOOK_SECONDS if brief else None))
            sitting.on_ending_signal(lambda _: serving.cancel())
            with suppress(asyncio.CancelledError, OSError):
                await serving
    finally:
        await gateway.close()
