"""What a position is worth, roughly in squares.

It is a weighted sum of features, in three parts so that a search recomputes only what it changes.
Each feature has two weights, for the start of a game and for its end.
`python -m tests.tools.fit` fits them by self-play.
"""

from collections.abc import Sequence
from math import inf, sqrt
from operator import mul

from anthill.board import EVERYWHERE, Mask, beside
from anthill.bots.judgement import add_up
from anthill.bots.lookahead import DEPTH, contacts, overruns
from anthill.cards import Card, Kind
from anthill.view import View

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
Weights = dict[str, tuple[float, float]]

_LEVELS = 0b11111111110  # bits 1 to 10
HORIZON = 25  # rounds, as in the games that the weights were fitted on

# The house rules of `blitz` are weighed by hand, in squares.
_OUR_OVERRUN, _THEIR_OVERRUN, REGROUPING = 0.6, 1.0, 1.0
# The chance of drawing one of so many Fight cards in a turn, and of a rival's having one by theirs.
_TO_DRAW, _TO_HOLD = ([round(1 - miss**cards, 2) for cards in range(11)] for miss in (0.85, 0.7))


def rounds_left(view: View) -> float:
    return (view.options.rounds or inf) - view.round


class Evaluator:
    """Weighs the positions that may follow from one view, as its seat sees them."""

    def __init__(self, view: View, weights: Weights) -> None:
        self.view, self._open = view, EVERYWHERE ^ view.yard.slab
        self._share = 1 / max(1, len(view.rivals()))
        left = rounds_left(view)
        early = min(1, left / HORIZON)
        self._ground, self._front, self._hand = (
            [early * weights[name][0] + (1 - early) * weights[name][1] for name in part]
            for part in (GROUND, FRONT, HAND)
        )
        if not left:  # the last round: nothing counts but squares, and keeping them for a turn
            self._ground = [1, -1]
            self._hand = []
        self._food = [(1 << s, min(6, food)) for s, food in enumerate(view.food) if food]
        self._known: dict[tuple[int, int], tuple[float, list[tuple[int, int]]]] = {}

    def board(
        self, mine: Mask, theirs: Mask, ants: Sequence[int], fighters: Sequence[int]
    ) -> float:
        if (known := self._known.get((mine, theirs))) is None:
            worth = add_up(map(mul, self._ground, self._ground_features(mine, theirs)))
            if bool(mine) != bool(theirs):  # one side is wiped out
                worth += 100 if mine else -100
            known = self._known[mine, theirs] = (worth, contacts(mine, theirs))
        worth, front = known
        if not front:
            return worth
        worth += add_up(map(mul, self._front, _front_features(front, ants, fighters)))
        if self.view.options.overrun:
            worth += self._overruns(front, mine, theirs, ants, fighters)
        return worth

    def _overruns(
        self,
        front: Sequence[tuple[int, int]],
        mine: Mask,
        theirs: Mask,
        ants: Sequence[int],
        fighters: Sequence[int],
    ) -> float:
        """Each further square counts by the chance that someone has a card to take it."""
        worth, held = 0.0, sum([1 << level - 1 for level in fighters])
        if rounds_left(self.view):
            for levels in overruns(front, ants, theirs)[:DEPTH]:
                worth += _OUR_OVERRUN * (1 if levels & held else _TO_DRAW[levels.bit_count()])
        for levels in overruns([(b, a) for a, b in front], ants, mine)[:DEPTH]:
            worth -= _THEIR_OVERRUN * self._share * _TO_HOLD[(levels & ~held).bit_count()]
        return worth

    def hand(self, hand: Sequence[Card], tokens: Sequence[int]) -> float:
        return add_up(map(mul, self._hand, _hand_features(hand, tokens)))

    def _ground_features(self, mine: Mask, theirs: Mask) -> tuple[float, ...]:
        yard, share = self.view.yard, self._share
        empty = free = self._open & ~(mine | theirs)
        sites, their_sites = beside(mine) & empty, beside(theirs) & empty
        # Both sides flood the empty squares. The rivals move next, so a tie is theirs.
        nearer = distance = steps = 0
        ring, their_ring = mine, theirs
        while ring:
            their_ring = beside(their_ring) & free
            free ^= their_ring
            ring = beside(ring) & free
            free ^= ring
            nearer |= ring
            steps += 1
            distance += steps * ring.bit_count()
        # Empty squares a few melds away count too, and less with each step.
        covered, spots = yard.covered, yard.sweet | yard.dry
        covered_near = spots_near = reach = 0.0
        ring, free, pull = sites, empty ^ sites, 1.0
        while ring and pull > 0.1:
            covered_near += pull * (ring & covered).bit_count()
            spots_near += pull * (ring & spots).bit_count()
            reach += pull * ring.bit_count()
            ring = beside(ring) & free
            free ^= ring
            pull *= 0.65
        return (
            mine.bit_count(),
            theirs.bit_count() * share,
            nearer.bit_count(),
            (empty ^ nearer).bit_count() * share,
            sqrt(sites.bit_count()),
            sqrt(their_sites.bit_count() * share),
            (mine & covered).bit_count(),
            (theirs & covered).bit_count() * share,
            (mine & spots).bit_count(),
            (theirs & spots).bit_count() * share,
            covered_near,
            spots_near,
            (nearer & covered).bit_count(),
            (beside(mine) & theirs & covered).bit_count(),
            sum([food for square, food in self._food if square & mine]) / 3,
            (sites & their_sites).bit_count(),
            distance / 10,
            reach / 3,
        )


def fight_levels(hand: Sequence[Card]) -> list[int]:
    return [card.level for card in hand if card.kind is Kind.FIGHT]


def _front_features(
    front: Sequence[tuple[int, int]], ants: Sequence[int], fighters: Sequence[int]
) -> tuple[float, ...]:
    """A stack of A clears one of B with any Fight card from B to A.

    `danger` and `chance` have a bit for each such level, theirs and ours.
    """
    danger = chance = dangers = chances = spearhead = 0
    ours: dict[int, int] = {}
    others: dict[int, int] = {}
    for square, other in front:
        a, b = ants[square], ants[other]
        ours[square], others[other] = a, b = (a if a < 11 else 11), (b if b < 11 else 11)
        if b >= a:
            danger |= (2 << b) - (1 << a)
            dangers += b - a + 1
        if a >= b:
            chance |= (2 << a) - (1 << b)
            chances += a - b + 1
        if a > spearhead:
            spearhead = a
    return (
        (danger & _LEVELS).bit_count() / 3,
        sqrt(dangers),
        (chance & _LEVELS).bit_count() / 3,
        sqrt(chances),
        add_up([1 / stack for stack in ours.values()]),
        add_up([1 / stack for stack in others.values()]),
        sum(ours.values()) / 5,
        sum(others.values()) / 5,
        spearhead / 3,
        any([chance >> level & 1 for level in fighters]),  # noqa: C419  # a list is faster
    )


def _hand_features(hand: Sequence[Card], tokens: Sequence[int]) -> tuple[float, ...]:
    best, spares = [0, 0, 0, 0], 0
    for card in hand:  # sorted, so the last of each kind is its best
        spares += best[card.kind] if card.kind is not Kind.FIGHT else 0
        best[card.kind] = card.level
    fighters = len(fight_levels(hand))
    # A missing kind is likely to be drawn, as a middling card.
    brood = min([max(best[kind], 3) + tokens[kind] for kind in range(3)])
    return (
        min(brood, 12) / 2,
        *(level / 3 for level in best[:3]),
        sum([level > 0 for level in best[:3]]),
        spares / 5,
        *(sqrt(count) for count in tokens),
        fighters > 0,
        min(fighters, 4),
        best[Kind.FIGHT] / 3,
    )
