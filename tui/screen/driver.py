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
    """Sent to the app when the terminal has hung up."""


def _reopen_by_name(keyboard: int) -> None:
    """If the descriptor `keyboard` is open on `/dev/tty`, reopen it on the real terminal device.

    That is the case after `anthill </dev/tty`. On macOS, the event loop cannot watch that alias.
    """
    with suppress(OSError):
        if os.ttyname(keyboard) == "/dev/tty":
            terminal = os.open(os.ttyname(2), os.O_RDWR | os.O_NOCTTY)
            os.dup2(terminal, keyboard)
            os.close(terminal)


class UnixDriver(UnblockedDriver, LinuxDriver):
    """A driver that reads keys on the event loop, and reports a hang-up as `TerminalGone`."""

    _parser: XTermParser | None = None  # None unless the terminal is in application mode

    def start_application_mode(self) -> None:
        _reopen_by_name(self.fileno)
        super().start_application_mode()  # type: ignore[no-untyped-call]
        self._parser = XTermParser()
        self._decoder = getincrementaldecoder("utf-8")("replace")
        self._is_drawing = True
        self._loop.add_reader(self.fileno, self._read_keys)
        self.flush()

    def stop_application_mode(self) -> None:
        if self._parser is None:
            return
        self._parser = None
        self._is_drawing = False
        self._loop.remove_reader(self.fileno)
        # GNU screen and mosh have no alternate screen, and would leave the board under the prompt.
        self.write(_CLEAR)
        super().stop_application_mode()

    def _sigcont_application(self, *_: object) -> None:
        self._loop.call_soon_threadsafe(self._take_terminal_back)

    def _take_terminal_back(self) -> None:
        """Set the terminal up again after a suspend or SIGSTOP, during which the shell used it."""
        if self._app.is_running and not self._app._exit:
            self.stop_application_mode()
            self.start_application_mode()
            self.send_message(RepaintNeeded())

    def run_input_thread(self) -> None:
        """Do nothing, because `_read_keys` reads on the event loop instead."""

    def _read_keys(self) -> None:
        try:
            data = os.read(self.fileno, 4096)
        except BlockingIOError:
            return
        except OSError:
            data = b""
        if not data or not self._parser:
            self._loop.remove_reader(self.fileno)
            self.send_message(TerminalGone())
            return
        text = self._decoder.decode(data)
        if text:
            for event in self._parser.feed(text):
                self.process_message(event)
            self._loop.call_later(ESCAPE_DELAY * 1.1, self._flush_lone_escape)

    def _flush_lone_escape(self) -> None:
        """Deliver an Esc as a key, if the rest of an escape sequence has not followed it."""
        if self._parser:
            for event in self._parser.tick():
                self.process_message(event)

    def close(self) -> None:
        super().close()
        self._drain()
