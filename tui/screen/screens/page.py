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
from tui.screen.sizes import HEIGHTS, WIDTHS
from tui.screen.timers import ReliableTimers
from tui.screen.widgets.text import Aside


class RingBell(Message):
    """Sound the bell, if the player wants it."""


@dataclass
class SetWindowTitle(Message):
    """Put this in the window's title, for a player who is looking elsewhere."""

    state: str


class SettingsChanged(Message):
    """The theme may be another now."""


Result = TypeVar("Result")
BACK = Binding("escape,q", "back", "back", key_display="Esc")


def heading(title: str, detail: str) -> Content:
    return Content.assemble(
        ("Anthill  ", "bold $accent"), (title, "bold"), (f"  {detail}", "$muted")
    )


def why_stray(event: events.Key) -> str:
    key = event.character if event.is_printable and event.key != "space" else event.key.title()
    if key and not key.isascii():
        return f"{key} is not a key here. Switch your keyboard to Latin letters."
    return f"{key} does nothing here. ? lists the keys."


class TooSmall(Widget):
    """The stylesheet lays it over the page while the window is too small."""

    def render(self) -> str:
        return (
            f"Anthill needs 80x24, and this window is {self.size.width}x{self.size.height}. "
            "Please enlarge it. Ctrl+C leaves."
        )


class Page(ReliableTimers, Screen[Result], inherit_bindings=False):
    # The app sets these two at each key.
    key_time = 0.0  # when it was typed
    repeats: RepeatGuard
    _finished = False

    @cached_property
    def _remark(self) -> Aside:
        return Aside(id="remark")

    def on_mount(self) -> None:
        self.mount(self._remark, TooSmall())
        # Textual applies breakpoints only after a first paint, which would be in the wrong layout.
        for length, breakpoints in zip(self.app.size, (WIDTHS, HEIGHTS), strict=True):
            self.add_class([name for least, name in breakpoints if length >= least][-1])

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
        return ""

    def stray_key(self, event: events.Key) -> None:
        """The footer lists the keys, so only a keyboard set to another alphabet gets a notice."""
        if event.is_printable and not (event.character or "").isascii():
            self.remark(why_stray(event))

    def remark(self, text: str) -> None:
        """Shown in the row of keys until the next key. A toast would cover the prompt."""
        self._remark.say("", text)

    def finish(self, result: Result) -> None:
        """Like `dismiss`, but safe to call twice, and with a dialog open on top."""
        if not self._finished and self in self.app.screen_stack:
            self._finished = True
            while self.app.screen is not self:
                self.app.pop_screen()
            self.dismiss(result)

    def action_back(self: "Page[Result | None]") -> None:
        self.finish(None)


class Dialog(Page[Result], ModalScreen[Result], inherit_bindings=False):
    """The page beneath is kept up to date, and its prompt, with the clock, stays in sight."""
