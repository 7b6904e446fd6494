"""A club's ladder: its members by rating, or by their wins in one month."""

from typing import NamedTuple

from rich.text import Text as Cell
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.coordinate import Coordinate
from textual.widgets import DataTable, Footer

from net.club import Ladder, LadderRow, Member, Month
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
_MONTH_ORDER = "By wins in rated games, then by fewer games."


class _Row(NamedTuple):
    """A member, with their figures for the period that is shown."""

    member: LadderRow
    place: int | None
    games: int
    wins: int
    remark: str = ""


class LadderScreen(Page[str | None]):
    """The members in order, above the head-to-head score of two of them.

    Its result is the name of a member to challenge, or None.
    """

    AUTO_FOCUS = "DataTable"
    BINDINGS = [
        Binding("m", "switch_period", "month or all time"),
        Binding("left,h", "step_month(-1)", "other months", key_display="←→", priority=True),
        Binding("right,l", "step_month(1)", show=False, priority=True),
        Binding("c", "challenge", "challenge"),
        Binding("enter", "compare", "compare", key_display="Enter", priority=True),
        Binding("j", "move(1)", show=False),
        Binding("k", "move(-1)", show=False),
        BACK,
    ]

    def __init__(self, ladder: Ladder, me: Member) -> None:
        super().__init__()
        self._ladder = ladder
        self._me = me
        self._month: Month | None = None  # None while all time is shown
        self._rows: list[_Row] = []
        self._compared = LadderRow(me.number, me.name, games=0, wins=0, rating=None)
        self._heading = Text(id="heading")
        self._table: DataTable[Cell] = DataTable(cursor_type="row")
        self._rivalry = Text(id="record", classes="pane")
        self._pointer_row = 0

    def window_title(self) -> str:
        return "The ladder"

    def compose(self) -> ComposeResult:
        self._rivalry.border_title = "Head to head"
        yield self._heading
        yield self._table
        yield self._rivalry
        yield Footer(compact=True)

    def on_mount(self) -> None:
        for label, width in _COLUMNS:
            self._table.add_column(label, width=width)
        self._show(month=None)

    def _show(self, month: Month | None) -> None:
        """Fill the table for a month or for all time, with the pointer on our own member."""
        self._month = month
        if month:
            self._heading.show(heading(str(month), _MONTH_ORDER))
            self._rows = [
                _Row(row.member, row.place, row.games, row.wins)
                for row in self._ladder.month_table(month)
            ]
        else:
            self._heading.show(heading("The ladder", text.WHAT_IS_RATED))
            self._rows = [_all_time_row(member) for member in self._ladder.standings()]
        numbers = [row.member.number for row in self._rows]
        self._pointer_row = numbers.index(self._me.number) if self._me.number in numbers else 0
        self._table.clear()
        for index in range(len(self._rows)):
            self._table.add_row(*self._cells(index))
        self._table.move_cursor(row=self._pointer_row)
        self.refresh_bindings()

    def _cells(self, index: int) -> list[Cell]:
        """Return a row's cells. A pointer in the first cell shows the selection without colour."""
        row = self._rows[index]
        member = row.member
        pointer = "▸" if index == self._pointer_row else " "
        name_style = "bold" if member.number == self._me.number else ""
        rating = "" if member.rating is None else f"{member.rating:.1f}"
        return [
            Cell(f"{pointer} {row.place or ''}"),
            Cell(member.name, name_style, overflow="ellipsis", no_wrap=True),
            Cell(rating, justify="right"),
            Cell(str(row.games), justify="right"),
            Cell(str(row.wins), justify="right"),
            Cell(row.remark),
        ]

    @on(DataTable.RowHighlighted)
    def _move_pointer_and_compare(self) -> None:
        previous_row = self._pointer_row
        self._pointer_row = self._table.cursor_row
        for index in (previous_row, self._pointer_row):
            self._table.update_cell_at(Coordinate(index, 0), self._cells(index)[0])
        rival = self._rows[self._pointer_row].member
        if rival.number == self._compared.number:
            summary = f"Move to another member, to see how {rival.name} stands against them."
        else:
            summary = text.describe_rivalry(self._ladder, self._compared, rival)
        self._rivalry.show(summary)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "step_month" or self._month is not None

    def action_switch_period(self) -> None:
        self._show(None if self._month else Month.current())

    def action_step_month(self, months: int) -> None:
        assert self._month is not None
        self._show(min(self._month.plus(months), Month.current()))

    def action_move(self, rows: int) -> None:
        self._table.move_cursor(row=max(0, self._table.cursor_row + rows))

    def action_compare(self) -> None:
        """Make the selected member the one with whom the others are compared."""
        if self._rows:
            self._compared = self._rows[self._table.cursor_row].member
            self._move_pointer_and_compare()

    def action_challenge(self) -> None:
        if not self._rows:
            return
        rival = self._rows[self._table.cursor_row].member
        if rival.number == self._me.number:
            self.show_remark("First move to the member whom you want to challenge.")
        else:
            self.finish(rival.name)


def _all_time_row(member: LadderRow) -> _Row:
    remark = text.PROVISIONAL if member.games and member.provisional else ""
    return _Row(member, member.place, member.games, member.wins, remark)
