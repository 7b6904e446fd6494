"""Runs the operator's command, which posts a notification to wherever the members talk."""

import asyncio
import logging
import os
import signal
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from typing import IO, NamedTuple, Self

from net import limits
from net.text import make_printable

# The characters with which chat services mark a mention or a link, as in `@everyone`, `<!channel>`
# and `[text](address)`. The last two are wide and small forms of `@`.
_MARKUP = str.maketrans(
    {"<": "(", ">": ")", "[": "(", "]": ")", "@": "(at)", "\uff20": "(at)", "\ufe6b": "(at)"}
)
_MAX_LOGGED_BYTES = 300  # how much of a failed command's error output is logged
_CLOSING_SECONDS = 2  # how long a closing club waits for its last notifications

log = logging.getLogger(__name__)


class Notification(NamedTuple):
    """What the command is given."""

    member: str
    event: str
    sentence: str


def defuse(name: str) -> str:
    """Return a name that no chat service takes for a mention, and no program for an option."""
    text = name.translate(_MARKUP)
    if text.startswith("-"):
        return f"({text})"
    return text


class NotifyHook:
    """Runs a command for each notification, in the background. Use it with `async with`."""

    def __init__(self, command: Sequence[str]) -> None:
        self._command = command
        self._queue: asyncio.Queue[Notification] = asyncio.Queue(limits.MAX_CLUB_HOOKS_WAITING)

    async def __aenter__(self) -> Self:
        workers = range(limits.MAX_CLUB_HOOKS_RUNNING)
        self._workers = [asyncio.create_task(self._work()) for _ in workers]
        return self

    async def __aexit__(self, *_: object) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._queue.join(), _CLOSING_SECONDS)
        for worker in self._workers:
            worker.cancel()
        await asyncio.wait(self._workers)

    def post(self, notification: Notification) -> None:
        """Queue a notification, and return at once."""
        try:
            self._queue.put_nowait(notification)
        except asyncio.QueueFull:
            log.warning("Too many notifications are waiting: %s's is dropped", notification.member)

    async def _work(self) -> None:
        while True:
            notification = await self._queue.get()
            try:
                failure = await self._run(notification)
            except (OSError, ValueError) as error:
                failure = f"could not be run: {error}"
            if failure:
                # The arguments are not logged, since they often hold a webhook's secret address.
                log.warning("To notify %s, %s %s", notification.member, self._command[0], failure)
            self._queue.task_done()

    async def _run(self, notification: Notification) -> str:
        """Run the command once, and return how it failed, or "" if it did not."""
        environment = dict(os.environ)
        environment.pop("ANTHILL_PASSWORD", None)
        environment["ANTHILL_MEMBER"] = notification.member
        environment["ANTHILL_EVENT"] = str(notification.event)
        with tempfile.TemporaryFile() as errors:
            process = await asyncio.create_subprocess_exec(
                *self._command,
                stdin=asyncio.subprocess.PIPE,
                stdout=errors,
                stderr=errors,
                env=environment,
                start_new_session=True,  # so that it can be stopped together with its children
            )
            try:
                async with asyncio.timeout(limits.CLUB_HOOK_SECONDS):
                    await process.communicate(f"{notification.sentence}\n".encode())
            except TimeoutError:
                return f"took more than {limits.CLUB_HOOK_SECONDS} seconds, and was stopped"
            finally:
                if process.returncode is None:
                    await _stop(process)
            if process.returncode:
                return f"exited with {process.returncode}: {_last_words(errors)}"
        return ""


async def _stop(process: asyncio.subprocess.Process) -> None:
    if sys.platform != "win32":  # Windows has no clubs
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    await process.wait()


def _last_words(output: IO[bytes]) -> str:
    """Return the end of what a command has written, as one line."""
    size = output.seek(0, os.SEEK_END)
    output.seek(max(0, size - _MAX_LOGGED_BYTES))
    return make_printable(output.read().decode(errors="replace")).strip()
