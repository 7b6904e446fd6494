"""A game laid out in its panes, live or replayed."""

from typing import NamedTuple

from textual.app import ComposeResult
from textual.containers import Grid, Vertical
from textual.content import Content
from textual.reactive import reactive
from textual.widget import Widget

from anthill.board import Terrain
from anthill.ending import MERCY_LEAD
from anthill.insight import near_mercy
from anthill.state import Phase
from anthill.view import View
from tui.screen.sizes import (
    RANK_MARGIN,
    Arrangement,
    arrangement,
    hand_width,
    is_roomy,
    square_size,
)
from tui.screen.widgets.board import Board, Highlights
from tui.screen.widgets.colonies import Colonies, Score
from tui.screen.widgets.hand import GRID_HEIGHT, Hand
from tui.screen.widgets.log import LogPane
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


class GamePanes(Vertical):
    def __init__(self) -> None:
        super().__init__()
        self.board, self.hand = Board(), Hand()
        self.colonies, self.log_pane = Colonies(), LogPane()
        self.lesson, self.note = Aside(id="lesson"), Aside(id="note")
        self._look = Text(_LEGEND, id="look")
        # The bar runs across the top where a row can be spared, or else heads the side.
        self._bars = StatusBar(id="top-bar"), StatusBar(id="side-bar")

    def compose(self) -> ComposeResult:
        side = (self._bars[1], self.colonies, self.lesson, self.log_pane, self.note, self._look)
        self._grid = Grid(self.board, Vertical(*side, id="side"), self.hand, id="panes")
        self._fit()
        yield self._bars[0]
        yield self._grid

    def on_resize(self) -> None:
        self._fit()

    def _fit(self) -> None:
        window = self.app.size
        square, borders = square_size(window), 2 if is_roomy(window) else 0
        lettered = window.height < 24
        self.board.set_squares(square, lettered)
        self.colonies.fit()
        board_width = RANK_MARGIN + 8 * square.width + borders
        board_height = 8 * square.height + (0 if lettered else 1) + borders
        self.set_classes(arranged := arrangement(window))
        self._grid.styles.grid_columns, self._grid.styles.grid_rows = {
            Arrangement.HAND_BELOW: (f"{board_width} 1fr", f"{board_height} 1fr"),
            Arrangement.ALL_BESIDE: (f"{board_width} 1fr", f"1fr {GRID_HEIGHT + 1}"),
            Arrangement.ALL_BELOW: (f"1fr {hand_width(window)}", f"{board_height} 1fr"),
        }[arranged]

    def show(self, score: Score, lit: Highlights, sync: tuple[int, int] | None = None) -> None:
        view = score.view
        self.board.show(view, lit)
        self.colonies.score = score
        for bar in self._bars:
            bar.progress = RoundProgress(view, sync)
        self._look.show(_LEGEND if lit.cursor is None else words.square_briefly(view, lit.cursor))


class RoundProgress(NamedTuple):
    view: View
    sync: tuple[int, int] | None = None  # how many players agree with us, of how many


class StatusBar(Widget):
    """The round, the phase, the weather and the link."""

    progress: reactive[RoundProgress | None] = reactive(None)
    afterwards = ""  # in place of the phase, once the game is over

    def render(self) -> Content:
        if self.progress is None:
            return Content()
        (view, sync), width = self.progress, self.size.width
        limit = f" of {view.options.rounds}" if view.options.rounds else ""
        round_ = Content.styled(f"Round {view.round}{limit}", "bold")
        right = [Content.styled("Rain", "bold $colony3")] if view.rain else []
        if near := near_mercy(view):
            right.insert(0, Content.styled(f"Mercy {near[1]}/{MERCY_LEAD}", "bold $error"))
        if width < 80:
            phase = f" {view.phase.title()}" if view.ask else f" {self.afterwards}"
            left = round_ + Content.styled(phase, "$accent")
        else:
            phases = [
                Content.styled(f"[{phase.title()}]", "bold $foreground")
                if phase is view.phase and view.ask
                else Content.styled(phase.title(), "$muted")
                for phase in list(Phase)[1:]
            ]
            left = Content.assemble(
                ("Anthill   ", "bold $accent"), Content.styled(" › ", "$muted").join(phases)
            )
            right += [Content.styled(f"Deck {view.deck}", "$muted"), round_]
        if sync:
            agreed = sync[0] == sync[1]
            tick = " ✓" if agreed and width >= 80 else ""
            right.append(
                Content.styled(
                    f"Sync {sync[0]}/{sync[1]}{tick}", "$success" if agreed else "$error"
                )
            )
        return _apart(left, Content(" " if width < 80 else "   ").join(right), width)


def _apart(left: Content, right: Content, width: int) -> Content:
    return left.truncate(max(1, width - right.cell_length), ellipsis=True, pad=True) + right
