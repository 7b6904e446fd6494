"""One seat in the lobby."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content

from net.session import LobbyStatus
from tui.flows.form import Field
from tui.screen.widgets.colonies import chip
from tui.screen.widgets.form import Stepper, TypedValue
from tui.screen.widgets.text import Text
from tui.text.lobby import seat_notes


class SeatRow(Horizontal):
    def __init__(self, number: int, change: Callable[[str, str], Awaitable[None]]) -> None:
        super().__init__()
        self.number = number
        self.kind, self._own_name = Stepper(change), TypedValue(change)
        self._their_name, self._notes = Text(classes="name"), Text(classes="notes")

    def compose(self) -> ComposeResult:
        yield Text(chip(self.number), classes="chip")
        yield from (self._their_name, self._own_name, self.kind, self._notes)

    def show(self, lobby: LobbyStatus, fields: Mapping[str, Field]) -> None:
        kind, name = (fields.get(f"{word}{self.number + 1}") for word in ("seat", "name"))
        self.display = kind is not None
        self._own_name.display, self._their_name.display = name is not None, name is None
        if name:
            self._own_name.show(name)
        seat = lobby.seats[self.number] if self.number < len(lobby.seats) else None
        self._their_name.show(
            Content.styled(seat.name if seat else "", f"bold $colony{self.number}")
        )
        if kind and seat and not seat.bot and name is None:
            who = (
                "not here"
                if seat.absent
                else "you"
                if seat.mine
                else "host"
                if seat.is_host
                else "here"
            )
            kind = replace(kind, value=who)
        self.kind.field, self.kind.can_focus = kind, lobby.hosting
        self._notes.show(seat_notes(lobby, self.number) if seat and name is None else "")
