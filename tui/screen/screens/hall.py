"""The hall, which is a club's first screen: the menu, the games, who is here, and the chat."""

from collections.abc import Sequence

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.widgets import Footer, Input, OptionList

from net.club import HallLine
from net.errors import AnthillError, RefusedError
from net.limits import MAX_CHAT_LENGTH
from tui.flows.club.hall_model import HallChoice, HallEntry, HallModel
from tui.flows.menu_choice import MenuChoice
from tui.screen.screens.page import Page, RingBell, heading
from tui.screen.screens.title import hill_art
from tui.screen.widgets.form import Menu
from tui.screen.widgets.text import Text
from tui.screen.widgets.text_field import ChatField
from tui.text import club as text

_MAX_DETAIL_WIDTH = 30  # the columns left in a menu row after its label, such as "Resume"
# The columns given to each entry's first word, such as "Your move" or "Resume".
_MENU_WORD_WIDTH = 10
_GAME_WORD_WIDTH = 8
_NO_CHAT = "Nobody has said anything yet. Press c to write here."


class _EntryList(Menu):
    """A menu whose rows change as games come and go. The pointer stays on the same entry."""

    entries: Sequence[HallEntry] = ()

    def show(self, entries: Sequence[HallEntry], labels: Sequence[Content]) -> None:
        if entries == self.entries:
            return
        picked = None if self.highlighted is None else self.entries[self.highlighted].identity
        subjects = [entry.identity for entry in entries]
        self.entries = entries
        self.replace_labels(labels, subjects.index(picked) if picked in subjects else 0)
        if not self.has_focus:
            self.highlighted = None

    def on_focus(self) -> None:
        if self.highlighted is None and self.entries:
            self.highlighted = 0

    def on_blur(self) -> None:
        """Hide the pointer, so that even without colour it is clear which list has the focus."""
        if isinstance(self.screen.focused, _EntryList) and self.screen.focused is not self:
            self.highlighted = None


def _label(entry: HallEntry, width: int) -> Content:
    word_style = "bold $accent" if entry.needs_attention else "bold"
    detail_style = "$muted" if isinstance(entry.choice, MenuChoice) else ""
    detail = Content.styled(entry.detail, detail_style)
    remark = ", ".join(filter(None, [entry.time_left, "chat" if entry.unread else ""]))
    if remark:  # shorten the names if need be, so that the remark always shows
        ending = f", {remark}"
        detail = detail.truncate(_MAX_DETAIL_WIDTH - len(ending), ellipsis=True) + ending
    return Content.assemble((f"{entry.label:<{width}}", word_style), detail)


def _chat_row(line: HallLine) -> Content:
    return Content.assemble(
        (f"{text.when_said(line)} ", "$muted"),
        (text.speaker_of(line), "bold" if line.name else "bold $accent"),
        f" {line.text}",
    )


class HallScreen(Page[HallChoice | None]):
    """A club's hall. Its result is the menu choice, game or table that the member picks."""

    AUTO_FOCUS = "#menu"
    BINDINGS = [
        Binding("1", "table(1)", "join or watch", key_display="1-9"),
        *(Binding(str(number), f"table({number})", show=False) for number in range(2, 10)),
        Binding("right,l", "app.focus_next", "games", key_display="←→"),
        Binding("left,h", "app.focus_previous", show=False),
        Binding("c", "chat", "chat", priority=True),
        Binding("pageup", "scroll_chat(-1)", show=False, priority=True),
        Binding("pagedown", "scroll_chat(1)", show=False, priority=True),
        Binding("q", "back", "quit"),
    ]

    def __init__(self, model: HallModel) -> None:
        super().__init__()
        self._model = model
        self._menu = _EntryList([])
        self._menu.id = "menu"
        self._games = _EntryList([])
        self._games.id = "games"
        self._has_tables = False
        self._no_games = Text(text.NO_GAMES, id="advice")
        self._names = Text()
        self._visitors = VerticalScroll(self._names, id="here", classes="pane", can_focus=False)
        self._chat_lines = Text()
        self._chat = VerticalScroll(self._chat_lines, id="talk", classes="pane", can_focus=False)
        self._chat_field = ChatField(max_length=MAX_CHAT_LENGTH)
        self._chat_row = Horizontal(Text("Say:", classes="label"), self._chat_field, id="chat")
        self._chat_row.display = False
        self._chat_field.can_focus = False
        self._chat_field.placeholder = "Enter sends it, and Esc goes back to the menu"

    def window_title(self) -> str:
        return "The hall"

    def compose(self) -> ComposeResult:
        menu = Vertical(self._menu, id="menu-pane", classes="pane")
        games = Vertical(self._games, self._no_games, id="games-pane", classes="pane")
        menu.border_title = "Menu"
        games.border_title = "Games"
        self._chat.border_title = "Chat (PgUp for older lines)"
        yield Text(heading("The hall", self._model.member.name), id="heading")
        yield Text(hill_art(), id="hill")
        yield Horizontal(menu, Vertical(games, self._visitors), id="hall")
        yield self._chat
        yield self._chat_row
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self._model.listeners.append(self._show)
        self._show()
        self._chat.anchor()
        self._menu.highlighted = self._model.initial_row

    def on_unmount(self) -> None:
        self._model.listeners.remove(self._show)

    def _show(self) -> None:
        if self._has_new_open_table():
            self.post_message(RingBell())
        entries = self._model.entries
        self._menu.show(entries, [_label(entry, _MENU_WORD_WIDTH) for entry in entries])
        self._show_games()
        self._show_visitors()
        self._show_chat()

    def _has_new_open_table(self) -> bool:
        if not self._menu.entries:  # no table counts as new when the hall is first shown
            return False
        shown = {entry.identity for entry in self._games.entries}
        tables = self._model.tables.values()
        return any(entry.can_sit and entry.identity not in shown for entry in tables)

    def _show_games(self) -> None:
        """List the open tables, each with its number, and then the club's other games."""
        rows = [(f"{number} ", entry) for number, entry in self._model.tables.items()]
        indent = "  " if rows else ""
        rows += [(indent, entry) for entry in self._model.other_games]
        labels = [
            Content.assemble((number, "bold $accent"), _label(entry, _GAME_WORD_WIDTH))
            for number, entry in rows
        ]
        if not rows and self._games.has_focus:
            self._menu.focus()
        self._games.show([entry for _, entry in rows], labels)
        if bool(self._model.tables) != self._has_tables:
            self._has_tables = bool(self._model.tables)
            self.refresh_bindings()
        self._games.display = bool(rows)
        self._no_games.display = not rows

    def _show_chat(self) -> None:
        rows = [_chat_row(line) for line in self._model.chat]
        self._chat_lines.show(Content("\n").join(rows or [Content.styled(_NO_CHAT, "$muted")]))

    def _show_visitors(self) -> None:
        visitors = self._model.visitors
        self._visitors.border_title = f"Here: {len(visitors)}"
        names = [
            Content.assemble((visitor.name, "bold"), (f" {visitor.doing}", "$muted"))
            for visitor in visitors
        ]
        separator = "\n" if len(visitors) < 4 else ", "
        self._names.show(Content(separator).join(names))

    @on(OptionList.OptionSelected)
    def _finish_with_entry(self, event: OptionList.OptionSelected) -> None:
        source = self._menu if event.option_list is self._menu else self._games
        entries = source.entries
        if event.option_index < len(entries):
            self.finish(entries[event.option_index].choice)

    def action_table(self, number: int) -> None:
        entry = self._model.tables.get(number)
        if entry:
            self.finish(entry.choice)
        else:
            self.show_remark(f"There is no table {number}.")

    # ---- Chat

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """While a line of chat is being typed, no key but those that scroll is a command."""
        if action == "table" and not self._model.tables:
            return False
        return action == "scroll_chat" or not self._chat_row.display

    def action_scroll_chat(self, pages: int) -> None:
        if pages < 0:
            self._chat.scroll_page_up(animate=False)
        else:
            self._chat.scroll_page_down(animate=False)

    def action_chat(self) -> None:
        self._set_chatting(True)

    def _set_chatting(self, is_chatting: bool) -> None:
        self._chat_row.display = is_chatting
        self._chat_field.can_focus = is_chatting
        self.query_one(Footer).display = not is_chatting
        self.set_focus(self._chat_field if is_chatting else self._menu)

    @on(Input.Submitted)
    async def _say(self, event: Input.Submitted) -> None:
        """Send a line. The field stays open for more, until Esc or an empty line."""
        if not event.value.strip():
            self._set_chatting(False)
            return
        self._chat.anchor()
        try:
            await self._model.launcher.say(event.value)
        except (AnthillError, RefusedError) as refusal:
            # Put the refused line back in the field, so that the member does not lose it.
            self._chat_field.value = f"{event.value} {self._chat_field.value}".strip()
            self.show_remark(str(refusal))

    def on_key(self, event: events.Key) -> None:
        if self._chat_row.display and event.key == "escape":
            event.stop()
            self._set_chatting(False)
