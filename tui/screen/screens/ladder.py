"""A club's ladder, which ranks its members by rating, and any two members' head-to-head score."""

from rich.text import Text as Cell
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.coordinate import Coordinate
from textual.widgets import DataTable, Footer

from net.club import Ladder, LadderRow, Member
from tui.screen.screens.page import BACK, Page, heading
from tui.screen.widgets.text import Text
from tui.text import club as text

# Each column's heading and width. The first has room for the pointer, and the last for a remark.
_COLUMNS = [
    (Cell("  Place"), 7),
    (Cell("Member"), 22),
    (Cell("Rating", justify="right"), 6),
    (Cell("Games", justify="right"), 6),
    (Cell("Wins", justify="right"), 6),
    (Cell(""), 11),
]


class LadderScreen(Page[None]):
    """The members by rating, above the head-to-head score of two of them."""

    AUTO_FOCUS = "DataTable"
    BINDINGS = [
        Binding(
            "enter",
            "compare",
            "compare others with this member",
            key_display="Enter",
            priority=True,
        ),
        Binding("j", "move(1)", show=False),
        Binding("k", "move(-1)", show=False),
        BACK,
    ]

    def __init__(self, ladder: Ladder, me: Member) -> None:
        super().__init__()
        self._ladder = ladder
        self._rows = ladder.standings()
        unlisted = LadderRow(me.number, me.name, games=0, wins=0, rating=None)
        self._own_row = next((row for row in self._rows if row.number == me.number), unlisted)
        self._compared = self._own_row
        self._table: DataTable[Cell] = DataTable(cursor_type="row")
        self._rivalry = Text(id="record", classes="pane")
        self._pointer_row = 0

    def window_title(self) -> str:
        return "The ladder"

    def compose(self) -> ComposeResult:
        self._rivalry.border_title = "Head to head"
        yield Text(heading("The ladder", text.WHAT_IS_RATED), id="heading")
        yield self._table
        yield self._rivalry
        yield Footer(compact=True)

    def on_mount(self) -> None:
        for label, width in _COLUMNS:
            self._table.add_column(label, width=width)
        for index, row in enumerate(self._rows):
            self._table.add_row(*self._cells(index, row))
        if self._own_row in self._rows:
            self._table.move_cursor(row=self._rows.index(self._own_row))

    def _cells(self, index: int, row: LadderRow) -> list[Cell]:
        """Return a row's cells. A pointer in the first cell shows the selection without colour."""
        pointer = "▸" if index == self._pointer_row else " "
        name_style = "bold" if row == self._own_row else ""
        rating = "" if row.rating is None else f"{row.rating:.1f}"
        remark = text.PROVISIONAL if row.games and row.provisional else ""
        return [
            Cell(f"{pointer} {row.place or ''}"),
            Cell(row.name, name_style, overflow="ellipsis", no_wrap=True),
            Cell(rating, justify="right"),
            Cell(str(row.games), justify="right"),
            Cell(str(row.wins), justify="right"),
            Cell(remark),
        ]

    @on(DataTable.RowHighlighted)
    def _move_pointer_and_compare(self) -> None:
        previous_row = self._pointer_row
        self._pointer_row = self._table.cursor_row
        for index in (previous_row, self._pointer_row):
            place = self._cells(index, self._rows[index])[0]
            self._table.update_cell_at(Coordinate(index, 0), place)
        rival = self._rows[self._pointer_row]
        if rival == self._compared:
            summary = f"Move to another member, to see how {rival.name} stands against them."
        else:
            summary = text.describe_rivalry(self._ladder, self._compared, rival)
        self._rivalry.show(summary)

    def action_move(self, rows: int) -> None:
        self._table.move_cursor(row=max(0, self._table.cursor_row + rows))

    def action_compare(self) -> None:
        """Make the selected member the one with whom the others are compared."""
        if self._rows:
            self._compared = self._rows[self._pointer_row]
            self._move_pointer_and_compare()
