"""The widgets that a player chooses with: a menu, and the rows of a form."""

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
    """Textual's `OptionList` with a pointer, so that the selection is visible without colour."""

    BINDINGS = [
        Binding("enter", "select", "choose", key_display="Enter"),
        Binding("down,j,tab", "cursor_down", "move", show=False),
        Binding("up,k,shift+tab", "cursor_up", "move", show=False),
    ]

    def __init__(self, labels: Sequence[Content], start: int = 0) -> None:
        self._labels = list(labels)
        super().__init__(*self._menu_rows(start), compact=True)
        self.highlighted = start if labels else None

    def replace_labels(self, labels: Sequence[Content], start: int) -> None:
        """Show other options, with the pointer at the index `start`."""
        self._labels = list(labels)
        self.set_options(self._menu_rows(start))
        self.highlighted = start if labels else None

    def _menu_rows(self, picked: int) -> list[Content]:
        return [_menu_row(label, number == picked) for number, label in enumerate(self._labels)]

    def watch_highlighted(self, highlighted: int | None) -> None:
        super().watch_highlighted(highlighted)
        for number, label in enumerate(self._labels[: self.option_count]):
            self.replace_option_prompt_at_index(number, _menu_row(label, number == highlighted))


def _menu_row(label: Content, picked: bool) -> Content:
    # The picked row loses its own colours, which might be illegible on the highlight.
    return Content(f"▸ {label.plain}") if picked else Content("  ") + label


@dataclass
class FieldChanged(Message):
    """Asks the screen to set the field `key` to `text`, and then to update the form's rows."""

    key: str
    text: str


async def _post_and_wait(control: Widget, changed: FieldChanged) -> None:
    """Post a change to the screen, and wait until it is handled.

    Several keys can arrive at once, as over SSH, and each must act on the value that the last one
    set.
    """
    handled = asyncio.Event()
    if control.screen.post_message(changed) and control.screen.call_later(handled.set):
        with suppress(TimeoutError):  # the screen has closed meanwhile
            await asyncio.wait_for(handled.wait(), 2)


class Stepper(Widget, can_focus=True):
    """A form's control whose value is stepped through with Left and Right.

    It replaces two of Textual's widgets. `Select` opens on Enter, which the lobby needs for
    starting the game, and `Checkbox` shows its state by colour alone.
    """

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
        value = self.field.value
        if not self.has_focus:
            return Content.styled(f"  {value}  ", "$muted" if value in ("off", "open") else "")
        if self.field.fixed:
            return Content(f"▸ {value}  ")
        return Content(f"‹ {value} ›")

    async def action_step(self, step: int) -> None:
        if self.field and not self.field.fixed:
            await _post_and_wait(self, FieldChanged(self.field.key, self.field.stepped(step)))


class TypedValue(TextField):
    """A form's control whose value is typed. It takes effect on Enter, or on leaving the row.

    Until something is typed, Left and Right step a number down and up.
    """

    BINDINGS = [
        Binding("left", "step(-1)", show=False, priority=True),
        Binding("right", "step(1)", show=False, priority=True),
    ]

    class Confirmed(Message):
        """Posted when Enter is pressed with nothing typed."""

    field: var[Field | None] = var(None, always_update=True)
    _is_edited = False

    def on_mount(self) -> None:
        self.select_on_focus = True

    def watch_field(self, field: Field | None) -> None:
        if field:
            self.placeholder = field.placeholder
            self.password = field.secret
            self.can_focus = not field.fixed
            if not self._is_edited:
                self.value = field.value

    def replace(self, text: str, start: int, end: int) -> None:
        """Note that the text is edited. `Input` makes all of a player's edits through here."""
        self._is_edited = True
        super().replace(text, start, end)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "step":
            return self.field is not None and self.field.can_step and not self._is_edited
        return super().check_action(action, parameters)

    async def action_step(self, step: int) -> None:
        if self.field:
            await _post_and_wait(self, FieldChanged(self.field.key, self.field.stepped(step)))
            self.select_all()  # so that typing replaces the new value

    async def action_submit(self) -> None:
        if self._is_edited:
            await self.commit()
        else:
            self.post_message(self.Confirmed())

    async def on_blur(self, _: events.Blur) -> None:
        await self.commit()

    async def commit(self) -> None:
        """Send what was typed to the screen, if anything was."""
        if self._is_edited and self.field:
            self._is_edited = False
            await _post_and_wait(self, FieldChanged(self.field.key, self.value))
            self.watch_field(self.field)  # if it was refused, the old value comes back


class FormRow(Horizontal):
    """One field of a form: its label, its control and its help."""

    field: var[Field] = var(Field("", "", ""), init=False)

    def __init__(self, field: Field) -> None:
        super().__init__()
        self._control = Stepper() if field.choices else TypedValue()
        self._help = Text(classes="help")
        self.set_reactive(FormRow.field, field)

    def compose(self) -> ComposeResult:
        yield Text(self.field.label, classes="label")
        yield self._control
        yield self._help

    def on_mount(self) -> None:
        self.watch_field(self.field)

    def watch_field(self, field: Field) -> None:
        self._help.show(field.help)
        self._control.field = field
        self._control.can_focus = not field.fixed
