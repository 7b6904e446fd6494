"""The Textual app. It shows the top page's rows, and sends the terminal only what has changed."""

import asyncio
import sys
from collections.abc import Awaitable, Callable
from itertools import pairwise, zip_longest
from typing import Any

from rich.segment import Segment
from textual import events
from textual.app import App, ComposeResult
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from tui.console import capabilities
from tui.screen.page import NO_EDGES, Edges, Page
from tui.screen.palette import style_of
from tui.screen.rows import Row, paragraph, tall
from tui.settings import Settings
from tui.text.words import to_ascii

SMALLEST = Size(80, 23)  # tmux takes one of a terminal's 24 rows
_SAME_KEYS = {"ctrl+j": "enter", "ctrl+h": "backspace"}
_KEEP_TITLE, _RESTORE_TITLE = "\x1b[22;2t", "\x1b[23;2t"


class Sheet(Widget):
    """The whole screen, on Textual's Line API."""

    DEFAULT_CSS = "Sheet { width: 100%; height: 100%; }"
    strips: tuple[Strip, ...] = ()

    def render_lines(self, crop: Region) -> list[Strip]:
        strips = self.strips[crop.y : crop.bottom]
        return [strip.crop(crop.x, crop.right) for strip in strips]


class Edge(Widget):
    """Draws nothing. Textual repaints a row from the nearest widget's edge, so with these
    between the board's columns, a cursor key costs two squares and not two rows."""

    DEFAULT_CSS = "Edge { position: absolute; layer: edges; width: 0; height: 0; }"

    def render_lines(self, crop: Region) -> list[Strip]:
        return []


class AnthillApp(App[None]):
    CSS = "Screen { layers: sheet edges; overflow: hidden; } Sheet { layer: sheet; }"
    ENABLE_COMMAND_PALETTE = ALLOW_SELECT = False

    def __init__(
        self, task: Callable[[], Awaitable[None]], settings: Callable[[], Settings], ascii: bool
    ) -> None:
        self._colours = (
            capabilities.colours()
        )  # before Textual takes NO_COLOR out of the environment
        super().__init__(ansi_color=True)
        self.theme = "ansi-dark"
        if sys.platform != "win32":
            from tui.screen.driver import SturdyDriver

            self.driver_class = SturdyDriver
        self.pile: list[Page] = []
        self.sheet = Sheet()
        self.flow: asyncio.Future[None] | None = None
        self.failure: Exception | None = None
        self._start_flow, self._settings, self._ascii = task, settings, ascii
        self._edges = [Edge() for _ in range(5)]
        self._rows: list[Row] = []
        self._look: object = None
        self._window_title = ""
        self._painting = self._leaving = False

    def compose(self) -> ComposeResult:
        yield self.sheet
        yield from self._edges

    def on_mount(self) -> None:
        # On newer Pythons Textual runs a new task at once. `net` relies on its running later.
        asyncio.get_running_loop().set_task_factory(None)
        self._tell_terminal(_KEEP_TITLE)
        self.flow = asyncio.ensure_future(self._start_flow())
        self.flow.add_done_callback(self._flow_done)

    def _flow_done(self, _: object) -> None:
        self._tell_terminal(f"\x1b]2;\x07{_RESTORE_TITLE}")
        self._leaving = True
        self.exit()

    def leave(self) -> None:
        if self.flow and not self._leaving:  # twice would cut the first goodbyes short
            self._leaving = True
            self.flow.cancel()

    on_hung_up = leave

    def _handle_exception(self, error: Exception) -> None:
        """Textual's own report prints local variables, and so hands."""
        self.failure = self.failure or error
        self.leave()

    def _set_pointer_shape(self, shape: str) -> None:
        """There is no mouse, and some terminals print this code or take it for a title."""

    async def show(self, page: Page) -> Any:
        """Lay a page on the pile, and return what it finishes with."""
        finished = asyncio.get_running_loop().create_future()
        page.lay_on(self.pile, finished.set_result)
        self.repaint()
        try:
            return await finished
        finally:
            page.remove()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key):
            self._press(event)
        elif isinstance(event, events.Paste):
            if self.pile:
                self.pile[-1].paste(event.text)
            self._paint()
        elif not isinstance(event, events.AppFocus | events.AppBlur):
            await super().on_event(event)

    def _press(self, event: events.Key) -> None:
        key = event.character if event.is_printable else _SAME_KEYS.get(event.key, event.key)
        if key in ("ctrl+c", "ctrl+q"):
            self.leave()
        elif key == "ctrl+l":
            self._look = None
        elif key and self.pile and self._roomy:
            self.pile[-1].pressed_at = event.time
            try:
                self.pile[-1].press(key)
            except Exception as error:
                self._handle_exception(error)
        self._paint()

    def on_resize(self) -> None:
        self.repaint()

    @property
    def _roomy(self) -> bool:
        return self.size.width >= SMALLEST.width and self.size.height >= SMALLEST.height

    def repaint(self) -> None:
        """Soon, and once however often it is asked."""
        if not self._painting:
            self._painting = True
            asyncio.get_running_loop().call_soon(self._paint)

    def _paint(self) -> None:
        self._painting = False
        try:
            for page in list(self.pile):
                page.follow()
            if self.pile and not self._leaving and not getattr(self._driver, "stalled", False):
                self._draw(self.pile[-1])
                self._call_out()
        except Exception as error:
            self._handle_exception(error)

    def _draw(self, page: Page) -> None:
        width, height = self.size
        if self._roomy:
            rows, edges = tall(page.draw(width, height), height), page.edges
        else:
            need = f"Anthill needs 80x24, and this window is {width}x{height}. Please enlarge it."
            rows, edges = tall(paragraph(f"{need} Ctrl+C leaves.", max(2, width)), height), NO_EDGES
        look = (self.size, edges, self._settings().theme)
        if look != self._look:
            self._look, self._rows = look, rows
            self.sheet.strips = tuple(self._strip(row, width) for row in rows)
            self._place(edges)
            self.screen.refresh()
            return
        strips, changed = list(self.sheet.strips), []
        for y, (old, new) in enumerate(zip(self._rows, rows, strict=True)):
            if old != new:
                before, strips[y] = strips[y], self._strip(new, width)
                changed += _differences(before, strips[y], y, edges)
        self._rows, self.sheet.strips = rows, tuple(strips)
        if changed:
            self.screen.refresh(*changed)

    def _place(self, edges: Edges) -> None:
        pairs = zip(edges.columns[::2], edges.columns[1::2], strict=True)
        for widget, pair in zip_longest(self._edges, pairs):
            widget.display = pair is not None
            if pair:
                widget.styles.offset = (pair[0], edges.rows.start)
                widget.styles.width, widget.styles.height = pair[1] - pair[0], len(edges.rows)

    def _strip(self, row: Row, width: int) -> Strip:
        colours, theme = self._colours, self._settings().theme
        segments = [
            Segment(to_ascii(text) if self._ascii else text, style_of(ink, colours, theme))
            for text, ink in row
            if text
        ]
        return Strip(segments).adjust_cell_length(width, style_of("", colours, theme)).simplify()

    def _call_out(self) -> None:
        """The bell and the window's title, for a player who is looking elsewhere."""
        title = next((f"{page.title} - Anthill" for page in self.pile if page.title), "Anthill")
        if title != self._window_title:
            self._window_title = title
            self._tell_terminal(f"\x1b]2;{to_ascii(title)}\x07")
        for page in self.pile:
            if page.bell and self._settings().bell:
                self._tell_terminal("\x07")
            page.bell = False

    def _tell_terminal(self, codes: str) -> None:
        if self._driver and not self.is_headless and (codes == "\x07" or capabilities.has_title()):
            self._driver.write(codes)
            self._driver.flush()


def _differences(old: Strip, new: Strip, y: int, edges: Edges) -> list[Region]:
    ends = [*(edges.columns if y in edges.rows else ()), new.cell_length]
    pieces = zip(pairwise([0, *ends]), old.divide(ends), new.divide(ends), strict=True)
    return [Region(x, y, end - x, 1) for (x, end), before, after in pieces if before != after]
