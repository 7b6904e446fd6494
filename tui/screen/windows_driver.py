"""Textual's Windows driver, for a console that stops reading while its text is selected."""

from textual.drivers.windows_driver import WindowsDriver

from tui.screen.unblocked import UnblockedDriver


class ConsoleDriver(UnblockedDriver, WindowsDriver):
    """The Windows driver, with writes that never block."""

    def start_application_mode(self) -> None:
        super().start_application_mode()
        self._is_drawing = True
        self.flush()

    def stop_application_mode(self) -> None:
        self._is_drawing = False
        super().stop_application_mode()

    def close(self) -> None:
        self._drain()  # first, while the console still obeys escape codes
        super().close()
