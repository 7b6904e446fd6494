"""What a player chooses with: a menu, and the rows of a form."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.content import Content
from textual.message import Message
from textual.reactive import reactive, var
from textual.widget import Widget
from textual.widgets import OptionList

from tui.flows.form import Field
from tui.screen.widgets.text import Text
from tui.screen.widgets.text_field import TextField


class Menu(OptionList):
    """Textual's `OptionList` with a pointer, so that the choice shows without colour."""

    BINDINGS = [
        Binding("enter", "select", "choose", key_display="Enter"),
        Binding("down,j,tab", "cursor_down", "move", show=False),
        Binding("up,k,shift+tab", "cursor_up", "move", show=False),
    ]

    def __init__(self, labels: Sequence[Content], start: int = 0) -> None:
        self._labels = list(labels)
        super().__init__(
            *(_pointed(label, n == start) for n, label in enumerate(labels)), compact=True
        )
        self.highlighted = start if labels else None

    def replace_labels(self, labels: Sequence[Content], start: int) -> None:
        self._labels = list(labels)
        self.set_options(_pointed(label, n == start) for n, label in enumerate(labels))
        self.highlighted = start if labels else None

    def watch_highlighted(self, highlighted: int | None) -> None:
        super().watch_highlighted(highlighted)
        for number, label in enumerate(self._labels[: self.option_count]):
            self.replace_option_prompt_at_index(number, _pointed(label, number == highlighted))


def _pointed(label: Content, picked: bool) -> Content:
    # The picked row loses its own colours, which might not read on the highlight.
    return Content(f"▸ {label.plain}") if picked else Content("  ") + label


@dataclass
class Changed(Message):
    """The player wants another value. The screen asks its form, and sets the rows' fields."""

    key: str
    text: str


async def _post(control: Widget, changed: Changed) -> None:
    """Wait until it is handled: the next key of a burst, as over SSH, must find the new value."""
    handled = asyncio.Event()
    if control.screen.post_message(changed) and control.screen.call_later(handled.set):
        with suppress(TimeoutError):  # the screen has closed meanwhile
            await asyncio.wait_for(handled.wait(), 2)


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
            await _post(self, Changed(self.field.key, self.field.stepped(step)))


class TypedValue(TextField):
    """What is typed takes effect on Enter, or on moving to another row."""

    class Confirmed(Message):
        """Enter was pressed, with nothing typed."""

    field: var[Field | None] = var(None, always_update=True)
    _typed = False

    def on_mount(self) -> None:
        self.select_on_focus = True

    def watch_field(self, field: Field | None) -> None:
        if field:
            self.placeholder, self.password = field.placeholder, field.secret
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
            await _post(self, Changed(self.field.key, self.value))
            self.watch_field(self.field)  # if it was refused, the old value comes back


class FormRow(Horizontal):
    field: var[Field] = var(Field("", "", ""), init=False)

    def __init__(self, field: Field) -> None:
        super().__init__()
        self._control = Stepper() if field.choices else TypedValue()
        self._help = Text(classes="help")
        self.set_reactive(FormRow.field, field)

    def compose(self) -> ComposeResult:
        yield from (Text(self.field.label, classes="label"), self._control, self._help)

    def on_mount(self) -> None:
        self.watch_field(self.field)

    def watch_field(self, field: Field) -> None:
        self._help.show(field.help)
        self._control.field, self._control.can_focus = field, not field.fixed
