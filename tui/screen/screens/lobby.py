"""The lobby's screen, where a table's seats and rules are set. A local game is set up here too."""

from collections.abc import Mapping

from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.reactive import var

from net.session import LobbyStatus, Rules, TableStatus
from tui.flows.form import Field
from tui.flows.game.log_builder import ChatReader
from tui.flows.game.view_model import AfterTable
from tui.flows.lobby.lobby_form import LobbyForm
from tui.screen.bindings import bind
from tui.screen.screens.dialogs import ChoiceDialog, ReadingDialog, keys_help
from tui.screen.screens.page import RingBell, heading
from tui.screen.screens.seated import CHAT, SeatedPage
from tui.screen.widgets.form import FieldChanged, FormRow, Stepper, TypedValue
from tui.screen.widgets.log import LogPane
from tui.screen.widgets.prompt import Mood
from tui.screen.widgets.seat_row import SeatRow
from tui.screen.widgets.text import Aside, Text
from tui.text import lobby as lobby_text
from tui.text import rulebook
from tui.text.narration import LogLine, Tone


def _list_presets(presets: Mapping[str, tuple[str, str]], chosen: str) -> Content:
    """Return two lines for each preset, with a pointer at the chosen one."""
    lines = []
    for name, (length, description) in presets.items():
        pointer = "▸" if name == chosen else " "
        style = "bold $accent" if name == chosen else ""
        lines.append(Content.styled(f"{pointer} {name:<8} {length.removeprefix('about ')}", style))
        lines.append(Content.styled(f"    {description}", "$muted"))
    return Content("\n").join(lines)


_MAX_CHAT_LINES = 100
_FOLD_KEY = "house-rules"  # the field key of the row that shows or hides the house rules
_HOST_ONLY_ACTIONS = ("start", "add_bot", "next_preset", "remove", "put_out", "first")


class LobbyScreen(SeatedPage[AfterTable | None]):
    """The form of a table that has not started. Its result is None when the game starts."""

    BINDINGS = [
        bind("enter", "start", help="start the game, or take what you typed", shown="Enter"),
        bind("down,j,tab", "move(1)", help="go to another row", shown="↑↓"),
        bind("up,k,shift+tab", "move(-1)"),
        bind("b", "add_bot", "bot", "add a bot"),
        bind("x", "remove", "remove", "remove whoever is in this seat"),
        bind("w", "put_out", "put out", "put out someone who is watching"),
        bind("f", "first", help="let this seat go first"),
        bind("r", "next_preset", help="the next preset"),
        CHAT,
        bind("q", "quit", "quit", "leave the table"),
        bind("question_mark", "help", "help", shown="?"),
    ]

    status: var[TableStatus | None] = var(None, init=False)

    def __init__(self, form: LobbyForm) -> None:
        super().__init__(form.table, has_chat=not form.local)
        self.table = form.table
        self._form = form
        self._chat = ChatReader(form.table)
        self._chat_lines: list[LogLine] = []
        self._other_people: int | None = None  # other people seated at the last redraw
        self._unfolded = False  # whether the house rules are shown in place of the list of presets
        self._seats = [SeatRow(number) for number in range(4)]
        self._rows: dict[str, FormRow] = {}
        self._heading = Text(id="heading")
        self._invitations = Aside(id="invitations")
        self._presets = Text(id="presets")
        self._log = LogPane()

    def window_title(self) -> str:
        return "Lobby"

    def compose(self) -> ComposeResult:
        self._seat_pane = Vertical(*self._seats, id="seats", classes="pane")
        self._rule_pane = Vertical(id="rules", classes="pane")
        self._seat_pane.border_title = "Seats"
        self._rule_pane.border_title = "Rules"
        self._log.border_title = "In short" if self._form.local else "Chat"
        yield self._heading
        with Vertical(id="lobby"):
            yield self._invitations
            yield Horizontal(Vertical(self._seat_pane, self._log, id="people"), self._rule_pane)
        yield from self.compose_foot()

    # ---- Showing the table

    def read_source(self) -> None:
        self.status = self.table.status
        if self.status.lobby:
            # The prompt also depends on the focus and the notice, so update it even if the status
            # has not changed.
            self._show_prompt(self.status.lobby)

    def watch_status(self, status: TableStatus) -> None:
        if status.lobby is None or status.failed:
            self.finish(None)
            return
        lobby = status.lobby
        where = "at this keyboard" if self._form.local else f"game {status.game_id}"
        self._heading.show(heading("Lobby", where))
        self._chat_lines = [*self._chat_lines, *self._chat.new_lines()][-_MAX_CHAT_LINES:]
        if lobby.rules:
            self._show_form(lobby)
            self._show_messages(status, lobby, lobby.rules)

    def _show_form(self, lobby: LobbyStatus) -> None:
        form = self._form
        fields = {field.key: field for field in [*form.fields(), self._fold_field()]}
        for seat in self._seats:
            seat.show(lobby, fields)
        if self._rows:
            for key, row in self._rows.items():
                row.field = fields[key]
        else:
            self._mount_form(lobby)
        self._presets.show(_list_presets(form.presets(), form.rules.preset))
        self._presets.display = not self._unfolded
        for field in form.house_rule_fields():
            self._rows[field.key].display = self._unfolded

    def _mount_form(self, lobby: LobbyStatus) -> None:
        form = self._form
        # A field whose key ends in a seat's number is shown in that seat's `SeatRow`.
        seating = [field for field in form.seat_fields() if not field.key[-1].isdigit()]
        rules = [*form.rule_fields(), *form.access_fields(), self._fold_field()]
        self._mount_rows(self._seat_pane, seating)
        self._mount_rows(self._rule_pane, [*rules, *form.house_rule_fields()])
        self._rule_pane.mount(self._presets, after=self._rows["preset"])
        if lobby.hosting:
            # In a local game, start on the first rival's seat.
            self.set_focus(self._seats[1 if form.local else 0].kind)

    def _mount_rows(self, pane: Vertical, fields: list[Field]) -> None:
        rows = {field.key: FormRow(field) for field in fields}
        pane.mount_all(rows.values())
        self._rows |= rows

    def _fold_field(self) -> Field:
        """Return the row that unfolds the house rules. Anyone may use it, not only the host."""
        rules_on = sum(field.value == "on" for field in self._form.house_rule_fields())
        closed = f"{rules_on} on"
        value = "shown" if self._unfolded else closed
        return Field(_FOLD_KEY, "House rules", value, (closed, "shown"), "left or right shows them")

    def _show_messages(self, status: TableStatus, lobby: LobbyStatus, rules: Rules) -> None:
        """Show how to join, the table's notices and the chat. Ring if somebody has joined."""
        ways_in = [f"{label}{text}" for label, text in lobby_text.invitations(status)]
        self._invitations.say("How to get in", "\n".join(ways_in))
        notes = lobby_text.table_notices(rules)
        if self._form.local or not lobby.hosting:
            notes.insert(0, lobby_text.options_line(rules.options, rules.preset))
        lines = [LogLine(None, note) for note in notes]
        if status.wins:
            lines.append(LogLine(None, lobby_text.score_line(status.wins), Tone.NEWS))
        self._log.show([*lines, *self._chat_lines], len(lines) + len(self._chat_lines))
        people = sum(1 for seat in lobby.seats if not (seat.bot or seat.mine or seat.absent))
        if self._other_people is not None and people > self._other_people:
            self.post_message(RingBell())
        self._other_people = people

    def _show_prompt(self, lobby: LobbyStatus) -> None:
        if self.notice.text:
            self.prompt_bar.ask(Mood.STUCK, self.notice.title, self.notice.text)
        else:
            question = lobby_text.lobby_prompt(lobby, self._form.local)
            rules = lobby.rules
            if rules:
                length = lobby_text.likely_length(rules.extras, rules.preset, len(lobby.seats))
                question += f" It takes {length}."
            mood = Mood.ASKING if lobby.hosting else Mood.WAITING
            self.prompt_bar.ask(mood, "Lobby", question, self._focused_rows_help())
        editing = [("Enter", "start"), ("↑↓", "row")]
        field = self._focused_field()
        if field is None or field.can_step:
            editing.append(("←→", "change"))
        self.show_keys(editing if lobby.hosting else [])

    def _focused_field(self) -> Field | None:
        if isinstance(self.focused, Stepper | TypedValue):
            return self.focused.field
        return None

    def _focused_rows_help(self) -> str:
        field = self._focused_field()
        return f"{field.label}: {field.help}." if field and field.help else ""

    # ---- Keys

    def applies(self, action: str) -> bool:
        lobby = self.table.status.lobby
        if action in _HOST_ONLY_ACTIONS and not (lobby and lobby.hosting):
            return False
        if action == "start":  # in a text field, Enter commits the text instead
            return not isinstance(self.focused, TypedValue)
        if action == "put_out" and not self.table.status.watchers:
            return False
        if action in ("remove", "first"):
            return self._picked_seat() is not None
        return super().applies(action)

    def _picked_seat(self) -> int | None:
        """Return the occupied seat whose row has the focus, if there is one."""
        lobby = self.table.status.lobby
        if lobby:
            for row in self._seats[: len(lobby.seats)]:
                if row.kind is self.focused:
                    return row.number
        return None

    @on(FieldChanged)
    async def _change(self, changed: FieldChanged) -> None:
        with self.showing_refusals():
            if changed.key == _FOLD_KEY:
                self._unfolded = not self._unfolded
                self._show_form(self._form.lobby)
            else:
                await self._form.set(changed.key, changed.text)

    def action_move(self, step: int) -> None:
        with self.showing_refusals():
            if step > 0:
                self.focus_next()
            else:
                self.focus_previous()

    def action_add_bot(self) -> None:
        with self.showing_refusals():
            with self.table.edit_lobby() as lobby:
                lobby.add_bot("normal")
            last_seat = len(self._form.lobby.seats) - 1
            self.set_focus(self._seats[last_seat].kind)

    def action_remove(self) -> None:
        with self.showing_refusals():
            seat = self._picked_seat()
            if seat is not None:
                with self.table.edit_lobby() as lobby:
                    lobby.remove(seat)
                last_seat = len(self._form.lobby.seats) - 1
                self.set_focus(self._seats[min(seat, last_seat)].kind)

    async def action_put_out(self) -> None:
        """Ask which watcher to remove from the table, and remove them."""
        names = self.table.status.watchers

        def put_out(picked: int | None) -> None:
            with self.showing_refusals():
                if picked is not None:
                    with self.table.edit_lobby() as lobby:
                        lobby.remove_watcher(names[picked])

        await self.app.push_screen(ChoiceDialog("Put out which watcher?", names), put_out)

    def action_first(self) -> None:
        """Choose the focused seat to go first, or undo that choice."""
        with self.showing_refusals():
            seat = self._picked_seat()
            if seat is not None:
                self._form.toggle_first(seat)

    async def action_next_preset(self) -> None:
        await self._change(FieldChanged("preset", self._rows["preset"].field.stepped(1)))

    @on(TypedValue.Confirmed)
    async def action_start(self) -> None:
        warning = self._form.long_game_warning()
        if warning:
            question, offer = warning
            options = [offer, "Play the long game anyway"]
            await self.app.push_screen(ChoiceDialog(question, options), self._start_as_answered)
        else:
            with self.showing_refusals():
                self.table.start()

    def _start_as_answered(self, answer: int | None) -> None:
        with self.showing_refusals():
            if answer == 0:  # the offer of a shorter game
                self._form.shorten()
            if answer is not None:
                self.table.start()

    async def action_help(self) -> None:
        keys = keys_help([*self.BINDINGS, *Stepper.BINDINGS])
        text = f"{keys}\n\n{rulebook.full_text_with_advice()}"
        await self.app.push_screen(ReadingDialog.of_text("Help", text))

    def action_quit(self) -> None:
        self.finish(AfterTable.QUIT)
