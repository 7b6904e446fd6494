"""A line of typed text."""

from textual import events
from textual.binding import Binding
from textual.widgets import Input

from net.text import make_printable

_EDITING_ACTIONS = {
    binding.key: binding.action for binding in Binding.make_bindings(Input.BINDINGS)
}


def _is_text(character: str) -> bool:
    """Return whether a character may be typed.

    This allows some that `Input` would drop: joiners, wide and no-break spaces, and characters that
    are newer than this Python's Unicode tables.
    """
    return make_printable(character) == character or (
        character.isspace() and not character.isascii()
    )


class TextField(Input):
    """Textual's `Input`, adapted to whatever players type or paste, and to slow connections."""

    def __init__(self, value: str = "", *, secret: bool = False, max_length: int = 1000) -> None:
        self._max_length = max_length
        super().__init__(value, password=secret, compact=True, select_on_focus=False)
        self.cursor_blink = False  # blinking sends a kilobyte a second

    def validate_value(self, value: str) -> str:
        return make_printable(value)[: self._max_length]

    async def on_key(self, event: events.Key) -> None:
        """Handle editing keys at once, and insert the characters that `Input` would drop.

        `Input` inserts a letter at once, but handles Left or Enter only after the key has bubbled
        up to the app's bindings. Keys that arrive together, as over SSH, would then be out of
        order.
        """
        if event.key in _EDITING_ACTIONS:
            await self.run_action(_EDITING_ACTIONS[event.key])
        elif event.character and not event.is_printable and _is_text(event.character):
            self.insert_text_at_cursor(event.character)
        else:
            return
        event.stop()
        event.prevent_default()

    def on_paste(self, event: events.Paste) -> None:
        """Insert a paste as one line. `Input` would keep only its first line."""
        event.stop()
        event.prevent_default()
        lines = event.text.strip("\r\n").splitlines()
        self.replace(" ".join(lines), self.selection.start, self.selection.end)


class ChatField(TextField):
    """The field in which a line of chat is typed."""

    async def action_submit(self) -> None:
        """Submit the line and clear it at once, before the next line of a paste arrives."""
        line = self.value
        self.value = ""
        self.post_message(self.Submitted(self, line))
