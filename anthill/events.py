"""Reports of what happened in a game, for logs and screens. No rule reads them."""

from enum import StrEnum
from typing import NamedTuple

from anthill.actions import Ask, Attack, March, Meld, Offer, SeatNumber
from anthill.board import Square
from anthill.cards import Card

Tokens = tuple[int, int, int]  # Food, Dig, Breed


class Ending(StrEnum):
    """The reason that a game ended."""

    SURVIVAL = "survival"
    ROUNDS = "rounds"
    CALLED = "called"
    MERCY = "mercy"


class TurnBegan(NamedTuple):
    """A seat's turn began."""

    seat: SeatNumber
    round: int


class Drew(NamedTuple):
    """A seat drew cards."""

    seat: SeatNumber
    number: int
    cards: tuple[Card, ...]  # the cards drawn; empty when shown to another seat


class Shuffled(NamedTuple):
    """The discard pile became the new deck, of `number` cards."""

    number: int


class Discarded(NamedTuple):
    """A seat discarded down to the hand limit."""

    seat: SeatNumber
    cards: tuple[Card, ...]


class Offered(NamedTuple):
    """A seat offered a rival a trade or a gift."""

    seat: SeatNumber
    rival: SeatNumber
    offer: Offer | None  # None for the seats outside the trade


class Traded(NamedTuple):
    """A rival accepted an offer. `gave` and `got` count the offering seat's cards."""

    seat: SeatNumber
    rival: SeatNumber
    gave: int
    got: int
    payment: Card | None  # None for the seats outside the trade


class Declined(NamedTuple):
    """A seat declined a trade, a proposal to end the game, or to move in after an attack."""

    seat: SeatNumber
    ask: Ask


class Called(NamedTuple):
    """A seat proposed to end the game and score it."""

    seat: SeatNumber


class Gained(NamedTuple):
    """A colony gained tokens."""

    seat: SeatNumber
    tokens: Tokens
    squares: tuple[int, ...] = ()  # the squares that yielded the tokens, if any did


class Rolled(NamedTuple):
    """A seat rolled the d20 on the event table."""

    seat: SeatNumber
    roll: int


class FoodFell(NamedTuple):
    """An event dropped `amount` Food on each of these squares."""

    squares: tuple[int, ...]
    amount: int
    slabs: tuple[int, ...] = ()  # other squares that were rolled, on which the Food was lost


class Struck(NamedTuple):
    """A deadly event hit these squares. A `Killed` or `Spared` follows for each stack hit."""

    squares: tuple[int, ...]


class Killed(NamedTuple):
    """An event killed a whole stack."""

    seat: SeatNumber
    square: Square
    ants: int


class Spared(NamedTuple):
    """The `grace` house rule saved a colony's last stack from an event."""

    seat: SeatNumber
    square: Square


class RainStopped(NamedTuple):
    """The Rain that this seat rolled has stopped."""

    seat: SeatNumber


class Attacked(NamedTuple):
    """A seat attacked a rival, who has not yet chosen whether to defend."""

    seat: SeatNumber
    rival: SeatNumber
    attack: Attack


class Fought(NamedTuple):
    """An attack was resolved: `killed` defenders and `lost` attackers died."""

    seat: SeatNumber
    rival: SeatNumber
    attack: Attack
    answer: Card | None  # the defender's card, if they played one
    killed: int
    lost: int


class Overran(NamedTuple):
    """An attack cleared further stacks behind its target, under the `overrun` house rule."""

    seat: SeatNumber
    rival: SeatNumber
    stacks: tuple[tuple[Square, int], ...]  # each square, and the ants that died on it


class MovedIn(NamedTuple):
    """An attacker moved one ant into each of these cleared squares."""

    seat: SeatNumber
    squares: tuple[Square, ...]  # more than one only after an overrun
    emptied: Square | None = None  # the attacker's square, if its last ant moved in


class Marched(NamedTuple):
    """A seat spent a Fight card to move ants, under the `march` house rule."""

    seat: SeatNumber
    march: March


class Hatched(NamedTuple):
    """A seat played a meld and hatched `ants` ants."""

    seat: SeatNumber
    meld: Meld
    ants: int


class Regrouped(NamedTuple):
    """A seat that did not meld is about to draw cards, under the `regroup` house rule."""

    seat: SeatNumber


class OpenedLarder(NamedTuple):
    """A seat spent spare Food on cards, under the `larder` house rule."""

    seat: SeatNumber
    food: int  # the Food tokens paid; a `Drew` event follows with the cards


class Eliminated(NamedTuple):
    """A colony went out of the game."""

    seat: SeatNumber
    conceded: bool


class Ended(NamedTuple):
    """The game ended."""

    winners: tuple[int, ...]
    ending: Ending
    squares: tuple[int, ...]  # the number of squares that each seat holds


Event = (
    TurnBegan | Drew | Shuffled | Discarded | Offered | Traded | Declined | Called | Gained
    | Rolled | FoodFell | Struck | Killed | Spared | RainStopped | Attacked | Fought | MovedIn
    | Overran | Marched | Hatched | Regrouped | OpenedLarder | Eliminated | Ended
)  # fmt: skip
