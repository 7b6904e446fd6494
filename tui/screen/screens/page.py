"""What every screen shares, and the messages that it may send to the app."""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from textual import events
from textual.binding import Binding
from textual.content import Content
from textual.message import Message
from textual.screen import ModalScreen, Screen
from textual.widget import Widget

from tui.console.repeats import RepeatGuard
from tui.screen.sizes import HEIGHT_BREAKPOINTS, WIDTH_BREAKPOINTS
from tui.screen.timers import ReliableTimers
from tui.screen.widgets.text import Aside


class RingBell(Message):
    """Asks the app to sound the bell, if the player wants it."""


@dataclass
class SetWindowTitle(Message):
    """Asks the app to put `state` in the window's title, for a player who is looking elsewhere."""

    state: str


class SettingsChanged(Message):
    """Tells the app that a setting has changed, so that it can apply the theme."""


Result = TypeVar("Result")
BACK = Binding("escape,q", "back", "back", key_display="Esc")


def heading(title: str, detail: str) -> Content:
    """Return the top line of a page."""
    return Content.assemble(
        ("Anthill  ", "bold $accent"), (title, "bold"), (f"  {detail}", "$muted")
    )


def explain_unbound_key(event: events.Key) -> str:
    """Return the message for a key that does nothing on this page."""
    is_visible = event.is_printable and event.key != "space"
    key = event.character if is_visible else event.key.title()
    if key and not key.isascii():
        return f"{key} is not a key here. Switch your keyboard to Latin letters."
    return f"{key} does nothing here. ? lists the keys."


def _breakpoint_class(length: int, breakpoints: list[tuple[int, str]]) -> str:
    """Return the CSS class of the largest breakpoint reached. `breakpoints` must be ascending."""
    reached = [name for minimum, name in breakpoints if length >= minimum]
    return reached[-1]


class TooSmall(Widget):
    """The warning that the stylesheet lays over a page while the window is too small."""

    def render(self) -> str:
        remedy = "Enlarge it, or press Ctrl+C and start again with --plain, which fits any window."
        if getattr(self.app, "offers_plain_mode", False):
            remedy = "Enlarge it, or press p for plain mode, which fits any window. Ctrl+C leaves."
        size = f"{self.size.width}x{self.size.height}"
        return f"Anthill needs 80x24, and this window is {size}. {remedy}"


class Page(ReliableTimers, Screen[Result], inherit_bindings=False):
    """The base of every screen. A subclass ends by calling `finish` with its result."""

    # The app sets `key_time` and `repeats` at each key press.
    key_time = 0.0  # when the latest key was pressed
    repeats: RepeatGuard
    _finished = False

    @cached_property
    def _remark(self) -> Aside:
        return Aside(id="remark")

    def on_mount(self) -> None:
        self.mount(self._remark, TooSmall())
        # Textual applies breakpoints only after a first paint, which would be in the wrong layout.
        self.add_class(_breakpoint_class(self.app.size.width, WIDTH_BREAKPOINTS))
        self.add_class(_breakpoint_class(self.app.size.height, HEIGHT_BREAKPOINTS))

    def on_resize(self, event: events.Resize) -> None:
        """Correct the event's size, before Textual's own handler lays the page out by it.

        After each layout a screen sends itself a `Resize`. That can queue behind the app's report
        of a newer size, and Textual would then keep the older one.
        """
        event.size = self.app.size

    def on_screen_resume(self) -> None:
        if not self.is_modal:
            self.post_message(SetWindowTitle(self.window_title()))

    def window_title(self) -> str:
        """Return what the terminal's title says while this page is shown."""
        return ""

    def handle_unbound_key(self, event: events.Key) -> None:
        """Handle a key with no binding: warn if the keyboard is set to a non-Latin alphabet."""
        if event.is_printable and not (event.character or "").isascii():
            self.show_remark(explain_unbound_key(event))

    def show_remark(self, text: str) -> None:
        """Show text over the row of keys until the next key. A toast would cover the prompt."""
        self._remark.say("", text)

    def finish(self, result: Result) -> None:
        """Dismiss the page. This is safe to call twice, and with a dialog open on top."""
        if not self._finished and self in self.app.screen_stack:
            self._finished = True
            while self.app.screen is not self:
                self.app.pop_screen()
            self.dismiss(result)

    def action_back(self: "Page[Result | None]") -> None:
        self.finish(None)


class Dialog(Page[Result], ModalScreen[Result], inherit_bindings=False):
    """A page that opens over another, which keeps updating and whose prompt stays visible."""
