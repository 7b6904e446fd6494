"""House rules, and the presets that bundle them."""

from dataclasses import dataclass, field, fields, replace

MAX_ROUNDS = 10_000

# Each preset's house rules, and its round limit by players. Saved games name their preset, so a
# released one never changes.
_FAIR = ("grace", "fair_start", "even_yard", "mercy")
_PRESETS: dict[str, tuple[tuple[str, ...], dict[int, int]]] = {
    "classic": ((), {}),
    "quick": (("grace", "fair_start"), {2: 25, 3: 20, 4: 15}),
    "fair": (_FAIR, {2: 25, 3: 20, 4: 15}),
    "blitz": ((*_FAIR, "opening_hand", "overrun", "regroup", "larder"), {2: 12, 3: 10, 4: 8}),
}
PRESETS = tuple(_PRESETS)


def _house_rule(summary: str) -> bool:
    """Each of these gets a flag, and a row in the lobby's form, that shows the summary."""
    return field(default=False, metadata={"summary": summary})


@dataclass(frozen=True, slots=True, kw_only=True)
class Options:
    """With nothing set, the game as published."""

    rounds: int | None = None
    march: bool = _house_rule("ants may march")
    long_fights: bool = _house_rule("more than one card a fight")
    grace: bool = _house_rule("events spare a colony's last stack")
    fair_start: bool = _house_rule("even starts for three colonies")
    even_yard: bool = _house_rule("terrain that favours no start")
    mercy: bool = _house_rule("a lead of 20 squares wins early")
    opening_hand: bool = _house_rule("everyone starts with 7 cards")
    overrun: bool = _house_rule("a big attack sweeps down a line")
    regroup: bool = _house_rule("a turn with no meld draws 2 cards")
    larder: bool = _house_rule("spare Food buys cards")

    def __post_init__(self) -> None:
        if self.rounds is not None and not 1 <= self.rounds <= MAX_ROUNDS:
            raise ValueError(f"A round limit runs from 1 to {MAX_ROUNDS}, not {self.rounds}.")

    def with_preset(self, preset: str, players: int) -> "Options":
        """These options on top of a preset."""
        if preset not in PRESETS:
            choices = f"{', '.join(PRESETS[:-1])} or {PRESETS[-1]}"
            raise ValueError(f"There is no preset {preset!r}: choose {choices}.")
        check_players(players)
        rules, rounds = _PRESETS[preset]
        return replace(
            self, rounds=self.rounds or rounds.get(players), **dict.fromkeys(rules, True)
        )

    def __str__(self) -> str:
        on = [f.name.replace("_", "-") for f in fields(self) if getattr(self, f.name) is True]
        if self.rounds:
            on.insert(0, "1 round" if self.rounds == 1 else f"{self.rounds} rounds")
        return ", ".join(on) or "as published"


HOUSE_RULES: dict[str, str] = {f.name: f.metadata["summary"] for f in fields(Options) if f.metadata}


def check_players(players: int) -> None:
    if not 2 <= players <= 4:
        raise ValueError(f"Anthill is for 2 to 4 colonies, not {players}.")
