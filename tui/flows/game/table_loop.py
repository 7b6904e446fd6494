"""Staying at a table until the player leaves, and what ends a command from outside."""

import asyncio
import signal
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from anthill.bots import expert
from net.errors import SeatTakenError
from net.session import Launcher, Table
from tui.console.output import print_error, say
from tui.errors import CancelledByPlayerError, DesyncError
from tui.flows.background import open_review
from tui.flows.frontend import Frontend
from tui.flows.game.view_model import AfterTable
from tui.flows.lobby import joining, last_table
from tui.flows.lobby.gateway_control import GatewayControl
from tui.text import status, words

if TYPE_CHECKING:
    from tui.flows.review.session import ReviewSession

_ANSWER_SECONDS = 3  # for a rival who is here to say that they have the last move
_LAST_LOOK_SECONDS = 10  # for guests, at the results, when the host is a script


async def run_table(frontend: Frontend, launcher: Launcher, table: Table) -> None:
    """Sit at a table, and at any copy or rematch that follows it."""
    if frontend.on_seated:
        frontend.on_seated(True)
    try:
        if frontend.guests:
            await frontend.guests.reopen(table)
        while True:
            lobby = table.status.lobby
            may_choose = lobby and lobby.hosting
            frontend.suggestion = last_table.suggestion(launcher.home, table) if may_choose else ""
            choice, game = await frontend.sit(table), table.status.game
            if game and game.desynced:
                report = await table.report_desync()
                frontend.desynced(report)
                raise DesyncError(status.explain_desync(report, game.names))
            reviewing = None
            if choice is AfterTable.REVIEW and game:
                if trouble := await _why_no_review(table):
                    await frontend.acknowledge(trouble, "Back")
                    continue
                reviewing = await open_review(table.game.replay(), frontend.by_keys)
                if not await frontend.review(reviewing):
                    continue
            await table.say_goodbye()
            frontend.farewell = status.farewell(table.status)
            if choice is AfterTable.QUIT or game is None:
                return
            has_guests = frontend.guests is not None and frontend.guests.table is table
            if reviewing:
                await table.close()
                await play_on_from_review(frontend, launcher, reviewing)
                return
            if choice is AfterTable.COPY:
                table = await launcher.copy(table)
            else:
                table = await launcher.rematch(table, may_host=frontend.rights.opens_games)
                table = await joining.enter(frontend, launcher, table)
            if frontend.guests and has_guests:
                frontend.guests.follow(table)
    except SeatTakenError as error:
        frontend.farewell = str(error)
    except asyncio.CancelledError:
        frontend.farewell = status.farewell(table.status)
        raise
    finally:
        if frontend.on_seated:
            frontend.on_seated(False)
        await table.close()


async def _why_no_review(table: Table) -> str:
    """Say why a finished game cannot be reviewed now. Return "" if it can."""
    await table.until(lambda: table.game.hands_open or table.game.missed_the_end, _ANSWER_SECONDS)
    if not table.game.hands_open:
        return status.review_is_closed(table.game.id)
    return await asyncio.to_thread(expert.unavailable_reason)


async def play_on_from_review(
    frontend: Frontend, launcher: Launcher, reviewing: "ReviewSession"
) -> None:
    """In a copy, from a position under review. A person is then back in the review."""
    while True:
        position, seats = reviewing.playback.position, [reviewing.seat]
        await run_table(frontend, launcher, await launcher.fork(reviewing.history, position, seats))
        if not await frontend.review(reviewing):
            return


def on_termination_signal(handle: Callable[[int], object]) -> None:
    loop = asyncio.get_running_loop()
    if sys.platform == "win32":
        signal.signal(signal.SIGINT, lambda number, _: loop.call_soon_threadsafe(handle, number))
    else:
        for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
            loop.add_signal_handler(number, handle, number)


async def run_until_signal(frontend: Frontend, task: Callable[[], Awaitable[None]]) -> int | None:
    """A signal is a way of leaving: all is closed and restored as usual. Returns the signal."""
    running, received = asyncio.ensure_future(frontend.run(task)), None

    def stop(number: int) -> None:
        nonlocal received
        if received is None:  # twice would cut the goodbyes short
            frontend.interrupt(running)
        received = number

    on_termination_signal(stop)
    with suppress(asyncio.CancelledError, CancelledByPlayerError, EOFError):
        await running
    return received


async def run_and_serve_guests(
    frontend: Frontend, guests: GatewayControl, task: Callable[[], Awaitable[None]]
) -> None:
    """Run a command. If the host leaves while guests are playing, go on serving them."""
    try:
        stopped_by = await run_until_signal(frontend, task)
        table = guests.table.status if guests.table else None
        on_purpose = table and not table.failed and stopped_by in (None, signal.SIGINT)
        if table and table.game and guests.names and on_purpose:
            brief = table.game.over and not frontend.audience.can_answer
            serving = asyncio.ensure_future(
                _serve_on(frontend, guests, _LAST_LOOK_SECONDS if brief else None)
            )
            on_termination_signal(lambda _: serving.cancel())
            with suppress(asyncio.CancelledError, OSError):
                await serving
    finally:
        await guests.close()


async def _serve_on(frontend: Frontend, guests: GatewayControl, seconds: float | None) -> None:
    if frontend.farewell and frontend.audience.can_answer:
        say(frontend.farewell)
        frontend.farewell = ""
    print_error(
        f"Guests are still at the table: {words.listed(guests.names)}.\n"
        "This process goes on serving them until they leave. Ctrl+C cuts them off."
    )
    async with asyncio.timeout(seconds):
        await guests.until_empty()
