"""What one seat may know. Screens and bots see this, never the state."""

from bisect import bisect_left
from collections.abc import Container, Sequence
from functools import cache
from typing import NamedTuple

from anthill.actions import Ask, Attack, Offer, SeatNumber
from anthill.board import NEIGHBOURS, Mask, Square, Terrain, Yard, around, beside, squares_in
from anthill.cards import HAND_LIMIT, Card, Kind
from anthill.events import Drew, Event, Offered, Tokens, Traded
from anthill.options import Options
from anthill.phases import nest, worker
from anthill.state import Phase, Refusal, State


class ColonyView(NamedTuple):
    held: Mask
    hand_size: int
    tokens: Tokens
    alive: bool


class View(NamedTuple):
    seat: SeatNumber  # whose view this is; NOBODY for a spectator
    hand: tuple[Card, ...]
    colonies: tuple[ColonyView, ...]
    ants: tuple[int, ...]
    food: tuple[int, ...]
    yard: Yard
    deck: int
    discard: tuple[Card, ...]
    rain: bool
    options: Options
    first: int
    round: int
    turn: SeatNumber
    phase: Phase
    ask: Ask | None
    asked: SeatNumber
    offers_left: int
    called: bool
    offer: Offer | None  # only for the two seats in the trade
    attack: Attack | None
    winners: tuple[int, ...] | None
    rain_seat: SeatNumber | None = None  # whose next turn stops the rain
    refusals: tuple[Refusal, ...] = ()
    overrun: tuple[Square, ...] = ()  # what the attack has cleared beyond its target
    melded: bool = False

    @property
    def tokens(self) -> Tokens:
        return (0, 0, 0) if self.seat == NOBODY else self.colonies[self.seat].tokens

    @property
    def excess(self) -> int:
        """How many cards must go at the end of the Worker phase."""
        over = len(self.hand) - HAND_LIMIT
        return over if over > 0 else 0

    def cards(self, kind: Kind) -> list[Card]:
        """The hand's cards of one kind, lowest first."""
        hand, lowest = self.hand, kind * 10
        return [*hand[bisect_left(hand, lowest) : bisect_left(hand, lowest + 10)]]

    def terrain(self, square: Square) -> Terrain | None:
        return self.yard.at(square)

    def owner(self, square: Square) -> SeatNumber | None:
        for seat, colony in enumerate(self.colonies):
            if colony.held >> square & 1:
                return seat
        return None

    def squares(self, seat: SeatNumber) -> list[Square]:
        return [*squares_in(self.colonies[seat].held)]

    def population(self, seat: SeatNumber) -> int:
        return sum(self.ants[square] for square in self.squares(seat))

    def rivals(self) -> list[SeatNumber]:
        return [s for s, colony in enumerate(self.colonies) if colony.alive and s != self.seat]

    def occupied(self) -> Mask:
        mask = 0
        for colony in self.colonies:
            mask |= colony.held
        return mask

    def sites(self) -> list[Square]:
        """The squares on which this seat's ants may hatch."""
        held = self.colonies[self.seat].held
        return [*squares_in(nest.sites(held, self.occupied() | self.yard.slab))]

    def front(self) -> list[Square]:
        """This seat's squares that touch an enemy stack."""
        held = self.colonies[self.seat].held
        return [*squares_in(held & beside(self.occupied() ^ held))]

    def brood(self, cards: Sequence[Card], tokens: Sequence[int] = (0, 0, 0)) -> int:
        """How many ants a Forage, a Dig and a Breed card would hatch now."""
        return min(nest.totals(cards, tokens, self.rain))

    def fighters(self, square: Square) -> list[Card]:
        """The hand's Fight cards that the stack on a square may play, lowest first."""
        ants = self.ants[square]
        return [card for card in self.cards(Kind.FIGHT) if card.level <= ants]

    def attacks(self) -> list[Attack]:
        """Every attack that this seat may make now."""
        if self.attack is not None:
            source, target = self.attack.source, self.attack.target
            return [Attack(source, target, card) for card in self.fighters(source)]
        if not (cards := self.cards(Kind.FIGHT)):
            return []
        held, ants = self.colonies[self.seat].held, self.ants
        enemies = self.occupied() ^ held
        return [
            _attack(source, target, card)
            for source in squares_in(held & around(enemies))
            for card in cards
            if card.level <= ants[source]
            for target in NEIGHBOURS[source]
            if enemies >> target & 1
        ]

    def payments(self) -> list[Card]:
        """The hand's cards that would pay for the offer on the table, cheapest first."""
        return [card for card in self.hand if self.offer and self.offer.paid_by(card)]

    def steps(self) -> list[tuple[int, int]]:
        """Every step that one of this seat's ants could march."""
        held = self.colonies[self.seat].held
        blocked = self.occupied() ^ held | self.yard.slab
        return [(a, b) for a in squares_in(held) for b in NEIGHBOURS[a] if not blocked >> b & 1]


NOBODY = -1
_tuple = tuple.__new__
_attack = cache(Attack)  # there are few, and a frozen dataclass is slow to make


def view_of(state: State, seat: SeatNumber) -> View:
    """It runs for every decision, so it builds its tuples without their slower constructors."""
    colonies = []
    for colony in state.colonies:
        public = colony.held, len(colony.hand), colony.tokens, colony.alive
        colonies.append(_tuple(ColonyView, public))
    fields = (
        seat,
        () if seat == NOBODY else tuple(state.colonies[seat].hand),
        tuple(colonies),
        tuple(state.ants),
        tuple(state.food),
        state.yard,
        len(state.deck),
        tuple(state.discard),
        state.rain is not None,
        state.options,
        state.first,
        state.round,
        state.turn,
        state.phase,
        state.ask,
        state.asked,
        worker.OFFERS_A_TURN - state.offers,
        state.called,
        state.offer if seat == state.turn or seat == state.asked else None,
        state.attack,
        state.winners,
        state.rain,
        state.refusals,
        state.overrun,
        state.melded,
    )
    return _tuple(View, fields)


def as_seen_by(event: Event, seats: Container[int]) -> Event:
    """The event, without the cards that none of these seats saw."""
    match event:
        case Drew() if event.seat not in seats:
            return event._replace(cards=())
        case Offered() if event.seat not in seats and event.rival not in seats:
            return event._replace(offer=None)
        case Traded() if event.seat not in seats and event.rival not in seats:
            return event._replace(payment=None)
    return event
