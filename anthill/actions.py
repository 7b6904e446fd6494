"""The decisions that a seat can be asked to make, and the actions that answer them."""

from dataclasses import dataclass
from enum import StrEnum

from anthill.board import Square
from anthill.cards import Card, Kind

SeatNumber = int  # a player's index, counted from 0 in the order of play


class IllegalActionError(ValueError):
    """Raised for an action that the rules forbid. The game is left unchanged.

    The message gives the reason, worded for a player.
    """


class Ask(StrEnum):
    """The decision that the game waits for. `Concede` answers any of them."""

    WORK = "work"  # Offer, Call or Discard
    TRADE = "trade"  # Accept or Pass
    CALL = "call"  # Accept or Pass
    FIGHT = "fight"  # Attack, March or Pass
    DEFEND = "defend"  # Defend or Pass
    PRESS = "press"  # Attack again, in a long fight, or Pass
    MOVE_IN = "move-in"  # Accept or Pass
    NEST = "nest"  # Meld or Pass


@dataclass(frozen=True, slots=True)
class Pass:
    """Decline: no attack, no defence, no meld, no deal."""


@dataclass(frozen=True, slots=True)
class Accept:
    """Accept a trade, agree to end the game, or move into a cleared square.

    `card` is the payment, for a trade that asks for one.
    """

    card: Card | None = None


@dataclass(frozen=True, slots=True)
class Discard:
    """End the Worker phase, with exactly the cards that are over the limit."""

    cards: tuple[Card, ...] = ()


@dataclass(frozen=True, slots=True)
class Offer:
    """Offer cards as a gift, or for one card of `kind` and at least `level`."""

    rival: SeatNumber
    cards: tuple[Card, ...]
    kind: Kind | None = None
    level: int = 1

    def paid_by(self, card: Card) -> bool:
        """Return whether `card` is one that this offer asks for."""
        return card.kind == self.kind and card.level >= self.level


@dataclass(frozen=True, slots=True)
class Attack:
    """Attack the enemy stack on `target` from the adjacent `source`, with a Fight card."""

    source: Square
    target: Square
    card: Card


@dataclass(frozen=True, slots=True)
class Defend:
    """Answer an attack with a Fight card."""

    card: Card


@dataclass(frozen=True, slots=True)
class March:
    """Spend a Fight card to move ants, under the `march` house rule.

    Each step moves one ant, and names the square that it leaves and the square that it enters.
    """

    card: Card
    steps: tuple[tuple[int, int], ...]


@dataclass(frozen=True, slots=True)
class Meld:
    """Play a Forage, a Dig and a Breed card to hatch a brood of ants.

    `cards` is (Forage, Dig, Breed), and `tokens` counts the (Food, Dig, Breed) tokens added to
    them. Each of `places` is a square and the number of new ants put on it.
    """

    cards: tuple[Card, Card, Card]
    tokens: tuple[int, int, int] = (0, 0, 0)
    places: tuple[tuple[int, int], ...] = ()


@dataclass(frozen=True, slots=True)
class Call:
    """Propose to stop now and score the game."""


@dataclass(frozen=True, slots=True)
class Concede:
    """Give up the game. The conceding seat's ants are taken off the board."""


Action = Pass | Accept | Discard | Offer | Attack | Defend | March | Meld | Call | Concede
