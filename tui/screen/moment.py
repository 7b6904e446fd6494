"""What has just happened, marked on the board and in the log. It never holds up a key."""

import time
from collections.abc import Sequence

from tui.text.narration import LogLine, Tone

_SECONDS = 3.0
_MOST_LINES = 40  # more than this is a catch-up, not a moment


class Moment:
    def __init__(self) -> None:
        self._news: list[LogLine] = []
        self._until = 0.0

    def take(self, lines: Sequence[LogLine]) -> None:
        if len(lines) <= _MOST_LINES and (news := news_in(lines)):
            self._news, self._until = news, time.monotonic() + _SECONDS

    def skip(self) -> None:
        self._until = 0

    def showing(self) -> list[LogLine]:
        return self._news if time.monotonic() < self._until else []


def news_in(lines: Sequence[LogLine]) -> list[LogLine]:
    return [told for told in lines if told.tone in (Tone.NEWS, Tone.DETAIL)]


def headline(news: Sequence[LogLine], width: int) -> str:
    """As many of the last sentences as fit: what came of a roll matters more than the roll."""
    sentences = [told.text if told.text[-1] in "!." else f"{told.text}." for told in news]
    while len(sentences) > 1 and len(" ".join(sentences)) >= width:
        del sentences[0]
    return " ".join(sentences)


def touched(news: Sequence[LogLine]) -> dict[int, bool]:
    return {square: told.harmful for told in news for square in told.squares}
