"""What one seat may know. Screens and bots see this, never the state."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from anthill.actions import Ask, Attack, Offer, SeatNumber
from anthill.board import NEIGHBOURS, Mask, Square, Terrain, Yard, beside, squares_in
from anthill.cards import HAND_LIMIT, Card, Kind
from anthill.events import Drew, Event, Offered, Tokens, Traded
from anthill.options import Options
from anthill.phases import nest, worker
from anthill.state import Phase, Refusal, State

NOBODY = -1  # the seat number in a spectator's view


class ColonyView(NamedTuple):
    """What everyone can see of one colony."""

    held: Mask  # a bitmask of the squares that it has ants on
    hand_size: int
    tokens: Tokens
    alive: bool


class View(NamedTuple):
    """An immutable snapshot of a game as one seat sees it: its own hand, and all that is public.

    A field with no comment here means the same as in `State`.
    """

    seat: SeatNumber  # whose view this is; NOBODY for a spectator
    hand: tuple[Card, ...]
    colonies: tuple[ColonyView, ...]
    ants: tuple[int, ...]
    food: tuple[int, ...]
    yard: Yard
    deck: int  # the number of cards in the deck
    discard: tuple[Card, ...]
    rain: bool  # whether it is raining
    options: Options
    first: int
    round: int
    turn: SeatNumber
    phase: Phase
    ask: Ask | None
    asked: SeatNumber
    offers_left: int  # how many more trade offers may be made this turn
    called: bool
    offer: Offer | None  # the pending offer; None for the seats outside the trade
    attack: Attack | None
    winners: tuple[int, ...] | None
    rain_seat: SeatNumber | None = None  # the seat whose next turn stops the Rain
    refusals: tuple[Refusal, ...] = ()
    overrun: tuple[Square, ...] = ()
    melded: bool = False

    @property
    def tokens(self) -> Tokens:
        """This seat's Food, Dig and Breed tokens."""
        if self.seat == NOBODY:
            return (0, 0, 0)
        return self.colonies[self.seat].tokens

    @property
    def excess(self) -> int:
        """How many cards this seat must discard at the end of the Worker phase."""
        return max(0, len(self.hand) - HAND_LIMIT)

    def cards(self, kind: Kind) -> list[Card]:
        """Return the hand's cards of one kind, lowest first."""
        return [card for card in self.hand if card.kind == kind]

    def terrain(self, square: Square) -> Terrain | None:
        """Return the terrain on a square, or None for plain ground."""
        return self.yard.at(square)

    def owner(self, square: Square) -> SeatNumber | None:
        """Return the seat that has ants on a square, if any."""
        for seat, colony in enumerate(self.colonies):
            if colony.held >> square & 1:
                return seat
        return None

    def squares(self, seat: SeatNumber) -> list[Square]:
        """Return the squares that a seat holds."""
        return list(squares_in(self.colonies[seat].held))

    def population(self, seat: SeatNumber) -> int:
        """Return how many ants a seat has."""
        return sum(self.ants[square] for square in self.squares(seat))

    def rivals(self) -> list[SeatNumber]:
        """Return the other seats that are still in the game."""
        return [
            seat for seat, colony in enumerate(self.colonies) if colony.alive and seat != self.seat
        ]

    def occupied(self) -> Mask:
        """Return the squares that have ants on them."""
        mask = 0
        for colony in self.colonies:
            mask |= colony.held
        return mask

    def sites(self) -> list[Square]:
        """Return the squares on which this seat's ants may hatch."""
        held = self.colonies[self.seat].held
        blocked = self.occupied() | self.yard.slab
        return list(squares_in(nest.hatching_sites(held, blocked)))

    def front(self) -> list[Square]:
        """Return this seat's squares that touch an enemy stack."""
        held = self.colonies[self.seat].held
        enemies = self.occupied() ^ held
        return list(squares_in(held & beside(enemies)))

    def brood(self, cards: Sequence[Card], tokens: Sequence[int] = (0, 0, 0)) -> int:
        """Return how many ants a Forage, a Dig and a Breed card would hatch now."""
        return min(nest.meld_totals(cards, tokens, self.rain))

    def fighters(self, square: Square) -> list[Card]:
        """Return the hand's Fight cards that the stack on a square may play, lowest first."""
        ants = self.ants[square]
        return [card for card in self.cards(Kind.FIGHT) if card.level <= ants]

    def attacks(self) -> list[Attack]:
        """Return every attack that this seat may make now."""
        if self.attack is not None:  # a long fight stays between the same two stacks
            source = self.attack.source
            return [Attack(source, self.attack.target, card) for card in self.fighters(source)]
        cards = self.cards(Kind.FIGHT)
        if not cards:
            return []
        held = self.colonies[self.seat].held
        enemies = self.occupied() ^ held
        attacks = []
        for source in squares_in(held & beside(enemies)):
            for card in cards:
                if card.level > self.ants[source]:
                    break
                for target in NEIGHBOURS[source]:
                    if enemies >> target & 1:
                        attacks.append(Attack(source, target, card))
        return attacks

    def payments(self) -> list[Card]:
        """Return the hand's cards that would pay for the pending offer, cheapest first."""
        if self.offer is None:
            return []
        return [card for card in self.hand if self.offer.paid_by(card)]

    def steps(self) -> list[tuple[int, int]]:
        """Return every step that one of this seat's ants could march, as (source, target)."""
        held = self.colonies[self.seat].held
        blocked = (self.occupied() ^ held) | self.yard.slab
        steps = []
        for source in squares_in(held):
            for target in NEIGHBOURS[source]:
                if not blocked >> target & 1:
                    steps.append((source, target))
        return steps


def view_of(state: State, seat: SeatNumber) -> View:
    """Return what a seat may know of a state.

    This runs for every decision, and passing the fields by keyword slows `simulate` noticeably.
    So `fields` must follow the order of `View`.
    """
    hand = () if seat == NOBODY else tuple(state.colonies[seat].hand)
    colonies = []
    for colony in state.colonies:
        colonies.append(ColonyView(colony.held, len(colony.hand), colony.tokens, colony.alive))
    may_see_offer = seat in (state.turn, state.asked)
    fields = (
        seat,
        hand,
        tuple(colonies),
        tuple(state.ants),
        tuple(state.food),
        state.yard,
        len(state.deck),
        tuple(state.discard),
        state.rain is not None,  # rain
        state.options,
        state.first,
        state.round,
        state.turn,
        state.phase,
        state.ask,
        state.asked,
        worker.MAX_OFFERS_PER_TURN - state.offers,  # offers_left
        state.called,
        state.offer if may_see_offer else None,
        state.attack,
        state.winners,
        state.rain,  # rain_seat
        state.refusals,
        state.overrun,
        state.melded,
    )
    return View._make(fields)


def as_seen_by(event: Event, seats: Container[int]) -> Event:
    """Return an event without the cards that none of these seats saw."""
    match event:
        case Drew() if event.seat not in seats:
            return event._replace(cards=())
        case Offered() if event.seat not in seats and event.rival not in seats:
            return event._replace(offer=None)
        case Traded() if event.seat not in seats and event.rival not in seats:
            return event._replace(payment=None)
    return event
