"""The Textual app, which runs one flow.

A flow is a coroutine, such as the main menu, that shows screens and awaits the result of each.
"""

import asyncio
import sys
from collections.abc import Awaitable, Callable, Sequence
from importlib.resources import files
from typing import TypeVar

from textual import constants, events
from textual.app import App
from textual.binding import Binding
from textual.driver import Driver
from textual.filter import LineFilter, NoColor
from textual.screen import Screen
from textual.worker import Worker

from tui.console import capabilities
from tui.console.repeats import RepeatGuard
from tui.screen.screens.page import Page, SetWindowTitle
from tui.screen.screens.title import Backdrop
from tui.screen.sizes import HEIGHT_BREAKPOINTS, WIDTH_BREAKPOINTS, is_large_enough
from tui.screen.themes import AsciiFilter, make_theme
from tui.screen.timers import ReliableTimers
from tui.settings import Settings

Result = TypeVar("Result")
_COLOUR_SYSTEMS = {capabilities.TRUE_COLOUR: "truecolor", 256: "256"}
_SAVE_TITLE = "\x1b[22;2t"
_RESTORE_TITLE = "\x1b[23;2t"


def _driver_class() -> type[Driver]:
    """Return this system's terminal driver. Neither can be imported on the other's system."""
    if sys.platform == "win32":
        from tui.screen.windows_driver import ConsoleDriver

        return ConsoleDriver
    from tui.screen.driver import UnixDriver

    return UnixDriver


class AnthillApp(ReliableTimers, App[None], inherit_bindings=False):
    """The app that runs one flow, and ends when the flow does.

    It also handles what belongs to the terminal rather than to a screen: the theme, the bell, the
    window's title, and the filtering of keys before any screen receives them.
    """

    # Read on import: a club forks its members' processes from one that loaded the code long ago,
    # and an upgrade may have replaced the file since.
    CSS = files("tui.screen").joinpath("app.tcss").read_text(encoding="utf-8")
    HORIZONTAL_BREAKPOINTS = WIDTH_BREAKPOINTS
    VERTICAL_BREAKPOINTS = HEIGHT_BREAKPOINTS
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    BINDINGS = [
        Binding("ctrl+c,ctrl+q", "leave", "leave at once", priority=True, show=False),
        Binding("ctrl+l", "repaint", "repaint", priority=True, show=False),
    ]

    def __init__(
        self,
        flow: Callable[[], Awaitable[None]],
        settings: Callable[[], Settings],
        ascii_only: bool,
    ) -> None:
        # Count the colours first, because `App.__init__` removes NO_COLOR from the environment.
        colours = capabilities.colour_count()
        self._extra_filters: list[LineFilter] = [AsciiFilter()] if ascii_only else []
        if not colours:
            self._extra_filters.append(NoColor())
        # Textual set this on import, which for an SSH visitor was before their terminal was known.
        constants.COLOR_SYSTEM = _COLOUR_SYSTEMS.get(colours, "standard")  # type: ignore[misc]
        super().__init__(ansi_color=colours <= 16)
        self.animation_level = "none"  # every frame would cost bandwidth over SSH
        self.driver_class = _driver_class()
        self.failure: BaseException | None = None  # the exception that ended the flow, if any
        # Whether a window that is too small offers plain mode on a key, and whether it was taken.
        self.offers_plain_mode = False
        self.wants_plain_mode = False
        self._flow = flow
        self._get_settings = settings
        self._flow_worker: Worker[None] | None = None
        self._window_title = ""
        self._leaving = False
        self._repeats = RepeatGuard()
        for dark in (True, False):
            self.register_theme(make_theme(dark, colours))
        # The stylesheet names our themes' colours, so it needs them before it is first parsed.
        self.set_reactive(App.theme, self._theme_name())
        self.stylesheet.set_variables(self.get_css_variables())

    def _theme_name(self) -> str:
        name = self._get_settings().theme
        light = name == "light" or (name == "terminal" and capabilities.has_light_background())
        return "anthill-light" if light else "anthill-dark"

    def get_default_screen(self) -> Screen[None]:
        return Backdrop(id="_default")

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *self._extra_filters]

    # ---- The flow

    def on_mount(self) -> None:
        self._send_title_codes(_SAVE_TITLE)
        self._flow_worker = self.run_worker(self._run_flow())

    async def _run_flow(self) -> None:
        try:
            if not self._leaving:
                await self._flow()
        except (Exception, asyncio.CancelledError) as error:
            self.failure = self.failure or error
        self._leaving = True
        # Blank the title first, for terminals that cannot restore a saved one.
        self._send_title_codes(f"\x1b]2;\x07{_RESTORE_TITLE}")
        self.exit()

    async def show(self, screen: Screen[Result]) -> Result:
        """Show a screen until it is dismissed, and return its result."""
        return await self.push_screen_wait(screen)

    def action_leave(self) -> None:
        """Quit: cancel the flow, which closes any table and exits. The seat is kept for later."""
        if self._leaving:  # a second cancellation would interrupt the flow's clean-up
            return
        self._leaving = True
        if self._flow_worker and self._flow_worker.is_running:
            self._flow_worker.cancel()

    def action_repaint(self) -> None:
        self.screen.refresh()

    def _handle_exception(self, error: Exception) -> None:
        """Exit quietly. Textual's crash report prints local variables, such as hidden cards."""
        self.failure = self.failure or error
        self.action_leave()

    # ---- The terminal

    async def on_event(self, event: events.Event) -> None:
        """Filter and normalise input, before Textual sends it to a binding or a widget."""
        if isinstance(event, events.AppFocus | events.AppBlur):
            return  # looking at another window changes nothing here
        if isinstance(event, events.Key) and not event.is_forwarded:
            if not is_large_enough(self.size) and event.key not in ("ctrl+c", "ctrl+q"):
                if self.offers_plain_mode and event.key.lower() == "p":
                    self.wants_plain_mode = True
                    self.action_leave()
                return
            if event.key == "ctrl+j":  # Enter, as some terminals and pasted text send it
                event = events.Key("enter", "\r")
            self._record_key(event)
            event = self._without_caps_lock(event)
        await super().on_event(event)

    def _record_key(self, event: events.Key) -> None:
        """Note when a key was pressed, to detect held keys, and clear the page's last remark."""
        self._repeats.note_key(event.key, event.time)
        page = self.screen
        if isinstance(page, Page):
            page.key_time = event.time
            page.repeats = self._repeats
            page.show_remark("")

    def _without_caps_lock(self, event: events.Key) -> events.Key:
        """Turn a capital that has no binding into its small letter, if that has one."""
        if len(event.key) != 1 or not event.key.isupper() or self._is_typing():
            return event
        letter = event.key.lower()
        bindings = self.screen.active_bindings
        if letter in bindings and event.key not in bindings:
            return events.Key(letter, letter)
        return event

    def _is_typing(self) -> bool:
        """Return whether a text field has the focus, by asking if it would take a letter."""
        return self.focused is not None and self.focused.check_consume_key("a", "a")

    def on_key(self, event: events.Key) -> None:
        """Hand the page a key that no widget or binding has taken."""
        if isinstance(self.screen, Page) and event.key not in self.screen.active_bindings:
            self.screen.handle_unbound_key(event)

    def on_terminal_gone(self) -> None:
        self.action_leave()

    def on_repaint_needed(self) -> None:
        self.action_repaint()

    def _set_pointer_shape(self, shape: str) -> None:
        """Do nothing. There is no mouse, and some terminals would print Textual's escape code."""

    def on_ring_bell(self) -> None:
        if self._get_settings().bell and self._driver and not self.is_headless:
            self.bell()
            self._driver.flush()

    def on_set_window_title(self, message: SetWindowTitle) -> None:
        title = f"{message.state} - Anthill" if message.state else "Anthill"
        # While leaving, the screens that are uncovered must not overwrite the restored title.
        if title != self._window_title and not self._leaving:
            self._window_title = title
            self._send_title_codes(f"\x1b]2;{title}\x07")

    def on_settings_changed(self) -> None:
        self.theme = self._theme_name()

    def _send_title_codes(self, codes: str) -> None:
        if self._driver and not self.is_headless and capabilities.has_title():
            self._driver.write(codes)
            self._driver.flush()
