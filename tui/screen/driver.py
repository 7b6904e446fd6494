"""Textual's Unix terminal driver, for terminals that vanish, stall or send bad bytes."""

import os
import threading
from codecs import getincrementaldecoder
from collections import deque
from contextlib import suppress

from textual._xterm_parser import XTermParser
from textual.constants import ESCAPE_DELAY
from textual.drivers.linux_driver import LinuxDriver
from textual.message import Message

from tui.console.output import silence

_STALLED_WRITES = 32
_DRAIN_SECONDS = 0.5


class HungUp(Message):
    """The terminal has gone."""


class SturdyDriver(LinuxDriver):
    _parser: XTermParser | None = None  # set while the terminal is ours
    _writer: threading.Thread | None = None

    @property
    def stalled(self) -> bool:
        return len(self._unwritten) > _STALLED_WRITES

    def start_application_mode(self) -> None:
        if self._parser:
            return  # woken after SIGSTOP: starting again would forget how to restore the terminal
        if not self._writer:
            self._unwritten: deque[str] = deque()
            self._stirred = threading.Condition()
            self._writer = threading.Thread(target=self._write_out, daemon=True)
            self._writer.start()
        self._parser, self._decoder = XTermParser(), getincrementaldecoder("utf-8")("replace")
        super().start_application_mode()  # type: ignore[no-untyped-call]
        self._loop.add_reader(self.fileno, self._read)
        self.flush()

    def stop_application_mode(self) -> None:
        self._parser = None
        self._loop.remove_reader(self.fileno)
        super().stop_application_mode()

    def run_input_thread(self) -> None:
        """Keys are read on the event loop instead."""

    def _read(self) -> None:
        data = b""
        with suppress(OSError):
            data = os.read(self.fileno, 4096)
        if not data or not self._parser:
            self._loop.remove_reader(self.fileno)
            self.send_message(HungUp())
        elif text := self._decoder.decode(data):
            for event in self._parser.feed(text):
                self.process_message(event)
            self._loop.call_later(ESCAPE_DELAY * 1.1, self._give_up_on_escape)

    def _give_up_on_escape(self) -> None:
        for event in self._parser.tick() if self._parser else ():
            self.process_message(event)

    def write(self, data: str) -> None:
        """Never blocks, so a dead SSH link cannot stop this peer from serving the others."""
        with self._stirred:
            self._unwritten.append(data)

    def flush(self) -> None:
        with self._stirred:
            self._stirred.notify_all()

    def _write_out(self) -> None:
        while True:
            with self._stirred:
                self._stirred.wait_for(lambda: self._unwritten)
                texts = list(self._unwritten)
            data = "".join(texts).encode(errors="replace")
            with suppress(OSError):
                while data:
                    data = data[os.write(2, data) :]
            with self._stirred:
                for _ in texts:
                    self._unwritten.popleft()
                self._stirred.notify_all()

    def close(self) -> None:
        super().close()
        if not self._writer:
            return
        with self._stirred:
            self._stirred.notify_all()
            drained = self._stirred.wait_for(lambda: not self._unwritten, _DRAIN_SECONDS)
        if not drained:
            silence(1)
            silence(2)
