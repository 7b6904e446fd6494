"""Rules of thumb that the bots share: what cards and squares are worth, and how to meld.

A *brood* is the ants that a meld hatches, and a *site* is a square on which they may be put. The
*front* is the squares next to an enemy stack. A `Mask` is a bitmask of squares.
"""

from collections.abc import Container, Iterable, Sequence

from anthill.actions import Attack, Meld, Offer
from anthill.board import NEIGHBOURS, Mask, Square, beside, squares_in
from anthill.cards import Card, Kind
from anthill.insight import squares_cleared_by
from anthill.phases.nest import MELD_KINDS, card_strength
from anthill.view import View

_MAX_DISTANCE = 16  # a square that is further from the enemy, or cut off, counts as this far
_TYPICAL_FIGHT_LEVEL = 5  # the card to build a stack for, when the hand has no Fight card


def add_up(numbers: Iterable[float]) -> float:
    """Add floats from left to right.

    The built-in `sum` rounds differently since Python 3.12, and seeded play must never change.
    """
    total = 0.0
    for number in numbers:
        total += number
    return total


def _card_worths(hand: Iterable[Card]) -> dict[Card, float]:
    """Value each card. The best of a kind counts in full, and each further one for less."""
    worths: dict[Card, float] = {}
    better_cards = dict.fromkeys(Kind, 0)  # how many higher cards of each kind have been valued
    for card in sorted(hand, reverse=True):
        worth = 3 + 0.4 * card.level if card.kind is Kind.FIGHT else 4 + card.level
        worths[card] = worth * 0.55 ** better_cards[card.kind]
        better_cards[card.kind] += 1
    return worths


def hand_worth(hand: Iterable[Card]) -> float:
    """Return a rough value for a hand, for comparing it with other hands."""
    return add_up(_card_worths(hand).values())


def swap_cards(
    hand: Iterable[Card], given: Container[Card], received: Iterable[Card] = ()
) -> list[Card]:
    """Return a sorted hand without the `given` cards, and with the `received` ones."""
    kept = [card for card in hand if card not in given]
    return sorted([*kept, *received])


def trade_gain(view: View, offer: Offer, payment: Card) -> float:
    """Return how much the seat's hand would improve if it paid for an offer with this card."""
    hand_after = swap_cards(view.hand, given=[payment], received=offer.cards)
    return hand_worth(hand_after) - hand_worth(view.hand)


def sorted_by_worth(hand: Sequence[Card]) -> list[Card]:
    """Return a hand's cards in order of their value to it, the weakest first."""
    worths = _card_worths(hand)
    return sorted(hand, key=lambda card: worths[card])


def weakest_cards(hand: Sequence[Card], count: int) -> tuple[Card, ...]:
    """Return the `count` cards that a hand would miss least, sorted."""
    if count == 0:
        return ()
    return tuple(sorted(sorted_by_worth(hand)[:count]))


def fill_tokens(view: View, cards: tuple[Card, Card, Card]) -> Meld:
    """Return a meld of these cards with just the tokens for its largest brood, not yet placed."""
    brood = view.brood(cards, view.tokens)
    food, dig, breed = [max(0, brood - card_strength(card, view.rain)) for card in cards]
    return Meld(cards, (food, dig, breed))


def best_meld(view: View) -> Meld | None:
    """Return the meld with the largest brood, not yet placed, or None if the hand has no meld.

    Of such melds, it is the one with the fewest tokens, and then with the lowest cards.
    """
    cards_by_kind = [view.cards(kind) for kind in MELD_KINDS]
    if not all(cards_by_kind):
        return None
    # Each list is lowest first, so the last cards make the largest brood.
    brood = view.brood([cards[-1] for cards in cards_by_kind], view.tokens)
    forage, dig, breed = [_lowest_sufficient(cards, brood, view.rain) for cards in cards_by_kind]
    return fill_tokens(view, (forage, dig, breed))


def _lowest_sufficient(cards: Sequence[Card], brood: int, rain: bool) -> Card:
    """Return the lowest card that reaches `brood` with no tokens, or else the highest card."""
    for card in cards:
        if card_strength(card, rain) >= brood:
            return card
    return cards[-1]


class SquareRater:
    """Rates the squares of the board, as places for one seat to put its ants."""

    def __init__(self, view: View) -> None:
        self.view = view
        self.held = view.colonies[view.seat].held
        self.enemies = view.occupied() ^ self.held
        self.beside_enemies = beside(self.enemies)
        yard = view.yard
        self._spots_to_win = (yard.sweet | yard.dry | yard.covered) & ~self.held
        self._enemy_distances = _walking_distances(self.enemies, yard.slab)

    def worth(self, square: Square) -> float:
        """Rate a square by its food and terrain, its closeness to the enemy, and its neighbours."""
        yard = self.view.yard
        bit = 1 << square
        value = 1 + 0.35 * min(self.view.food[square], 8) - 0.12 * self._enemy_distances[square]
        if bit & yard.covered:
            value += 3
        elif bit & (yard.sweet | yard.dry):
            value += 2
        neighbours = beside(bit)
        value += 0.6 * (neighbours & self._spots_to_win).bit_count()
        value += 0.15 * (neighbours & ~self.held & ~yard.slab).bit_count()
        return value

    def threat(self, square: Square) -> int:
        """Return the size of the largest enemy stack next to a square, or 0."""
        sizes = [self.view.ants[enemy] for enemy in self._enemies_beside(square)]
        return max(sizes, default=0)

    def overrun_length(self, square: Square, level: int) -> int:
        """Return how many squares behind its target a card of this level could clear from here."""
        if not self.view.options.overrun:
            return 0
        card = Card.of(Kind.FIGHT, level)
        longest = 0
        for target in self._enemies_beside(square):
            cleared = squares_cleared_by(self.view, Attack(square, target, card))
            longest = max(longest, len(cleared) - 1)
        return longest

    def _enemies_beside(self, square: Square) -> list[Square]:
        return [other for other in NEIGHBOURS[square] if self.enemies >> other & 1]


def _walking_distances(origins: Mask, slabs: Mask) -> list[int]:
    """Return, for each square, how many steps it is from the nearest of `origins`."""
    distances = [_MAX_DISTANCE] * 64
    ring = origins
    reached = origins
    for distance in range(_MAX_DISTANCE):
        for square in squares_in(ring):
            distances[square] = distance
        ring = beside(ring) & ~slabs & ~reached
        reached |= ring
    return distances


def place_brood(view: View, brood: int, avoid: Container[int] = ()) -> tuple[tuple[int, int], ...]:
    """Place a brood: one ant on each of the best empty sites, and the rest at the front."""
    sites = [site for site in view.sites() if site not in avoid]
    if not sites:
        return ()
    rater = SquareRater(view)
    worths = {site: rater.worth(site) for site in sites}
    empty_sites = [site for site in sites if not view.ants[site]]
    empty_sites.sort(key=lambda site: -worths[site])
    placed = dict.fromkeys(empty_sites[:brood], 1)

    front = [site for site in sites if rater.beside_enemies >> site & 1]
    fighters = view.cards(Kind.FIGHT)
    best_level = fighters[-1].level if fighters else _TYPICAL_FIGHT_LEVEL
    overrun_lengths = {site: rater.overrun_length(site, best_level) for site in front}

    def priority(square: Square) -> float:
        ants = view.ants[square] + placed.get(square, 0)
        if not front:
            return worths[square] - 0.1 * ants
        if ants < best_level:  # first build one stack up until it can play the best Fight card
            return 10 + ants + 0.2 * worths[square] + 2 * overrun_lengths[square]
        return worths[square] + 0.3 * min(rater.threat(square), 10) - 0.6 * ants

    for _ in range(brood - len(placed)):
        square = max(front or sites, key=priority)
        placed[square] = placed.get(square, 0) + 1
    return tuple(sorted(placed.items()))
