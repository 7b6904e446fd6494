"""What every screen shares."""

from typing import ClassVar, TypeVar

from textual import events
from textual.screen import ModalScreen, Screen

from tui.console.repeats import RepeatGuard
from tui.screen.messages import NameWindow
from tui.screen.sizes import is_large_enough, is_roomy
from tui.screen.widgets.text import Text

Result = TypeVar("Result")


def why_stray(event: events.Key) -> str:
    key = event.character if event.is_printable and event.key != "space" else event.key.title()
    if key and not key.isascii():
        return f"{key} is not a key here. Switch your keyboard to Latin letters."
    return f"{key} does nothing here. ? lists the keys."


class Page(Screen[Result], inherit_bindings=False):
    CSS_PATH: ClassVar[str | None] = "pages.tcss"
    # The app sets these two at each key.
    key_time = 0.0  # when it was typed
    repeats: RepeatGuard
    _finished = False
    _too_small: Text | None = None

    def on_mount(self) -> None:
        self._fit_window()

    def on_resize(self) -> None:
        self._fit_window()

    def on_screen_resume(self) -> None:
        if not self.is_modal:
            self.post_message(NameWindow(self.window_title()))

    def window_title(self) -> str:
        return ""

    def stray_key(self, event: events.Key) -> None:
        """Where the keys are all in sight, only a layout that cannot type them needs a word."""
        if event.is_printable and not (event.character or "").isascii():
            self.app.clear_notifications()
            self.notify(why_stray(event), markup=False)

    def _fit_window(self) -> None:
        window = self.app.size
        self.set_class(is_roomy(window), "-roomy")
        if not is_large_enough(window) and self._too_small is None:
            self._too_small = Text(id="too-small")
            self.mount(self._too_small)
        if self._too_small:
            self._too_small.display = not is_large_enough(window)
            self._too_small.show(
                f"Anthill needs 80x24, and this window is {window.width}x{window.height}. "
                "Please enlarge it. Ctrl+C leaves."
            )

    def finish(self, result: Result) -> None:
        """Like `dismiss`, but safe to call twice, and with a dialog open on top."""
        if not self._finished and self in self.app.screen_stack:
            self._finished = True
            while self.app.screen is not self:
                self.app.pop_screen()
            self.dismiss(result)


class Dialog(Page[Result], ModalScreen[Result], inherit_bindings=False):
    """The page beneath stays in sight, and goes on following the table."""
