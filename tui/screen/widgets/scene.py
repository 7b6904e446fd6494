"""The widget that lays out the panes of a game, whether it is live or replayed."""

from textual.app import ComposeResult
from textual.containers import Grid, Vertical

from anthill.view import View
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
from tui.screen.widgets.hand import HAND_LIST_HEIGHT, Hand, Holding
from tui.screen.widgets.legend import Legend
from tui.screen.widgets.log import LogPane
from tui.screen.widgets.squares import Sign
from tui.screen.widgets.status_bar import RoundProgress, StatusBar
from tui.screen.widgets.text import Aside
from tui.text import words


class GamePanes(Grid):
    """The board, the hand, and a side column with the scoreboard, the log, notes and the key."""

    def __init__(self) -> None:
        super().__init__()
        self.board = Board()
        self.hand = Hand()
        self.colonies = Colonies()
        self.log_pane = LogPane()
        self.lesson = Aside(id="lesson")
        self.note = Aside(id="note")
        self._legend = Legend(id="legend")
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
            self._legend,
            id="side",
        )
        self._fit_to_window()
        yield self._top_bar
        yield self.board
        yield side
        yield self.hand

    def on_mount(self) -> None:
        self.watch(self.hand, "holding", self._explain_signs, init=False)

    def on_resize(self) -> None:
        self._fit_to_window()
        self._explain_signs()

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
        styles = self.styles
        match arrangement(window):
            case Arrangement.HAND_BELOW:
                styles.grid_columns = f"{board_width} 1fr"
                styles.grid_rows = f"{board_height} 1fr"
            case Arrangement.ALL_BESIDE:
                styles.grid_columns = f"{board_width} 1fr"
                styles.grid_rows = f"1fr {HAND_LIST_HEIGHT + 1}"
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
        self._describe_square(view, highlights.cursor)
        self._explain_signs()

    def move_cursor(self, view: View, cursor: int) -> None:
        """Move the cursor, when nothing else has changed since `show`."""
        self.board.move_cursor(cursor)
        self._describe_square(view, cursor)

    def _describe_square(self, view: View, cursor: int | None) -> None:
        """Title the rule above the key, with what is on the cursor's square if there is one."""
        title = "Key" if cursor is None else words.square_briefly(view, cursor)
        self._legend.set_title(title)

    def _explain_signs(self) -> None:
        score = self.colonies.score
        if score is None:
            return
        signs = self.board.signs()
        holding = self.hand.holding
        if isinstance(holding, Holding) and holding.has_selection:
            signs.add(Sign.SELECTED)
        self._legend.show(score.view, signs, self.board.is_preview)
