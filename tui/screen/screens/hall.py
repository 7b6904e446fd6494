"""A club's first screen: the menu, the tables, and who is here."""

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
from tui.screen.screens.title import picture
from tui.screen.widgets.form import Menu
from tui.screen.widgets.text import Text
from tui.text import club as text

_DETAIL_CELLS = 30  # what the menu has room for, after an entry's word


class _List(Menu):
    """It shifts as games come and go, so the pointer stays with an entry, and not a row."""

    entries: Sequence[HallEntry] = ()

    def show(self, entries: Sequence[HallEntry], labels: Sequence[Content]) -> None:
        picked = None if self.highlighted is None else self.entries[self.highlighted].subject
        games = [entry.subject for entry in entries]
        if entries != self.entries:
            self.entries = entries
            self.replace_labels(labels, games.index(picked) if picked in games else 0)
            if not self.has_focus:
                self.highlighted = None

    def on_focus(self) -> None:
        self.highlighted = self.highlighted or (0 if self.entries else None)

    def on_blur(self) -> None:
        """One pointer at a time, or without colour nothing would show which list has the keys."""
        if isinstance(self.screen.focused, _List) and self.screen.focused is not self:
            self.highlighted = None


def _label(entry: HallEntry, width: int) -> Content:
    word_style = "bold $accent" if entry.is_news else "bold"
    detail_style = "$muted" if isinstance(entry.pick, MenuChoice) else ""
    detail = Content.styled(entry.detail, detail_style)
    if entry.time_left:  # long names give way to it
        ending = f", {entry.time_left}"
        detail = detail.truncate(_DETAIL_CELLS - len(ending), ellipsis=True) + ending
    return Content.assemble((f"{entry.word:<{width}}", word_style), detail)


class HallScreen(Page[HallChoice | None]):
    AUTO_FOCUS = "#menu"
    BINDINGS = [
        Binding("1", "table(1)", "join or watch", key_display="1-9"),
        *(Binding(str(number), f"table({number})", show=False) for number in range(2, 10)),
        Binding("right,l", "app.focus_next", "tables", key_display="←→"),
        Binding("left,h", "app.focus_previous", show=False),
        Binding("q", "back", "quit"),
    ]

    def __init__(self, board: HallModel) -> None:
        super().__init__()
        self._board, self._menu, self._tables = board, _List([]), _List([])
        self._menu.id, self._tables.id = "menu", "tables"
        self._no_tables, self._here = Text(text.NO_TABLES, id="advice"), Text()
        self._visitors = VerticalScroll(self._here, id="here", classes="pane", can_focus=False)

    def window_title(self) -> str:
        return "The hall"

    def compose(self) -> ComposeResult:
        menu = Vertical(self._menu, id="menu-pane", classes="pane")
        tables = Vertical(self._tables, self._no_tables, id="tables-pane", classes="pane")
        menu.border_title, tables.border_title = "Menu", "Tables"
        yield Text(heading("The hall", self._board.member.name), id="heading")
        yield Text(picture(), id="picture")
        yield Horizontal(menu, Vertical(tables, self._visitors), id="hall")
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self._board.listeners.append(self._show)
        self._show()
        self._menu.highlighted = self._board.start

    def on_unmount(self) -> None:
        self._board.listeners.remove(self._show)

    def _show(self) -> None:
        board, tables = self._board, list(self._board.tables.values())
        opened = {entry.subject for entry in tables if entry.can_sit}
        if self._menu.entries and opened - {entry.subject for entry in self._tables.entries}:
            self.post_message(RingBell())
        self._menu.show(board.entries, [_label(entry, 10) for entry in board.entries])
        numbered = board.tables.items()
        self._tables.show(
            tables,
            [Content.assemble((f"{n} ", "bold $accent"), _label(it, 7)) for n, it in numbered],
        )
        self._tables.display, self._no_tables.display = bool(tables), not tables
        if not tables:
            self._menu.focus()
        self._visitors.border_title = f"Here: {len(board.visitors)}"
        names = (
            Content.assemble((it.name, "bold"), (f" {it.doing}", "$muted")) for it in board.visitors
        )
        self._here.show(Content("\n" if len(board.visitors) < 8 else ", ").join(names))

    @on(OptionList.OptionSelected)
    def _chosen(self, event: OptionList.OptionSelected) -> None:
        entries = (self._menu if event.option_list is self._menu else self._tables).entries
        if event.option_index < len(entries):
            self.finish(entries[event.option_index].pick)

    def action_table(self, number: int) -> None:
        if entry := self._board.tables.get(number):
            self.finish(entry.pick)
        else:
            self.remark(f"There is no table {number}.")
