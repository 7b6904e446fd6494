"""Running a front end for an SSH visitor, whether they are a guest or a member."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress

from net.errors import AnthillError
from net.session import Table
from net.ssh.child import report_seated
from net.ssh.signals import AWAY, BACK
from tui.cli import crash, play
from tui.console import capabilities
from tui.console.output import say
from tui.flows.frontend import Frontend
from tui.flows.signals import run_until_signal
from tui.settings import Settings


def serve(
    visit: Callable[[Frontend], Awaitable[None]],
    tables: Sequence[Table],
    settings: Settings,
    wants_plain: bool,
    hidden_folder: str,
    in_plain_mode: Callable[[], int] | None = None,
) -> int:
    """Run `visit` on a front end, print its parting message, and return the exit code.

    `tables` is the list to which the visit adds each table that it opens. The last one goes
    offline while the visitor's connection is quiet, so other players see the visitor as away.
    No error that the visitor is shown names a path in `hidden_folder`. A window that is too small
    offers to end the visit and call `in_plain_mode`, whose result is then the exit code.
    """

    def set_offline(offline: bool) -> None:
        if tables:
            tables[-1].set_offline(offline)

    async def run_visit(frontend: Frontend) -> None:
        loop = asyncio.get_running_loop()
        loop.add_signal_handler(AWAY, set_offline, True)
        loop.add_signal_handler(BACK, set_offline, False)
        await run_until_signal(frontend, lambda: visit(frontend))

    for handler in logging.getLogger().handlers:
        handler.addFilter(crash.shorten_os_errors)
    plain = wants_plain or capabilities.is_dumb_terminal()
    ascii_only = not capabilities.supports_utf8()
    frontend = play.make_frontend(settings, plain, ascii_only)
    frontend.on_seated = report_seated
    frontend.hidden_folder = hidden_folder
    frontend.offers_plain_mode = in_plain_mode is not None
    try:
        asyncio.run(run_visit(frontend))
        if in_plain_mode and frontend.wants_plain_mode:
            return in_plain_mode()
        message = frontend.farewell
        exit_code = 0
    except AnthillError as error:
        message = frontend.hide_paths(str(error))
        exit_code = error.exit_code
    with suppress(OSError):
        say(message)
    return exit_code
