"""The part of a terminal driver that writes without ever waiting for the terminal."""

from contextlib import suppress
from functools import cached_property

from textual.driver import Driver
from textual.message import Message

from tui.console.output import BackgroundWriter, silence

_MAX_BACKLOG = 256 * 1024  # characters; past this, the terminal has stopped reading
_DRAIN_SECONDS = 0.5


class RepaintNeeded(Message):
    """Sent to the app when the terminal no longer shows what was last drawn."""


class UnblockedDriver(Driver):
    """A driver that drops frames while the terminal is not reading, and repaints afterwards.

    Textual's own writer blocks once its queue is full. That would stop the event loop, which also
    runs the game and its network connections.
    """

    # False while the terminal is being set up or restored. Those writes are never dropped.
    _is_drawing = False
    _dropping = False

    @cached_property
    def _writer(self) -> BackgroundWriter:
        return BackgroundWriter(2, self._repaint_if_dropped)

    def write(self, data: str) -> None:
        if self._is_drawing and self._writer.backlog > _MAX_BACKLOG:
            self._dropping = True  # the whole screen is repainted once the terminal reads again
        else:
            self._writer.write(data)

    def flush(self) -> None:
        self._writer.flush()

    def _repaint_if_dropped(self) -> None:
        with suppress(RuntimeError):  # the loop has closed
            if self._dropping:
                self._dropping = False
                self.send_message(RepaintNeeded())

    def _drain(self) -> None:
        """Wait briefly for the last writes. If they are stuck at exit, discard all output."""
        # Textual also closes the driver before a suspend, and then the terminal is needed again.
        if not self._writer.drain(_DRAIN_SECONDS) and self._app._exit:
            silence(1)
            silence(2)
