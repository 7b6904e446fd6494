"""What a guest's process and a member's share: the SSH server started them."""

import asyncio
import logging
import os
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
) -> int:
    """Run a visit on a front end, and return the exit code. `tables` grows as it opens them."""

    def set_offline(offline: bool) -> None:
        for table in tables[-1:]:
            table.set_offline(offline)

    async def attended(frontend: Frontend) -> None:
        asyncio.get_running_loop().add_signal_handler(AWAY, set_offline, True)
        asyncio.get_running_loop().add_signal_handler(BACK, set_offline, False)
        await run_until_signal(frontend, lambda: visit(frontend))

    AnthillError.hidden_folder = os.environ["ANTHILL_HOME"]
    for handler in logging.getLogger().handlers:
        handler.addFilter(crash.shorten_os_errors)
    try:
        plain = wants_plain or capabilities.is_dumb_terminal()
        frontend = play.make_frontend(settings, plain, not capabilities.supports_utf8())
        frontend.on_seated = report_seated
        asyncio.run(attended(frontend))
        last_words = frontend.farewell
        exit_code = 0
    except AnthillError as error:
        last_words = str(error)
        exit_code = error.exit_code
    with suppress(OSError):
        say(last_words)
    return exit_code
