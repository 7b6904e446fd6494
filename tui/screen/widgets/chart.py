"""The chances through a game. Each colony is a band, stacked, so that none hides another."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from textual.content import Content
from textual.reactive import reactive
from textual.widget import Widget

from tui.text.words import COLOURS

if TYPE_CHECKING:
    from tui.flows.review.session import ReviewSession

_AXIS = 4  # columns for the scale
_LETTER_EVERY = 9


class _Plot(NamedTuple):
    points: Sequence[Sequence[float]]  # for each point in time, a chance for each seat
    seat: int  # whose band is the lowest, so that the line at an even chance is theirs
    marks: Sequence[int]  # the turning points
    cursor: int | None
    rounds: tuple[int, int]


class Chart(Widget):
    BORDER_TITLE = "Chance of winning"
    plot: reactive[_Plot | None] = reactive(None)

    def show(self, review: "ReviewSession", cursor: int | None = None) -> None:
        self.plot = _Plot(review.course, review.seat, review.marks, cursor, review.rounds)

    def render(self) -> Content:
        plot, columns, rows = self.plot, self.size.width - _AXIS - 1, self.size.height - 1
        if not (plot and plot.points) or columns < 2 or rows < 1:
            return Content()
        last = len(plot.points) - 1
        sampled = (plot.points[round(x * last / (columns - 1))] for x in range(columns))
        bands = [_bands(chances, plot.seat, 2 * rows) for chances in sampled]
        numbers = {round(at * (columns - 1) / last): n for n, at in enumerate(plot.marks, 1)}
        cursor = None if plot.cursor is None else round(plot.cursor * (columns - 1) / last)
        # The line runs through the middle of a row, or along its foot.
        even_row, in_the_middle = divmod(round(2 * rows / len(plot.points[0])), 2)
        lines = []
        for y in reversed(range(rows)):
            scale = "even" if y == even_row else "100%" if y == rows - 1 else "0" if y == 0 else ""
            rule = ("─" if in_the_middle else "_") if y == even_row else ""
            cells = [self._cell(b, x, y, "│" if x == cursor else rule) for x, b in enumerate(bands)]
            for x, number in numbers.items() if y == rows - 1 else ():
                cells[x] = str(number), "bold $on-accent on $accent"
            lines.append(Content.assemble((f"{scale:>{_AXIS}} ", "$muted"), *cells).simplify())
        first, final = (f"round {number}" for number in plot.rounds)
        axis = " " * (_AXIS + 1) + first + final.rjust(columns - len(first))
        return Content("\n").join([*lines, Content.styled(axis, "$muted")])

    def _cell(self, band: Sequence[int], x: int, y: int, line: str) -> tuple[str, str]:
        lower, upper = band[2 * y], band[2 * y + 1]
        style = f"bold $ant{lower} on $ground{lower}"
        if self.app.current_theme.ansi:  # there may be no colour at all, so cells say whose
            return line if line == "│" or (line and x % 2) else COLOURS[lower][0], style
        if line:
            return line, style
        if upper != lower:
            return "▄", f"$ground{lower} on $ground{upper}"
        middle = (band.index(lower) + band.count(lower) // 2) // 2
        lettered = y == middle and x % _LETTER_EVERY == _LETTER_EVERY // 2
        return COLOURS[lower][0] if lettered else " ", style


def _bands(chances: Sequence[float], lowest: int, steps: int) -> list[int]:
    """The seat whose band covers each half of a row, from the bottom up."""
    band, total = list[int](), 0.0
    for seat in sorted(range(len(chances)), key=lambda seat: seat != lowest):
        total += chances[seat]
        band += [seat] * (round(total * steps) - len(band))
    return band
