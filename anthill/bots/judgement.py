"""Rules of thumb: what a card, a square and a meld are worth."""

from collections.abc import Container, Iterable, Sequence

from anthill.actions import Attack, Meld, Offer
from anthill.board import NEIGHBOURS, Square, beside, squares_in
from anthill.cards import Card, Kind
from anthill.insight import line_of
from anthill.phases.nest import MELD_KINDS, totals
from anthill.view import View


def add_up(numbers: Iterable[float]) -> float:
    """`sum` rounds floats differently since Python 3.12, and seeded play must never change."""
    total = 0.0
    for number in numbers:
        total += number
    return total


def _card_worths(hand: Iterable[Card]) -> dict[Card, float]:
    """The best card of each kind counts in full, and each spare for less."""
    worths: dict[Card, float] = {}
    better = dict.fromkeys(Kind, 0)
    for card in sorted(hand, reverse=True):
        worth = 3 + 0.4 * card.level if card.kind is Kind.FIGHT else 4 + card.level
        worths[card] = worth * 0.55 ** better[card.kind]
        better[card.kind] += 1
    return worths


def hand_worth(hand: Iterable[Card]) -> float:
    return add_up(_card_worths(hand).values())


def swapped(hand: Iterable[Card], given: Container[Card], got: Iterable[Card] = ()) -> list[Card]:
    return sorted([*(card for card in hand if card not in given), *got])


def trade_gain(view: View, offer: Offer, payment: Card) -> float:
    return hand_worth(swapped(view.hand, [payment], offer.cards)) - hand_worth(view.hand)


def by_worth(hand: Sequence[Card]) -> list[Card]:
    """The weakest first."""
    return sorted(hand, key=_card_worths(hand).__getitem__)


def weakest(view: View, number: int) -> tuple[Card, ...]:
    return tuple(sorted(by_worth(view.hand)[:number])) if number else ()


def fill_tokens(view: View, cards: tuple[Card, Card, Card]) -> Meld:
    """The largest brood that these cards can give, with the fewest tokens."""
    brood = view.brood(cards, view.tokens)
    food, dig, breed = (max(0, brood - total) for total in totals(cards, (0, 0, 0), view.rain))
    return Meld(cards, (food, dig, breed))


def best_meld(view: View) -> Meld | None:
    """The largest brood, with the fewest tokens and then the lowest cards. Not yet placed."""
    kinds = [view.cards(kind) for kind in MELD_KINDS]
    if not all(kinds):
        return None
    cards = [of_kind[-1] for of_kind in kinds]
    brood = view.brood(cards, view.tokens)
    for slot, of_kind in enumerate(kinds):
        for card in of_kind:
            trial = [*cards[:slot], card, *cards[slot + 1 :]]
            if totals(trial, (0, 0, 0), view.rain)[slot] >= brood:
                cards = trial
                break
    return fill_tokens(view, (cards[0], cards[1], cards[2]))


class Outlook:
    """The board as one colony sees its chances."""

    def __init__(self, view: View) -> None:
        self.view = view
        self.held = view.colonies[view.seat].held
        self.enemies = view.occupied() ^ self.held
        self.front = beside(self.enemies)
        yard = view.yard
        self._prizes = (yard.sweet | yard.dry | yard.covered) & ~self.held
        self._distance = [16] * 64
        reached = ring = self.enemies
        for distance in range(16):
            for square in squares_in(ring):
                self._distance[square] = distance
            ring = beside(ring) & ~yard.slab & ~reached
            reached |= ring

    def worth(self, square: Square) -> float:
        view, bit = self.view, 1 << square
        value = 1 + 0.35 * min(view.food[square], 8) - 0.12 * self._distance[square]
        if bit & view.yard.covered:
            value += 3
        elif bit & (view.yard.sweet | view.yard.dry):
            value += 2
        around = beside(bit)
        value += 0.6 * (around & self._prizes).bit_count()
        return value + 0.15 * (around & ~self.held & ~view.yard.slab).bit_count()

    def threat(self, square: Square) -> int:
        """The largest enemy stack next to a square."""
        ants = self.view.ants
        return max((ants[n] for n in NEIGHBOURS[square] if self.enemies >> n & 1), default=0)

    def line_ahead(self, square: Square, level: int) -> int:
        """How many squares beyond its target a card of this level could overrun from here."""
        if not self.view.options.overrun:
            return 0
        card, targets = Card.of(Kind.FIGHT, level), squares_in(beside(1 << square) & self.enemies)
        return max([0, *(len(line_of(self.view, Attack(square, t, card))) - 1 for t in targets)])


def spread(view: View, brood: int, avoid: Container[int] = ()) -> tuple[tuple[int, int], ...]:
    """Where to hatch: one ant on each good empty square, and the rest at the front."""
    outlook, sites = Outlook(view), [site for site in view.sites() if site not in avoid]
    if not sites:
        return ()
    worth = {square: outlook.worth(square) for square in sites}
    empty = sorted((s for s in sites if not view.ants[s]), key=lambda square: -worth[square])
    placed = dict.fromkeys(empty[:brood], 1)
    front = [square for square in sites if outlook.front >> square & 1]
    fighters = view.cards(Kind.FIGHT)
    spearhead = fighters[-1].level if fighters else 5
    ahead = {square: outlook.line_ahead(square, spearhead) for square in front}

    def need(square: Square) -> float:
        ants = view.ants[square] + placed.get(square, 0)
        if not front:
            return worth[square] - 0.1 * ants
        if ants < spearhead:  # finish one stack that can play our best card
            return 10 + ants + 0.2 * worth[square] + 2 * ahead[square]
        return worth[square] + 0.3 * min(outlook.threat(square), 10) - 0.6 * ants

    for _ in range(brood - len(placed)):
        square = max(front or sites, key=need)
        placed[square] = placed.get(square, 0) + 1
    return tuple(sorted(placed.items()))
