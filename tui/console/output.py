"""Writing to standard output and standard error, which may be slow, paused or gone."""

import errno
import json
import os
import stat
import sys
import textwrap
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress

from net.text import printable
from tui.console import capabilities
from tui.text.words import to_ascii


def fit(text: str, ascii_only: bool = False) -> str:
    """Safe for this terminal, whoever wrote it."""
    text = "\n".join(map(printable, text.split("\n")))
    return to_ascii(text) if ascii_only or not capabilities.supports_utf8() else text


def say(text: str, ascii_only: bool = False) -> None:
    write(fit(text, ascii_only) + "\n")


def say_verbatim(text: str) -> None:
    """For a line with a path in it, which would name no file if its accents were dropped."""
    write("\n".join(map(printable, text.split("\n"))) + "\n")


def make_blocking(descriptor: int) -> None:
    """Any program that shares our terminal can leave it non-blocking, at any time. Then a read
    with nothing typed, or a write to a slow link, would fail where it should wait."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.set_blocking(descriptor, True)


def write(text: str) -> None:
    make_blocking(1)
    try:
        print(end=text, flush=True)
    except OSError as error:
        if sys.platform == "win32" and error.errno == errno.EINVAL:  # its word for a closed pipe
            raise BrokenPipeError from None
        if error.errno != errno.EIO or not stat.S_ISCHR(os.fstat(1).st_mode):
            raise
        # The terminal has hung up. That is no failure, and SIGHUP or the next read will end us.
        silence(1)


def silence(descriptor: int) -> None:
    """Nobody reads it any more, and Python's last flush must neither fail nor block."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)


def print_error(text: str) -> None:
    lines = fit(f"anthill: {text}").split("\n")
    # A terminal would cut words in two. A pipe has no size, and a script wants whole lines.
    with suppress(OSError):
        width = os.get_terminal_size(sys.stderr.fileno()).columns or 80
        wrapper = textwrap.TextWrapper(width, break_long_words=False, break_on_hyphens=False)
        lines = [wrapper.fill(line) for line in lines]
    print("\n".join(lines), file=sys.stderr, flush=True)


def emit(kind: str, **fields: object) -> None:
    say(json.dumps({"type": kind, **fields}))


class BackgroundWriter:
    """For a terminal that may stop reading: after Ctrl+S, over a dead SSH link, or on Windows while
    text is selected. It never blocks, so this peer goes on serving the others."""

    def __init__(
        self, descriptor: int, caught_up: Callable[[], None] | None = None, encoding: str = "utf-8"
    ) -> None:
        self._descriptor, self._caught_up, self._encoding = descriptor, caught_up, encoding
        self.backlog = 0  # characters not yet written
        self._unwritten: deque[str] = deque()
        self._changed = threading.Condition()
        threading.Thread(target=self._write_out, daemon=True).start()

    def write(self, text: str) -> None:
        with self._changed:
            self._unwritten.append(text)
            self.backlog += len(text)

    def flush(self) -> None:
        with self._changed:
            self._changed.notify_all()

    def drain(self, seconds: float) -> bool:
        """Whether all was written in that time."""
        with self._changed:
            self._changed.notify_all()
            return self._changed.wait_for(lambda: not self._unwritten, seconds)

    def _write_out(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._unwritten)
                texts = list(self._unwritten)
            data = "".join(texts).encode(self._encoding, errors="replace")
            # Not `os.write`: only through a file does a Windows console take UTF-8.
            with suppress(OSError), open(self._descriptor, "wb", 0, closefd=False) as terminal:
                while data:
                    make_blocking(self._descriptor)
                    data = data[terminal.write(data) or 0 :]
            with self._changed:
                for _ in texts:
                    self.backlog -= len(self._unwritten.popleft())
                if self._caught_up and not self._unwritten:
                    self._caught_up()
                self._changed.notify_all()
