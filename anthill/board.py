"""The board, called the yard: its squares, their neighbours and their terrain.

A square is a number: `a1` is 0, `b1` is 1 and `h8` is 63. A set of squares is a
64-bit mask, so "all squares next to these" is four shifts.
"""

from enum import StrEnum
from functools import cache, lru_cache
from typing import NamedTuple

Square = int
Mask = int  # a set of squares, as a bitmask in which bit n is square n

SQUARES = range(64)
EVERYWHERE = (1 << 64) - 1
# These masks keep a sideways shift from wrapping around the edge of the board.
_COLUMN_A = 0x0101010101010101
_NOT_A = EVERYWHERE ^ _COLUMN_A
_NOT_H = EVERYWHERE ^ (_COLUMN_A << 7)
_NAMES = [column + row for row in "12345678" for column in "abcdefgh"]


class Terrain(StrEnum):
    """A kind of special square.

    A slab is concrete, on which no ant can stand. The other three are called *spots*, and pay
    their holder each turn: a Food token (Sweet), a Dig token (Dry) or a card (Covered).
    """

    SWEET = "sweet"
    SLAB = "slab"
    DRY = "dry"
    COVERED = "covered"


class Yard(NamedTuple):
    """The terrain of one game, as a mask for each kind. It never changes after set-up."""

    sweet: Mask = 0
    slab: Mask = 0
    dry: Mask = 0
    covered: Mask = 0

    def at(self, square: Square) -> Terrain | None:
        """Return the terrain on a square, or None for plain ground."""
        for terrain, mask in zip(_TERRAINS, self, strict=True):
            if mask >> square & 1:
                return terrain
        return None


_TERRAINS = tuple(Terrain)


def square_name(square: Square) -> str:
    """Return a square's name, such as `"a1"` for 0."""
    return _NAMES[square]


def parse_square(name: str) -> int:
    """Return the square with this name, such as 0 for `"a1"`, or raise ValueError."""
    if name.lower() not in _NAMES:
        raise ValueError(f"{name!r} is not a square: they run from a1 to h8.")
    return _NAMES.index(name.lower())


def opposite(square: Square) -> Square:
    """Return the square that is opposite through the board's centre, such as h8 for a1."""
    return SQUARES[-1] - square


def beside(mask: Mask) -> Mask:
    """Return the squares that share an edge with any square of `mask`."""
    vertical = (mask << 8) | (mask >> 8)
    horizontal = ((mask & _NOT_H) << 1) | ((mask & _NOT_A) >> 1)
    return (vertical | horizontal) & EVERYWHERE


@lru_cache(maxsize=4096)  # a colony's squares change far less often than they are listed
def squares_in(mask: Mask) -> tuple[Square, ...]:
    """Return the squares of a mask, in ascending order."""
    squares = []
    while mask:
        lowest_bit = mask & -mask
        squares.append(lowest_bit.bit_length() - 1)
        mask ^= lowest_bit
    return tuple(squares)


def is_connected(mask: Mask) -> bool:
    """Return whether an ant could walk between any two of these squares without leaving them."""
    reached = mask & -mask  # the lowest square
    while True:
        wider = (reached | beside(reached)) & mask
        if wider == reached:
            return reached == mask
        reached = wider


# For each square, the squares that share an edge with it.
NEIGHBOURS = tuple(squares_in(beside(1 << square)) for square in SQUARES)


@cache
def squares_beyond(source: Square, target: Square) -> tuple[Square, ...]:
    """Return the squares behind `target`, seen from its neighbour `source`, out to the edge."""
    following = 2 * target - source  # one more step in the same direction
    if following not in NEIGHBOURS[target]:
        return ()
    return (following, *squares_beyond(target, following))
