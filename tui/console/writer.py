"""Writing to a terminal that may stop reading, after Ctrl+S or over a dead SSH link."""

import os
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress

from tui.console.output import make_blocking


class BackgroundWriter:
    """It never blocks, so one player's terminal cannot stop this peer from serving the others."""

    def __init__(
        self, descriptor: int, caught_up: Callable[[], None] | None = None, encoding: str = "utf-8"
    ) -> None:
        self._descriptor, self._caught_up, self._encoding = descriptor, caught_up, encoding
        self.backlog = 0  # characters not yet written
        self._unwritten: deque[str] = deque()
        self._stirred = threading.Condition()
        threading.Thread(target=self._write_out, daemon=True).start()

    def write(self, text: str) -> None:
        with self._stirred:
            self._unwritten.append(text)
            self.backlog += len(text)

    def flush(self) -> None:
        with self._stirred:
            self._stirred.notify_all()

    def drain(self, seconds: float) -> bool:
        """Whether all was written in that time."""
        with self._stirred:
            self._stirred.notify_all()
            return self._stirred.wait_for(lambda: not self._unwritten, seconds)

    def _write_out(self) -> None:
        while True:
            with self._stirred:
                self._stirred.wait_for(lambda: self._unwritten)
                texts = list(self._unwritten)
            data = "".join(texts).encode(self._encoding, errors="replace")
            with suppress(OSError):
                while data:
                    make_blocking(self._descriptor)
                    data = data[os.write(self._descriptor, data) :]
            with self._stirred:
                for _ in texts:
                    self.backlog -= len(self._unwritten.popleft())
                if self._caught_up and not self._unwritten:
                    self._caught_up()
                self._stirred.notify_all()
