"""What the tutorial teaches, and when.

Each topic has a function that is given a position and the move proposed in it. It returns a lesson
about that very move, or None if the topic does not arise. So a lesson is true of the board in front
of the learner, however they got there.
"""

from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from anthill.actions import Action, Ask, Attack, Defend, Discard, Meld, Offer, Pass
from anthill.board import Terrain, square_name
from anthill.bots.proposals import missing_meld_kinds, rivals_with_cards
from anthill.cards import HAND_LIMIT, Card, Kind
from anthill.insight import enemy_is_near, playable_at_front, squares_cleared_by
from anthill.phases.event import RAIN_PENALTY
from anthill.phases.nest import TOKEN_NAMES
from anthill.phases.scout import REGROUP_CARDS
from anthill.view import View
from tui.text import words

# The tutorial's trade asks for at least this level, so that its meld is worth hatching.
_TRADE_LEVEL = 3
_INCOME = {
    Terrain.SWEET: "a Food token",
    Terrain.DRY: "a Dig token",
    Terrain.COVERED: "a card",
}


class Topic(Enum):
    """Something that the tutorial teaches once."""

    WELCOME = auto()
    HATCHING = auto()
    TERRAIN = auto()
    RAIN = auto()
    TOKENS = auto()
    REGROUP = auto()
    ATTACK = auto()
    DEFENCE = auto()
    OVERRUN = auto()
    TRADE = auto()
    DISCARD = auto()
    EVENTS = auto()
    HELP = auto()


class Lesson(NamedTuple):
    """A few sentences that are shown beside a decision."""

    text: str
    keys: str = ""  # how it is done on the screen
    commands: str = ""  # how it is done in plain mode

    def in_full(self, by_keys: bool) -> str:
        """Return the text, followed by how it is done with keys, or else with commands."""
        how = self.keys if by_keys else self.commands
        return f"{self.text} {how}".strip()


def _welcome(view: View, move: Action) -> Lesson | None:
    if not isinstance(move, Discard):
        return None
    home = view.squares(view.seat)[0]
    return Lesson(
        f"You are Red, with {view.ants[home]} ants on {square_name(home)}. Hold the most squares "
        f"after round {view.options.rounds} to win. Each turn you draw 3 cards and keep "
        f"{HAND_LIMIT}. Fight cards attack; the others hatch ants.",
        keys="Enter takes the move that is proposed below.",
        commands=(
            "Each question proposes a move, and Enter takes it. Type board or hand to see how "
            "things stand."
        ),
    )


def _hatching(view: View, move: Action) -> Lesson | None:
    if not isinstance(move, Meld):
        return None
    brood = words.count(view.brood(move.cards, move.tokens), "ant")
    return Lesson(
        f"HATCH {brood} with a meld: one Forage, one Dig and one Breed card. The lowest of the "
        "three sets how many. New ants go on your squares, or on empty ones next to them.",
        commands="To choose the squares, type: meld on SQUARE SQUARE fill",
    )


def _terrain(view: View, move: Action) -> Lesson | None:
    if not isinstance(move, Meld):
        return None
    for square, _ in move.places:
        terrain = view.terrain(square)
        if terrain in _INCOME and not view.ants[square]:
            name = square_name(square)
            return Lesson(
                f"TERRAIN pays. Hatch on {name}, and you get {_INCOME[terrain]} every turn that "
                "you hold it.",
                keys="◆ pays a Food token, ▲ a Dig token and ♣ a card. Tokens make melds bigger.",
                commands=(
                    "Sweet spots pay a Food token, Dry spots a Dig token and Covered spots a card. "
                    f"Tokens make melds bigger. Try: look {name}"
                ),
            )
    return None


def _rain(view: View, move: Action) -> Lesson | None:
    if not isinstance(move, Meld) or not view.rain:
        return None
    return Lesson(
        f"RAIN makes every Dig card count {RAIN_PENALTY} less, for one round.",
        keys="Hatch anyway, or press n to keep your cards.",
        commands="Hatch anyway, or type no to keep your cards.",
    )


def _tokens(view: View, move: Action) -> Lesson | None:
    if not isinstance(move, Meld) or not any(move.tokens):
        return None
    spent = [
        words.count(count, f"{name} token")
        for count, name in zip(move.tokens, TOKEN_NAMES, strict=True)
        if count
    ]
    brood = view.brood(move.cards, move.tokens)
    return Lesson(
        f"TOKENS hatch more ants: {brood} instead of {view.brood(move.cards)}, if you spend "
        f"{words.listed(spent)}. Each adds 1 to a card: Food to Forage, Dig to Dig, Breed to Breed."
    )


def _regroup(view: View, move: Action) -> Lesson | None:
    if view.ask is not Ask.NEST or not isinstance(move, Pass):
        return None
    return Lesson(
        f"REGROUP: in a turn when you hatch nothing, you draw {REGROUP_CARDS} extra cards instead."
    )


def _attack(view: View, move: Action) -> Lesson | None:
    if not isinstance(move, Attack):
        return None
    level = move.card.level
    return Lesson(
        f"ATTACK a square next to yours. {words.card(move.card)} kills up to "
        f"{words.count(level, 'ant')}. Every Fight card needs a stack (your ants on one square) as "
        "big as its number. Kill every defender to move in. Spare kills carry on in a "
        "straight line.",
        commands=f"To choose, type something like: attack {square_name(move.target)} with {level}",
    )


def _defence(view: View, move: Action) -> Lesson | None:
    if not isinstance(move, Defend) or view.attack is None:
        return None
    kills = f"{words.card(move.card)} kills up to {words.count(move.card.level, 'attacker')}"
    if len(squares_cleared_by(view, view.attack)) > 1:
        return Lesson(
            "This is an OVERRUN: spare kills carry on in a straight line. DEFEND to hit back: "
            f"{kills}. It saves none of your ants, but dead attackers cannot move in."
        )
    return Lesson(
        f"DEFEND to hit back: {kills}. It saves none of your ants, but if every attacker dies, "
        "none can move in. Your card needs a stack as big as its number."
    )


def _overrun(view: View, move: Action) -> Lesson | None:
    """Explain an overrun, whether the learner is making it or is its target."""
    attack = move if isinstance(move, Attack) else view.attack
    if attack is None or view.ask not in (Ask.FIGHT, Ask.DEFEND):
        return None
    line = squares_cleared_by(view, attack)
    if len(line) < 2:
        return None
    target = square_name(attack.target)
    return Lesson(
        f"OVERRUN: {words.card(attack.card)} clears {len(line)} squares at once. {target} has only "
        f"{words.count(view.ants[attack.target], 'ant')}, so the kills left over carry on in a "
        "straight line, through each stack that they can wipe out."
    )


def helpful_trade(view: View) -> Offer | None:
    """Return an offer of the best spare card for the one kind that a meld lacks, if possible."""
    if view.ask is not Ask.WORK or not view.offers_left:
        return None
    missing_kinds = missing_meld_kinds(view)
    rivals = rivals_with_cards(view)
    # A card is spare if the hand has a higher one of its kind.
    spare_cards = [card for kind in Kind for card in view.cards(kind)[:-1]]
    if len(missing_kinds) != 1 or not rivals or not spare_cards:
        return None
    best_spare = max(spare_cards, key=lambda card: card.level)
    return Offer(rivals[0], (best_spare,), missing_kinds[0], _TRADE_LEVEL)


def _trade(view: View, move: Action) -> Lesson | None:
    if not isinstance(move, Offer) or move.kind not in missing_meld_kinds(view):
        return None
    return Lesson(
        f"TRADE: you have no {move.kind} card, so you cannot hatch. Offer your spare "
        f"{words.cards(move.cards)} for one. Your rival may say no.",
        keys="In later turns, press t to trade.",
        commands="In later turns, type trade before you roll.",
    )


def _discard(view: View, move: Action) -> Lesson | None:
    if not isinstance(move, Discard) or not move.cards:
        return None
    highest = max(move.cards, key=lambda card: card.level)
    reason = _why_spare(view, highest, move)
    if not reason:
        return None
    return Lesson(
        f"DISCARD down to {HAND_LIMIT} cards. {words.card(highest)} can go, because {reason}.",
        keys="To pick another, Tab to its kind and press its number.",
        commands=f"To choose, type discard and the cards, such as: {words.card(highest).lower()}",
    )


def _why_spare(view: View, card: Card, discard: Discard) -> str:
    """Say why a card is proposed as a discard. Return "" if there is no simple reason."""
    if card.kind is Kind.FIGHT and not enemy_is_near(view):
        return "no enemy is near enough to fight yet"
    kept = [other for other in view.cards(card.kind) if other not in discard.cards]
    if kept and kept[-1].level > card.level:
        return f"you keep a higher card of its kind, {words.card(kept[-1])}"
    if card.kind is Kind.FIGHT and card not in playable_at_front(view):
        return "you have no stack that big next to an enemy"
    return ""


def _events(view: View, move: Action) -> Lesson | None:
    if not isinstance(move, Discard):
        return None
    return Lesson(
        "EVENTS come next: each turn, a die may bring food, rain, tokens or a disaster that kills "
        "ants. Ants pick up Food. If you end a turn with 8 Food, you must pay 4 for a new card.",
        keys="Press e for the list.",
        commands="Type events for the list.",
    )


def _help(view: View, move: Action) -> Lesson | None:
    if not isinstance(move, Discard):
        return None
    return Lesson(
        "You can often do better than the proposed move.",
        keys="Press i for a hint, u to undo a move, and ? for help with any decision.",
        commands="Type hint for advice, undo to take back a move, and help for the commands.",
    )


# A decision shows one lesson. If several topics arise, the earliest here comes first.
LESSONS: dict[Topic, Callable[[View, Action], Lesson | None]] = {
    Topic.WELCOME: _welcome,
    Topic.HATCHING: _hatching,
    Topic.TERRAIN: _terrain,
    Topic.TOKENS: _tokens,
    Topic.RAIN: _rain,
    Topic.REGROUP: _regroup,
    Topic.ATTACK: _attack,
    Topic.DEFENCE: _defence,
    Topic.OVERRUN: _overrun,
    Topic.TRADE: _trade,
    Topic.DISCARD: _discard,
    Topic.EVENTS: _events,
    Topic.HELP: _help,
}
