"""A command in a real pseudo-terminal, seen as its player sees it."""

import codecs
import fcntl
import os
import re
import select
import signal
import struct
import subprocess
import sys
import termios
import time
from pathlib import Path

import pyte

UP = "\x1b[A"
DOWN = "\x1b[B"
RIGHT = "\x1b[C"
LEFT = "\x1b[D"
ESC = "\x1b"
ENTER = "\r"
_UNKNOWN_TO_PYTE = re.compile(r"\x1b\[[<>=]\d*u|\x1b\[\?\d+\$p")
_STYLES = re.compile(r"\x1b\[[\d;]*m")  # most of pyte's work; tests look for colours in `raw`
# A killed program may stop inside a sequence. A terminal shrugs that off, but pyte raises.
_CUT_SHORT = re.compile(r"\x1b\[(?:[\d;]*;\d*(?![\d;Hrmt])|\?\d*(?![\dhl]))")
_UNFINISHED = re.compile(r"\x1b(\[[0-?]*[ -/]*)?\Z")
_ON_AT_FIRST = {7, 25}  # wrapping and the cursor
GLANCE_SECONDS = 0.2  # a new prompt ignores keys, and any prompt a repeated key, for no longer
_OPEN = {}  # every terminal, by its descriptor


class Terminal:
    """A process in a pseudo-terminal. `raw` is all that it wrote, and `text()` what shows now."""

    glance = GLANCE_SECONDS

    def __init__(self, argv, env, size=(80, 24)):
        self.raw = bytearray()
        self.screen = pyte.Screen(*size)
        self._stream = pyte.Stream(self.screen)
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._fed = 0  # how many bytes of `raw` have been decoded
        self._tail = ""  # the start of an escape sequence whose end has not come
        self._text = ""
        self._open = True
        self.master, self._slave = os.openpty()
        _OPEN[self.master] = self
        self.resize(*size)
        self._usual = termios.tcgetattr(self._slave)
        self.started = time.perf_counter()
        self.last_read = self.started
        self.process = subprocess.Popen(argv, env=env, preexec_fn=self._log_in)

    def _log_in(self):
        os.login_tty(self._slave)
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # ignored if the tests run in the background

    def close(self):
        self.process.kill()
        self.hang_up()
        self.process.wait(10)

    def stop_reading(self):
        """Stop the output, as Ctrl+S does."""
        termios.tcflow(self._slave, termios.TCOOFF)

    def hang_up(self):
        if self._open:
            self._open = False
            del _OPEN[self.master]
            os.close(self._slave)
            os.close(self.master)

    def read(self, seconds):
        """Wait for output, and return whether any came.

        The other terminals are read meanwhile, or their programs would block once they filled up.
        """
        deadline = time.monotonic() + seconds
        while True:
            ready, _, _ = select.select(list(_OPEN), [], [], max(0, deadline - time.monotonic()))
            for master in ready:
                _OPEN[master].raw += os.read(master, 1 << 16)
                _OPEN[master].last_read = time.perf_counter()
            mine = self._open and self.master in ready
            if mine or time.monotonic() >= deadline:
                return mine

    def text(self):
        while self.read(0):
            pass
        if self._fed == len(self.raw) and self._text:
            return self._text
        data = self._tail + self._decoder.decode(bytes(self.raw[self._fed :]))
        unfinished = _UNFINISHED.search(data)
        cut = unfinished.start() if unfinished else len(data)
        self._fed = len(self.raw)
        self._tail = data[cut:]
        complete = data[:cut]
        for unwanted in (_UNKNOWN_TO_PYTE, _STYLES, _CUT_SHORT):
            complete = unwanted.sub("", complete)
        self._stream.feed(complete)
        screen = self.screen
        rows = (screen.buffer[y] for y in range(screen.lines))
        self._text = "\n".join(
            "".join([row[x].data for x in range(screen.columns)]) for row in rows
        )
        return self._text

    def until(self, ready, seconds=30):
        """Wait for `ready(text)`, and return what it gave."""
        deadline = time.monotonic() + seconds
        while True:
            found = ready(self.text())
            if found:
                return found
            assert time.monotonic() < deadline, f"it never came:\n{self.text()}"
            self.read(0.05)

    def see(self, pattern, seconds=30):
        return self.until(re.compile(pattern).search, seconds)

    def type(self, keys):
        os.write(self.master, keys.encode() if isinstance(keys, str) else keys)

    def answer(self, keys):
        """Type at a game's prompt that is on the screen, once it has stopped ignoring keys."""
        ready = time.monotonic() + GLANCE_SECONDS
        self.until(lambda _: time.monotonic() >= ready)
        self.type(keys)

    def pick(self, label):
        """Choose a menu's option."""

        def row(text):  # not the option's words, which may be half painted
            return text.count("\n", 0, text.index("▸ ")) if "▸ " in text else None

        for _ in range(20):
            here = self.see("▸ .*")
            if label in here[0]:
                return self.type(ENTER)
            self.type("j")
            self.until(lambda text, here=here: row(text) not in (None, row(here.string)))
        raise AssertionError(f"no {label!r} in:\n{self.text()}")

    def settle(self, quiet=0.15):
        """Read until nothing has been written for `quiet` seconds."""
        for _ in range(1000):
            if not self.read(quiet):
                return
        raise AssertionError("the screen never settled")

    def resize(self, columns, rows):
        self.text()
        self.screen.resize(rows, columns)
        self._text = ""
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))

    def exit_code(self, seconds=20):
        self.until(lambda _: self.process.poll() is not None, seconds)
        self.text()
        return self.process.returncode

    def unrestored(self):
        """Return the terminal's settings that the command has left changed."""
        modes = {
            int(number): flag == b"h"
            for numbers, flag in re.findall(rb"\x1b\[\?([\d;]+)([hl])", self.raw)
            for number in numbers.split(b";")
        }
        left = [f"mode {n}" for n, on in modes.items() if on != (n in _ON_AT_FIRST)]
        return left if termios.tcgetattr(self._slave) == self._usual else [*left, "termios"]

    def memory_mib(self):
        assert sys.platform == "linux"
        pages = int(Path(f"/proc/{self.process.pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE") / 2**20
