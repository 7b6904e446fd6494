"""The lobby, as a form. A local game is set up here too."""

from collections.abc import Mapping
from dataclasses import replace

from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.reactive import var

from net.session import LobbySeat, LobbyStatus, Rules, TableStatus
from tui.flows.form import Field
from tui.flows.game.log_builder import ChatReader
from tui.flows.game.view_model import AfterTable
from tui.flows.lobby.lobby_form import LobbyForm
from tui.screen.screens.dialogs import ChoiceDialog, ReadingDialog, keys_help
from tui.screen.screens.page import RingBell, heading
from tui.screen.screens.seated import CHAT, SeatedPage, key
from tui.screen.widgets.colonies import chip
from tui.screen.widgets.form import Changed, FormRow, Stepper, TypedValue
from tui.screen.widgets.log import LogPane
from tui.screen.widgets.prompt import Mood
from tui.screen.widgets.text import Aside, Text
from tui.text import lobby as lobby_text
from tui.text import rulebook
from tui.text.lobby import seat_notes
from tui.text.narration import LogLine, Tone


def _who(seat: LobbySeat) -> str:
    if seat.absent:
        return "not here"
    return "you" if seat.mine else "host" if seat.is_host else "here"


class SeatRow(Horizontal):
    def __init__(self, number: int) -> None:
        super().__init__()
        self.number = number
        self.kind, self._own_name = Stepper(), TypedValue()
        self._their_name, self._notes = Text(classes="name"), Text(classes="notes")

    def compose(self) -> ComposeResult:
        yield Text(chip(self.number), classes="chip")
        yield from (self._their_name, self._own_name, self.kind, self._notes)

    def show(self, lobby: LobbyStatus, fields: Mapping[str, Field]) -> None:
        kind, name = (fields.get(f"{word}{self.number + 1}") for word in ("seat", "name"))
        self.display = kind is not None
        self._own_name.display, self._their_name.display = name is not None, name is None
        self._own_name.field = name
        seat = lobby.seats[self.number] if self.number < len(lobby.seats) else None
        self._their_name.show(
            Content.styled(seat.name if seat else "", f"bold $colony{self.number}")
        )
        if kind and seat and not seat.bot and name is None:
            kind = replace(kind, value=_who(seat))
        self.kind.field, self.kind.can_focus = kind, lobby.hosting
        self._notes.show(seat_notes(lobby, self.number) if seat and name is None else "")


def _presets(presets: Mapping[str, tuple[str, str]], chosen: str) -> Content:
    lines = []
    for name, (length, like) in presets.items():
        pointer, style = ("▸", "bold $accent") if name == chosen else (" ", "")
        lines.append(Content.styled(f"{pointer} {name:<8} {length.removeprefix('about ')}", style))
        lines.append(Content.styled(f"    {like}", "$muted"))
    return Content("\n").join(lines)


_FOLD = "house-rules"
_HOSTS_ACTIONS = ("start", "add_bot", "next_preset", "remove", "put_out", "first")


class LobbyScreen(SeatedPage[AfterTable | None]):
    """It is dismissed with None when the game starts."""

    BINDINGS = [
        key("enter", "start", help="start the game, or take what you typed", shown="Enter"),
        key("down,j,tab", "move(1)", help="go to another row", shown="↑↓"),
        key("up,k,shift+tab", "move(-1)"),
        key("b", "add_bot", "bot", "add a bot"),
        key("x", "remove", "remove", "remove whoever is in this seat"),
        key("w", "put_out", "put out", "put out someone who is watching"),
        key("f", "first", help="let this seat go first"),
        key("r", "next_preset", help="the next preset"),
        CHAT,
        key("q", "quit", "quit", "leave the table"),
        key("question_mark", "help", "help", shown="?"),
    ]

    status: var[TableStatus | None] = var(None, init=False)

    def __init__(self, form: LobbyForm) -> None:
        super().__init__(form.table, has_chat=not form.local)
        self.table, self._form, self._chat = form.table, form, ChatReader(form.table)
        self._talk: list[LogLine] = []
        self._people: int | None = None
        self._seats = [SeatRow(number) for number in range(4)]
        self._rows: dict[str, FormRow] = {}
        self._invitations, self._log = Aside(id="invitations"), LogPane()
        self._heading, self._presets = Text(id="heading"), Text(id="presets")
        self._unfolded = False  # the house rules have rows, in place of the presets' lines

    def window_title(self) -> str:
        return "Lobby"

    def compose(self) -> ComposeResult:
        self._seat_pane = Vertical(*self._seats, id="seats", classes="pane")
        self._rule_pane = Vertical(id="rules", classes="pane")
        self._seat_pane.border_title, self._rule_pane.border_title = "Seats", "Rules"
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
            self._show_prompt(self.status.lobby)  # it depends on the focus and the note too

    def watch_status(self, status: TableStatus) -> None:
        if status.lobby is None or status.failed:
            self.finish(None)
            return
        lobby = status.lobby
        where = "at this keyboard" if self._form.local else f"game {status.game_id}"
        self._heading.show(heading("Lobby", where))
        self._talk = [*self._talk, *self._chat.new_lines()][-100:]
        if lobby.rules:
            self._show_form(lobby)
            self._show_news(status, lobby, lobby.rules)

    def _show_form(self, lobby: LobbyStatus) -> None:
        form = self._form
        fields = {field.key: field for field in [*form.fields(), self._fold()]}
        first_time = not self._rows
        for seat in self._seats:
            seat.show(lobby, fields)
        if first_time:
            seating = [field for field in form.seat_fields() if not field.key[-1].isdigit()]
            for pane, shown in (
                (self._seat_pane, seating),
                (self._rule_pane, [*form.rule_fields(), *form.access_fields(), self._fold()]),
                (self._rule_pane, form.house_rule_fields()),
            ):
                rows = {field.key: FormRow(field) for field in shown}
                pane.mount_all(rows.values())
                self._rows |= rows
            self._rule_pane.mount(self._presets, after=self._rows["preset"])
            if lobby.hosting:
                self.set_focus(self._seats[1 if form.local else 0].kind)
        else:
            for name, row in self._rows.items():
                row.field = fields[name]
        self._presets.show(_presets(form.presets(), form.rules.preset))
        self._presets.display = not self._unfolded
        for field in form.house_rule_fields():
            self._rows[field.key].display = self._unfolded

    def _fold(self) -> Field:
        """Anyone may look under it."""
        closed = f"{sum(field.value == 'on' for field in self._form.house_rule_fields())} on"
        value = "shown" if self._unfolded else closed
        return Field(_FOLD, "House rules", value, (closed, "shown"), "left or right shows them")

    def _show_news(self, status: TableStatus, lobby: LobbyStatus, rules: Rules) -> None:
        ways_in = [f"{label}{text}" for label, text in lobby_text.invitations(status)]
        self._invitations.say("How to get in", "\n".join(ways_in))
        notes = lobby_text.table_notices(rules)
        if self._form.local or not lobby.hosting:
            notes.insert(0, lobby_text.options_line(rules.options))
        lines = [LogLine(None, note) for note in notes]
        if self._form.suggestion:
            lines.append(LogLine(None, self._form.suggestion, Tone.NEWS))
        if status.wins:
            lines.append(LogLine(None, lobby_text.score_line(status.wins), Tone.NEWS))
        self._log.show([*lines, *self._talk], len(lines) + len(self._talk))
        people = sum(1 for seat in lobby.seats if not (seat.bot or seat.mine or seat.absent))
        if self._people is not None and people > self._people:
            self.post_message(RingBell())
        self._people = people

    def _show_prompt(self, lobby: LobbyStatus) -> None:
        question = lobby_text.lobby_prompt(lobby, self._form.local)
        field = self.focused.field if isinstance(self.focused, Stepper | TypedValue) else None
        if self.notice[1]:
            self.prompt_bar.ask(Mood.STUCK, *self.notice)
        else:
            if lobby.rules:
                length = lobby_text.likely_length(
                    lobby.rules.extras, lobby.rules.preset, len(lobby.seats)
                )
                question += f" It takes {length}."
            detail = f"{field.label}: {field.help}." if field and field.help else ""
            self.prompt_bar.ask(
                Mood.ASKING if lobby.hosting else Mood.WAITING, "Lobby", question, detail
            )
        editing = [("Enter", "start"), ("↑↓", "row"), ("←→", "change")]
        self.show_keys(editing if lobby.hosting else [])

    # ---- Keys

    def applies(self, action: str) -> bool:
        lobby = self.table.status.lobby
        if action in _HOSTS_ACTIONS and not (lobby and lobby.hosting):
            return False
        if action == "start":  # there, Enter takes what was typed
            return not isinstance(self.focused, TypedValue)
        if action == "put_out" and not self.table.status.watchers:
            return False
        if action in ("remove", "first"):
            return self._picked_seat() is not None
        return super().applies(action)

    def _picked_seat(self) -> int | None:
        lobby = self.table.status.lobby
        seats = self._seats[: len(lobby.seats)] if lobby else []
        return next((row.number for row in seats if row.kind is self.focused), None)

    @on(Changed)
    async def _change(self, changed: Changed) -> None:
        with self.trying():
            if changed.key == _FOLD:
                self._unfolded = not self._unfolded
                self._show_form(self._form.lobby)
            else:
                await self._form.set(changed.key, changed.text)

    def action_move(self, step: int) -> None:
        with self.trying():
            if step > 0:
                self.focus_next()
            else:
                self.focus_previous()

    def action_add_bot(self) -> None:
        with self.trying():
            with self.table.arrange() as lobby:
                lobby.add_bot("normal")
            self.set_focus(self._seats[len(self._form.lobby.seats) - 1].kind)

    def action_remove(self) -> None:
        with self.trying():
            if (seat := self._picked_seat()) is not None:
                with self.table.arrange() as lobby:
                    lobby.remove(seat)
                self.set_focus(self._seats[min(seat, len(self._form.lobby.seats) - 1)].kind)

    async def action_put_out(self) -> None:
        names = self.table.status.watchers

        def put_out(picked: int | None) -> None:
            with self.trying():
                if picked is not None:
                    with self.table.arrange() as lobby:
                        lobby.remove_watcher(names[picked])

        await self.app.push_screen(ChoiceDialog("Put out which watcher?", names), put_out)

    def action_first(self) -> None:
        with self.trying():
            if (seat := self._picked_seat()) is not None:
                self._form.toggle_first(seat)

    async def action_next_preset(self) -> None:
        await self._change(Changed("preset", self._rows["preset"].field.stepped(1)))

    @on(TypedValue.Confirmed)
    async def action_start(self) -> None:
        if warning := self._form.long_game_warning():
            question, offer = warning
            options = [offer, "Play the long game anyway"]
            await self.app.push_screen(ChoiceDialog(question, options), self._start_as_answered)
        else:
            with self.trying():
                self.table.start()

    def _start_as_answered(self, answer: int | None) -> None:
        with self.trying():
            if answer == 0:
                self._form.shorten()
            if answer is not None:
                self.table.start()

    async def action_help(self) -> None:
        text = f"{keys_help([*self.BINDINGS, *Stepper.BINDINGS])}\n\n{rulebook.with_advice()}"
        await self.app.push_screen(ReadingDialog.of_text("Help", text))

    def action_quit(self) -> None:
        self.finish(AfterTable.QUIT)
