"""The backyard: one widget on Textual's Line API, which repaints only the squares that change."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from rich.segment import Segment
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from anthill.board import SQUARES
from anthill.insight import at_risk
from anthill.view import NOBODY, View
from tui.prompts.base import Mark
from tui.screen.sizes import RANK_MARGIN
from tui.screen.widgets.squares import Painter, Patch
from tui.text.changes import Fate
from tui.text.narration import Touch


@dataclass(frozen=True)
class Highlights:
    cursor: int | None = None
    marks: Mapping[int, Mark] = field(default_factory=dict)
    changes: Mapping[int, int] = field(default_factory=dict)
    touches: Mapping[int, Touch] = field(default_factory=dict)
    flash: frozenset[int] = frozenset()
    fates: Mapping[int, Fate] = field(default_factory=dict)
    hurt: frozenset[int] = frozenset()


class Board(Widget):
    BORDER_TITLE = "Backyard"

    def __init__(self) -> None:
        super().__init__()
        self._shown: tuple[View, Highlights] | None = None
        self._patches: list[Patch] = []
        self._square, self._lettered = Size(5, 2), False

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self._repaint())

    def set_squares(self, size: Size, lettered: bool) -> None:
        self._square, self._lettered = size, lettered
        self.styles.height = 8 * size.height + (0 if lettered else 1)
        self._repaint()

    def _repaint(self) -> None:
        self._painter = Painter(self.app.current_theme, self._square, self._lettered)
        self.refresh()

    def show(self, view: View, lit: Highlights) -> None:
        if (view, lit) == self._shown:
            return
        if self._shown and (view, replace(lit, cursor=self._shown[1].cursor)) == self._shown:
            squares = [s for s in (lit.cursor, self._shown[1].cursor) if s is not None]
        else:
            squares = list(SQUARES)
        self._shown = view, lit
        risky = [] if view.seat == NOBODY or view.ask is None else at_risk(view)
        if not self._patches:
            self._patches = [_patch(view, lit, square, risky) for square in SQUARES]
            self.refresh()
        for square in squares:
            if (patch := _patch(view, lit, square, risky)) != self._patches[square]:
                self._patches[square] = patch
                self.refresh(self._region_of(square))

    def _region_of(self, square: int) -> Region:
        (width, height), (rank, file) = self._square, divmod(square, 8)
        return Region(RANK_MARGIN + file * width, (7 - rank) * height, width, height)

    def render_line(self, y: int) -> Strip:
        (width, height), margin = self._square, self._painter.style("muted", "background")
        from_top, row = divmod(y, height)
        if from_top > 7 or not self._patches:
            letters = "".join(letter.center(width) for letter in "abcdefgh")
            return Strip([Segment(" " * RANK_MARGIN + letters, margin)])
        rank = 7 - from_top
        number = str(rank + 1) if row == (height - 1) // 2 else ""
        segments = [Segment(number.ljust(RANK_MARGIN), margin)]
        for patch in self._patches[rank * 8 : rank * 8 + 8]:
            segments += self._painter.draw(patch)[row]
        return Strip(segments, RANK_MARGIN + 8 * width).simplify()


def _patch(view: View, lit: Highlights, square: int, risky: list[int]) -> Patch:
    touch = lit.touches.get(square)
    return Patch(
        square,
        view.terrain(square),
        view.owner(square),
        view.ants[square],
        view.food[square],
        at_risk=square in risky,
        cursor=square == lit.cursor,
        mark=lit.marks.get(square),
        change=lit.changes.get(square, 0),
        touch=touch,
        flash=square in lit.flash,
        fate=lit.fates.get(square),
        hurt=square in lit.hurt,
    )
