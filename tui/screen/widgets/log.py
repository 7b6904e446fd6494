"""The log's widgets. They style only the visible rows, so a long game does not slow them down."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from textual.content import Content
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.visual import Visual
from textual.widget import Widget

from tui.screen.widgets.game_log import MAX_LABEL_WIDTH, game_rows, is_among, rows_of
from tui.text.narration import Log, LogLine


class _Lines(NamedTuple):
    """A log up to the index `end`. The `fresh` lines are highlighted as the latest move."""

    lines: Sequence[LogLine]
    end: int
    fresh: Sequence[LogLine]


class _LiveGame(NamedTuple):
    """A live game's log, with its fresh lines and the number of unread lines of chat."""

    log: Log
    fresh: Sequence[LogLine]
    unread: int


class LogPane(Widget):
    """The end of a log: either line by line, or summarised for a live game."""

    BORDER_TITLE = "Log"
    _shown = _Lines((), 0, ())
    _game: _LiveGame | None = None

    def show_game(self, log: Log, fresh: Sequence[LogLine], unread: int) -> None:
        """Summarise a live game, so that a round fits."""
        game = _LiveGame(log, fresh, unread)
        if game != self._game:
            self._game = game
            self.refresh()

    def show(self, lines: Sequence[LogLine], end: int, fresh: Sequence[LogLine] = ()) -> None:
        """Show the last lines before the index `end`."""
        shown = self._shown
        if lines is not shown.lines or end != shown.end or fresh != shown.fresh:
            self._shown = _Lines(lines, end, fresh)
            self.refresh()

    def render(self) -> Content:
        width, height = self.size
        game = self._game
        if game:
            return Content("\n").join(game_rows(game.log, game.fresh, game.unread, width, height))
        rows: list[Content] = []
        for index in reversed(range(self._shown.end)):
            line = self._shown.lines[index]
            line_rows = rows_of(line, width, is_among(line, self._shown.fresh))
            if rows and len(rows) + len(line_rows) > height:
                break  # leave out a wrapped line that does not fit whole
            rows = line_rows + rows
        return Content("\n").join(rows)


class WholeLog(ScrollView, can_focus=True):
    """All of a log, to scroll through. It opens at the end, or at the line given."""

    def __init__(self, lines: Sequence[LogLine], start: int | None = None) -> None:
        super().__init__()
        self._lines = list(lines)
        self._start = start
        # For each row on the screen: the index of its log line, and its index within that line.
        self._rows: list[tuple[int, int]] = []
        self._width = 0

    def on_resize(self) -> None:
        width = self.size.width - self.styles.scrollbar_size_vertical
        if width == self._width:
            return
        self._width = width
        self._rows = []
        for number, line in enumerate(self._lines):
            # Wrapping every line of a long game would delay the dialog, and most are short.
            max_cells = len(line.text) if line.text.isascii() else 2 * len(line.text)
            count = 1 if max_cells <= width - MAX_LABEL_WIDTH else len(rows_of(line, width))
            self._rows += [(number, row) for row in range(count)]
        self.virtual_size = Size(width, len(self._rows))
        top = len(self._rows) if self._start is None else bisect_left(self._rows, (self._start, 0))
        self.call_after_refresh(self.scroll_to, y=top, animate=False)

    def render_line(self, y: int) -> Strip:
        y += self.scroll_offset.y
        content = Content()
        if y < len(self._rows):
            number, row = self._rows[y]
            content = rows_of(self._lines[number], self._width)[row]
        (strip,) = Visual.to_strips(self, content, self.size.width, 1, self.visual_style, pad=True)
        return strip
