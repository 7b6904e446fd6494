"""A chart of the colonies through a game. Each is a band, stacked, so that none hides another."""

from collections.abc import Sequence
from itertools import accumulate

from textual.content import Content
from textual.reactive import reactive
from textual.widget import Widget

from tui.screen.widgets.squares import short
from tui.text.words import COLOURS

_AXIS = 4  # columns for the scale
_LETTER_EVERY = 9
Points = Sequence[Sequence[float]]  # for each point in time, a value for each seat


class Chart(Widget):
    points: reactive[Points] = reactive((), always_update=True)
    cursor: reactive[int | None] = reactive(None)  # a point to mark

    def __init__(
        self, title: str, ends: tuple[str, str], top: tuple[float, str] | None = None
    ) -> None:
        """`ends` labels the time axis. `top` is the scale's end and its label, if that is fixed."""
        super().__init__()
        self.border_title, self._ends, self._top = Content(title), ends, top

    def render(self) -> Content:
        columns, rows = self.size.width - _AXIS - 1, self.size.height - 1
        if not self.points or columns < 2 or rows < 1:
            return Content()
        last = len(self.points) - 1
        sampled = [self.points[round(x * last / (columns - 1))] for x in range(columns)]
        most = max(1, *map(sum, sampled))
        top, label = self._top or (most, short(round(most)))
        # For each column, the seat whose band covers each half of a row, from the bottom up.
        bands = [_bands(values, top, 2 * rows) for values in sampled]
        marked = None if self.cursor is None else round(self.cursor * (columns - 1) / max(1, last))
        lines = []
        for y in reversed(range(rows)):
            scale = label if y == rows - 1 else "0" if y == 0 else ""
            cells = [self._cell(bands[x], x, y, x == marked) for x in range(columns)]
            lines.append(Content.assemble((f"{scale:>{_AXIS}} ", "$muted"), *cells).simplify())
        axis = " " * (_AXIS + 1) + self._ends[0] + self._ends[1].rjust(columns - len(self._ends[0]))
        return Content("\n").join([*lines, Content.styled(axis, "$muted")])

    def _cell(self, band: Sequence[int | None], x: int, y: int, marked: bool) -> tuple[str, str]:
        lower, upper = band[2 * y], band[2 * y + 1]
        if lower is None:
            return "│" if marked else " ", "$foreground"
        style = f"bold $ant{lower} on $ground{lower}"
        if marked:
            return "│", style
        if self.app.current_theme.ansi:  # there may be no colour at all, so every cell says whose
            return COLOURS[lower][0], style
        if upper != lower:
            return "▄", f"$ground{lower}" + ("" if upper is None else f" on $ground{upper}")
        middle = (band.index(lower) + band.count(lower) // 2) // 2
        lettered = y == middle and x % _LETTER_EVERY == _LETTER_EVERY // 2
        return COLOURS[lower][0] if lettered else " ", style


def _bands(values: Sequence[float], top: float, steps: int) -> list[int | None]:
    band: list[int | None] = []
    for seat, total in enumerate(accumulate(values)):
        band += [seat] * (round(total * steps / top) - len(band))
    return band + [None] * (steps - len(band))
