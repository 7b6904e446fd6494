"""What a guest's process and a member's share: the SSH server started them."""

import asyncio
import fcntl
import os
import signal
import sys
import termios
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress

from net.errors import AnthillError
from net.session import Table
from tui.cli import crash, play
from tui.console import capabilities
from tui.console.output import say
from tui.flows.frontend import Frontend
from tui.flows.sitting import until_told_to_stop
from tui.settings import Settings
from tui.ssh.ticket import AWAY, BACK


async def _follow_the_server(parent: int) -> None:
    while os.getppid() == parent:
        await asyncio.sleep(0.5)
    os.kill(os.getpid(), signal.SIGHUP)


def serve(
    visit: Callable[[Frontend], Awaitable[None]], tables: Sequence[Table], settings: Settings
) -> int:
    """`tables` grows as the visit opens them. Returns the exit code."""

    def set_offline(offline: bool) -> None:
        for table in tables[-1:]:
            table.set_offline(offline)

    async def attended(frontend: Frontend) -> None:
        watching = asyncio.create_task(_follow_the_server(parent))
        asyncio.get_running_loop().add_signal_handler(AWAY, set_offline, True)
        asyncio.get_running_loop().add_signal_handler(BACK, set_offline, False)
        try:
            await until_told_to_stop(frontend, lambda: visit(frontend))
        finally:
            watching.cancel()

    parent, AnthillError.hidden_folder = os.getppid(), os.environ["ANTHILL_HOME"]
    signal.signal(signal.SIGQUIT, signal.SIG_IGN)
    signal.signal(BACK, signal.SIG_IGN)
    if capabilities.present():
        fcntl.ioctl(0, termios.TIOCSCTTY, 0)
    crash.start_logging()
    try:
        plain = "--plain" in sys.argv or capabilities.dumb()
        frontend = play.make_frontend(settings, plain, not capabilities.speaks_utf8())
        asyncio.run(attended(frontend))
        last_words, code = frontend.farewell, 0
    except AnthillError as error:
        last_words, code = str(error), error.exit_code
    except KeyboardInterrupt:
        return 0
    except Exception as error:
        crash.log_crash(error)
        last_words, code = "Something went wrong. Connect again: your seat is kept.", 1
    with suppress(OSError):
        say(last_words)
    return code
