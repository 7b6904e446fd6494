"""House rules, and the presets that bundle them."""

from dataclasses import dataclass, field, fields, replace
from typing import NamedTuple

MAX_ROUNDS = 10_000


class _Preset(NamedTuple):
    """A named bundle of house rules, with a round limit for each number of players."""

    house_rules: tuple[str, ...]
    rounds_by_players: dict[int, int]
    max_players: int = 4


# Saved games name their preset, so a released preset must never change.
_FAIR = ("grace", "fair_start", "even_yard", "mercy")
_BLITZ = (*_FAIR, "opening_hand", "overrun", "regroup", "larder")
_PRESETS = {
    "classic": _Preset((), {}),
    "quick": _Preset(("grace", "fair_start"), {2: 25, 3: 20, 4: 15}),
    "fair": _Preset(_FAIR, {2: 25, 3: 20, 4: 15}),
    "blitz": _Preset(_BLITZ, {2: 12, 3: 10, 4: 8}),
    "duel": _Preset((*_BLITZ, "face_off"), {2: 10}, max_players=2),
}
PRESETS = tuple(_PRESETS)


def _house_rule(summary: str) -> bool:
    """Declare a house rule. Its flag and its row in the lobby's form both show `summary`."""
    return field(default=False, metadata={"summary": summary})


@dataclass(frozen=True, slots=True, kw_only=True)
class Options:
    """A game's round limit and house rules. The defaults are the game as published."""

    rounds: int | None = None
    march: bool = _house_rule("Fight cards can move ants")
    long_fights: bool = _house_rule("a fight can last several cards")
    grace: bool = _house_rule("events spare a colony's last stack")
    fair_start: bool = _house_rule("even starts for three colonies")
    even_yard: bool = _house_rule("terrain is fair to every colony")
    mercy: bool = _house_rule("a lead of 20 squares wins early")
    opening_hand: bool = _house_rule("everyone starts with 7 cards")
    overrun: bool = _house_rule("a big attack hits a line of stacks")
    regroup: bool = _house_rule("draw 2 cards if you play no meld")
    larder: bool = _house_rule("at 8 Food, you pay 4 to draw a card")
    face_off: bool = _house_rule("two start close, on a mirrored yard")

    def __post_init__(self) -> None:
        if self.rounds is not None and not 1 <= self.rounds <= MAX_ROUNDS:
            raise ValueError(f"A round limit must be from 1 to {MAX_ROUNDS}, not {self.rounds}.")

    def with_preset(self, preset: str, players: int) -> "Options":
        """Return these options with a preset's rules added. A round limit already set is kept."""
        if preset not in PRESETS:
            choices = f"{', '.join(PRESETS[:-1])} or {PRESETS[-1]}"
            raise ValueError(f"There is no preset {preset!r}: choose {choices}.")
        check_players(players)
        chosen = _PRESETS[preset]
        if players > chosen.max_players:
            raise ValueError(f"{preset} is for two players. With {players}, choose blitz.")
        rounds = self.rounds or chosen.rounds_by_players.get(players)
        switched_on = dict.fromkeys(chosen.house_rules, True)
        return replace(self, rounds=rounds, **switched_on)

    def __str__(self) -> str:
        parts = []
        if self.rounds:
            parts.append("1 round" if self.rounds == 1 else f"{self.rounds} rounds")
        for option in fields(self):
            if getattr(self, option.name) is True:
                parts.append(option.name.replace("_", "-"))
        return ", ".join(parts) or "as published"


# The summary of each house rule, by its name in `Options`.
HOUSE_RULES: dict[str, str] = {
    option.name: option.metadata["summary"] for option in fields(Options) if option.metadata
}


def presets_for(players: int) -> list[str]:
    """Return the presets that this many players can use."""
    return [preset for preset in PRESETS if players <= max_players(preset)]


def max_players(preset: str) -> int:
    """Return how many players a preset has room for."""
    return _PRESETS[preset].max_players


def usual_preset(players: int) -> str:
    """Return the preset that menus propose for this many players. Commands default to classic."""
    return "duel" if players <= 2 else "blitz"


def check_players(players: int) -> None:
    """Raise ValueError unless a game can have this many players."""
    if not 2 <= players <= 4:
        raise ValueError(f"Anthill is for 2 to 4 colonies, not {players}.")
