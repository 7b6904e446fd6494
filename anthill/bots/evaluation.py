"""The `hard` bot's estimate of what a position is worth, roughly in squares.

The estimate is a weighted sum of features. They fall into three groups, so that a search need only
recompute the group that its move changes:

    GROUND   depends on who holds which squares
    FRONT    depends on the sizes of the stacks that touch an enemy
    HAND     depends on the seat's cards and tokens

Each feature has two weights, one for the start of a game and one for its end, which are blended by
the rounds left. `python -m tests.tools.fit` fits them by self-play.

"We", "our" and "mine" refer to the seat being evaluated, and "they" to all its rivals together.
A `Mask` is a bitmask of squares. A *site* is an empty square on which a side could hatch ants, and
a *contact* is one of our stacks paired with an enemy stack next to it.
"""

from collections.abc import Sequence
from math import inf, sqrt

from anthill.board import EVERYWHERE, Mask, beside
from anthill.bots.judgement import add_up
from anthill.bots.lookahead import (
    MAX_OVERRUN_DEPTH,
    MAX_USEFUL_STACK,
    Contact,
    Stacks,
    find_contacts,
    overrun_levels,
    reverse_contacts,
)
from anthill.cards import Card, Kind
from anthill.view import View

# The features' names, in the order in which the `_..._features` functions return them. Comments
# in those functions explain the less obvious ones.
GROUND = (
    "squares", "their squares", "nearer", "theirs nearer", "sites", "their sites",
    "covered", "their covered", "spots", "their spots", "covered near", "spots near",
    "covered nearer", "covered in reach", "food", "contested", "distance", "reach",
)  # fmt: skip
FRONT = (
    "danger", "dangers", "chance", "chances", "thin", "their thin", "front ants",
    "their front ants", "spearhead", "can clear",
)  # fmt: skip
HAND = (
    "brood", "forage", "dig", "breed", "kinds", "spares", "food tokens", "dig tokens",
    "breed tokens", "fighter", "fighters", "best fighter",
)  # fmt: skip
# Maps each feature's name to its weight at the start of a game, and its weight at the end.
Weights = dict[str, tuple[float, float]]

HORIZON = 25  # the length, in rounds, of the games that the weights were fitted on
_CARD_LEVELS = 0b11111111110  # a bitmask with bit n set for each card level n, from 1 to 10
_WIPE_OUT_VALUE = 100  # the value of leaving the other side with no ants

# The weights for the `regroup` and `overrun` house rules are set, not fitted. They are in squares.
REGROUP_VALUE = 1.0
_OUR_OVERRUN_VALUE = 0.6
_THEIR_OVERRUN_VALUE = 1.0
# Indexed by how many Fight cards would serve: the chance that we draw one in a turn, and the
# chance that a rival holds one by their turn.
_CHANCE_WE_DRAW = [round(1 - 0.85**cards, 2) for cards in range(11)]
_CHANCE_THEY_HOLD = [round(1 - 0.7**cards, 2) for cards in range(11)]


def rounds_left(view: View) -> float:
    """Return how many rounds follow this one, which is infinite if there is no limit."""
    if view.options.rounds is None:
        return inf
    return view.options.rounds - view.round


def fight_levels(hand: Sequence[Card]) -> list[int]:
    """Return the levels of a hand's Fight cards."""
    return [card.level for card in hand if card.kind is Kind.FIGHT]


class Evaluator:
    """Estimates the value, to one seat, of the boards and hands that may follow from its view."""

    def __init__(self, view: View, weights: Weights) -> None:
        self.view = view
        self._walkable = EVERYWHERE ^ view.yard.slab
        # The rivals are treated as one enemy, and its features are averaged over them.
        self._per_rival = 1 / max(1, len(view.rivals()))
        self._food = [(1 << square, min(6, food)) for square, food in enumerate(view.food) if food]
        self._ground_cache: dict[tuple[Mask, Mask], tuple[float, list[Contact]]] = {}

        earliness = min(1, rounds_left(view) / HORIZON)
        self._ground_weights = _blend_weights(weights, GROUND, earliness)
        self._front_weights = _blend_weights(weights, FRONT, earliness)
        self._hand_weights = _blend_weights(weights, HAND, earliness)
        if rounds_left(view) == 0:
            # In the last round, all that counts is each side's squares, and keeping them.
            # `_weighted_sum` ignores the features that these shortened lists give no weight.
            self._ground_weights = [1, -1]
            self._hand_weights = []

    def board_value(self, stacks: Stacks, fighters: Sequence[int]) -> float:
        """Return the value of a board to a seat that holds Fight cards of these levels."""
        key = (stacks.mine, stacks.theirs)
        if key not in self._ground_cache:
            self._ground_cache[key] = (
                self._ground_value(stacks.mine, stacks.theirs),
                find_contacts(stacks.mine, stacks.theirs),
            )
        value, contacts = self._ground_cache[key]
        if not contacts:
            return value
        features = _front_features(contacts, stacks.ants, fighters)
        value += _weighted_sum(self._front_weights, features)
        if self.view.options.overrun:
            value += self._overrun_value(contacts, stacks, fighters)
        return value

    def hand_value(self, hand: Sequence[Card], tokens: Sequence[int]) -> float:
        """Return the value of a sorted hand and its tokens."""
        return _weighted_sum(self._hand_weights, _hand_features(hand, tokens))

    def _ground_value(self, mine: Mask, theirs: Mask) -> float:
        value = _weighted_sum(self._ground_weights, self._ground_features(mine, theirs))
        if mine and not theirs:
            value += _WIPE_OUT_VALUE
        elif theirs and not mine:
            value -= _WIPE_OUT_VALUE
        return value

    def _overrun_value(
        self, contacts: Sequence[Contact], stacks: Stacks, fighters: Sequence[int]
    ) -> float:
        """Value each square that could be overrun by the chance that its attacker has a card."""
        value = 0.0
        held = sum([1 << (level - 1) for level in fighters])  # a bitmask of our Fight levels
        if rounds_left(self.view):
            ours = overrun_levels(contacts, stacks.ants, stacks.theirs)
            for levels in ours[:MAX_OVERRUN_DEPTH]:
                chance = 1 if levels & held else _CHANCE_WE_DRAW[levels.bit_count()]
                value += _OUR_OVERRUN_VALUE * chance
        theirs = overrun_levels(reverse_contacts(contacts), stacks.ants, stacks.mine)
        for levels in theirs[:MAX_OVERRUN_DEPTH]:
            chance = _CHANCE_THEY_HOLD[(levels & ~held).bit_count()]
            value -= _THEIR_OVERRUN_VALUE * self._per_rival * chance
        return value

    def _ground_features(self, mine: Mask, theirs: Mask) -> tuple[float, ...]:
        yard = self.view.yard
        covered = yard.covered
        spots = yard.sweet | yard.dry
        empty = self._walkable & ~(mine | theirs)
        sites = beside(mine) & empty
        their_sites = beside(theirs) & empty
        nearer, total_distance = _race_for_squares(mine, theirs, empty)

        # Empty squares a few melds away count too, and less with each step.
        covered_near = 0.0
        spots_near = 0.0
        reach = 0.0
        ring = sites
        unreached = empty ^ sites
        discount = 1.0
        while ring and discount > 0.1:
            covered_near += discount * (ring & covered).bit_count()
            spots_near += discount * (ring & spots).bit_count()
            reach += discount * ring.bit_count()
            ring = beside(ring) & unreached
            unreached ^= ring
            discount *= 0.65

        return (
            mine.bit_count(),
            theirs.bit_count() * self._per_rival,
            nearer.bit_count(),  # "nearer": the empty squares that we would reach first
            (empty ^ nearer).bit_count() * self._per_rival,
            sqrt(sites.bit_count()),
            sqrt(their_sites.bit_count() * self._per_rival),
            (mine & covered).bit_count(),
            (theirs & covered).bit_count() * self._per_rival,
            (mine & spots).bit_count(),
            (theirs & spots).bit_count() * self._per_rival,
            covered_near,
            spots_near,
            (nearer & covered).bit_count(),
            (beside(mine) & theirs & covered).bit_count(),  # "covered in reach" of an attack
            sum([food for square, food in self._food if square & mine]) / 3,
            (sites & their_sites).bit_count(),  # "contested": sites open to both sides
            total_distance / 10,
            reach / 3,
        )


def _blend_weights(weights: Weights, names: Sequence[str], earliness: float) -> list[float]:
    """Return these features' weights, between a game's start (`earliness` 1) and its end (0)."""
    blended = []
    for name in names:
        at_start, at_end = weights[name]
        blended.append(earliness * at_start + (1 - earliness) * at_end)
    return blended


def _weighted_sum(weights: Sequence[float], features: Sequence[float]) -> float:
    """Add up the weighted features, in order. Features past the last weight count for nothing."""
    total = 0.0
    for weight, feature in zip(weights, features, strict=False):
        total += weight * feature
    return total


def _race_for_squares(mine: Mask, theirs: Mask, empty: Mask) -> tuple[Mask, int]:
    """Return the empty squares that we would reach first, and the sum of their distances.

    Both sides spread one step at a time. The rivals move next, so a tie goes to them.
    """
    nearer = 0
    total_distance = 0
    distance = 0
    our_ring = mine
    their_ring = theirs
    while our_ring:
        their_ring = beside(their_ring) & empty
        empty ^= their_ring
        our_ring = beside(our_ring) & empty
        empty ^= our_ring
        nearer |= our_ring
        distance += 1
        total_distance += distance * our_ring.bit_count()
    return nearer, total_distance


def _front_features(
    contacts: Sequence[Contact], ants: Sequence[int], fighters: Sequence[int]
) -> tuple[float, ...]:
    # A stack of A ants clears one of B with any Fight card from level B to level A. In these two
    # masks, bit n is set if a card of level n would clear some stack.
    their_levels = 0
    our_levels = 0
    # The same levels, counted once for each pair of stacks.
    their_ways = 0
    our_ways = 0
    our_stacks: dict[int, int] = {}
    their_stacks: dict[int, int] = {}
    for our_square, their_square in contacts:
        ours = min(ants[our_square], MAX_USEFUL_STACK)
        theirs = min(ants[their_square], MAX_USEFUL_STACK)
        our_stacks[our_square] = ours
        their_stacks[their_square] = theirs
        if theirs >= ours:
            their_levels |= (2 << theirs) - (1 << ours)
            their_ways += theirs - ours + 1
        if ours >= theirs:
            our_levels |= (2 << ours) - (1 << theirs)
            our_ways += ours - theirs + 1
    return (
        (their_levels & _CARD_LEVELS).bit_count() / 3,  # "danger"
        sqrt(their_ways),  # "dangers"
        (our_levels & _CARD_LEVELS).bit_count() / 3,  # "chance"
        sqrt(our_ways),  # "chances"
        add_up([1 / stack for stack in our_stacks.values()]),  # "thin": high for small stacks
        add_up([1 / stack for stack in their_stacks.values()]),
        sum(our_stacks.values()) / 5,
        sum(their_stacks.values()) / 5,
        max(our_stacks.values()) / 3,  # "spearhead": our largest stack at the front
        any(our_levels >> level & 1 for level in fighters),  # "can clear" with a card in hand
    )


def _hand_features(hand: Sequence[Card], tokens: Sequence[int]) -> tuple[float, ...]:
    best_levels = [0, 0, 0, 0]  # the highest level held of each kind, or 0
    spare_levels = 0  # the sum over the meld cards that are not the best of their kind
    for card in hand:  # it is sorted, so the last card of each kind is its best
        if card.kind is not Kind.FIGHT:
            spare_levels += best_levels[card.kind]
        best_levels[card.kind] = card.level
    forage, dig, breed, fight = best_levels
    food_tokens, dig_tokens, breed_tokens = tokens
    fighters = len(fight_levels(hand))
    # A missing kind is likely to be drawn, so it counts as a card of level 3.
    brood = min(
        max(forage, 3) + food_tokens, max(dig, 3) + dig_tokens, max(breed, 3) + breed_tokens
    )
    return (
        min(brood, 12) / 2,
        forage / 3,
        dig / 3,
        breed / 3,
        (forage > 0) + (dig > 0) + (breed > 0),
        spare_levels / 5,
        sqrt(food_tokens),
        sqrt(dig_tokens),
        sqrt(breed_tokens),
        fighters > 0,
        min(fighters, 4),
        fight / 3,
    )
