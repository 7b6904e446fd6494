"""Reads lines from standard input without blocking the event loop."""

import asyncio
import getpass
import os
import sys
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import NamedTuple

from net.observable import Observable
from tui.console.capabilities import is_terminal
from tui.console.output import make_blocking
from tui.console.repeats import RepeatGuard

_STDIN = 0
_MAX_LINE_BYTES = 4096
_KEY_POLL_SECONDS = 0.02
_LOCAL_FLAGS = 3  # an index into the list that `termios.tcgetattr` returns


class _Line(NamedTuple):
    """A line that has arrived and has not been taken yet."""

    text: str
    was_pasted: bool


def _read_stdin() -> bytes:
    """Wait for some input and return it. The result is empty at the end of input."""
    while True:
        try:
            return os.read(_STDIN, _MAX_LINE_BYTES)
        except BlockingIOError:  # another program that shares it has made it non-blocking
            make_blocking(_STDIN)
        except OSError:
            return b""


class Keyboard(Observable):
    """A queue of the lines typed at standard input. Listeners are called as lines arrive.

    A thread does the blocking reads and hands the lines to the event loop. It reads only while the
    queue is empty, or `yes | anthill` would fill the memory. At a terminal, the repeats of a held
    Enter key are dropped.
    """

    def __init__(self) -> None:
        super().__init__()
        self.ended = False  # no more lines will arrive
        self.last_was_pasted = False  # the line last taken came too soon to have been typed
        self._lines: deque[_Line] = deque()
        self._is_terminal = is_terminal(_STDIN)
        self._is_windows_console = self._is_terminal and sys.platform == "win32"
        self._hide_next_line = False  # turns off echo; only a Windows console uses it
        self._repeats = RepeatGuard()
        self._may_read = threading.Event()
        self._may_read.set()
        loop = asyncio.get_running_loop()
        threading.Thread(target=self._read_until_end, args=(loop,), daemon=True).start()

    def peek(self) -> str | None:
        """Return the next line without removing it, or None if no line is waiting."""
        return self._lines[0].text if self._lines else None

    def take(self) -> str:
        """Remove and return the next line, which must be waiting."""
        line = self._lines.popleft()
        self.last_was_pasted = line.was_pasted
        if not self._lines:
            self._may_read.set()
        return line.text

    def put_first(self, text: str) -> None:
        """Queue a line ahead of all that are waiting."""
        self._lines.appendleft(_Line(text, was_pasted=False))

    async def next_line(self) -> str:
        """Wait for a line and return it, or raise EOFError at the end of input."""
        await self.until(lambda: self._lines or self.ended)
        if not self._lines:
            raise EOFError
        return self.take()

    @contextmanager
    def echo_off(self) -> Iterator[None]:
        """Keep what is typed off the screen, as for a password."""
        if sys.platform == "win32" or not self._is_terminal:
            self._hide_next_line = True
            try:
                yield
            finally:
                self._hide_next_line = False
            return
        import termios

        usual = termios.tcgetattr(_STDIN)
        without_echo = list(usual)
        without_echo[_LOCAL_FLAGS] &= ~termios.ECHO
        termios.tcsetattr(_STDIN, termios.TCSANOW, without_echo)
        try:
            yield
        finally:
            with suppress(termios.error):  # the terminal has gone
                termios.tcsetattr(_STDIN, termios.TCSANOW, usual)

    # ---- In the reading thread

    def _read_until_end(self, loop: asyncio.AbstractEventLoop) -> None:
        unfinished_line = b""
        ended = False
        while not ended:
            self._may_read.wait()
            data = self._read_windows_console() if self._is_windows_console else _read_stdin()
            ended = not data
            lines = (unfinished_line[:_MAX_LINE_BYTES] + data).split(b"\n")
            unfinished_line = lines.pop()
            if ended and unfinished_line:  # the last line has no newline
                lines.append(unfinished_line)
            if lines or ended:
                self._may_read.clear()
                with suppress(RuntimeError):  # the loop has closed
                    loop.call_soon_threadsafe(self._receive, lines, ended)

    def _read_windows_console(self) -> bytes:
        """Read a line through Python's own console input, which knows the code page."""
        if sys.platform == "win32":
            import msvcrt

            # Whether a line is echoed is fixed as its reading begins, so wait for its first key.
            while not msvcrt.kbhit():
                time.sleep(_KEY_POLL_SECONDS)
        line = getpass.getpass("") + "\n" if self._hide_next_line else sys.stdin.readline()
        return line.encode(errors="replace")

    # ---- In the event loop

    def _receive(self, lines: list[bytes], ended: bool) -> None:
        for line in lines:
            text = line.decode(errors="replace").rstrip("\r")
            if self._is_terminal:
                self._repeats.note_key("enter", time.monotonic())
            if self._is_terminal and not text.strip():
                self._repeats.call_unless_repeat(partial(self._enqueue, text))
            else:
                self._enqueue(text)
        self.ended = ended
        if not self._lines:
            self._may_read.set()
        self.notify()

    def _enqueue(self, text: str) -> None:
        self._lines.append(_Line(text, was_pasted=self._repeats.too_soon))
        self.notify()
