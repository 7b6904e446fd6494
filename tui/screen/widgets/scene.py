"""A game laid out in its panes, live or replayed."""

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content

from anthill.board import Terrain
from tui.screen.sizes import RANK_MARGIN, is_roomy, square_size
from tui.screen.widgets.board import Board, Highlights
from tui.screen.widgets.colonies import Colonies, Score
from tui.screen.widgets.hand import Hand
from tui.screen.widgets.log import LogPane
from tui.screen.widgets.status_bar import Progress, StatusBar
from tui.screen.widgets.text import Aside, Text
from tui.text import words

_LEGEND = Content("  ").join(
    [
        *(
            Content.styled(f"{words.SIGNS[t]} {t}", f"${t}")
            for t in Terrain
            if t is not Terrain.SLAB
        ),
        Content.styled("• food", "$food"),
    ]
)


class Scene(Vertical):
    def __init__(self) -> None:
        super().__init__()
        self.board, self.hand = Board(), Hand()
        self.colonies, self.log_pane = Colonies(), LogPane()
        self.lesson, self.note = Aside(id="lesson"), Aside(id="note")
        self._look = Text(_LEGEND, id="look")
        # The roomy layout has its bar across the top, and the compact one beside the board.
        self._bars = StatusBar(id="top-bar"), StatusBar(id="side-bar")

    def compose(self) -> ComposeResult:
        self._left = Vertical(self.board, self.hand, id="left")
        side = (self._bars[1], self.colonies, self.lesson, self.log_pane, self.note, self._look)
        self._fit()
        yield self._bars[0]
        yield Horizontal(self._left, Vertical(*side, id="side"))

    def on_resize(self) -> None:
        self._fit()

    def _fit(self) -> None:
        window = self.app.size
        square, borders = square_size(window), 2 if is_roomy(window) else 0
        self.board.set_squares(square, lettered=window.height < 24)
        self._left.styles.width = RANK_MARGIN + 8 * square.width + borders

    def show(self, score: Score, lit: Highlights, sync: tuple[int, int] | None = None) -> None:
        view = score.view
        self.board.show(view, lit)
        self.colonies.score = score
        for bar in self._bars:
            bar.progress = Progress(view, sync)
        self._look.show(_LEGEND if lit.cursor is None else words.square_briefly(view, lit.cursor))
