"""What has just happened, marked on the board and in the log. It never holds up a key."""

from collections.abc import Callable, Sequence

from textual.message_pump import MessagePump
from textual.timer import Timer

from anthill.events import Overran
from tui.text.narration import LogLine, Tone, Touch

FLASH_SECONDS, SWEEP_SECONDS, SECONDS = 0.3, 0.15, 3.0
_MOST_LINES = 40  # more than this is a catch-up, not a moment


class MoveAnimation:
    """Its squares flash, then keep their marks for a few seconds or until the next moment.

    An overrun's flash sweeps down its line, a square at a time.
    """

    def __init__(self, owner: MessagePump, changed: Callable[[], None]) -> None:
        self._owner, self._changed = owner, changed
        self.news: list[LogLine] = []
        self._flashes: list[frozenset[int]] = []  # the one that shows, and those to come
        self._timers: list[Timer] = []

    @property
    def flashing(self) -> frozenset[int]:
        return self._flashes[0] if self._flashes else frozenset()

    def take(self, lines: Sequence[LogLine]) -> None:
        if len(lines) <= _MOST_LINES and (news := news_in(lines)):
            # Moving in follows an overrun at once, and must not cut it short.
            news = [*self.news, *news] if self._flashes[1:] else news
            self._stop()
            self.news, self._flashes = news, flashes_in(news)
            self._timers = [self._owner.set_timer(SECONDS, self.skip)]
            self._hold_flash()

    def skip(self) -> None:
        if self.news:
            self._stop()
            self._changed()

    def _stop(self) -> None:
        for timer in self._timers:
            timer.stop()
        self.news, self._flashes, self._timers = [], [], []

    def _hold_flash(self) -> None:
        if self._flashes:
            seconds = SWEEP_SECONDS if self._flashes[1:] else FLASH_SECONDS
            self._timers.append(self._owner.set_timer(seconds, self._next_flash))

    def _next_flash(self) -> None:
        del self._flashes[:1]
        self._hold_flash()
        self._changed()


def news_in(lines: Sequence[LogLine]) -> list[LogLine]:
    return [line for line in lines if line.tone in (Tone.NEWS, Tone.DETAIL)]


def touches_in(news: Sequence[LogLine]) -> dict[int, Touch]:
    return {touch.square: touch for line in news for touch in line.touches}


def flashes_in(news: Sequence[LogLine]) -> list[frozenset[int]]:
    overruns = [line.event for line in news if isinstance(line.event, Overran)]
    beyond = [square for square, _ in overruns[-1].stacks] if overruns else []
    touched = frozenset(touches_in(news))
    return [touched.difference(beyond[n:]) for n in range(len(beyond) + 1) if touched]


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
