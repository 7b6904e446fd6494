"""What has just happened, shown on the board for a moment. It never holds up a key."""

import time
from collections.abc import Sequence

from tui.narrate import Told, Tone

_SECONDS = 3.0
_MOST_LINES = 40  # more than this is a catch-up, not a moment


class Moment:
    def __init__(self) -> None:
        self._banner, self._until = "", 0.0
        self._touched: dict[int, bool] = {}

    def take(self, lines: Sequence[Told]) -> None:
        if len(lines) <= _MOST_LINES and (banner := headline(lines)):
            self._banner, self._touched = banner, touched(lines)
            self._until = time.monotonic() + _SECONDS

    def skip(self) -> None:
        self._until = 0

    def showing(self) -> tuple[str, dict[int, bool]]:
        return (self._banner, self._touched) if time.monotonic() < self._until else ("", {})


def headline(lines: Sequence[Told]) -> str:
    news = [told.text for told in lines if told.tone in (Tone.NEWS, Tone.DETAIL)]
    return " ".join(text if text[-1] in "!." else f"{text}." for text in news)


def touched(lines: Sequence[Told]) -> dict[int, bool]:
    return {square: told.harmful for told in lines for square in told.squares}
