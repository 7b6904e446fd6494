"""A chart of each colony's chance of winning through a game, drawn as stacked bands."""

from collections.abc import Sequence
from statistics import median_low
from typing import TYPE_CHECKING, NamedTuple

from rich.cells import cell_len
from textual.content import Content
from textual.geometry import Offset
from textual.reactive import reactive
from textual.widget import Widget

from tui.text.words import COLOURS

if TYPE_CHECKING:
    from tui.flows.review.session import ReviewSession

_SCALE_WIDTH = 4  # the width of the vertical axis's labels
_TITLE_MARGIN = 4  # the columns of the border that a title cannot use
_CURSOR = "│"
_PATTERNS = "#.=:"  # what fills each seat's band where there is no colour


class _Plot(NamedTuple):
    """The data that a chart draws."""

    points: Sequence[Sequence[float]]  # for each point in time, a chance for each seat
    seat: int  # the seat with the lowest band, which can be read against the "even" line
    marks: Sequence[int]  # the turning points, as indexes into `points`
    cursor: int | None  # the index into `points` at which a vertical line is drawn
    rounds: tuple[int, int]  # the first and the last round
    names: Sequence[str]


class Chart(Widget):
    """A stacked chart of each colony's chance of winning, drawn in half-row steps."""

    BORDER_TITLE = "Chance of winning"
    plot: reactive[_Plot | None] = reactive(None)

    def show(self, review: "ReviewSession", cursor: int | None = None) -> None:
        """Plot a review's chances, with a vertical line at the point `cursor`."""
        self.plot = _Plot(
            points=review.course,
            seat=review.seat,
            marks=review.marks,
            cursor=cursor,
            rounds=review.rounds,
            names=review.names,
        )
        self._set_title()

    def on_resize(self) -> None:
        self._set_title()

    def _set_title(self) -> None:
        """Say what the numbers on the chart are, as fully as its width allows."""
        if self.plot and self.plot.marks:
            title = f"{self.BORDER_TITLE} (the numbers are turning points)"
            if len(title) > self.size.width - _TITLE_MARGIN:
                title = f"{self.BORDER_TITLE} & turning points"
            self.border_title = title

    def render(self) -> Content:
        plot = self.plot
        columns = self.size.width - _SCALE_WIDTH - 1
        rows = self.size.height - 1
        if plot is None or not plot.points or columns < 2 or rows < 1:
            return Content()
        lines = self._plot_lines(plot, columns, rows)
        axis = " " * (_SCALE_WIDTH + 1) + _axis(plot, columns)
        return Content("\n").join([*lines, Content.styled(axis, "$muted")])

    def _plot_lines(self, plot: _Plot, columns: int, rows: int) -> list[Content]:
        """Return the chart's lines from the top down, each with its label on the scale."""
        last_point = len(plot.points) - 1

        def column_of(point: int) -> int:
            return round(point * (columns - 1) / last_point)

        bands = []
        for x in range(columns):
            chances = plot.points[round(x * last_point / (columns - 1))]
            bands.append(_bands(chances, plot.seat, 2 * rows))
        cursor_column = None if plot.cursor is None else column_of(plot.cursor)
        # The line at an even chance runs through the middle of a row, or along its foot.
        players = len(plot.points[0])
        even_row, in_the_middle = divmod(round(2 * rows / players), 2)
        even_line = "─" if in_the_middle else "_"

        # The top row is for the turning points, and the even line would strike a label through.
        free_rows = set(range(rows - 1)) - {even_row}
        labels = {seat: _place_for_label(bands, seat, free_rows) for seat in range(players)}

        lines = []
        for y in reversed(range(rows)):
            rule = even_line if y == even_row else ""
            cells = [
                self._cell(band, x, y, _CURSOR if x == cursor_column else rule)
                for x, band in enumerate(bands)
            ]
            for seat, place in labels.items():
                if place and place.y == y:
                    for x, letter in enumerate(COLOURS[seat], start=place.x):
                        cells[x] = (letter, _style_of(seat))
            if y == rows - 1:
                for number, point in enumerate(plot.marks, 1):
                    cells[column_of(point)] = (str(number), "bold $on-accent on $accent")
            scale = _scale_label(y, rows, even_row).rjust(_SCALE_WIDTH)
            lines.append(Content.assemble((f"{scale} ", "$muted"), *cells).simplify())
        return lines

    def _cell(self, band: Sequence[int], x: int, y: int, line: str) -> tuple[str, str]:
        """Return a cell's character and style. `line` is any line that is drawn through it."""
        lower_seat = band[2 * y]
        upper_seat = band[2 * y + 1]
        style = _style_of(lower_seat)
        if self.app.current_theme.ansi:  # there may be no colour, so each band has a pattern
            if line == _CURSOR or (line and x % 2):
                return line, style
            return _PATTERNS[lower_seat], style
        if line:
            return line, style
        if upper_seat != lower_seat:
            return "▄", f"$ground{lower_seat} on $ground{upper_seat}"
        return " ", style


def _style_of(seat: int) -> str:
    return f"bold $ant{seat} on $ground{seat}"


def _place_for_label(
    bands: Sequence[Sequence[int]], seat: int, free_rows: set[int]
) -> Offset | None:
    """Return where a seat's colour is written: in the thickest part of its band, if it fits."""
    width = len(COLOURS[seat])
    rows_by_column = [
        {y for y in free_rows if band[2 * y] == band[2 * y + 1] == seat} for band in bands
    ]
    best_x = 0
    best_rows: set[int] = set()
    for x in range(1, len(bands) - width):
        rows = set.intersection(*rows_by_column[x : x + width])
        if len(rows) > len(best_rows):
            best_x = x
            best_rows = rows
    return Offset(best_x, median_low(best_rows)) if best_rows else None


def _axis(plot: _Plot, columns: int) -> str:
    """Return the first and last round, with a key to the bands' colours between them if it fits."""
    first, last = (f"round {number}" for number in plot.rounds)
    room = max(0, columns - len(first) - len(last))
    key = ", ".join(f"{COLOURS[seat]} = {name}" for seat, name in enumerate(plot.names))
    if cell_len(key) > room - 2:
        key = ""
    margin = room - cell_len(key)
    return first + " " * (margin // 2) + key + " " * (margin - margin // 2) + last


def _scale_label(y: int, rows: int, even_row: int) -> str:
    if y == even_row:
        return "even"
    if y == rows - 1:
        return "100%"
    return "0" if y == 0 else ""


def _bands(chances: Sequence[float], lowest_seat: int, steps: int) -> list[int]:
    """Return the seat whose band covers each step of one column, from the bottom up."""
    other_seats = [seat for seat in range(len(chances)) if seat != lowest_seat]
    band: list[int] = []
    total = 0.0
    for seat in [lowest_seat, *other_seats]:
        total += chances[seat]
        band += [seat] * (round(total * steps) - len(band))
    return band
