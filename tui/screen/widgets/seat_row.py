"""One seat of the lobby's form."""

from collections.abc import Mapping
from dataclasses import replace

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content

from net.session import LobbySeat, LobbyStatus
from tui.flows.form import Field
from tui.screen.widgets.colonies import chip
from tui.screen.widgets.form import Stepper, TypedValue
from tui.screen.widgets.text import Text
from tui.text.lobby import seat_notes


class SeatRow(Horizontal):
    """A seat's colour, its player's name, and a `Stepper` for the kind of player in it."""

    def __init__(self, number: int) -> None:
        super().__init__()
        self.number = number
        self.kind = Stepper()
        self._editable_name = TypedValue()
        self._fixed_name = Text(classes="name")
        self._notes = Text(classes="notes")

    def compose(self) -> ComposeResult:
        yield Text(chip(self.number), classes="chip")
        yield self._fixed_name
        yield self._editable_name
        yield self.kind
        yield self._notes

    def show(self, lobby: LobbyStatus, fields: Mapping[str, Field]) -> None:
        """Show this seat as the form's fields describe it. With no field, the row is hidden."""
        kind_field = fields.get(f"seat{self.number + 1}")
        name_field = fields.get(f"name{self.number + 1}")
        seat = lobby.seats[self.number] if self.number < len(lobby.seats) else None
        self.display = kind_field is not None

        self._editable_name.display = name_field is not None
        self._editable_name.field = name_field
        self._fixed_name.display = name_field is None
        name = seat.name if seat else ""
        self._fixed_name.show(Content.styled(name, f"bold $colony{self.number}"))

        notes = ""
        if seat and name_field is None:
            notes = seat_notes(lobby, self.number)
            if kind_field and not seat.bot:
                kind_field = replace(kind_field, value=_describe_person(seat))
        self.kind.field = kind_field
        self.kind.can_focus = lobby.hosting
        self._notes.show(notes)


def _describe_person(seat: LobbySeat) -> str:
    if seat.absent:
        return "not here"
    if seat.mine:
        return "you"
    return "host" if seat.is_host else "here"
