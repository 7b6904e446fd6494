"""The lobby, line by line."""

from collections.abc import Callable

from anthill.bots import LEVELS
from anthill.options import PRESETS
from net.errors import RefusedError
from net.protocol.lobby.host import GuestLobby, HostLobby
from net.protocol.record.header import Plan
from net.session.table import Table
from net.text import same_name
from tui.plain.keyboard import Keyboard
from tui.plain.parser import VERBS
from tui.plain.seated import Seated
from tui.text import status, words

_ANYONE = "say TEXT, rules, quit."
_HOST = "start, bot LEVEL, remove NAME, first NAME, classic, quick, "


class PlainLobby(Seated):
    def __init__(
        self,
        table: Table,
        keyboard: Keyboard,
        say: Callable[[str], None],
        lobby: HostLobby | GuestLobby,
    ) -> None:
        super().__init__(table, keyboard, say)
        self.lobby = lobby
        self._said: list[str] = []

    def tell(self) -> bool:
        if self.table.peer:
            return False
        plan = self.lobby.plan
        lines = [*(self._describe(plan) if plan else ()), status.in_lobby(self.lobby)]
        for line in lines:
            if line not in self._said:
                self.say(line)
        self._said = lines
        return True

    def _describe(self, plan: Plan) -> list[str]:
        notes = [status.seat_notes(self.table, plan, n) for n in range(len(plan.seats))]
        seats = (
            name + f" ({note})" * bool(note) for name, note in zip(plan.names, notes, strict=True)
        )
        lengths = (f"{preset} takes {status.likely_length(plan, preset)}" for preset in PRESETS)
        return [
            f"The lobby of game {plan.game}.",
            *(f"{label}{text}" for label, text in status.invitations(self.table)),
            f"Type: {_HOST * isinstance(self.lobby, HostLobby)}{_ANYONE}",
            f"Rules: {plan.preset}. {status.options_line(plan.options)}",
            f"{'; '.join(lengths).capitalize()}.",
            *status.small_print(plan),
            f"{len(plan.seats)} of {self.lobby.size} seats: {'; '.join(seats)}.",
        ]

    def needs_player(self) -> bool:
        return isinstance(self.lobby, HostLobby) and not self.lobby.starting

    def is_early(self, verb: str) -> bool:
        if isinstance(self.lobby, GuestLobby):
            return verb in ("", "ok", *VERBS)
        return self.lobby.starting or (not verb and not self.lobby.full)

    def command(self, verb: str, rest: str) -> None:
        lobby, rest = self.lobby, rest.lower()
        if isinstance(lobby, GuestLobby) or verb in ("help", "?"):
            self._said = []
            return
        with self.table.acting():
            if verb == "start" or not (verb or rest):
                lobby.start()
            elif verb == "bot":
                if (rest or "normal") not in LEVELS:
                    raise RefusedError(f"A bot is {words.listed(LEVELS, 'or')}.")
                lobby.add_bot(rest or "normal")
            elif verb == "remove":
                lobby.remove(_seat_of(lobby.plan, rest))
            elif verb == "first":
                lobby.name_first(_seat_of(lobby.plan, rest))
            elif (preset := rest if verb == "rules" else verb) in PRESETS:
                lobby.choose_preset(preset)
            else:
                raise RefusedError(f"That is not clear. Type: {_HOST}{_ANYONE}")


def _seat_of(plan: Plan, name: str) -> int:
    for number, seated in enumerate(plan.names):
        if same_name(name, seated):
            return number
    raise RefusedError(f"Name a seat: {words.listed(plan.names, 'or')}.")
