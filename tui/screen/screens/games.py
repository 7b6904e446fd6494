"""The list of saved games. A game with no cached summary is filled in once its file is read."""

import asyncio
from itertools import islice

from rich.text import Text as Cell
from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.coordinate import Coordinate
from textual.widgets import DataTable, Footer
from textual.worker import WorkType

from net.session import GameSummary
from tui.flows.background import run_in_slices
from tui.flows.saved_games.game_list import GameList
from tui.prompts.base import next_in_cycle
from tui.screen.screens.page import BACK, Page, heading
from tui.screen.widgets.text import Text
from tui.text import games as text

# Rows are added as the cursor nears the last, so that thousands of games cost nothing.
_ROWS_PER_BATCH = 100
_GAMES_READ_PER_REDRAW = 20


class GamesScreen(Page[GameSummary | None]):
    """The list of saved games. Its result is the game that the player opens."""

    AUTO_FOCUS = "DataTable"
    BINDINGS = [
        Binding("enter", "open", "open", key_display="Enter", priority=True),
        Binding("tab", "next_player", "player", key_display="Tab", priority=True),
        Binding("j", "move(1)", show=False),
        Binding("k", "move(-1)", show=False),
        BACK,
    ]

    def __init__(self, games: GameList) -> None:
        super().__init__()
        self._games = games
        self._shown: list[GameSummary] = []
        self._max_rows = _ROWS_PER_BATCH
        self._pointer_row = 0
        self._all_read = False
        self._spare_width: int | None = None  # a quarter of the window's width beyond 80
        self._heading = Text(id="heading")
        self._table: DataTable[Cell] = DataTable(cursor_type="row")
        self._wins_and_losses = Text(id="record", classes="pane")
        self._improvement = Text(id="progress")

    def window_title(self) -> str:
        return "My games"

    def compose(self) -> ComposeResult:
        self._wins_and_losses.border_title = "Your record"
        yield self._heading
        yield self._table
        yield self._wins_and_losses
        yield self._improvement
        yield Footer(compact=True)

    def on_mount(self) -> None:
        paths = [game.path for game in self._games.rows]
        picked = str(self._games.last_picked)
        row = paths.index(picked) if picked in paths else 0
        self._max_rows += row
        self._lay_out(row)
        self.run_worker(self._fill_in())

    def on_resize(self, event: events.Resize) -> None:
        self._lay_out(self._table.cursor_row)

    def _lay_out(self, cursor_row: int) -> None:
        """Share the window's width among the columns, and put the cursor on a row."""
        spare = max(0, self.app.size.width - 80) // 4
        if spare != self._spare_width:
            self._spare_width = spare
            self._shown = []
            self._table.clear(columns=True)
            labels = list(text.HEADINGS)
            labels[0] = f"  {labels[0]}"  # the first column starts with the pointer
            widths = (18, 7 + spare, 12 + 2 * spare, 8, 24 + spare)
            for label, width in zip(labels, widths, strict=True):
                self._table.add_column(label, width=width)
            self._show_games()
        self._table.move_cursor(row=cursor_row)

    async def _fill_in(self) -> None:
        """Read the uncached games in a thread, and show each batch as it arrives."""
        unread = self._games.saved_games.read_uncached()
        while await asyncio.to_thread(list, islice(unread, _GAMES_READ_PER_REDRAW)):
            self._show_games()
        self._all_read = True
        self._show_improvement()

    def _show_improvement(self) -> None:
        if self._all_read:
            # Given a function and not a coroutine, a worker that never starts leaves no warning.
            work: WorkType[None] = self._work_out_improvement
            self.run_worker(work, group="progress", exclusive=True)

    async def _work_out_improvement(self) -> None:
        """Work out how the chosen player's play has changed, and show the figure as it comes."""
        self._improvement.show("")
        report = self._games.improvement_report()
        if report:
            async for _ in run_in_slices(report.work()):
                self._improvement.show(report.line())

    def _show_games(self) -> None:
        games = self._games
        rows = games.rows
        title = f"{games.player}'s games" if games.player else "My games"
        count = str(len(rows))
        unread = sum(not game.is_read for game in rows)
        if unread:
            count += f", {unread} still being read"
        self._heading.show(heading(title, count))
        self._wins_and_losses.show("\n".join(games.win_loss_lines()) if rows else text.NO_GAMES)
        wanted = rows[: self._max_rows]
        if wanted != self._shown:
            self._shown = wanted
            self._refill_table()

    def _refill_table(self) -> None:
        cursor_row = self._table.cursor_row
        self._table.clear()
        for row, game in enumerate(self._shown):
            other_cells = [_cell(column) for column in text.table_cells(game)[1:]]
            self._table.add_row(self._date_cell(row), *other_cells)
        self._table.move_cursor(row=cursor_row)

    def _date_cell(self, row: int) -> Cell:
        """Return a row's first cell, whose pointer shows the selection even without colour."""
        pointer = "▸" if row == self._pointer_row else " "
        date = text.table_cells(self._shown[row])[0]
        return Cell(f"{pointer} {date}")

    @on(DataTable.RowHighlighted)
    def _move_pointer(self) -> None:
        previous_row = self._pointer_row
        self._pointer_row = self._table.cursor_row
        for row in (previous_row, self._pointer_row):
            if row < len(self._shown):
                self._table.update_cell_at(Coordinate(row, 0), self._date_cell(row))
        if self._pointer_row > self._max_rows - _ROWS_PER_BATCH // 2:
            self._max_rows += _ROWS_PER_BATCH
            self._show_games()

    def action_move(self, rows: int) -> None:
        self._table.move_cursor(row=max(0, self._table.cursor_row + rows))

    def action_next_player(self) -> None:
        """Narrow the list to the next player's games. After the last player, show everyone's."""
        games = self._games
        games.player = next_in_cycle([None, *games.players], games.player, 1)
        self._show_games()
        self._show_improvement()

    def action_open(self) -> None:
        if not self._shown:
            return
        game = self._shown[self._table.cursor_row]
        if game.is_read:
            self.finish(game)


def _cell(column: str) -> Cell:
    return Cell(column, overflow="ellipsis", no_wrap=True)
