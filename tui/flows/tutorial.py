"""A short guided game, on the real engine and the real screen.

It begins a few rounds in, on a seed where the surprises come soon. Each lesson shows the first
time that its situation does, so a learner who goes their own way is still taught.
"""

import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from anthill.chance import seed_from
from anthill.options import Options
from net.session import AutoplayConfig, Home, Launcher, Table, TableConfig
from tui.flows.frontend import Frontend
from tui.prompts.base import Prompt
from tui.prompts.fight import AttackPrompt, DefendPrompt, MoveInPrompt
from tui.prompts.nest import MeldPrompt, PlacePrompt
from tui.prompts.worker import WorkPrompt

SEED, FIRST_ROUND, LAST_ROUND = 886, 9, 13

LESSONS: dict[str, tuple[Callable[[Prompt], object], str]] = {
    "welcome": (
        lambda p: isinstance(p, WorkPrompt),
        "You are Red: R4 is a stack of 4 of your ants. Hold the most squares after round "
        f"{LAST_ROUND} to win. The bar at the bottom always proposes a move, and Enter takes it.",
    ),
    "lowest": (
        lambda p: isinstance(p, MeldPrompt) and p.brood,
        "Time to hatch. A meld is a Forage, a Dig and a Breed card, and the LOWEST of the three "
        "is how many ants you get. A big card is wasted beside a small one.",
    ),
    "spread": (
        lambda p: isinstance(p, PlacePrompt),
        "Stacks NEVER MOVE. You spread by hatching on the dotted squares: yours, and empty ones "
        "next to them. Try the arrows and +, then Enter.",
    ),
    "discard": (
        lambda p: isinstance(p, WorkPrompt) and p.chosen,
        "You draw 3 cards a turn and keep 7. The weakest are marked. To choose others, Tab picks "
        "a kind and a digit is a card's level. t offers a trade.",
    ),
    "rain": (
        lambda p: isinstance(p, MeldPrompt) and p.chosen and p.view.rain,
        "RAIN makes everyone's Dig cards count 3 less, until its roller's next turn. Hatch fewer "
        "now, or press n and keep your cards for a dry day.",
    ),
    "tokens": (
        lambda p: isinstance(p, MeldPrompt) and any(p.tokens),
        "TOKENS add 1 each to a card: Food to Forage, Dig to Dig, Breed to Breed. This meld "
        "spends just enough to lift its lowest card. Tab and - would save some.",
    ),
    "terrain": (
        lambda p: isinstance(p, PlacePrompt),
        "Ground pays every turn: $ a Food token, : a Dig token, ^ a card. You also pick up any * "
        "Food under your ants. Move the arrows to read a square.",
    ),
    "attack": (
        lambda p: isinstance(p, AttackPrompt) and p.attack,
        "You may attack once a turn. A Fight card kills its level in ants, but needs a stack at "
        "least that large to play it. Tab picks another target.",
    ),
    "move in": (
        lambda p: isinstance(p, MoveInPrompt),
        "You cleared the square, so exactly one ant may move in. It is the only time that an ant "
        "ever changes squares.",
    ),
    "defence": (
        lambda p: isinstance(p, DefendPrompt),
        "DEFENCE saves no ants: it hits back at the same instant. Your card may be no higher "
        "than your stack. Kill every attacker, and none can move in.",
    ),
    "colonies": (
        lambda p: True,
        "Above are each colony's squares, ants and cards, then its Food, Dig and Breed tokens. "
        "Your own tokens also stand beside your cards, as +3.",
    ),
    "phases": (
        lambda p: True,
        "The top line is the turn: draw cards (Worker), roll a die (Event), attack (Fight), hatch "
        "(Nest), pick up Food (Scout). ! and × mark the squares just touched.",
    ),
    "events": (
        lambda p: isinstance(p, WorkPrompt),
        "Each turn a die brings food, rain or a spider: e shows the table. A spider kills a whole "
        "stack, so never keep all your ants on one square.",
    ),
}
_ON_YOUR_OWN = "Carry on. When in doubt, i gives a hint and its reason, and ? explains."
_WATCH = "Black is playing. The log below tells what it does."
_THE_END = "That is the whole game! Press q, and then take on a bot or host a table for friends."


class Teacher:
    def __init__(self, table: Table) -> None:
        self._table = table
        self.untaught = dict(LESSONS)
        self._lesson_of: dict[Prompt, str] = {}

    def __call__(self, prompt: Prompt | None) -> str:
        if prompt is None:
            game = self._table.status.game
            return _THE_END if game and game.over else _WATCH
        if prompt not in self._lesson_of:
            due = next((name for name, (fits, _) in self.untaught.items() if fits(prompt)), None)
            self._lesson_of[prompt] = self.untaught.pop(due)[1] if due else _ON_YOUR_OWN
        return self._lesson_of[prompt]


async def lay_table(launcher: Launcher, folder: Path) -> Table:
    pupil = replace(
        launcher, home=Home(folder), autoplay=AutoplayConfig(pace=launcher.autoplay.pace)
    )
    options = Options(rounds=LAST_ROUND, grace=True)
    table = await pupil.play(TableConfig(extras=options, first=launcher.name, seed=seed_from(SEED)))
    table.play_advised_until(FIRST_ROUND)
    return table


async def teach(frontend: Frontend, launcher: Launcher) -> None:
    with tempfile.TemporaryDirectory(prefix="anthill-") as folder:
        table = await lay_table(launcher, Path(folder))
        try:
            await frontend.sit(table, Teacher(table))
        finally:
            await table.close()
    frontend.farewell = (
        "Next: `anthill play --rules quick`, or `anthill host` to play with friends."
    )
