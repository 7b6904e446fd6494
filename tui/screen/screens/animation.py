"""Highlights the latest move on the board and in the log. Input never waits for the animation.

In this module, *news* means the log lines that report a notable game event, such as a roll, a fight
or a hatching. An *overrun* is an attack that carries on through a line of enemy stacks.
"""

from collections.abc import Callable, Sequence

from textual.message_pump import MessagePump
from textual.timer import Timer

from anthill.events import Overran
from tui.text.narration import LogLine, SquareEffect, Tone

FLASH_SECONDS = 0.3
SWEEP_SECONDS = 0.15  # the delay before an overrun's flash reaches its next square
MARK_SECONDS = 3.0  # how long the move stays highlighted in all
_MAX_LINES = 40  # more new lines than this are a backlog of moves, which is not animated


class MoveAnimation:
    """The animation of the latest move: its squares flash, then stay marked for a few seconds.

    An overrun's flash sweeps down its line, a square at a time. The animation draws nothing itself.
    It calls `redraw`, and its owner then reads `news` and `flashing`.
    """

    def __init__(self, owner: MessagePump, redraw: Callable[[], None]) -> None:
        self._owner = owner
        self._redraw = redraw
        self.news: list[LogLine] = []
        # The squares that flash in each remaining frame. The first frame is on the screen.
        self._flashes: list[frozenset[int]] = []
        self._timers: list[Timer] = []

    @property
    def flashing(self) -> frozenset[int]:
        """The squares that are flashing now."""
        return self._flashes[0] if self._flashes else frozenset()

    @property
    def _is_sweeping(self) -> bool:
        return len(self._flashes) > 1

    def start(self, lines: Sequence[LogLine]) -> None:
        """Animate the news among these new lines of the log, if there is any."""
        if len(lines) > _MAX_LINES:
            return
        news = news_in(lines)
        if not news:
            return
        if self._is_sweeping:
            # The attacker moves in straight after an overrun, which must not cut the sweep short.
            news = [*self.news, *news]
        self._stop()
        self.news = news
        self._flashes = flashes_in(news)
        self._timers = [self._owner.set_timer(MARK_SECONDS, self.skip)]
        self._schedule_next_flash()

    def skip(self) -> None:
        """End the animation now."""
        if self.news:
            self._stop()
            self._redraw()

    def _stop(self) -> None:
        for timer in self._timers:
            timer.stop()
        self.news = []
        self._flashes = []
        self._timers = []

    def _schedule_next_flash(self) -> None:
        if self._flashes:
            seconds = SWEEP_SECONDS if self._is_sweeping else FLASH_SECONDS
            self._timers.append(self._owner.set_timer(seconds, self._next_flash))

    def _next_flash(self) -> None:
        del self._flashes[:1]
        self._schedule_next_flash()
        self._redraw()


def news_in(lines: Sequence[LogLine]) -> list[LogLine]:
    """Return the lines that tell of something happening in the game."""
    return [line for line in lines if line.tone in (Tone.NEWS, Tone.DETAIL)]


def effects_in(news: Sequence[LogLine]) -> dict[int, SquareEffect]:
    """Return the last thing that happened to each square in these lines."""
    return {effect.square: effect for line in news for effect in line.effects}


def flashes_in(news: Sequence[LogLine]) -> list[frozenset[int]]:
    """Return the squares that flash in each frame. An overrun adds one square a frame."""
    affected = frozenset(effects_in(news))
    if not affected:
        return []
    overruns = [line.event for line in news if isinstance(line.event, Overran)]
    if not overruns:
        return [affected]
    overrun = [square for square, _ in overruns[-1].stacks]
    return [affected.difference(overrun[reached:]) for reached in range(len(overrun) + 1)]


def headline(news: Sequence[LogLine], width: int) -> str:
    """Join the news into one line, dropping the earliest sentences until it fits in `width`.

    The end is kept because a roll's outcome matters more than the roll.
    """
    sentences = []
    for line in news:
        text = line.sentence
        sentences.append(text if text[-1] in "!." else f"{text}.")
    while len(sentences) > 1 and len(" ".join(sentences)) > width:
        del sentences[0]
    return " ".join(sentences)
