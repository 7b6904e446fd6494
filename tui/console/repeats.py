"""Telling a deliberate key press from a repeat, so that a doubled or held key answers one prompt.

A terminal does not say when a key is let go, so timing is the only evidence. A held key pauses
once, and then repeats fast. A press is judged by the time since the same key was last pressed:

- Under TOO_SOON, it is a repeat, and is dropped.
- From FIRST_REPEAT up, it is deliberate, and acts at once.
- In between, it may be a held key's first repeat. It acts after a moment, unless another follows.
"""

import asyncio
import math
from collections.abc import Callable
from typing import NamedTuple

TOO_SOON = 0.15  # seconds; two presses closer than this are never both deliberate
FIRST_REPEAT = 0.7  # seconds within which a keyboard starts to repeat
_NEXT_REPEAT = 0.12  # seconds within which it repeats again


class _DelayedPress(NamedTuple):
    """A press that will act when its timer fires, unless it proves to be a repeat."""

    action: Callable[[], None]
    timer: asyncio.TimerHandle


class RepeatGuard:
    """Watches the timing of keys, and lets only deliberate presses act."""

    def __init__(self) -> None:
        self._last_key = ""
        self._last_time = -math.inf
        # The seconds between the last two presses, or infinity if they were of different keys.
        self._gap = math.inf
        self._delayed: _DelayedPress | None = None

    @property
    def too_soon(self) -> bool:
        """Whether the last key came too soon after the same key to be deliberate."""
        return self._gap < TOO_SOON

    def note_key(self, key: str, time: float) -> None:
        """Note a key press. This must be called for every key, whatever it is for."""
        if key == self._last_key:
            self._gap = time - self._last_time
        else:
            self._gap = math.inf
        self._last_key = key
        self._last_time = time
        self._settle_delayed_press(was_deliberate=not self.too_soon)

    def call_unless_repeat(self, action: Callable[[], None]) -> None:
        """Call `action` for the last key, now or after a moment, unless that key is a repeat."""
        if self._gap >= FIRST_REPEAT:
            action()
        elif not self.too_soon:
            loop = asyncio.get_running_loop()
            timer = loop.call_later(_NEXT_REPEAT, self._settle_delayed_press)
            self._delayed = _DelayedPress(action, timer)

    def _settle_delayed_press(self, was_deliberate: bool = True) -> None:
        press = self._delayed
        if press is None:
            return
        self._delayed = None
        press.timer.cancel()
        if was_deliberate:
            press.action()
