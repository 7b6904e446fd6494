"""Textual's Unix terminal driver, for terminals that vanish, stall or send bad bytes."""

import os
from codecs import getincrementaldecoder
from contextlib import suppress

from textual._xterm_parser import XTermParser
from textual.constants import ESCAPE_DELAY
from textual.drivers.linux_driver import LinuxDriver
from textual.message import Message

from tui.screen.unblocked import RepaintNeeded, UnblockedDriver

_CLEAR = "\x1b[0m\x1b[2J\x1b[H"


class TerminalGone(Message):
    """It has hung up."""


def _reopen_by_name(keyboard: int) -> None:
    """After `anthill </dev/tty`. On macOS, the event loop cannot watch that alias."""
    with suppress(OSError):
        if os.ttyname(keyboard) == "/dev/tty":
            terminal = os.open(os.ttyname(2), os.O_RDWR | os.O_NOCTTY)
            os.dup2(terminal, keyboard)
            os.close(terminal)


class UnixDriver(UnblockedDriver, LinuxDriver):
    _parser: XTermParser | None = None  # set while the terminal is ours

    def start_application_mode(self) -> None:
        _reopen_by_name(self.fileno)
        super().start_application_mode()  # type: ignore[no-untyped-call]
        self._parser, self._decoder = XTermParser(), getincrementaldecoder("utf-8")("replace")
        self._is_drawing = True
        self._loop.add_reader(self.fileno, self._read)
        self.flush()

    def stop_application_mode(self) -> None:
        if self._parser is None:
            return
        self._parser, self._is_drawing = None, False
        self._loop.remove_reader(self.fileno)
        # GNU screen and mosh have no alternate screen, and would leave the board under the prompt.
        self.write(_CLEAR)
        super().stop_application_mode()

    def _sigcont_application(self, *_: object) -> None:
        self._loop.call_soon_threadsafe(self._take_terminal_back)

    def _take_terminal_back(self) -> None:
        """After any stop, even a SIGSTOP that we never saw, the shell has had the terminal."""
        if self._app.is_running and not self._app._exit:
            self.stop_application_mode()
            self.start_application_mode()
            self.send_message(RepaintNeeded())

    def run_input_thread(self) -> None:
        """Keys are read on the event loop instead."""

    def _read(self) -> None:
        try:
            data = os.read(self.fileno, 4096)
        except BlockingIOError:
            return
        except OSError:
            data = b""
        if not data or not self._parser:
            self._loop.remove_reader(self.fileno)
            self.send_message(TerminalGone())
        elif text := self._decoder.decode(data):
            for event in self._parser.feed(text):
                self.process_message(event)
            self._loop.call_later(ESCAPE_DELAY * 1.1, self._give_up_on_escape)

    def _give_up_on_escape(self) -> None:
        for event in self._parser.tick() if self._parser else ():
            self.process_message(event)

    def close(self) -> None:
        super().close()
        self._drain()
