"""What every screen shares."""

from typing import ClassVar, TypeVar

from textual.screen import ModalScreen, Screen

from tui.screen.messages import NameWindow
from tui.screen.sizes import is_large_enough, is_roomy
from tui.screen.widgets.text import Text

Result = TypeVar("Result")


class Page(Screen[Result], inherit_bindings=False):
    CSS_PATH: ClassVar[str | None] = "pages.tcss"
    key_time = 0.0  # when the key at hand was typed; the app sets it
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
