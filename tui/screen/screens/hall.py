"""The hall, which is a club's first screen: the menu, the tables, and the members online."""

from collections.abc import Sequence

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.widgets import Footer, OptionList

from tui.flows.club.hall_model import HallChoice, HallEntry, HallModel
from tui.flows.menu_choice import MenuChoice
from tui.screen.screens.page import Page, RingBell, heading
from tui.screen.screens.title import hill_art
from tui.screen.widgets.form import Menu
from tui.screen.widgets.text import Text
from tui.text import club as text

_MAX_DETAIL_WIDTH = 30  # the columns left in a menu row after its label, such as "Resume"
# The columns given to each entry's first word, such as "Your move" or "Resume".
_MENU_WORD_WIDTH = 10
_TABLE_WORD_WIDTH = 7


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
    if entry.time_left:  # shorten the names if need be, so that the time left always shows
        ending = f", {entry.time_left}"
        detail = detail.truncate(_MAX_DETAIL_WIDTH - len(ending), ellipsis=True) + ending
    return Content.assemble((f"{entry.label:<{width}}", word_style), detail)


class HallScreen(Page[HallChoice | None]):
    """A club's hall. Its result is the menu choice, game or table that the member picks."""

    AUTO_FOCUS = "#menu"
    BINDINGS = [
        Binding("1", "table(1)", "join or watch", key_display="1-9"),
        *(Binding(str(number), f"table({number})", show=False) for number in range(2, 10)),
        Binding("right,l", "app.focus_next", "tables", key_display="←→"),
        Binding("left,h", "app.focus_previous", show=False),
        Binding("q", "back", "quit"),
    ]

    def __init__(self, model: HallModel) -> None:
        super().__init__()
        self._model = model
        self._menu = _EntryList([])
        self._menu.id = "menu"
        self._tables = _EntryList([])
        self._tables.id = "tables"
        self._no_tables = Text(text.NO_TABLES, id="advice")
        self._names = Text()
        self._visitors = VerticalScroll(self._names, id="here", classes="pane", can_focus=False)

    def window_title(self) -> str:
        return "The hall"

    def compose(self) -> ComposeResult:
        menu = Vertical(self._menu, id="menu-pane", classes="pane")
        tables = Vertical(self._tables, self._no_tables, id="tables-pane", classes="pane")
        menu.border_title = "Menu"
        tables.border_title = "Tables"
        yield Text(heading("The hall", self._model.member.name), id="heading")
        yield Text(hill_art(), id="hill")
        yield Horizontal(menu, Vertical(tables, self._visitors), id="hall")
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self._model.listeners.append(self._show)
        self._show()
        self._menu.highlighted = self._model.initial_row

    def on_unmount(self) -> None:
        self._model.listeners.remove(self._show)

    def _show(self) -> None:
        if self._has_new_open_table():
            self.post_message(RingBell())
        entries = self._model.entries
        self._menu.show(entries, [_label(entry, _MENU_WORD_WIDTH) for entry in entries])
        self._show_tables()
        self._show_visitors()

    def _has_new_open_table(self) -> bool:
        if not self._menu.entries:  # no table counts as new when the hall is first shown
            return False
        shown = {entry.identity for entry in self._tables.entries}
        tables = self._model.tables.values()
        return any(entry.can_sit and entry.identity not in shown for entry in tables)

    def _show_tables(self) -> None:
        tables = self._model.tables
        labels = [
            Content.assemble((f"{number} ", "bold $accent"), _label(entry, _TABLE_WORD_WIDTH))
            for number, entry in tables.items()
        ]
        self._tables.show(list(tables.values()), labels)
        self._tables.display = bool(tables)
        self._no_tables.display = not tables
        if not tables:
            self._menu.focus()

    def _show_visitors(self) -> None:
        visitors = self._model.visitors
        self._visitors.border_title = f"Here: {len(visitors)}"
        names = [
            Content.assemble((visitor.name, "bold"), (f" {visitor.doing}", "$muted"))
            for visitor in visitors
        ]
        separator = "\n" if len(visitors) < 8 else ", "
        self._names.show(Content(separator).join(names))

    @on(OptionList.OptionSelected)
    def _finish_with_entry(self, event: OptionList.OptionSelected) -> None:
        source = self._menu if event.option_list is self._menu else self._tables
        entries = source.entries
        if event.option_index < len(entries):
            self.finish(entries[event.option_index].choice)

    def action_table(self, number: int) -> None:
        entry = self._model.tables.get(number)
        if entry:
            self.finish(entry.choice)
        else:
            self.show_remark(f"There is no table {number}.")
