"""The forty cards: one of each kind and level."""

from enum import IntEnum

HAND_LIMIT = 7


class Kind(IntEnum):
    """The suit of a card."""

    FORAGE = 0
    DIG = 1
    BREED = 2
    FIGHT = 3

    def __str__(self) -> str:
        return self.name.title()


# For each kind, the titles of levels 1 to 10.
_TITLES = (
    "Crumbs,Sap,Cookie,Scouts,Snail,Aphids,Apple,Lunchmeat,Dead Mouse,Dead Bird",
    "Soil,Burrow,Ant Trail,Build,Complex,Tunnels,Workers,Chambers,Mound,Ant Hill",
    "Pheromones,Eggs,Larvae,Metamorphosis,Juveniles,Nurses,Drones,Reproduction,Nursery,Queen",
    "Intruders,Attack,Bite,Soldiers,Defenders,March,Mandibles,Stingers,Swarm,Army Ants",
)


class Card(int):
    """A playing card, with a kind, a level from 1 to 10, and a title.

    It is also a number from 0 to 39, so a sorted hand runs by kind and then by level.
    """

    kind: Kind
    level: int
    title: str

    def __new__(cls, number: int) -> "Card":
        if not 0 <= number < 40:
            raise ValueError(f"There is no card number {number}.")
        card = super().__new__(cls, number)
        card.kind = Kind(number // 10)
        card.level = number % 10 + 1
        card.title = _TITLES[card.kind].split(",")[card.level - 1]
        return card

    @staticmethod
    def of(kind: Kind, level: int) -> "Card":
        """Return the card of this kind and level."""
        if not 1 <= level <= 10:
            raise ValueError(f"Cards have levels 1 to 10, not {level}.")
        return DECK[kind * 10 + level - 1]

    def __reduce__(self) -> tuple[object, ...]:
        return Card.of, (self.kind, self.level)  # copying or unpickling gives the same object

    def __bool__(self) -> bool:
        return True  # otherwise `if card:` would miss Crumbs, which is number 0

    def __repr__(self) -> str:
        return f"{self.kind.name.lower()} {self.level}"


DECK = tuple(Card(number) for number in range(40))
