"""The settings screen."""

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.widgets import Footer

from net.errors import RefusedError
from tui.flows.form import Form
from tui.screen.screens.page import Page, SettingsChanged
from tui.screen.widgets.form import FieldChanged, FormRow, Stepper, TypedValue
from tui.screen.widgets.text import Text


class SettingsScreen(Page[None]):
    """The settings form, above a note. If a change is refused, the reason replaces the note."""

    AUTO_FOCUS = "Stepper"
    BINDINGS = [
        Binding("down,j", "app.focus_next", "row", key_display="↑↓"),
        Binding("tab", "app.focus_next", show=False),
        Binding("up,k,shift+tab", "app.focus_previous", show=False),
        Binding("enter", "step", show=False),
        Binding("escape,q", "done", "back", key_display="Esc"),
    ]

    def __init__(self, note: str, form: Form) -> None:
        super().__init__()
        self._form = form
        self._usual_note = note
        self._rows = [FormRow(field) for field in form.fields()]
        self._note = Text(note, id="where")

    def compose(self) -> ComposeResult:
        box = Vertical(*self._rows, self._note, classes="box")
        box.border_title = "Settings"
        yield box
        yield Footer(compact=True)

    @on(FieldChanged)
    async def _change(self, changed: FieldChanged) -> None:
        refusal = ""
        try:
            await self._form.set(changed.key, changed.text)
        except RefusedError as error:
            refusal = str(error)
        self._note.show(refusal or self._usual_note)
        self._note.set_class(bool(refusal), "-refused")
        for row, field in zip(self._rows, self._form.fields(), strict=True):
            row.field = field
        self.post_message(SettingsChanged())

    async def action_step(self) -> None:
        if isinstance(self.focused, Stepper):
            await self.focused.action_step(1)

    async def action_done(self) -> None:
        if isinstance(self.focused, TypedValue):
            await self.focused.commit()
        self.finish(None)
