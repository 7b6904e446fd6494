"""A short guided game, on the real engine and the real screen.

Its seed brings the surprises soon. Each lesson and puzzle comes the first time that its situation
does, so a learner who goes their own way is still taught.
"""

import tempfile
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from anthill.actions import Action, Ask
from anthill.cards import Kind
from anthill.chance import seed_from
from anthill.options import Options
from anthill.view import View
from net.session import Home, Launcher, Table, TableConfig
from tui.flows.frontend import Frontend
from tui.flows.tutorial.puzzles import PUZZLES, Posed
from tui.prompts.base import Prompt
from tui.prompts.fight import AttackPrompt, DefendPrompt
from tui.prompts.nest import MeldPrompt, PlacePrompt
from tui.prompts.worker import AskPrompt, GivePrompt, WorkPrompt

SEED, LAST_ROUND = 26, 9
TRADING_ROUND = 6  # when a rival says yes


class Lesson(NamedTuple):
    is_due: Callable[[Prompt], object]
    text: str
    keys: str = ""  # how it is done on the screen
    commands: str = ""  # and in plain mode


LESSONS = {
    "welcome": Lesson(
        lambda p: isinstance(p, WorkPrompt),
        f"You are Red. Hold the most squares after round {LAST_ROUND} to win.",
        "R10 is your stack of 10 ants. The bar at the bottom always proposes a move, and Enter "
        "takes it.",
        "Each question proposes a move, and Enter takes it. In a turn you draw cards, roll for "
        "an event, attack and hatch. Type board or hand to hear how things stand.",
    ),
    "lowest": Lesson(
        lambda p: isinstance(p, MeldPrompt) and p.brood,
        "Time to hatch. A meld is a Forage, a Dig and a Breed card, and the LOWEST of the three "
        "is how many ants you get. A big card is wasted beside a small one.",
    ),
    "spread": Lesson(
        lambda p: isinstance(p, PlacePrompt),
        "Stacks NEVER MOVE. You spread by hatching on your squares, or on empty ones next to them.",
        "Those are dotted. To place your own, press x, then the arrows and +.",
        "To choose them yourself, type something like: meld on a2 2 b1 1",
    ),
    "trade": Lesson(
        lambda p: isinstance(p, GivePrompt),
        "Try a TRADE: a spare card for one that you could use.",
        "From now on, press t before or as your turn starts. Enter offers the marked card.",
        "From now on, type trade before your turn, and then: trade dig 2 for fight 5",
    ),
    "ask": Lesson(
        lambda p: isinstance(p, AskPrompt),
        "You ask for a kind, and the least level that will do. A low one is likelier to get a yes.",
        "Tab picks the kind, and a digit the level.",
    ),
    "discard": Lesson(
        lambda p: isinstance(p, WorkPrompt) and p.chosen,
        "You draw 3 cards a turn and keep 7.",
        "The weakest are marked. To choose others, Tab picks a kind and a digit is a card's level.",
        "To choose which go, type something like: discard dig 2 forage 1",
    ),
    "rain": Lesson(
        lambda p: isinstance(p, MeldPrompt) and p.chosen and p.view.rain,
        "RAIN makes everyone's Dig cards count 3 less, until its roller's next turn.",
        "Hatch fewer now, or press n and keep your cards for a dry day.",
        "Hatch fewer now, or type no and keep your cards for a dry day.",
    ),
    "tokens": Lesson(
        lambda p: isinstance(p, MeldPrompt) and any(p.tokens),
        "TOKENS add 1 each to a card: Food to Forage, Dig to Dig, Breed to Breed. This meld "
        "spends just enough to lift its lowest card.",
        "Tab and - would save some.",
        "To save them, type: meld tokens 0 0 0",
    ),
    "terrain": Lesson(
        lambda p: isinstance(p, PlacePrompt),
        "Ground pays every turn, and you pick up any Food under your ants.",
        "◆ gives a Food token, ▲ a Dig token and ♣ a card. Move the arrows to read a square.",
        "Sweet spots give a Food token, dry ones a Dig token and covered ones a card. Try: look a2",
    ),
    "attack": Lesson(
        lambda p: isinstance(p, AttackPrompt) and p.attack,
        "Attack once a turn. A Fight card kills its level in ants, but needs a stack that large. "
        "Clear a square to move in.",
        "Tab picks a target.",
        "To choose, type something like: attack c4 with 5",
    ),
    "defence": Lesson(
        lambda p: isinstance(p, DefendPrompt) or p.view.round == LAST_ROUND,
        "When attacked, DEFENCE saves no ants: it hits back at once. Your card may be no higher "
        "than your stack. Kill every attacker, and none can move in.",
    ),
    "events": Lesson(
        lambda p: True,
        "Each turn a die brings food, rain or a spider. A spider kills a whole stack, so never "
        "keep all your ants on one square.",
        "e shows the table.",
        "Type events for the table.",
    ),
    "phases": Lesson(
        lambda p: True,
        "A turn goes: draw cards (Worker), roll a die (Event), attack (Fight), hatch (Nest), pick "
        "up Food (Scout). A step with no choice in it runs by itself.",
    ),
    "overview": Lesson(
        lambda p: True,
        "Plan ahead.",
        "A stack marked ! could fall next turn. v shows each colony's income, and the cards that "
        "you have not seen. u takes back a move.",
        "Type front to hear which squares could fall, overview for more, and undo to take back a "
        "move.",
    ),
    "on your own": Lesson(
        lambda p: True,
        "Carry on.",
        "When in doubt, i gives a hint and its reason. ? explains, and tells how to win.",
        "When in doubt, type hint or help. Type habits to hear how to win.",
    ),
}
_THE_END = "That is the whole game! Press q, and then take on a bot or host a table for friends."


class Teacher:
    def __init__(self, table: Table) -> None:
        self._table = table
        self.untaught, self.unposed = dict(LESSONS), list(PUZZLES)
        self.posed: Posed | None = None
        self._feedback = ""  # on the last puzzle, until a prompt has shown it
        self._lesson_of: dict[Prompt, str] = {}
        self._last: tuple[str, ...] = ()

    def trade_for(self, view: View) -> Kind | None:
        due = view.ask is Ask.WORK and view.round == TRADING_ROUND and "trade" in self.untaught
        return Kind.FIGHT if due else None

    def pose(self, prompt: Prompt) -> Prompt:
        self.posed = None
        for puzzle in self.unposed:
            # A puzzle waits until the last one's feedback has been read.
            is_time = puzzle.after not in self.untaught and not (prompt.earlier or self._feedback)
            if is_time and (moves := puzzle.moves(prompt.view)):
                self.unposed.remove(puzzle)
                self.posed = Posed(puzzle, prompt.view, *moves)
                return prompt.take(self.posed.poor)
        return prompt

    def mark(self, action: Action) -> None:
        if self.posed:
            self._feedback, self.posed = self.posed.feedback(action), None

    def lessons(self, steps: Sequence[Prompt], by_keys: bool) -> tuple[str, ...]:
        if not steps:  # the last lesson stays, to be read while the others play
            game = self._table.status.game
            if game and game.over:
                return (_THE_END,)
            return (self._feedback,) if self._feedback else self._last
        if self.posed:
            return (self.posed.task(by_keys),)
        for prompt in steps:
            if prompt not in self._lesson_of:
                self._lesson_of[prompt] = self._feedback or self._next_lesson(prompt, by_keys)
                self._feedback = ""
        self._last = tuple(filter(None, map(self._lesson_of.get, steps)))
        return self._last

    def _next_lesson(self, prompt: Prompt, by_keys: bool) -> str:
        for name, lesson in self.untaught.items():
            if lesson.is_due(prompt):
                del self.untaught[name]
                return f"{lesson.text} {lesson.keys if by_keys else lesson.commands}".strip()
        return ""


async def open_tutorial_table(launcher: Launcher, folder: Path) -> Table:
    pupil = replace(launcher, home=Home(folder), autoplay=replace(launcher.autoplay, level=None))
    # Three colonies start nearer to one another than two, and so meet in time for a fight.
    options = Options(rounds=LAST_ROUND, grace=True, fair_start=True)
    return await pupil.play(TableConfig("classic", options, 3, (), launcher.name, seed_from(SEED)))


async def run_tutorial(frontend: Frontend, launcher: Launcher) -> None:
    with tempfile.TemporaryDirectory(prefix="anthill-") as folder:
        table = await open_tutorial_table(launcher, Path(folder))
        try:
            await frontend.sit(table, Teacher(table))
        finally:
            await table.close()
    frontend.farewell = "Next: `anthill play --rules fair`, or `anthill host` to play with friends."
