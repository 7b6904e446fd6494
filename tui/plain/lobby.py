"""The lobby, line by line."""

from collections.abc import Callable

from anthill.bots import LEVELS
from anthill.options import PRESETS
from net.errors import RefusedError
from net.session import LobbyStatus, Rules, Table
from net.text import same_name
from tui.plain.keyboard import Keyboard
from tui.plain.parser import VERBS
from tui.plain.seated import Seated
from tui.text import words
from tui.text.lobby import (
    GuestAccess,
    invitations,
    likely_length,
    lobby_prompt,
    options_line,
    seat_notes,
    small_print,
)

_ANYONE = "say TEXT, rules, quit."
_HOST = "start, bot LEVEL, remove NAME, first NAME, classic, quick, "


class PlainLobby(Seated):
    def __init__(
        self,
        table: Table,
        keyboard: Keyboard,
        say: Callable[[str], None],
        guests: GuestAccess | None,
    ) -> None:
        super().__init__(table, keyboard, say)
        self._guests = guests
        self._said: list[str] = []

    @property
    def lobby(self) -> LobbyStatus:
        lobby = self.table.status.lobby
        assert lobby is not None
        return lobby

    def tell(self) -> bool:
        if self.table.status.game:
            return False
        rules = self.lobby.rules
        lines = [*(self._describe(rules) if rules else ()), lobby_prompt(self.lobby)]
        for line in lines:
            if line not in self._said:
                self.say(line)
        self._said = lines
        return True

    def _describe(self, rules: Rules) -> list[str]:
        lobby, status, seats = self.lobby, self.table.status, []
        for number, seat in enumerate(lobby.seats):
            notes = seat_notes(lobby, number)
            seats.append(f"{seat.name} ({notes})" if notes else seat.name)
        lengths = (f"{p} takes {likely_length(rules.extras, p, len(seats))}" for p in PRESETS)
        return [
            f"The lobby of game {status.game_id}.",
            *(f"{label}{text}" for label, text in invitations(status, self._guests)),
            f"Type: {_HOST if lobby.hosting else ''}{_ANYONE}",
            f"Rules: {rules.preset}. {options_line(rules.options)}",
            f"{'; '.join(lengths).capitalize()}.",
            *small_print(rules),
            f"{len(seats)} of {lobby.size} seats: {'; '.join(seats)}.",
        ]

    def needs_player(self) -> bool:
        return self.lobby.hosting and not self.lobby.starting

    def is_early(self, verb: str) -> bool:
        if not self.lobby.hosting:
            return verb in ("", "ok", *VERBS)
        return self.lobby.starting or (not verb and not self.lobby.full)

    def command(self, verb: str, rest: str) -> None:
        table, rest = self.table, rest.lower()
        if not self.lobby.hosting or verb in ("help", "?"):
            self._said = []  # so that all of it is said again
        elif verb == "start" or not (verb or rest):
            table.start()
        elif verb == "bot":
            if (rest or "normal") not in LEVELS:
                raise RefusedError(f"A bot is {words.listed(LEVELS, 'or')}.")
            table.add_bot(rest or "normal")
        elif verb == "remove":
            table.remove_seat(self._seat_of(rest))
        elif verb == "first":
            table.name_first(self._seat_of(rest))
        elif (preset := rest if verb == "rules" else verb) in PRESETS:
            table.choose_preset(preset)
        else:
            raise RefusedError(f"That is not clear. Type: {_HOST}{_ANYONE}")

    def _seat_of(self, name: str) -> int:
        names = [seat.name for seat in self.lobby.seats]
        for number, seated in enumerate(names):
            if same_name(name, seated):
                return number
        raise RefusedError(f"Name a seat: {words.listed(names, 'or')}.")
