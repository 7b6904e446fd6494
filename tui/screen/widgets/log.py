"""The log. Neither widget styles more than the rows in sight, so a long game costs no more."""

from bisect import bisect_left
from collections.abc import Sequence

from textual.content import Content
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.visual import Visual
from textual.widget import Widget

from tui.screen.widgets.game_log import game_rows, rows_of
from tui.text.changes import Fate
from tui.text.narration import Log, LogLine


class LogPane(Widget):
    """The end of a log."""

    BORDER_TITLE = "Log"
    _shown: tuple[Sequence[LogLine], int, Sequence[LogLine]] = ((), 0, ())
    _game: tuple[Log, Sequence[LogLine], int] | None = None

    def show_game(self, log: Log, fresh: Sequence[LogLine], unread: int) -> None:
        """In short, so that a whole round fits. The title explains the board's marks."""
        if (log, fresh, unread) != self._game:
            self._game = log, fresh, unread
            marked = {fate for _, fate in log.recap.fates}
            legend = "".join(f" {fate}{fate.name.lower()}" for fate in Fate if fate in marked)
            self.border_title = f"Log {legend}".strip()
            self.refresh()

    def show(self, lines: Sequence[LogLine], end: int, fresh: Sequence[LogLine] = ()) -> None:
        if lines is not self._shown[0] or (end, fresh) != self._shown[1:]:
            self._shown = lines, end, fresh
            self.refresh()

    def render(self) -> Content:
        if self._game:
            return Content("\n").join(game_rows(*self._game, *self.size))
        (lines, end, fresh), (width, height) = self._shown, self.size
        rows: list[Content] = []
        for number in reversed(range(end)):
            line = lines[number]
            more = rows_of(line, width, any(line is other for other in fresh))
            if rows and len(rows) + len(more) > height:  # the tail of a sentence would only puzzle
                break
            rows[:0] = more
        return Content("\n").join(rows)


class WholeLog(ScrollView, can_focus=True):
    """All of a log, to scroll through. It opens at the end, or at the line given."""

    def __init__(self, lines: Sequence[LogLine], start: int | None = None) -> None:
        super().__init__()
        self._lines, self._start = list(lines), start
        self._rows: list[tuple[int, int]] = []  # a line's number, and which of its rows
        self._width = 0

    def on_resize(self) -> None:
        if (width := self.size.width - self.styles.scrollbar_size_vertical) == self._width:
            return
        self._width, self._rows = width, []
        for number, line in enumerate(self._lines):
            fits = len(line.text) * (1 if line.text.isascii() else 2) <= width - 2
            count = 1 if fits else len(rows_of(line, width))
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
