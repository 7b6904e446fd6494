"""The complete state of a game, and the basic changes that the phases make to it."""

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
    """A part of a turn, or the set-up before the first turn."""

    SETUP = "setup"
    WORKER = "worker"
    EVENT = "event"
    FIGHT = "fight"
    NEST = "nest"
    SCOUT = "scout"


class Refusal(NamedTuple):
    """A note that `rival` has declined `times` offers in a row from `seat`, the last in `round`."""

    seat: SeatNumber
    rival: SeatNumber
    times: int
    round: int


@dataclass(slots=True)
class Colony:
    """One seat's pieces: its squares, its cards and its tokens."""

    held: Mask = 0  # a bitmask of the squares that it has ants on
    hand: list[Card] = field(default_factory=list)  # kept sorted
    tokens: Tokens = (0, 0, 0)
    alive: bool = True


@dataclass(slots=True)
class State:
    """Everything about a game at one moment, hidden cards and future dice included.

    The modules in `anthill.phases` change it in place. Bots and screens get a `View` instead.
    """

    options: Options
    chance: Chance
    colonies: list[Colony]
    yard: Yard = field(default_factory=Yard)
    ants: list[int] = field(default_factory=lambda: [0] * 64)  # the ants on each square
    food: list[int] = field(default_factory=lambda: [0] * 64)  # the Food lying on each square
    fed: Mask = 0  # a bitmask of the squares that have food; derived from `food`, so not hashed
    # Both piles stay sorted and a draw picks at random, so there is no order to leak.
    deck: list[Card] = field(default_factory=lambda: list(DECK))
    discard: list[Card] = field(default_factory=list)
    rain: int | None = None  # the seat whose next turn stops the Rain; None if it is not raining
    first: int = 0  # the seat that begins each round
    round: int = 0
    turn: SeatNumber = 0  # whose turn it is
    phase: Phase = Phase.SETUP
    ask: Ask | None = None  # the decision that the game is waiting for
    asked: SeatNumber = 0  # the seat that must make it
    offers: int = 0  # how many trade offers have been made this turn
    called: bool = False  # whether ending the game has been proposed this turn
    offer: Offer | None = None  # the offer that awaits an answer
    attack: Attack | None = None  # the attack in progress
    overrun: tuple[Square, ...] = ()  # the squares that the attack has cleared beyond its target
    melded: bool = False  # whether this turn had a meld; its Scout phase resets this
    winners: tuple[int, ...] | None = None
    # No rule reads these three, and they are not hashed.
    quiet: bool = False  # if set, no events are made, which speeds up simulations
    events: list[Event] = field(default_factory=list)  # what the latest move has led to
    refusals: tuple[Refusal, ...] = ()  # declined offers, which the `expert` bot remembers

    def copy(self) -> "State":
        """Return a copy that shares nothing mutable with this state."""
        colonies = [
            Colony(
                held=colony.held, hand=colony.hand.copy(), tokens=colony.tokens, alive=colony.alive
            )
            for colony in self.colonies
        ]
        return replace(
            self,
            chance=copy(self.chance),
            colonies=colonies,
            ants=self.ants.copy(),
            food=self.food.copy(),
            deck=self.deck.copy(),
            discard=self.discard.copy(),
            events=self.events.copy(),
        )

    def emit(self, event: Callable[[*Fields], Event], *fields: *Fields) -> None:
        """Record an event, given as its class and fields so that a quiet game never builds it."""
        if not self.quiet:
            self.events.append(event(*fields))

    def wait_for(self, seat: SeatNumber, ask: Ask) -> None:
        """Pause the game until `seat` makes this decision."""
        self.asked = seat
        self.ask = ask

    def living(self) -> list[SeatNumber]:
        """Return the seats that are still in the game."""
        return [seat for seat, colony in enumerate(self.colonies) if colony.alive]

    def owner(self, square: Square) -> SeatNumber | None:
        """Return the seat that has ants on a square, if any."""
        for seat, colony in enumerate(self.colonies):
            if colony.held >> square & 1:
                return seat
        return None

    def occupied(self) -> Mask:
        """Return the squares that have ants on them."""
        mask = 0
        for colony in self.colonies:
            mask |= colony.held
        return mask

    def add_ants(self, seat: SeatNumber, square: Square, ants: int) -> None:
        """Put ants on a square, which must be empty or already the seat's."""
        self.ants[square] += ants
        self.colonies[seat].held |= 1 << square

    def remove_ants(self, seat: SeatNumber, square: Square, limit: int) -> int:
        """Take up to `limit` ants off a stack, and return how many went."""
        ants = min(limit, self.ants[square])
        self.ants[square] -= ants
        if not self.ants[square]:
            self.colonies[seat].held &= ~(1 << square)
        return ants

    def gain(self, seat: SeatNumber, tokens: Tokens, squares: tuple[int, ...] = ()) -> None:
        """Give a colony tokens. `squares` says where on the board they came from, if anywhere."""
        colony = self.colonies[seat]
        food, dig, breed = colony.tokens
        colony.tokens = (food + tokens[0], dig + tokens[1], breed + tokens[2])
        self.emit(Gained, seat, tokens, squares)

    def draw(self, seat: SeatNumber, number: int) -> None:
        """Draw up to `number` cards. When the deck runs out, the discard pile replaces it."""
        drawn = []
        for _ in range(number):
            if not self.deck:
                if not self.discard:
                    break
                self.deck = self.discard
                self.discard = []
                self.emit(Shuffled, len(self.deck))
            index = self.chance.below(len(self.deck))
            drawn.append(self.deck.pop(index))
        hand = self.colonies[seat].hand
        hand += drawn
        hand.sort()
        self.emit(Drew, seat, len(drawn), tuple(drawn))

    def check_holds(self, seat: SeatNumber, cards: Sequence[Card]) -> None:
        """Raise IllegalActionError unless these are different cards, all in the seat's hand."""
        hand = self.colonies[seat].hand
        for card in cards:
            if not isinstance(card, Card) or card not in hand:
                raise IllegalActionError(f"You do not hold {card}.")
        if len(cards) > 1 and len(set(cards)) < len(cards):
            raise IllegalActionError("There is only one of each card.")

    def move_cards(self, seat: SeatNumber, cards: Sequence[Card], pile: list[Card]) -> None:
        """Move cards from a seat's hand to a sorted pile, which may be another hand."""
        hand = self.colonies[seat].hand
        for card in cards:
            hand.remove(card)
            insort(pile, card)


def check_square(square: Square) -> None:
    """Raise IllegalActionError unless this is the number of a square."""
    if not isinstance(square, int) or not 0 <= square < 64:
        raise IllegalActionError("That square is not on the board.")
