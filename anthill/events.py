"""What happened. Events are for logs and screens: no rule reads them."""

from enum import StrEnum
from typing import NamedTuple

from anthill.actions import Ask, Attack, March, Meld, Offer, SeatNumber
from anthill.board import Square
from anthill.cards import Card

Tokens = tuple[int, int, int]  # Food, Dig, Breed


class Ending(StrEnum):
    SURVIVAL = "survival"
    ROUNDS = "rounds"
    CALLED = "called"
    MERCY = "mercy"


class TurnBegan(NamedTuple):
    seat: SeatNumber
    round: int


class Drew(NamedTuple):
    seat: SeatNumber
    number: int
    cards: tuple[Card, ...]  # empty for other seats


class Shuffled(NamedTuple):
    number: int


class Discarded(NamedTuple):
    seat: SeatNumber
    cards: tuple[Card, ...]


class Offered(NamedTuple):
    seat: SeatNumber
    rival: SeatNumber
    offer: Offer | None  # None for the seats outside the trade


class Traded(NamedTuple):
    seat: SeatNumber
    rival: SeatNumber
    gave: int
    got: int
    payment: Card | None  # None for the seats outside the trade


class Declined(NamedTuple):
    seat: SeatNumber
    ask: Ask


class Called(NamedTuple):
    seat: SeatNumber


class Gained(NamedTuple):
    seat: SeatNumber
    tokens: Tokens
    squares: tuple[int, ...] = ()  # where they came from, if from the board


class Rolled(NamedTuple):
    seat: SeatNumber
    roll: int


class FoodFell(NamedTuple):
    squares: tuple[int, ...]
    amount: int


class Struck(NamedTuple):
    squares: tuple[int, ...]


class Killed(NamedTuple):
    seat: SeatNumber
    square: Square
    ants: int


class Spared(NamedTuple):
    seat: SeatNumber
    square: Square


class RainStopped(NamedTuple):
    seat: SeatNumber


class Attacked(NamedTuple):
    seat: SeatNumber
    rival: SeatNumber
    attack: Attack


class Fought(NamedTuple):
    seat: SeatNumber
    rival: SeatNumber
    attack: Attack
    answer: Card | None
    killed: int
    lost: int


class Overran(NamedTuple):
    seat: SeatNumber
    rival: SeatNumber
    stacks: tuple[tuple[Square, int], ...]  # beyond the target: each square, and its dead


class MovedIn(NamedTuple):
    seat: SeatNumber
    squares: tuple[Square, ...]  # more than one only after an overrun


class Marched(NamedTuple):
    seat: SeatNumber
    march: March


class Hatched(NamedTuple):
    seat: SeatNumber
    meld: Meld
    ants: int


class Regrouped(NamedTuple):
    seat: SeatNumber


class OpenedLarder(NamedTuple):
    seat: SeatNumber
    food: int  # paid for the cards that it draws next


class Eliminated(NamedTuple):
    seat: SeatNumber
    conceded: bool


class Ended(NamedTuple):
    winners: tuple[int, ...]
    ending: Ending
    squares: tuple[int, ...]  # each seat's


Event = (
    TurnBegan | Drew | Shuffled | Discarded | Offered | Traded | Declined | Called | Gained
    | Rolled | FoodFell | Struck | Killed | Spared | RainStopped | Attacked | Fought | MovedIn
    | Overran | Marched | Hatched | Regrouped | OpenedLarder | Eliminated | Ended
)  # fmt: skip
