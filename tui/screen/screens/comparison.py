"""The screen that sets a mistake beside the `expert` bot's move: two boards, and a table."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content
from textual.widgets import Footer

from anthill.board import SQUARES, Terrain
from anthill.view import View
from tui.flows.review.session import ComparedMove, Comparison
from tui.screen.screens.page import Page
from tui.screen.widgets.text import Text
from tui.text import comparison as text
from tui.text import words

_SQUARE_WIDTH = 4  # a colony's letter, up to two digits, and a terrain's sign
_LABEL_WIDTH = 34
_VALUE_WIDTH = 10
_MAX_ANTS_SHOWN = 99
_BOARD_LEGEND = "Each board is after its move, with the changed squares highlighted."


class ComparisonScreen(Page[None]):
    """A mistake and its answer. It says what differs, and not which difference matters."""

    BINDINGS = [
        Binding("escape,enter,q,e", "back", "back", key_display="Esc"),
        Binding("j", "scroll(1)", show=False),
        Binding("k", "scroll(-1)", show=False),
    ]

    def __init__(self, comparison: Comparison, names: Sequence[str]) -> None:
        super().__init__()
        self._comparison = comparison
        self._names = names

    def window_title(self) -> str:
        return "Two moves"

    def compose(self) -> ComposeResult:
        comparison = self._comparison
        played, experts, *second_try = comparison.moves
        has_boards = any(
            move.outcome.view.ants != comparison.view.ants for move in (played, experts)
        )
        with VerticalScroll(id="comparison"):
            if comparison.second_try:
                yield Text(Content.styled(comparison.second_try, "bold $accent"))
            yield Text(Content.styled(comparison.cost, "bold"))
            with Horizontal(id="moves"):
                yield self._move_pane(played, has_boards)
                yield self._move_pane(experts, has_boards)
            for move in second_try:
                yield Text(f"{move.title}: {move.description}")
            yield Text(self._table())
            notes = [_BOARD_LEGEND if has_boards else "", comparison.limits]
            yield Text(Content.styled(" ".join(notes).strip(), "$muted"))
        yield Footer(compact=True)

    def _move_pane(self, move: ComparedMove, has_board: bool) -> Text:
        """Return a move in words, with the board that it leaves, or else the hand."""
        after = move.outcome.view
        if has_board:
            result = _small_board(after, before=self._comparison.view)
        else:
            result = Content("\n".join(["The hand that is left:", *words.by_kind(after.hand)]))
        pane = Text(Content("\n").join([result, Content(move.description)]), classes="pane move")
        pane.set_title(move.title)
        return pane

    def _table(self) -> Content:
        comparison = self._comparison
        if not comparison.rows:
            return Content(text.NO_DIFFERENCE)
        titles = "".join(move.title.rjust(_VALUE_WIDTH) for move in comparison.moves)
        lines = [Content.styled("What differs".ljust(_LABEL_WIDTH) + titles, "$muted")]
        for fact, values in comparison.rows:
            label = Content(text.table_label(fact, comparison.view, self._names))
            cells = "".join(text.table_value(fact, value).rjust(_VALUE_WIDTH) for value in values)
            lines.append(label.truncate(_LABEL_WIDTH, ellipsis=True, pad=True) + cells)
        return Content("\n").join(lines)

    def action_scroll(self, rows: int) -> None:
        self.query_one(VerticalScroll).scroll_relative(y=rows, animate=False)


def _small_board(view: View, before: View) -> Content:
    """Draw a board at one row for each rank, with the squares that have changed highlighted."""
    lines = []
    for rank in reversed(range(8)):
        squares = [_small_square(view, before, square) for square in SQUARES[8 * rank :][:8]]
        lines.append(Content.assemble((f"{rank + 1} ", "$muted"), *squares))
    letters = "".join(f" {letter}".ljust(_SQUARE_WIDTH) for letter in "abcdefgh")
    lines.append(Content.styled(f"  {letters}", "$muted"))
    return Content("\n").join(lines)


def _small_square(view: View, before: View, square: int) -> Content:
    terrain = view.terrain(square)
    sign = words.SIGNS[terrain] if terrain else ""
    owner = view.owner(square)
    if owner is not None:
        label = f"{words.COLOURS[owner][0]}{min(view.ants[square], _MAX_ANTS_SHOWN)}{sign}"
        style = f"$ant{owner} on $ground{owner}"
    elif terrain is Terrain.SLAB:
        label = sign * (_SQUARE_WIDTH - 1)
        style = "$muted"
    else:
        label = f" {sign or '·'}"
        style = f"${terrain}" if terrain else "$muted"
    has_changed = (owner, view.ants[square]) != (before.owner(square), before.ants[square])
    if has_changed:
        style += " bold reverse"
    return Content.styled(label.ljust(_SQUARE_WIDTH), style)
