"""The rows of a form: a value that steps through its choices, or one that is typed."""

from collections.abc import Awaitable, Callable

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.content import Content
from textual.message import Message
from textual.reactive import reactive
from textual.widget import Widget

from tui.flows.form import Field
from tui.screen.widgets.text import Text
from tui.screen.widgets.text_field import TextField


class Stepper(Widget, can_focus=True):
    """Textual's `Select` opens on Enter, which starts the game, and a `Checkbox` shows its state
    by colour alone. This does the work of both, in place."""

    BINDINGS = [
        Binding("left,h", "step(-1)", "change", show=False, priority=True),
        Binding(
            "right,l,space",
            "step(1)",
            "change",
            key_display="←→",
            tooltip="change the row",
            priority=True,
        ),
    ]
    field: reactive[Field | None] = reactive(None)

    def __init__(self, change: Callable[[str, str], Awaitable[None]]) -> None:
        super().__init__()
        self._change = change

    def render(self) -> Content:
        if self.field is None:
            return Content()
        ends = ("‹", "›") if self.has_focus and not self.field.fixed else (" ", " ")
        if self.has_focus and self.field.fixed:
            ends = ("▸", " ")
        quiet = self.field.value in ("off", "open") and not self.has_focus
        return Content.styled(f"{ends[0]} {self.field.value} {ends[1]}", "$muted" if quiet else "")

    async def action_step(self, step: int) -> None:
        if self.field and not self.field.fixed:
            await self._change(self.field.key, self.field.stepped(step))


class TypedValue(TextField):
    """What is typed takes effect on Enter, or on moving to another row."""

    class Confirmed(Message):
        """Enter was pressed, with nothing typed."""

    def __init__(self, change: Callable[[str, str], Awaitable[None]]) -> None:
        super().__init__()
        self.field: Field | None = None
        self._change, self._typed = change, False
        self.select_on_focus = True

    def show(self, field: Field) -> None:
        self.field, self.placeholder, self.password = field, field.placeholder, field.secret
        self.can_focus = not field.fixed
        if not self._typed:
            self.value = field.value

    def replace(self, text: str, start: int, end: int) -> None:
        """Every edit by the player comes through here."""
        self._typed = True
        super().replace(text, start, end)

    async def action_submit(self) -> None:
        if self._typed:
            await self.commit()
        else:
            self.post_message(self.Confirmed())

    async def on_blur(self, _: events.Blur) -> None:
        await self.commit()

    async def commit(self) -> None:
        if self._typed and self.field:
            self._typed = False
            await self._change(self.field.key, self.value)
            self.show(self.field)


class FormRow(Horizontal):
    def __init__(self, field: Field, change: Callable[[str, str], Awaitable[None]]) -> None:
        super().__init__()
        self.field = field
        self.control = Stepper(change) if field.choices else TypedValue(change)
        self._help = Text(classes="help")

    def compose(self) -> ComposeResult:
        yield Text(self.field.label, classes="label")
        yield self.control
        yield self._help

    def on_mount(self) -> None:
        self.show(self.field)

    def show(self, field: Field) -> None:
        self.field = field
        self._help.show(field.help)
        if isinstance(self.control, Stepper):
            self.control.field, self.control.can_focus = field, not field.fixed
        else:
            self.control.show(field)
