"""What happened. Events are for logs and screens: no rule reads them."""

from enum import StrEnum
from typing import NamedTuple

from anthill.actions import Ask, Attack, March, Meld, Offer
from anthill.cards import Card

Tokens = tuple[int, int, int]  # Food, Dig, Breed


class Ending(StrEnum):
    SURVIVAL = "survival"
    ROUNDS = "rounds"
    CALLED = "called"


class TurnBegan(NamedTuple):
    seat: int
    round: int


class Drew(NamedTuple):
    seat: int
    number: int
    cards: tuple[Card, ...]  # empty for other seats


class Shuffled(NamedTuple):
    number: int


class Discarded(NamedTuple):
    seat: int
    cards: tuple[Card, ...]


class Offered(NamedTuple):
    seat: int
    rival: int
    offer: Offer | None  # None for the seats outside the trade


class Traded(NamedTuple):
    seat: int
    rival: int
    gave: int
    got: int
    payment: Card | None  # None for the seats outside the trade


class Declined(NamedTuple):
    seat: int
    ask: Ask


class Called(NamedTuple):
    seat: int


class Gained(NamedTuple):
    seat: int
    tokens: Tokens
    squares: tuple[int, ...] = ()  # where they came from, if from the board


class Rolled(NamedTuple):
    seat: int
    roll: int


class FoodFell(NamedTuple):
    squares: tuple[int, ...]
    amount: int


class Struck(NamedTuple):
    squares: tuple[int, ...]


class Killed(NamedTuple):
    seat: int
    square: int
    ants: int


class Spared(NamedTuple):
    seat: int
    square: int


class RainStopped(NamedTuple):
    seat: int


class Attacked(NamedTuple):
    seat: int
    rival: int
    attack: Attack


class Fought(NamedTuple):
    seat: int
    rival: int
    attack: Attack
    answer: Card | None
    killed: int
    lost: int


class MovedIn(NamedTuple):
    seat: int
    square: int


class Marched(NamedTuple):
    seat: int
    march: March


class Hatched(NamedTuple):
    seat: int
    meld: Meld
    ants: int


class Eliminated(NamedTuple):
    seat: int
    conceded: bool


class Ended(NamedTuple):
    winners: tuple[int, ...]
    ending: Ending
    squares: tuple[int, ...]  # each seat's


Event = (
    TurnBegan | Drew | Shuffled | Discarded | Offered | Traded | Declined | Called | Gained
    | Rolled | FoodFell | Struck | Killed | Spared | RainStopped | Attacked | Fought | MovedIn
    | Marched | Hatched | Eliminated | Ended
)  # fmt: skip
