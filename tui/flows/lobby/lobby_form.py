"""A table before its game, as a form: the seats, the rules, and who may come in."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

from anthill.bots import LEVELS
from anthill.options import HOUSE_RULES, MAX_ROUNDS, PRESETS, Options
from net.errors import AnthillError, RefusedError
from net.limits import MAX_NAME_LENGTH
from net.session import LobbyStatus, Rules, Table
from net.text import clean_name, same_name, too_long
from tui.flows.form import Field, is_on, switch
from tui.flows.lobby.gateway_control import GatewayControl
from tui.text import words
from tui.text.lobby import WHAT_IT_IS_LIKE, likely_length, likely_minutes

SHORT_PRESET = "fair"
PERSON, OPEN, DIE = "person", "open", "by the die"
_LONG_GAME_MINUTES = 120
_NONE = ("", "none", "off", "no")


def _number(what: str, text: str, least: float, most: float) -> float:
    with suppress(ValueError):
        if least <= (number := float(text.replace(",", "."))) <= most:
            return number
    raise RefusedError(f"{what} runs from {least:g} to {most:g}, and {text!r} is not in there.")


class LobbyForm:
    """A local game is set up in a lobby too: one that has no network."""

    def __init__(self, table: Table, guests: GatewayControl | None, suggestion: str = "") -> None:
        self.table, self._guests, self.suggestion = table, guests, suggestion
        self.local = table.status.network is None

    @property
    def lobby(self) -> LobbyStatus:
        lobby = self.table.status.lobby
        if lobby is None:
            raise RefusedError("The game has started.")
        return lobby

    @property
    def rules(self) -> Rules:
        rules = self.lobby.rules
        assert rules is not None
        return rules

    # ---- Reading

    def fields(self) -> list[Field]:
        rules = [*self.rule_fields(), *self.house_rule_fields()]
        return [*rules, *self.seat_fields(), *self.access_fields()]

    def presets(self) -> dict[str, tuple[str, str]]:
        """Each one's length at this table, and what it is like."""
        extras, seats = self.rules.extras, len(self.lobby.seats)
        return {p: (likely_length(extras, p, seats), WHAT_IT_IS_LIKE[p]) for p in PRESETS}

    def rule_fields(self) -> list[Field]:
        rules, seats = self.rules, max(2, len(self.lobby.seats))
        presets_limit = Options().with_preset(rules.preset, seats).rounds
        rounds, timer = str(rules.extras.rounds or ""), f"{rules.timer:g}" if rules.timer else ""
        fields = [
            Field("preset", "Preset", rules.preset, PRESETS),
            Field(
                "rounds",
                "Round limit",
                rounds,
                (),
                "then most squares wins",
                str(presets_limit or "none"),
            ),
            Field("timer", "Timer", timer, (), "seconds for each decision", "none"),
        ]
        return self._for_host_only(fields)

    def house_rule_fields(self) -> list[Field]:
        fields = []
        for name, summary in HOUSE_RULES.items():
            key, label = name.replace("_", "-"), name.replace("_", " ").capitalize()
            fields.append(switch(key, label, getattr(self.rules.options, name), summary))
        return self._for_host_only(fields)

    def seat_fields(self) -> list[Field]:
        lobby, fields = self.lobby, []
        for number in range(lobby.size):
            fields += self._fields_of_seat(number)
        first = next((seat.name for seat in lobby.seats if seat.goes_first), DIE)
        names = (DIE, *(seat.name for seat in lobby.seats))
        fields.append(Field("first", "Goes first", first, names, "by custom, the smallest player"))
        if not self.local:
            fields.append(
                Field("seats", "Seats", str(lobby.size), ("2", "3", "4"), "bots included")
            )
        return self._for_host_only(fields)

    def _fields_of_seat(self, number: int) -> list[Field]:
        key, colour, seats = f"seat{number + 1}", words.COLOURS[number], self.lobby.seats
        kinds = (PERSON, *LEVELS) if self.local else tuple(LEVELS)
        if number >= len(seats):
            return [Field(key, colour, OPEN, ("normal",), "left or right adds a bot")]
        seat = seats[number]
        if seat.bot:
            return [Field(key, colour, seat.bot, kinds, "the bots run from weakest to strongest")]
        name = Field(f"name{number + 1}", "Name", seat.name, help="type over it")
        if self.local:
            kind = Field(
                key, colour, PERSON, kinds, "a person shares this keyboard", fixed=seat.is_host
            )
            return [name, kind]
        return [Field(key, colour, PERSON, (PERSON,), fixed=True)]

    def access_fields(self) -> list[Field]:
        network = self.table.status.network
        if network is None:
            return []
        state = "set" if self.rules.has_password else "none"
        how = "type it, then Enter; empty for none"
        password = Field("password", "Password", "", (), how, state, secret=True)
        ssh = switch("ssh", "SSH guests", bool(network.guests), "for friends who have only ssh")
        return self._for_host_only([password, ssh] if network.on_lan else [password])

    def _for_host_only(self, fields: list[Field]) -> list[Field]:
        return fields if self.lobby.hosting else [replace(field, fixed=True) for field in fields]

    # ---- Changing

    async def set(self, key: str, text: str) -> None:
        table, rules, word = self.table, self.rules, text.strip().lower()
        if key == "preset":
            if word not in PRESETS:
                raise RefusedError(f"The preset is {words.listed(PRESETS, 'or')}.")
            self._set_rules(word, rules.extras)
        elif key == "rounds":
            limit = None if word in _NONE else _number("A round limit", word, 1, MAX_ROUNDS)
            if limit is not None and not limit.is_integer():
                raise RefusedError("A round limit is a whole number.")
            self._set_rules(
                rules.preset, replace(rules.extras, rounds=int(limit) if limit else None)
            )
        elif key == "timer":
            seconds = None if word in _NONE else _number("A timer", word, 1, 86_400)
            with table.arrange() as lobby:
                lobby.set_timer(seconds)
        elif (name := key.replace("-", "_")) in HOUSE_RULES:
            self._set_house_rule(name, is_on(key, word or "on"))
        elif match := re.fullmatch("(seat|name)([1-4])", key):
            setter = self._set_seat if match[1] == "seat" else self._set_name
            setter(int(match[2]) - 1, text.strip())
        elif key == "first":
            nobody = word in (DIE, "die", "")
            first = "" if nobody else self.lobby.seats[self.seat_named(text)].name
            with table.arrange() as lobby:
                lobby.set_first(first)
        elif key == "seats" and not self.local:
            size = int(_number("The number of seats", word, 2, 4))
            with table.arrange() as lobby:
                lobby.resize(size)
        elif key == "password" and not self.local:
            with table.arrange() as lobby:
                lobby.set_password(text)
        elif key == "ssh" and self._guests and not self.local:
            await self._set_ssh(self._guests, word)
        else:
            raise RefusedError(f"There is nothing here called {key}.")

    def _set_rules(self, preset: str, extras: Options) -> None:
        with self.table.arrange() as lobby:
            lobby.set_rules(preset, extras)

    def _set_house_rule(self, name: str, on: bool) -> None:
        rules = self.rules
        if getattr(rules.options, name) == on:
            return
        change: dict[str, Any] = {name: on}
        extras = replace(rules.extras, **change)
        if getattr(extras.with_preset(rules.preset, 2), name) == on:
            self._set_rules(rules.preset, extras)
        else:  # the preset itself has this rule, so spell out the rest of it
            self._set_rules("classic", replace(rules.options, **change))

    def _set_seat(self, number: int, kind: str) -> None:
        kinds = (PERSON, *LEVELS) if self.local else tuple(LEVELS)
        if (kind := kind.lower()) not in kinds:
            raise RefusedError(
                f"A {'seat' if self.local else 'bot'} is {words.listed(kinds, 'or')}."
            )
        taken = len(self.lobby.seats)
        with self.table.arrange() as lobby:
            if number < taken:
                lobby.set_seat(number, None if kind == PERSON else kind)
            elif kind == PERSON:
                lobby.add_person()
            else:
                lobby.add_bot(kind)

    def _set_name(self, number: int, name: str) -> None:
        seats = self.lobby.seats
        if not (self.local and number < len(seats) and seats[number].mine):
            raise RefusedError("Only a person at this keyboard can be given a name.")
        if not clean_name(name) or too_long(name):
            raise RefusedError(f"A name has 1 to {MAX_NAME_LENGTH} characters.")
        with self.table.arrange() as lobby:
            lobby.rename(number, name)

    async def _set_ssh(self, guests: GatewayControl, word: str) -> None:
        port = int(_number("A port", word, 1, 65_535)) if word.isdigit() else None
        try:
            if port or is_on("ssh", word or "on"):
                await guests.open(self.table, port)
            else:
                await guests.shut()
        except AnthillError as error:  # the table itself is unharmed
            raise RefusedError(str(error)) from None

    def seat_named(self, name: str) -> int:
        names = [seat.name for seat in self.lobby.seats]
        for number, seated in enumerate(names):
            if same_name(name, seated):
                return number
        raise RefusedError(f"Name a seat: {words.listed(names, 'or')}.")

    def remove(self, name: str) -> None:
        """Whoever has that name: in a seat, or else watching."""
        seated = any(same_name(name, seat.name) for seat in self.lobby.seats)
        if not seated and any(same_name(name, each) for each in self.table.status.watchers):
            with self.table.arrange() as lobby:
                lobby.remove_watcher(name)
        else:
            number = self.seat_named(name)
            with self.table.arrange() as lobby:
                lobby.remove(number)

    def toggle_first(self, number: int) -> None:
        """Naming them again leaves it to the die."""
        seat = self.lobby.seats[number]
        with self.table.arrange() as lobby:
            lobby.set_first("" if seat.goes_first else seat.name)

    # ---- Starting

    def long_game_warning(self) -> tuple[str, str] | None:
        """A question and the short game to offer, if this game may well pass two hours."""
        rules, seats = self.rules, len(self.lobby.seats)
        if seats < 2 or likely_minutes(rules.options, seats) <= _LONG_GAME_MINUTES:
            return None
        length = likely_length(rules.extras, rules.preset, seats)
        short = likely_length(Options(), SHORT_PRESET, seats)
        return f"This game is likely to take {length}.", f"Play {SHORT_PRESET}: {short}"

    def shorten(self) -> None:
        self._set_rules(SHORT_PRESET, replace(self.rules.extras, rounds=None))
