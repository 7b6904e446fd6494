"""Textual's Unix terminal driver, for terminals that vanish, stall or send bad bytes."""

import os
from codecs import getincrementaldecoder
from contextlib import suppress
from functools import cached_property

from textual._xterm_parser import XTermParser
from textual.constants import ESCAPE_DELAY
from textual.drivers.linux_driver import LinuxDriver
from textual.message import Message

from tui.console.output import BackgroundWriter, silence

_MOST_UNWRITTEN = 256 * 1024  # characters; past this, the terminal has stopped reading
_DRAIN_SECONDS = 0.5
_CLEAR = "\x1b[0m\x1b[2J\x1b[H"


class TerminalGone(Message):
    """It has hung up."""


class RepaintNeeded(Message):
    """The terminal no longer shows what was last drawn."""


def _reopen_by_name(keyboard: int) -> None:
    """After `anthill </dev/tty`. On macOS, the event loop cannot watch that alias."""
    with suppress(OSError):
        if os.ttyname(keyboard) == "/dev/tty":
            terminal = os.open(os.ttyname(2), os.O_RDWR | os.O_NOCTTY)
            os.dup2(terminal, keyboard)
            os.close(terminal)


class SturdyDriver(LinuxDriver):
    _parser: XTermParser | None = None  # set while the terminal is ours
    _dropping = False

    @cached_property
    def _writer(self) -> BackgroundWriter:
        return BackgroundWriter(2, self._caught_up)

    def start_application_mode(self) -> None:
        _reopen_by_name(self.fileno)
        super().start_application_mode()  # type: ignore[no-untyped-call]
        self._parser, self._decoder = XTermParser(), getincrementaldecoder("utf-8")("replace")
        self._loop.add_reader(self.fileno, self._read)
        self.flush()

    def stop_application_mode(self) -> None:
        if self._parser is None:
            return
        self._parser = None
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

    def write(self, data: str) -> None:
        if self._parser and self._writer.backlog > _MOST_UNWRITTEN:
            self._dropping = True  # all of it is painted again once the terminal reads
        else:
            self._writer.write(data)

    def flush(self) -> None:
        self._writer.flush()

    def _caught_up(self) -> None:
        with suppress(RuntimeError):  # the loop has closed
            if self._dropping:
                self._dropping = False
                self.send_message(RepaintNeeded())

    def close(self) -> None:
        super().close()
        # Textual also closes the driver before a suspend, and then the terminal is needed again.
        if not self._writer.drain(_DRAIN_SECONDS) and self._app._exit:
            silence(1)
            silence(2)
