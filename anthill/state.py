"""Everything that is true of a game, and the small changes that every phase makes to it."""

from bisect import insort
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import NamedTuple, TypeVarTuple

from anthill.actions import Ask, Attack, IllegalActionError, Offer, SeatNumber
from anthill.board import Mask, Square, Yard
from anthill.cards import DECK, Card
from anthill.chance import Chance
from anthill.events import Drew, Event, Gained, Shuffled, Tokens
from anthill.options import Options

Fields = TypeVarTuple("Fields")


class Phase(StrEnum):
    SETUP = "setup"
    WORKER = "worker"
    EVENT = "event"
    FIGHT = "fight"
    NEST = "nest"
    SCOUT = "scout"


class Refusal(NamedTuple):
    """A rival has declined a seat's last so many offers, most recently in this round."""

    seat: SeatNumber
    rival: SeatNumber
    times: int
    round: int


@dataclass(slots=True)
class Colony:
    held: Mask = 0
    hand: list[Card] = field(default_factory=list)  # kept sorted
    tokens: Tokens = (0, 0, 0)
    alive: bool = True


@dataclass(slots=True)
class State:
    options: Options
    chance: Chance
    colonies: list[Colony]
    yard: Yard = field(default_factory=Yard)
    ants: list[int] = field(default_factory=lambda: [0] * 64)
    food: list[int] = field(default_factory=lambda: [0] * 64)
    fed: Mask = 0  # the squares that have food; derived from `food`, so not hashed
    # Both piles stay sorted and a draw picks at random, so there is no order to leak.
    deck: list[Card] = field(default_factory=lambda: list(DECK))
    discard: list[Card] = field(default_factory=list)
    rain: int | None = None  # the seat whose next turn stops it
    first: int = 0
    round: int = 0
    turn: SeatNumber = 0
    phase: Phase = Phase.SETUP
    ask: Ask | None = None
    asked: SeatNumber = 0
    offers: int = 0  # made this turn
    called: bool = False  # proposed this turn
    offer: Offer | None = None
    attack: Attack | None = None
    overrun: tuple[Square, ...] = ()  # what that attack has cleared beyond its target
    melded: bool = False  # this turn, until its Scout phase
    winners: tuple[int, ...] | None = None
    # No rule reads these three, and they are not hashed.
    quiet: bool = False  # nobody will read the events, so none are made
    events: list[Event] = field(default_factory=list)  # since the last action
    refusals: tuple[Refusal, ...] = ()

    def copy(self) -> "State":
        return replace(
            self,
            chance=copy(self.chance),
            colonies=[Colony(c.held, c.hand.copy(), c.tokens, c.alive) for c in self.colonies],
            ants=self.ants.copy(),
            food=self.food.copy(),
            deck=self.deck.copy(),
            discard=self.discard.copy(),
            events=self.events.copy(),
        )

    def emit(self, event: Callable[[*Fields], Event], *fields: *Fields) -> None:
        if not self.quiet:
            self.events.append(event(*fields))

    def wait_for(self, seat: SeatNumber, ask: Ask) -> None:
        self.asked, self.ask = seat, ask

    def living(self) -> list[SeatNumber]:
        return [seat for seat, colony in enumerate(self.colonies) if colony.alive]

    def owner(self, square: Square) -> SeatNumber | None:
        for seat, colony in enumerate(self.colonies):
            if colony.held >> square & 1:
                return seat
        return None

    def occupied(self) -> Mask:
        mask = 0
        for colony in self.colonies:
            mask |= colony.held
        return mask

    def add_ants(self, seat: SeatNumber, square: Square, ants: int) -> None:
        self.ants[square] += ants
        self.colonies[seat].held |= 1 << square

    def remove_ants(self, seat: SeatNumber, square: Square, most: int) -> int:
        """Take up to `most` ants off a stack, and return how many went."""
        ants = min(most, self.ants[square])
        self.ants[square] -= ants
        if not self.ants[square]:
            self.colonies[seat].held &= ~(1 << square)
        return ants

    def gain(self, seat: SeatNumber, tokens: Tokens, squares: tuple[int, ...] = ()) -> None:
        colony = self.colonies[seat]
        food, dig, breed = colony.tokens
        colony.tokens = (food + tokens[0], dig + tokens[1], breed + tokens[2])
        self.emit(Gained, seat, tokens, squares)

    def draw(self, seat: SeatNumber, number: int) -> None:
        drawn, deck, hand = [], self.deck, self.colonies[seat].hand
        for _ in range(number):
            if not deck:
                if not self.discard:
                    break
                deck = self.deck = self.discard
                self.discard = []
                self.emit(Shuffled, len(deck))
            drawn.append(deck.pop(self.chance.below(len(deck))))
        hand += drawn
        hand.sort()
        self.emit(Drew, seat, len(drawn), tuple(drawn))

    def check_holds(self, seat: SeatNumber, cards: Sequence[Card]) -> None:
        hand = self.colonies[seat].hand
        for card in cards:
            if not isinstance(card, Card) or card not in hand:
                raise IllegalActionError(f"You do not hold {card}.")
        if len(cards) > 1 and len(set(cards)) < len(cards):
            raise IllegalActionError("There is only one of each card.")

    def move_cards(self, seat: SeatNumber, cards: Sequence[Card], pile: list[Card]) -> None:
        hand = self.colonies[seat].hand
        for card in cards:
            hand.remove(card)
            insort(pile, card)


def check_square(square: Square) -> None:
    if not isinstance(square, int) or not 0 <= square < 64:
        raise IllegalActionError("That square is not on the board.")
