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

from net.text import make_printable
from tui.console import capabilities
from tui.text.words import to_ascii

_STDERR = 2


def fit_to_terminal(text: str, ascii_only: bool = False) -> str:
    """Make any text safe to print: no control codes, and only ASCII if the terminal needs that."""
    text = _printable_lines(text)
    if ascii_only or not capabilities.supports_utf8():
        return to_ascii(text)
    return text


def _printable_lines(text: str) -> str:
    return "\n".join(make_printable(line) for line in text.split("\n"))


def say(text: str, ascii_only: bool = False) -> None:
    """Print a line on standard output, made safe for this terminal."""
    write(fit_to_terminal(text, ascii_only) + "\n")


def say_verbatim(text: str) -> None:
    """Print a line without reducing it to ASCII, which would spoil a path in it."""
    write(_printable_lines(text) + "\n")


def make_blocking(descriptor: int) -> None:
    """Put a file descriptor in blocking mode.

    Any program that shares our terminal can leave it non-blocking, at any time. Then a read with
    nothing typed, or a write to a slow connection, would fail where it should wait.
    """
    if sys.platform != "win32":
        with suppress(OSError):
            os.set_blocking(descriptor, True)


def write(text: str) -> None:
    """Write text to standard output as it is, and flush it."""
    make_blocking(1)
    try:
        print(end=text, flush=True)
    except OSError as error:
        if sys.platform == "win32" and error.errno == errno.EINVAL:  # this means a closed pipe
            raise BrokenPipeError from None
        has_hung_up = error.errno == errno.EIO and stat.S_ISCHR(os.fstat(1).st_mode)
        if not has_hung_up:
            raise
        # A terminal that hangs up is no failure. SIGHUP or the next read will end this process.
        silence(1)


def silence(descriptor: int) -> None:
    """Discard all further output to a descriptor, so that the flush at exit cannot fail or wait."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)


def print_error(text: str) -> None:
    """Print a message on standard error, after the program's name."""
    message = fit_to_terminal(f"anthill: {text}")
    print(wrap_at_words(message, _STDERR), file=sys.stderr, flush=True)


def wrap_at_words(text: str, descriptor: int) -> str:
    """Wrap text to the terminal on this descriptor, which would otherwise cut words in two.

    Text for a pipe is left alone, since a script wants whole lines.
    """
    try:
        width = os.get_terminal_size(descriptor).columns or 80
    except OSError:
        return text
    wrapper = textwrap.TextWrapper(width, break_long_words=False, break_on_hyphens=False)
    return "\n".join(wrapper.fill(line) for line in text.split("\n"))


def emit(kind: str, **fields: object) -> None:
    """Print one line of JSON, with `kind` as its "type"."""
    say(json.dumps({"type": kind, **fields}))


class BackgroundWriter:
    """A writer that never blocks, because a thread of its own does the writing.

    A terminal stops reading after Ctrl+S, over a dead SSH connection, or on Windows while text is
    selected. Meanwhile this process must go on exchanging moves with the other players.
    `caught_up` is called, in the writing thread, whenever everything has been written.
    With `wrap`, that thread also wraps lines at words, since a Windows console that has stopped
    reading may not tell its width either.
    """

    def __init__(
        self,
        descriptor: int,
        caught_up: Callable[[], None] | None = None,
        encoding: str = "utf-8",
        wrap: bool = False,
    ) -> None:
        self._descriptor = descriptor
        self._caught_up = caught_up
        self._encoding = encoding
        self._wrap = wrap
        self.backlog = 0  # characters not yet written
        self._unwritten: deque[str] = deque()
        self._changed = threading.Condition()
        threading.Thread(target=self._write_forever, daemon=True).start()

    def write(self, text: str) -> None:
        """Add text to the queue."""
        with self._changed:
            self._unwritten.append(text)
            self.backlog += len(text)

    def flush(self) -> None:
        """Have the thread write what is queued, without waiting for it."""
        with self._changed:
            self._changed.notify_all()

    def drain(self, seconds: float) -> bool:
        """Wait up to `seconds` for the queue to be written, and return whether it was."""
        with self._changed:
            self._changed.notify_all()
            return self._changed.wait_for(lambda: not self._unwritten, seconds)

    def _write_forever(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._unwritten)
                texts = list(self._unwritten)
            self._write_now("".join(texts))
            with self._changed:
                for _ in texts:
                    self.backlog -= len(self._unwritten.popleft())
                if self._caught_up and not self._unwritten:
                    self._caught_up()
                self._changed.notify_all()

    def _write_now(self, text: str) -> None:
        if self._wrap:
            text = wrap_at_words(text, self._descriptor)
        data = text.encode(self._encoding, errors="replace")
        # Not `os.write`: only through a file does a Windows console take UTF-8.
        with suppress(OSError), open(self._descriptor, "wb", 0, closefd=False) as terminal:
            while data:
                make_blocking(self._descriptor)
                written = terminal.write(data) or 0
                data = data[written:]
