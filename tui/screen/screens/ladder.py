"""A club's ladder, and how any two members stand against each other."""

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

_COLUMNS = {"  Place": 7, "Member": 22, "Rating": 6, "Games": 6, "Wins": 6, "": 11}


class LadderScreen(Page[None]):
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
        self._own = next((row for row in self._rows if row.number == me.number), unlisted)
        self._compared = self._own
        self._table: DataTable[Cell] = DataTable(cursor_type="row")
        self._rivalry, self._pointed = Text(id="record", classes="pane"), 0

    def window_title(self) -> str:
        return "The ladder"

    def compose(self) -> ComposeResult:
        self._rivalry.border_title = "Head to head"
        yield Text(heading("The ladder", text.WHAT_IS_RATED), id="heading")
        yield from (self._table, self._rivalry, Footer(compact=True))

    def on_mount(self) -> None:
        for title, width in _COLUMNS.items():
            self._table.add_column(
                Cell(title, justify="left" if width > 6 else "right"), width=width
            )
        self._table.add_rows(map(self._cells, range(len(self._rows)), self._rows))
        if self._own in self._rows:
            self._table.move_cursor(row=self._rows.index(self._own))

    def _cells(self, number: int, row: LadderRow) -> list[Cell]:
        """Return a row's cells. The first has a pointer, so the choice shows without colour."""
        pointer = "▸" if number == self._pointed else " "
        name_style = "bold" if row == self._own else ""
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
    def _follow_the_cursor(self) -> None:
        before, self._pointed = self._pointed, self._table.cursor_row
        for number in (before, self._pointed):
            place = self._cells(number, self._rows[number])[0]
            self._table.update_cell_at(Coordinate(number, 0), place)
        one, other = self._compared, self._rows[self._pointed]
        alone = f"Move to another member, to see how {one.name} stands against them."
        self._rivalry.show(alone if one == other else text.rivalry(self._ladder, one, other))

    def action_move(self, rows: int) -> None:
        self._table.move_cursor(row=max(0, self._table.cursor_row + rows))

    def action_compare(self) -> None:
        if self._rows:
            self._compared = self._rows[self._pointed]
            self._follow_the_cursor()
