"""A key that is doubled or held answers one prompt.

A terminal does not say when a key is let go, so only timing tells. A held key pauses once, and
then repeats fast. Its first repeat looks like a second press, until the next one follows.
"""

import asyncio
import math
from collections.abc import Callable

TOO_SOON = 0.15  # seconds; nobody means two presses this close
FIRST_REPEAT = 0.7  # keyboards start repeating within this long
_NEXT_REPEAT = 0.12


class RepeatGuard:
    def __init__(self) -> None:
        self._key, self._time, self._gap = "", -math.inf, math.inf
        self._waiting: tuple[asyncio.TimerHandle, Callable[[], None]] | None = None

    @property
    def too_soon(self) -> bool:
        return self._gap < TOO_SOON

    def saw(self, key: str, time: float) -> None:
        """Call for every key, whatever it is for."""
        self._gap = time - self._time if key == self._key else math.inf
        self._key, self._time = key, time
        self._settle(meant=not self.too_soon)

    def if_meant(self, act: Callable[[], None]) -> None:
        """Act on the last key, unless it is a repeat."""
        if self._gap >= FIRST_REPEAT:
            act()
        elif not self.too_soon:
            self._waiting = asyncio.get_running_loop().call_later(_NEXT_REPEAT, self._settle), act

    def _settle(self, meant: bool = True) -> None:
        if self._waiting:
            (timer, act), self._waiting = self._waiting, None
            timer.cancel()
            if meant:
                act()
