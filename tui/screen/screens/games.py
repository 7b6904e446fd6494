"""The saved games, to pick one from. Those that are not cached yet fill in as they are read."""

import asyncio
from itertools import islice

from rich.text import Text as Cell
from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.coordinate import Coordinate
from textual.widgets import DataTable, Footer

from net.session import GameSummary
from tui.flows.background import run_in_slices
from tui.flows.saved_games.game_list import GameList
from tui.prompts.base import cycled
from tui.screen.screens.page import BACK, Page, heading
from tui.screen.widgets.text import Text
from tui.text import games as text

_PAGE = 100  # rows; more are added as the cursor nears the last, so that thousands cost nothing
_READ_AT_ONCE = 20


class GamesScreen(Page[GameSummary | None]):
    AUTO_FOCUS = "DataTable"
    BINDINGS = [
        Binding("enter", "open", "open", key_display="Enter", priority=True),
        Binding("tab", "player", "player", key_display="Tab", priority=True),
        Binding("j", "move(1)", show=False),
        Binding("k", "move(-1)", show=False),
        BACK,
    ]

    def __init__(self, games: GameList) -> None:
        super().__init__()
        self._games, self._shown = games, list[GameSummary]()
        self._table: DataTable[Cell] = DataTable(cursor_type="row")
        self._heading, self._tally = Text(id="heading"), Text(id="record", classes="pane")
        self._progress, self._all_read = Text(id="progress"), False
        self._most, self._pointed = _PAGE, 0
        self._spare: int | None = None  # a quarter of the width that there is beyond 80

    def window_title(self) -> str:
        return "My games"

    def compose(self) -> ComposeResult:
        self._tally.border_title = "Your record"
        yield from (self._heading, self._table, self._tally, self._progress, Footer(compact=True))

    def on_mount(self) -> None:
        paths, picked = [game.path for game in self._games.rows], str(self._games.last_picked)
        row = paths.index(picked) if picked in paths else 0
        self._most += row
        self._lay_out(row)
        self.run_worker(self._fill_in())

    def on_resize(self, event: events.Resize) -> None:
        self._lay_out(self._table.cursor_row)

    def _lay_out(self, cursor: int) -> None:
        """The columns share the window's width."""
        spare = max(0, self.app.size.width - 80) // 4
        if spare != self._spare:
            self._spare, self._shown = spare, []
            self._table.clear(columns=True)
            widths = (18, 7 + spare, 12 + 2 * spare, 8, 24 + spare)
            for title, width in zip(text.HEADINGS, widths, strict=True):
                label = f"  {title}" if title == "When" else title
                self._table.add_column(label, width=width)
            self._show()
        self._table.move_cursor(row=cursor)

    async def _fill_in(self) -> None:
        unread = self._games.saved_games.read_uncached()
        while await asyncio.to_thread(list, islice(unread, _READ_AT_ONCE)):
            self._show()
        self._all_read = True
        self._judge_player()

    def _judge_player(self) -> None:
        async def show_as_it_goes() -> None:
            self._progress.show("")
            if progress := self._games.progress():
                async for _ in run_in_slices(progress.work()):
                    self._progress.show(progress.line())

        if self._all_read:
            self.run_worker(show_as_it_goes(), group="progress", exclusive=True)

    def _show(self) -> None:
        games, table = self._games, self._table
        rows = games.rows
        whose = f"{games.player}'s games" if games.player else "My games"
        waiting = sum(not game.known for game in rows)
        count = str(len(rows)) + (f", {waiting} still being read" if waiting else "")
        self._heading.show(heading(whose, count))
        self._tally.show("\n".join(games.records()) if rows else text.NO_GAMES)
        if rows[: self._most] != self._shown:
            self._shown, cursor = rows[: self._most], table.cursor_row
            table.clear()
            for number, game in enumerate(self._shown):
                table.add_row(self._when(number), *map(_cell, text.columns(game)[1:]))
            table.move_cursor(row=cursor)

    def _when(self, number: int) -> Cell:
        """With a pointer, so that the choice shows without colour."""
        pointer = "▸" if number == self._pointed else " "
        return Cell(f"{pointer} {text.columns(self._shown[number])[0]}")

    @on(DataTable.RowHighlighted)
    def _move_pointer(self) -> None:
        before, self._pointed = self._pointed, self._table.cursor_row
        for number in (n for n in (before, self._pointed) if n < len(self._shown)):
            self._table.update_cell_at(Coordinate(number, 0), self._when(number))
        if self._pointed > self._most - _PAGE // 2:
            self._most += _PAGE
            self._show()

    def action_move(self, rows: int) -> None:
        self._table.move_cursor(row=max(0, self._table.cursor_row + rows))

    def action_player(self) -> None:
        games = self._games
        games.player = cycled([None, *games.players], games.player, 1)
        self._show()
        self._judge_player()

    def action_open(self) -> None:
        if self._shown and (game := self._shown[self._table.cursor_row]).known:
            self.finish(game)


def _cell(column: str) -> Cell:
    return Cell(column, overflow="ellipsis", no_wrap=True)
