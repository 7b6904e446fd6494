"""The lobby, line by line."""

from anthill.bots import LEVELS
from anthill.options import PRESETS
from net.errors import RefusedError
from net.session import LobbyStatus, Rules
from tui.flows.game.log_builder import ChatReader
from tui.flows.lobby.lobby_form import LobbyForm
from tui.plain.parser import VERBS
from tui.plain.seated import Console, PlainTable
from tui.text import words
from tui.text.lobby import (
    invitations,
    lobby_prompt,
    options_line,
    score_line,
    seat_notes,
    table_notices,
)

_ANYONE = "say TEXT, rules, quit."
_MORE = "set lists all that you can change, as in: set timer 30; set march on; set password."
_HOST = "start, bot LEVEL, remove NAME, first NAME, "


class PlainLobby(PlainTable):
    bare_verbs = ("start", "short", *PRESETS)

    def __init__(self, form: LobbyForm, console: Console) -> None:
        super().__init__(form.table, console)
        self._form, self.table = form, form.table
        self._talk = ChatReader(self.table, self.table.status.chat_lines)
        self._said: list[str] = []
        self._warned_of: Rules | None = None

    @property
    def lobby(self) -> LobbyStatus:
        return self._form.lobby

    def _commands(self) -> str:
        hosts = f"{_HOST}{', '.join(PRESETS)}, " if self.lobby.hosting else ""
        return f"Type: {hosts}{_ANYONE}"

    def say_news(self) -> bool:
        for heard in self._talk.new_lines():
            self.say(heard.text)
        if self.table.status.game:
            return False
        rules = self.lobby.rules
        lines = [
            *(self._describe(rules) if rules else ()),
            lobby_prompt(self.lobby, self._form.local),
        ]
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
        presets = self._form.presets()
        lengths = [f"{p}: {like}. It takes {length}." for p, (length, like) in presets.items()]
        return [
            f"The lobby of game {status.game_id}.",
            *(f"{label}{text}" for label, text in invitations(status)),
            self._commands(),
            *([_MORE] if lobby.hosting else []),
            f"Rules: {rules.preset}. {options_line(rules.options)}",
            *lengths,
            *filter(None, [self._form.suggestion]),
            *table_notices(rules),
            *([score_line(status.wins)] if status.wins else []),
            f"{len(seats)} of {lobby.size} seats: {'; '.join(seats)}.",
        ]

    def needs_player(self) -> bool:
        return self.lobby.hosting and not self.lobby.starting

    def is_early(self, verb: str) -> bool:
        if not self.lobby.hosting:
            return verb in ("", "ok", *VERBS)
        awaits_friends = not self._form.local and not self.lobby.full
        return self.lobby.starting or (not verb and awaits_friends)

    async def command(self, verb: str, rest: str) -> None:
        form = self._form
        if verb == "set" and self.lobby.rules:
            await self._set(rest)
        elif not self.lobby.hosting or verb in ("help", "?"):
            self._said = []  # so that all of it is said again
        elif verb == "start" or not (verb or rest):
            self._start()
        elif verb == "short":
            form.shorten()
            self.table.start()
        elif verb == "bot":
            if (level := rest.lower() or "normal") not in LEVELS:
                raise RefusedError(f"A bot is {words.listed(LEVELS, 'or')}.")
            with self.table.arrange() as lobby:
                lobby.add_bot(level)
        elif verb == "remove":
            form.remove(rest)
        elif verb == "first":
            form.toggle_first(form.seat_named(rest))
        elif (preset := rest.lower() if verb == "rules" else verb) in PRESETS:
            await form.set("preset", preset)
        else:
            raise RefusedError(f"That is not clear. {self._commands()}")

    async def _set(self, rest: str) -> None:
        key, _, value = rest.partition(" ")
        if not key:
            for field in self._form.fields():
                choices = (
                    f" ({words.listed(field.choices, 'or')})" if len(field.choices) > 1 else ""
                )
                self.say(f"{field.key}: {field.value or field.placeholder}{choices}")
            return
        if key.lower() == "password" and not value and self.lobby.hosting:
            with self.keyboard.unechoed():
                self.say("The password, or just Enter for none:")
                value = await self.keyboard.next_line()
        await self._form.set(key.lower(), value)

    def _start(self) -> None:
        warning = self._form.long_game_warning() if self.audience.confirms else None
        if warning and self._warned_of != self.lobby.rules:
            self._warned_of, (question, offer) = self.lobby.rules, warning
            self.say(f"{question} Type short, to: {offer}. Or start again, to play it anyway.")
        else:
            self.table.start()
