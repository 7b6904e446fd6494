"""What the tutorial teaches, and when."""

from collections.abc import Callable
from typing import NamedTuple

from tui.prompts.base import Prompt
from tui.prompts.fight import AttackPrompt, DefendPrompt
from tui.prompts.nest import MeldPrompt
from tui.prompts.worker import AskPrompt, GivePrompt, WorkPrompt

# The round after which the tutorial's game ends.
LAST_ROUND = 9


class Lesson(NamedTuple):
    """A few sentences, shown at the first prompt that passes `is_due` and has no other text."""

    is_due: Callable[[Prompt], object]
    text: str
    keys: str = ""  # how it is done on the screen
    commands: str = ""  # how it is done in plain mode

    def in_full(self, by_keys: bool) -> str:
        """Return the text, followed by how it is done with keys, or else with commands."""
        how = self.keys if by_keys else self.commands
        return f"{self.text} {how}".strip()


def _always(prompt: Prompt) -> bool:
    return True


# A prompt shows one lesson. If several are due, the earliest here comes first.
LESSONS = {
    "welcome": Lesson(
        is_due=lambda prompt: isinstance(prompt, WorkPrompt),
        text=f"You are Red. Hold the most squares after round {LAST_ROUND} to win.",
        keys=(
            "R10 is your stack of 10 ants. The bar at the bottom always proposes a move, and Enter "
            "takes it."
        ),
        commands=(
            "Each question proposes a move, and Enter takes it. In a turn you draw cards, roll for "
            "an event, attack and hatch. Type board or hand to hear how things stand."
        ),
    ),
    "lowest": Lesson(
        is_due=lambda prompt: isinstance(prompt, MeldPrompt) and prompt.brood,
        text=(
            "Time to hatch. A meld is a Forage, a Dig and a Breed card, and the LOWEST of the "
            "three is how many ants you get. A big card is wasted beside a small one."
        ),
    ),
    "spread": Lesson(
        is_due=lambda prompt: isinstance(prompt, MeldPrompt) and prompt.brood,
        text=(
            "Stacks NEVER MOVE. You spread by hatching on your squares, or on empty ones next to "
            "them."
        ),
        keys="Those are dotted. To place your own, press x, then the arrows and +.",
        commands="To choose them yourself, type something like: meld on a2 2 b1 1",
    ),
    "trade": Lesson(
        is_due=lambda prompt: isinstance(prompt, GivePrompt),
        text="Try a TRADE: a spare card for one that you could use.",
        keys="From now on, press t before or as your turn starts. Enter offers the marked card.",
        commands="From now on, type trade before your turn, and then: trade dig 2 for fight 5",
    ),
    "ask": Lesson(
        is_due=lambda prompt: isinstance(prompt, AskPrompt),
        text=(
            "You ask for a kind, and the least level that will do. A low one is likelier to get a "
            "yes."
        ),
        keys="Tab picks the kind, and a digit the level.",
    ),
    "discard": Lesson(
        is_due=lambda prompt: isinstance(prompt, WorkPrompt) and prompt.chosen,
        text="You draw 3 cards a turn and keep 7.",
        keys=(
            "The weakest are marked. To choose others, Tab picks a kind and a digit is a card's "
            "level."
        ),
        commands="To choose which go, type something like: discard dig 2 forage 1",
    ),
    "rain": Lesson(
        is_due=lambda prompt: isinstance(prompt, MeldPrompt) and prompt.chosen and prompt.view.rain,
        text="RAIN makes everyone's Dig cards count 3 less, until its roller's next turn.",
        keys="Hatch fewer now, or press n and keep your cards for a dry day.",
        commands="Hatch fewer now, or type no and keep your cards for a dry day.",
    ),
    "tokens": Lesson(
        is_due=lambda prompt: isinstance(prompt, MeldPrompt) and any(prompt.tokens),
        text=(
            "TOKENS add 1 each to a card: Food to Forage, Dig to Dig, Breed to Breed. This meld "
            "spends just enough to lift its lowest card."
        ),
        keys="Tab and - would save some.",
        commands="To save them, type: meld tokens 0 0 0",
    ),
    "terrain": Lesson(
        is_due=lambda prompt: isinstance(prompt, MeldPrompt) and prompt.brood,
        text="Ground pays every turn, and you pick up any Food under your ants.",
        keys=(
            "◆ gives a Food token, ▲ a Dig token and ♣ a card. Move the arrows to read a square."
        ),
        commands=(
            "Sweet spots give a Food token, dry ones a Dig token and covered ones a card. Try: "
            "look a2"
        ),
    ),
    "attack": Lesson(
        is_due=lambda prompt: isinstance(prompt, AttackPrompt) and prompt.attack,
        text=(
            "Attack once a turn. A Fight card kills its level in ants, but needs a stack that "
            "large. Clear a square to move in."
        ),
        keys="Tab picks a target.",
        commands="To choose, type something like: attack c4 with 5",
    ),
    "defence": Lesson(
        is_due=lambda prompt: isinstance(prompt, DefendPrompt) or prompt.view.round == LAST_ROUND,
        text=(
            "When attacked, DEFENCE saves no ants: it hits back at once. Your card may be no "
            "higher than your stack. Kill every attacker, and none can move in."
        ),
    ),
    "events": Lesson(
        is_due=_always,
        text=(
            "Each turn a die brings food, rain or a spider. A spider kills a whole stack, so never "
            "keep all your ants on one square."
        ),
        keys="e shows the table.",
        commands="Type events for the table.",
    ),
    "phases": Lesson(
        is_due=_always,
        text=(
            "A turn goes: draw cards (Worker), roll a die (Event), attack (Fight), hatch (Nest), "
            "pick up Food (Scout). A step with no choice in it runs by itself."
        ),
    ),
    "overview": Lesson(
        is_due=_always,
        text="Plan ahead.",
        keys=(
            "A stack marked ! could fall next turn. v shows each colony's income, and the cards "
            "that you have not seen. u takes back a move."
        ),
        commands=(
            "Type front to hear which squares could fall, overview for more, and undo to take back "
            "a move."
        ),
    ),
    "on your own": Lesson(
        is_due=_always,
        text="Carry on.",
        keys="When in doubt, i gives a hint and its reason. ? explains, and tells how to win.",
        commands="When in doubt, type hint or help. Type habits to hear how to win.",
    ),
}
