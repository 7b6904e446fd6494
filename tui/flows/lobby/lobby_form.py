"""The lobby's form, which sets up a game: the seats, the rules, and who may join."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

from anthill.bots import LEVELS
from anthill.options import HOUSE_RULES, MAX_ROUNDS, PRESETS, Options, presets_for, usual_preset
from net.errors import AnthillError, RefusedError
from net.limits import MAX_NAME_LENGTH
from net.session import LobbyStatus, Rules, Table
from net.text import clean_name, is_name_too_long, is_same_name
from tui.flows.form import Field, parse_switch, switch_field
from tui.flows.lobby.gateway_control import GatewayControl
from tui.text import words
from tui.text.lobby import PRESET_SUMMARIES, SELDOM_PLAYED_PRESET, likely_length, likely_minutes

# Values of the fields for a seat, and for who goes first.
_PERSON = "person"
_OPEN = "open"
_BY_THE_DIE = "by the die"

_WORDS_FOR_NONE = ("", "none", "off", "no")
_SEAT_KEY = re.compile("(?P<field>seat|name)(?P<number>[1-4])")
_LONG_GAME_MINUTES = 120
_MAX_TIMER_SECONDS = 86_400
_MAX_PORT = 65_535
# The values that the arrow keys step through. Any other can be typed.
_ROUND_LIMIT_STEPS = (5, 8, 10, 12, 15, 20, 25, 30, 40, 50)
_TIMER_STEPS = (15, 30, 60, 120, 300)


class LobbyForm:
    """A lobby's settings as fields, which only its host can change.

    A local game is set up in a lobby too: one that has no network. Seats are numbered from 0 here,
    and from 1 in the keys of fields.
    """

    def __init__(self, table: Table, guests: GatewayControl | None) -> None:
        self.table = table
        self.local = table.status.network is None
        self._guests = guests
        self._presets_seen: set[str] = set()  # every preset that this lobby has had

    @property
    def lobby(self) -> LobbyStatus:
        """The lobby as it stands. It raises RefusedError once the game has started."""
        lobby = self.table.status.lobby
        if lobby is None:
            raise RefusedError("The game has started.")
        return lobby

    @property
    def rules(self) -> Rules:
        rules = self.lobby.rules
        assert rules is not None
        return rules

    @property
    def _seat_kinds(self) -> tuple[str, ...]:
        """What the host can put in a seat. On a network, people come by joining."""
        return (_PERSON, *LEVELS) if self.local else tuple(LEVELS)

    # ---- Reading

    def fields(self) -> list[Field]:
        """Return all of the fields."""
        return [
            *self.rule_fields(),
            *self.house_rule_fields(),
            *self.seat_fields(),
            *self.access_fields(),
        ]

    def presets(self) -> dict[str, tuple[str, str]]:
        """Return each preset's likely length at this table, and what it is like."""
        seat_count = len(self.lobby.seats)
        return {
            preset: (likely_length(self.rules.extras, preset, seat_count), PRESET_SUMMARIES[preset])
            for preset in self._listed_presets()
        }

    def _listed_presets(self) -> tuple[str, ...]:
        """Return the presets to choose from, given how many are seated."""
        self._presets_seen.add(self.rules.preset)
        presets = presets_for(len(self.lobby.seats))
        if SELDOM_PLAYED_PRESET not in self._presets_seen:
            presets.remove(SELDOM_PLAYED_PRESET)
        return tuple(presets)

    def rule_fields(self) -> list[Field]:
        """Return the fields for the preset, the round limit and the timer."""
        rules = self.rules
        seat_count = max(2, len(self.lobby.seats))
        default_limit = Options().with_preset(rules.preset, seat_count).rounds
        preset = Field(
            key="preset",
            label="Preset",
            value=rules.preset,
            choices=self._listed_presets(),
            help="duel for two, and blitz for more" if self.lobby.preset_follows_seats else "",
        )
        rounds = Field(
            key="rounds",
            label="Round limit",
            value=str(rules.extras.rounds or ""),
            help="then most squares wins",
            placeholder=str(default_limit or "none"),
            neighbours=_neighbours(_ROUND_LIMIT_STEPS, rules.extras.rounds or default_limit),
        )
        timer = Field(
            key="timer",
            label="Timer",
            value=f"{rules.timer:g}" if rules.timer else "",
            help="seconds for each decision",
            placeholder="none",
            neighbours=_neighbours(_TIMER_STEPS, rules.timer),
        )
        return self._fixed_unless_hosting([preset, rounds, timer])

    def house_rule_fields(self) -> list[Field]:
        """Return a switch for each house rule."""
        fields = []
        for name, summary in HOUSE_RULES.items():
            key = name.replace("_", "-")
            label = name.replace("_", " ").capitalize()
            fields.append(switch_field(key, label, getattr(self.rules.options, name), summary))
        return self._fixed_unless_hosting(fields)

    def seat_fields(self) -> list[Field]:
        """Return the fields of each seat, then who goes first, and how many seats there are."""
        lobby = self.lobby
        fields = []
        for number in range(lobby.size):
            fields += self._fields_of_seat(number)
        fields.append(self._first_player_field())
        if not self.local:
            size = Field(
                key="seats",
                label="Seats",
                value=str(lobby.size),
                choices=("2", "3", "4"),
                help="bots included",
            )
            fields.append(size)
        return self._fixed_unless_hosting(fields)

    def access_fields(self) -> list[Field]:
        """Return the fields for who may come in: the password, and SSH guests."""
        network = self.table.status.network
        if network is None:
            return []
        password = Field(
            key="password",
            label="Password",
            value="",
            help="type it, then Enter; empty for none",
            placeholder="set" if self.rules.has_password else "none",
            secret=True,
        )
        fields = [password]
        if network.on_lan:
            is_on = bool(network.guests)
            fields.append(switch_field("ssh", "SSH guests", is_on, "for friends who have only ssh"))
        return self._fixed_unless_hosting(fields)

    def _fields_of_seat(self, number: int) -> list[Field]:
        person = Field(key=f"seat{number + 1}", label=words.COLOURS[number], value=_PERSON)
        if number >= len(self.lobby.seats):
            help = "left or right adds a bot"
            return [replace(person, value=_OPEN, choices=("normal",), help=help)]
        seat = self.lobby.seats[number]
        if seat.bot:
            help = "the bots run from weakest to strongest"
            return [replace(person, value=seat.bot, choices=self._seat_kinds, help=help)]
        if not self.local:
            return [replace(person, choices=(_PERSON,), fixed=True)]
        name = Field(key=f"name{number + 1}", label="Name", value=seat.name, help="type over it")
        help = "a person shares this keyboard"
        return [name, replace(person, choices=self._seat_kinds, help=help, fixed=seat.is_host)]

    def _first_player_field(self) -> Field:
        seats = self.lobby.seats
        return Field(
            key="first",
            label="Goes first",
            value=next((seat.name for seat in seats if seat.goes_first), _BY_THE_DIE),
            choices=(_BY_THE_DIE, *(seat.name for seat in seats)),
            help="by custom, the smallest player",
        )

    def _fixed_unless_hosting(self, fields: list[Field]) -> list[Field]:
        if self.lobby.hosting:
            return fields
        return [replace(field, fixed=True) for field in fields]

    def seat_named(self, name: str) -> int:
        """Return the number of the seat with this name. Raise RefusedError if there is none."""
        names = [seat.name for seat in self.lobby.seats]
        for number, seat_name in enumerate(names):
            if is_same_name(name, seat_name):
                return number
        raise RefusedError(f"Name a seat: {words.listed(names, 'or')}.")

    # ---- Changing

    async def set(self, key: str, text: str) -> None:
        """Change a field. Raise RefusedError, with the reason, if the text is not valid for it."""
        rules = self.rules
        word = text.strip().lower()
        house_rule = key.replace("-", "_")
        seat_key = _SEAT_KEY.fullmatch(key)
        if key == "preset":
            if word not in PRESETS:
                raise RefusedError(f"Choose a preset: {words.listed(PRESETS, 'or')}.")
            self._set_rules(word, rules.extras)
        elif key == "rounds":
            self._set_extras(replace(rules.extras, rounds=_parse_round_limit(word)))
        elif key == "timer":
            self._set_timer(word)
        elif house_rule in HOUSE_RULES:
            self._set_house_rule(house_rule, parse_switch(key, word or "on"))
        elif seat_key and seat_key["field"] == "seat":
            self._set_seat(int(seat_key["number"]) - 1, word)
        elif seat_key:
            self._set_name(int(seat_key["number"]) - 1, text.strip())
        elif key == "first":
            self._set_first(text)
        elif key == "seats" and not self.local:
            size = int(_parse_number("The number of seats", word, 2, 4))
            with self.table.edit_lobby() as lobby:
                lobby.resize(size)
        elif key == "password" and not self.local:
            with self.table.edit_lobby() as lobby:
                lobby.set_password(text)
        elif key == "ssh" and self._guests and not self.local:
            await self._set_ssh(self._guests, word)
        else:
            raise RefusedError(f"There is no setting called {key}.")

    def remove(self, name: str) -> None:
        """Remove whoever has that name: from a seat, or else from the watchers."""
        is_seated = any(is_same_name(name, seat.name) for seat in self.lobby.seats)
        is_watching = any(is_same_name(name, watcher) for watcher in self.table.status.watchers)
        if is_watching and not is_seated:
            with self.table.edit_lobby() as lobby:
                lobby.remove_watcher(name)
        else:
            number = self.seat_named(name)
            with self.table.edit_lobby() as lobby:
                lobby.remove(number)

    def toggle_first(self, number: int) -> None:
        """Have this seat go first. If it already does, leave that to the die again."""
        seat = self.lobby.seats[number]
        with self.table.edit_lobby() as lobby:
            lobby.set_first("" if seat.goes_first else seat.name)

    def _set_rules(self, preset: str, extras: Options) -> None:
        with self.table.edit_lobby() as lobby:
            lobby.set_rules(preset, extras)

    def _set_extras(self, extras: Options) -> None:
        with self.table.edit_lobby() as lobby:
            lobby.set_extras(extras)

    def _set_timer(self, word: str) -> None:
        seconds = None
        if word not in _WORDS_FOR_NONE:
            seconds = _parse_number("A timer", word, 1, _MAX_TIMER_SECONDS)
        with self.table.edit_lobby() as lobby:
            lobby.set_timer(seconds)

    def _set_house_rule(self, name: str, on: bool) -> None:
        rules = self.rules
        if getattr(rules.options, name) == on:
            return
        change: dict[str, Any] = {name: on}
        extras = replace(rules.extras, **change)
        if getattr(extras.with_preset(rules.preset, 2), name) == on:
            self._set_extras(extras)
        else:
            # The preset itself turns this rule on. So drop the preset, and keep its other rules.
            self._set_rules("classic", replace(rules.options, **change))

    def _set_seat(self, number: int, kind: str) -> None:
        if kind not in self._seat_kinds:
            noun = "seat" if self.local else "bot"
            raise RefusedError(f"A {noun} is {words.listed(self._seat_kinds, 'or')}.")
        is_taken = number < len(self.lobby.seats)
        with self.table.edit_lobby() as lobby:
            if is_taken:
                lobby.set_seat(number, None if kind == _PERSON else kind)
            elif kind == _PERSON:
                lobby.add_person()
            else:
                lobby.add_bot(kind)

    def _set_name(self, number: int, name: str) -> None:
        seats = self.lobby.seats
        if not (self.local and number < len(seats) and seats[number].mine):
            raise RefusedError("Only a person at this keyboard can be given a name.")
        if not clean_name(name) or is_name_too_long(name):
            raise RefusedError(f"A name has 1 to {MAX_NAME_LENGTH} characters.")
        with self.table.edit_lobby() as lobby:
            lobby.rename(number, name)

    def _set_first(self, text: str) -> None:
        name = ""
        if text.strip().lower() not in (_BY_THE_DIE, "die", ""):
            name = self.lobby.seats[self.seat_named(text)].name
        with self.table.edit_lobby() as lobby:
            lobby.set_first(name)

    async def _set_ssh(self, guests: GatewayControl, word: str) -> None:
        """Turn the gateway on or off. A number turns it on, at that port."""
        port = None
        if word.isdigit():
            port = int(_parse_number("A port", word, 1, _MAX_PORT))
        try:
            if port or parse_switch("ssh", word or "on"):
                await guests.open(self.table, port)
            else:
                await guests.turn_off()
        except AnthillError as error:  # the table itself is unharmed
            raise RefusedError(str(error)) from None

    # ---- Starting

    def long_game_warning(self) -> tuple[str, str] | None:
        """Return a warning and the offer of a shorter game, if this one may well pass two hours."""
        rules = self.rules
        seat_count = len(self.lobby.seats)
        if seat_count < 2 or likely_minutes(rules.options, seat_count) <= _LONG_GAME_MINUTES:
            return None
        length = likely_length(rules.extras, rules.preset, seat_count)
        shorter = usual_preset(seat_count)
        short_length = likely_length(Options(), shorter, seat_count)
        return f"This game is likely to take {length}.", f"Play {shorter}: {short_length}"

    def shorten(self) -> None:
        """Switch to the shorter game that `long_game_warning` offers."""
        shorter = usual_preset(len(self.lobby.seats))
        self._set_rules(shorter, replace(self.rules.extras, rounds=None))


def _neighbours(steps: tuple[int, ...], value: float | None) -> tuple[str, str]:
    """Return the steps just below and just above a value. Beyond either end, a field is empty."""
    if not value:
        return str(steps[-1]), str(steps[0])
    lower = max((step for step in steps if step < value), default="")
    higher = min((step for step in steps if step > value), default="")
    return str(lower), str(higher)


def _parse_round_limit(word: str) -> int | None:
    if word in _WORDS_FOR_NONE:
        return None
    limit = _parse_number("A round limit", word, 1, MAX_ROUNDS)
    if not limit.is_integer():
        raise RefusedError("A round limit is a whole number.")
    return int(limit)


def _parse_number(subject: str, text: str, minimum: float, maximum: float) -> float:
    """Read a number in this range, or else raise RefusedError in a sentence about `subject`."""
    with suppress(ValueError):
        number = float(text.replace(",", "."))
        if minimum <= number <= maximum:
            return number
    raise RefusedError(f"{subject} must be from {minimum:g} to {maximum:g}, not {text!r}.")
