"""Starting visitors' processes, from `multiprocessing`'s fork server.

The fork server is a child of the SSH server. It loads the whole game once (preload.py), and then
forks a process for each visitor (child.py). It never holds a connection or a host key, so no
visitor can inherit one. It exits once the SSH server and every visitor have.

A socket pair, the *lifeline*, joins each visitor's process to the SSH server. The process sends
lines of JSON along it: log messages, whether the visitor is at a table, and the exit code. When the
lifeline closes, each side knows that the other has ended.
`multiprocessing`'s own sentinel would not do: it also closes when the fork server is killed.
"""

import asyncio
import json
import logging
import multiprocessing
import os
import resource
import socket
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stderr, suppress
from multiprocessing import forkserver
from multiprocessing.connection import Connection

from net.errors import RefusedError
from net.ssh import child
from net.ssh.program import VisitorProgram

log = logging.getLogger(__name__)

# Each visitor uses six of the server's file descriptors, and macOS's default limit is only 256.
_OPEN_FILES_WANTED = 4096
# Starting a process blocks while the fork server is loading, so it is done off the event loop.
_starter = ThreadPoolExecutor(max_workers=1, thread_name_prefix="fork")


def start(program: VisitorProgram) -> None:
    """Start the fork server, so that it is loaded by the time the first visitor comes."""
    _raise_open_file_limit()
    _ensure_running(program)


def _raise_open_file_limit() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _OPEN_FILES_WANTED
    if hard != resource.RLIM_INFINITY:
        wanted = min(wanted, hard)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        with suppress(OSError, ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def _ensure_running(program: VisitorProgram) -> None:
    """Start the fork server, unless it is running. This also replaces one that was killed."""
    # `multiprocessing` has each new process enter our current folder, which may have been deleted.
    try:
        os.chdir(os.getcwd())  # noqa: PTH109
    except OSError:
        os.chdir("/")
    forkserver.set_forkserver_preload([program.preload_module])
    # The fork server is run with `python -c`, which would import from the current folder.
    had_safe_path = "PYTHONSAFEPATH" in os.environ
    os.environ.setdefault("PYTHONSAFEPATH", "1")
    try:
        # Textual replaces `sys.stderr` with an object that has no descriptor to pass on.
        with redirect_stderr(sys.__stderr__):
            forkserver.ensure_running()
    finally:
        if not had_safe_path:
            del os.environ["PYTHONSAFEPATH"]


def _fork(visit: child.Visit, keyboard: int, screen: int, lifeline: int) -> int:
    """Fork a visitor's process, and return its id. This closes the three descriptors."""
    # A `Connection` is how `multiprocessing` carries a descriptor to another process.
    with (
        Connection(keyboard) as keyboard_end,
        Connection(screen) as screen_end,
        Connection(lifeline) as lifeline_end,
    ):
        for _ in range(2):  # the fork server may be killed just as it is asked
            process = multiprocessing.get_context("forkserver").Process(
                target=child.run, args=(visit, keyboard_end, screen_end, lifeline_end), daemon=True
            )
            try:
                _ensure_running(visit.program)
                process.start()
            except (OSError, EOFError) as error:
                log.warning("%s: no process could be started: %r", visit.ticket.name, error)
            else:
                assert process.pid is not None
                return process.pid
    raise RefusedError("This machine could not start the game for you. Try again later.")


class VisitorProcess(asyncio.Protocol):
    """A visitor's process, as the SSH server sees it through the lifeline."""

    def __init__(self, name: str, pid: int, on_seated: Callable[[bool], None]) -> None:
        self._name = name
        self._pid = pid
        self._on_seated = on_seated
        self._unfinished_line = b""
        self.exit_code: int | None = None  # still None at the end, if the process was killed
        self.ended: asyncio.Future[None] = asyncio.get_running_loop().create_future()

    def send_signal(self, number: int) -> None:
        """Signal the process, unless it has ended."""
        if not self.ended.done():
            with suppress(ProcessLookupError):
                os.kill(self._pid, number)

    def data_received(self, data: bytes) -> None:
        lines = (self._unfinished_line + data).split(b"\n")
        self._unfinished_line = lines.pop()
        for line in lines:
            match json.loads(line):
                case {"level": level, "message": message}:
                    log.log(level, "%s: %s", self._name, message)
                case {"seated": seated}:
                    self._on_seated(seated)
                case {"exit_code": exit_code}:
                    self.exit_code = exit_code

    def connection_lost(self, exc: Exception | None) -> None:
        if self.exit_code is None:
            log.warning("%s: the process was killed", self._name)
        self.ended.set_result(None)


async def start_visitor(
    visit: child.Visit, keyboard: int, screen: int, on_seated: Callable[[bool], None]
) -> VisitorProcess:
    """Start a process that reads `keyboard` and writes `screen`.

    Both descriptors are closed in the calling process. `on_seated` is called with True when the
    visitor sits down at a table, and with False when they leave it.
    """
    loop = asyncio.get_running_loop()
    try:
        ours, theirs = socket.socketpair()
    except OSError:
        os.close(keyboard)
        os.close(screen)
        raise
    try:
        pid = await loop.run_in_executor(_starter, _fork, visit, keyboard, screen, theirs.detach())
    except BaseException:
        ours.close()
        raise
    process = VisitorProcess(visit.ticket.name, pid, on_seated)
    await loop.create_unix_connection(lambda: process, sock=ours)
    return process
