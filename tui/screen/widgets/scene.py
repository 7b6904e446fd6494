"""The widget that lays out the panes of a game, whether it is live or replayed."""

from textual.app import ComposeResult
from textual.containers import Grid, Vertical
from textual.content import Content

from anthill.board import Terrain
from tui.screen.sizes import (
    RANK_LABEL_WIDTH,
    Arrangement,
    arrangement,
    hand_width,
    is_roomy,
    square_size,
)
from tui.screen.widgets.board import Board, Highlights
from tui.screen.widgets.colonies import Colonies, Score
from tui.screen.widgets.hand import DECK_GRID_HEIGHT, Hand
from tui.screen.widgets.log import LogPane
from tui.screen.widgets.status_bar import RoundProgress, StatusBar
from tui.screen.widgets.text import Aside, Text
from tui.text import words


def _make_legend() -> Content:
    entries = [
        Content.styled(f"{words.SIGNS[terrain]} {terrain}", f"${terrain}")
        for terrain in Terrain
        if terrain is not Terrain.SLAB
    ]
    entries.append(Content.styled("• food", "$food"))
    return Content("  ").join(entries)


_LEGEND = _make_legend()


class GamePanes(Vertical):
    """The board, the hand, and a side column with the scoreboard, the log and any notes."""

    def __init__(self) -> None:
        super().__init__()
        self.board = Board()
        self.hand = Hand()
        self.colonies = Colonies()
        self.log_pane = LogPane()
        self.lesson = Aside(id="lesson")
        self.note = Aside(id="note")
        self._square_info = Text(_LEGEND, id="look")
        # The stylesheet shows the top bar where a row can be spared, and otherwise the side one.
        self._top_bar = StatusBar(id="top-bar")
        self._side_bar = StatusBar(id="side-bar")

    def compose(self) -> ComposeResult:
        side = Vertical(
            self._side_bar,
            self.colonies,
            self.lesson,
            self.log_pane,
            self.note,
            self._square_info,
            id="side",
        )
        self._grid = Grid(self.board, side, self.hand, id="panes")
        self._fit_to_window()
        yield self._top_bar
        yield self._grid

    def on_resize(self) -> None:
        self._fit_to_window()

    def _fit_to_window(self) -> None:
        window = self.app.size
        square = square_size(window)
        letters_inside = window.height < 24
        self.board.set_squares(square, letters_inside)
        self.colonies.fit()

        borders = 2 if is_roomy(window) else 0
        board_width = RANK_LABEL_WIDTH + 8 * square.width + borders
        board_height = 8 * square.height + (0 if letters_inside else 1) + borders
        self.set_classes(arrangement(window))
        styles = self._grid.styles
        match arrangement(window):
            case Arrangement.HAND_BELOW:
                styles.grid_columns = f"{board_width} 1fr"
                styles.grid_rows = f"{board_height} 1fr"
            case Arrangement.ALL_BESIDE:
                styles.grid_columns = f"{board_width} 1fr"
                styles.grid_rows = f"1fr {DECK_GRID_HEIGHT + 1}"
            case Arrangement.ALL_BELOW:
                styles.grid_columns = f"1fr {hand_width(window)}"
                styles.grid_rows = f"{board_height} 1fr"

    def show(
        self, score: Score, highlights: Highlights, sync: tuple[int, int] | None = None
    ) -> None:
        """Show a position on the board, the scoreboard and the status bar.

        In a network game, `sync` is how many players' game states match this one, and of how many.
        """
        view = score.view
        self.board.show(view, highlights)
        self.colonies.score = score
        for bar in (self._top_bar, self._side_bar):
            bar.progress = RoundProgress(view, sync)
        if highlights.cursor is None:
            self._square_info.show(_LEGEND)
        else:
            self._square_info.show(words.square_briefly(view, highlights.cursor))
