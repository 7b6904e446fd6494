"""What has just happened, marked on the board and in the log. It never holds up a key."""

from collections.abc import Callable, Sequence

from textual.message_pump import MessagePump
from textual.timer import Timer

from tui.text.narration import LogLine, Tone, Touch

FLASH_SECONDS, SECONDS = 0.3, 3.0
_MOST_LINES = 40  # more than this is a catch-up, not a moment


class Moment:
    """Its squares flash, then keep their marks for a few seconds or until the next moment."""

    def __init__(self, owner: MessagePump, changed: Callable[[], None]) -> None:
        self._owner, self._changed = owner, changed
        self.news: list[LogLine] = []
        self.flashing = False
        self._timers: list[Timer] = []

    def take(self, lines: Sequence[LogLine]) -> None:
        if len(lines) <= _MOST_LINES and (news := news_in(lines)):
            self._stop()
            self.news, self.flashing = news, bool(touches_in(news))
            self._timers = [
                self._owner.set_timer(FLASH_SECONDS, self._stop_flashing),
                self._owner.set_timer(SECONDS, self.skip),
            ]

    def skip(self) -> None:
        if self.news:
            self._stop()
            self._changed()

    def _stop(self) -> None:
        for timer in self._timers:
            timer.stop()
        self.news, self.flashing, self._timers = [], False, []

    def _stop_flashing(self) -> None:
        self.flashing = False
        self._changed()


def news_in(lines: Sequence[LogLine]) -> list[LogLine]:
    return [line for line in lines if line.tone in (Tone.NEWS, Tone.DETAIL)]


def touches_in(news: Sequence[LogLine]) -> dict[int, Touch]:
    return {touch.square: touch for line in news for touch in line.touches}


def headline(news: Sequence[LogLine], width: int) -> str:
    """As many of the last sentences as fit: what came of a roll matters more than the roll."""
    sentences = []
    for line in news:
        text = line.text
        if text.startswith(("you ", "your ")):
            text = "Y" + text[1:]
        sentences.append(text if text[-1] in "!." else f"{text}.")
    while len(sentences) > 1 and len(" ".join(sentences)) > width:
        del sentences[0]
    return " ".join(sentences)
