"""Lines from standard input, without blocking the table."""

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

from net.observable import Observable
from tui.console.capabilities import is_terminal
from tui.console.output import make_blocking
from tui.console.repeats import RepeatGuard

_LONGEST_LINE = 4096


def _read_waiting() -> bytes:
    """Empty at the end of input."""
    while True:
        try:
            return os.read(0, _LONGEST_LINE)
        except BlockingIOError:
            make_blocking(0)
        except OSError:
            return b""


class Keyboard(Observable):
    def __init__(self) -> None:
        super().__init__()
        self.lines: deque[str] = deque()
        self.ended = False
        self._is_terminal = is_terminal(0)
        self.pasted = False  # the line last taken came too soon after another to have been typed
        self._pasted: deque[bool] = deque()
        self._on_windows_console = self._is_terminal and sys.platform == "win32"
        self._secret = False
        self._repeats = RepeatGuard()
        self._wanted = threading.Event()
        self._wanted.set()
        loop = asyncio.get_running_loop()
        threading.Thread(target=self._read, args=(loop,), daemon=True).start()

    def take(self) -> str:
        line, self.pasted = self.lines.popleft(), self._pasted.popleft()
        if not self.lines:
            self._wanted.set()
        return line

    def put_first(self, line: str) -> None:
        """Queue a line ahead of all that are waiting."""
        self.lines.appendleft(line)
        self._pasted.appendleft(False)

    async def next_line(self) -> str:
        await self.until(lambda: self.lines or self.ended)
        if not self.lines:
            raise EOFError
        return self.take()

    def _read(self, loop: asyncio.AbstractEventLoop) -> None:
        rest, data = b"", b"\n"
        while data:
            self._wanted.wait()  # or `yes | anthill` would fill the memory
            data = self._read_console() if self._on_windows_console else _read_waiting()
            *whole, rest = (rest[:_LONGEST_LINE] + data).split(b"\n")
            if rest and not data:  # the last line has no newline
                whole.append(rest)
            if whole or not data:
                self._wanted.clear()
                with suppress(RuntimeError):  # the loop has closed
                    loop.call_soon_threadsafe(self._arrive, whole, not data)

    def _read_console(self) -> bytes:
        """Python's own console input knows the code page. Whether a line is echoed is fixed as its
        reading begins, so that waits for the first key."""
        if sys.platform == "win32":
            import msvcrt

            while not msvcrt.kbhit():
                time.sleep(0.02)
        line = getpass.getpass("") + "\n" if self._secret else sys.stdin.readline()
        return line.encode(errors="replace")

    def _arrive(self, lines: list[bytes], ended: bool) -> None:
        for line in lines:
            text = line.decode(errors="replace").rstrip("\r")
            if self._is_terminal:
                self._repeats.saw("enter", time.monotonic())
            if self._is_terminal and not text.strip():
                self._repeats.if_meant(partial(self._add, text))
            else:
                self._add(text)
        self.ended = ended
        if not self.lines:
            self._wanted.set()
        self.notify()

    def _add(self, line: str) -> None:
        self.lines.append(line)
        self._pasted.append(self._repeats.too_soon)
        self.notify()

    @contextmanager
    def unechoed(self) -> Iterator[None]:
        if sys.platform == "win32" or not self._is_terminal:
            self._secret = True
            try:
                yield
            finally:
                self._secret = False
            return
        import termios

        usual = termios.tcgetattr(0)
        termios.tcsetattr(0, termios.TCSANOW, [*usual[:3], usual[3] & ~termios.ECHO, *usual[4:]])
        try:
            yield
        finally:
            with suppress(termios.error):
                termios.tcsetattr(0, termios.TCSANOW, usual)
