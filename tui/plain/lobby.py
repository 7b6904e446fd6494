"""The lobby in plain mode."""

from anthill.bots import LEVELS
from anthill.options import PRESETS
from net.errors import RefusedError
from net.session import LobbyStatus, Rules
from tui.flows.game.log_builder import ChatReader
from tui.flows.lobby.lobby_form import LobbyForm
from tui.plain.console import Console
from tui.plain.parser import MOVE_VERBS
from tui.plain.seated import PlainTable
from tui.text import words
from tui.text.lobby import (
    invitations,
    lobby_prompt,
    options_line,
    score_line,
    seat_notes,
    table_notices,
)

_HOST_COMMANDS = "start, bot LEVEL, remove NAME, first NAME, "
_COMMON_COMMANDS = "say TEXT, rules, quit."
_SET_HELP = "Type set to list the settings. Examples: set timer 30; set march on; set password."


class PlainLobby(PlainTable):
    """Describes a table before its game starts, and lets the host arrange it.

    The description is printed whole at first. After a change, only its new lines are.
    """

    verbs_without_arguments = ("start", "short", *PRESETS)

    def __init__(self, form: LobbyForm, console: Console) -> None:
        super().__init__(form.table, console)
        self._form = form
        self._table = form.table
        self._chat = ChatReader(self._table, self._table.status.chat_lines)
        self._last_description: list[str] = []
        # The rules for which the host has already been warned that the game will be long.
        self._rules_warned_about: Rules | None = None

    @property
    def _lobby(self) -> LobbyStatus:
        return self._form.lobby

    # ---- Output

    def is_stage_over(self) -> bool:
        return self._table.status.game is not None

    def announce_changes(self) -> None:
        for chat_line in self._chat.new_lines():
            self._say(chat_line.text)
        if self.is_stage_over():
            return
        description = []
        if self._lobby.rules:  # a joining player has no rules until the host's first message
            description = self._describe_table(self._lobby.rules)
        description.append(lobby_prompt(self._lobby, self._form.local))
        for line in description:
            if line not in self._last_description:
                self._say(line)
        self._last_description = description

    def _describe_table(self, rules: Rules) -> list[str]:
        status = self._table.status
        lines = [f"The lobby of game {status.game_id}."]
        for label, invitation in invitations(status):
            lines.append(f"{label}{invitation}")
        lines.append(self._list_commands())
        if self._lobby.hosting:
            lines.append(_SET_HELP)
        lines.append(f"Rules: {rules.preset}. {options_line(rules.options, rules.preset)}")
        for preset, (length, character) in self._form.presets().items():
            lines.append(f"{preset}: {character}. It takes {length}.")
        lines += table_notices(rules)
        if status.wins:
            lines.append(score_line(status.wins))
        lines.append(self._describe_seats())
        return lines

    def _list_commands(self) -> str:
        if self._lobby.hosting:
            presets = ", ".join(self._form.presets())
            return f"Type: {_HOST_COMMANDS}{presets}, {_COMMON_COMMANDS}"
        return f"Type: {_COMMON_COMMANDS}"

    def _describe_seats(self) -> str:
        lobby = self._lobby
        seats = []
        for number, seat in enumerate(lobby.seats):
            notes = seat_notes(lobby, number)
            seats.append(f"{seat.name} ({notes})" if notes else seat.name)
        return f"{len(seats)} of {lobby.size} seats: {'; '.join(seats)}."

    # ---- Input

    def needs_player(self) -> bool:
        return self._lobby.hosting and not self._lobby.starting

    def is_too_early_for(self, verb: str) -> bool:
        if not self._lobby.hosting:
            return verb in ("", "ok", *MOVE_VERBS)
        if self._lobby.starting:
            return True
        # An empty line starts the game, so on a network it is held back until the table is full.
        others_may_come = not self._form.local and not self._lobby.full
        return not verb and others_may_come

    async def handle_command(self, verb: str, rest: str) -> None:
        if verb == "set" and self._lobby.rules:
            await self._set(rest)
        elif self._lobby.hosting and verb not in ("help", "?"):
            await self._handle_host_command(verb, rest)
        else:
            self._last_description = []  # so that all of it is printed again

    async def _handle_host_command(self, verb: str, rest: str) -> None:
        form = self._form
        is_empty_line = not verb and not rest
        if verb == "start" or is_empty_line:
            self._start()
        elif verb == "short":
            form.shorten()
            self._table.start()
        elif verb == "bot":
            self._add_bot(rest.lower() or "normal")
        elif verb == "remove":
            form.remove(rest)
        elif verb == "first":
            form.toggle_first(form.seat_named(rest))
        elif verb in PRESETS:
            await form.set("preset", verb)
        elif verb == "rules" and rest.lower() in PRESETS:
            await form.set("preset", rest.lower())
        else:
            raise RefusedError(f"That is not a command here. {self._list_commands()}")

    def _add_bot(self, level: str) -> None:
        if level not in LEVELS:
            raise RefusedError(f"Choose a bot's level: {words.listed(LEVELS, 'or')}.")
        with self._table.edit_lobby() as lobby:
            lobby.add_bot(level)

    async def _set(self, key_and_value: str) -> None:
        """Change one field of the form, or list them all if none is named."""
        key, _, value = key_and_value.partition(" ")
        key = key.lower()
        if not key:
            self._list_fields()
            return
        if key == "password" and not value and self._lobby.hosting:
            with self._keyboard.echo_off():
                self._say("The password, or just Enter for none:")
                value = await self._keyboard.next_line()
        await self._form.set(key, value)

    def _list_fields(self) -> None:
        for field in self._form.fields():
            line = f"{field.key}: {field.value or field.placeholder}"
            if len(field.choices) > 1:
                line += f" ({words.listed(field.choices, 'or')})"
            self._say(line)

    def _start(self) -> None:
        """Start the game. If it is likely to be very long, a person is first warned, once."""
        should_warn = self._audience.confirms and self._rules_warned_about != self._lobby.rules
        warning = self._form.long_game_warning() if should_warn else None
        if warning is None:
            self._table.start()
            return
        self._rules_warned_about = self._lobby.rules
        likely_length, shorter_game = warning
        self._say(
            f"{likely_length} Type short for a shorter game ({shorter_game}), "
            "or start again to play it anyway."
        )
