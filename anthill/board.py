"""The backyard.

A square is a number: `a1` is 0, `b1` is 1 and `h8` is 63. A set of squares is a
64-bit mask, so "all squares next to these" is four shifts.
"""

from enum import StrEnum
from functools import cache, lru_cache
from operator import getitem
from typing import NamedTuple

Square = int
Mask = int  # a set of squares

SQUARES = range(64)
EVERYWHERE = (1 << 64) - 1
_COLUMN_A = 0x0101010101010101
_NOT_A = EVERYWHERE ^ _COLUMN_A
_NOT_H = EVERYWHERE ^ (_COLUMN_A << 7)
_NAMES = [column + row for row in "12345678" for column in "abcdefgh"]


class Terrain(StrEnum):
    SWEET = "sweet"
    SLAB = "slab"
    DRY = "dry"
    COVERED = "covered"


class Yard(NamedTuple):
    """The terrain of one game, as masks. It never changes after set-up."""

    sweet: Mask = 0
    slab: Mask = 0
    dry: Mask = 0
    covered: Mask = 0

    def at(self, square: Square) -> Terrain | None:
        for terrain, mask in zip(_TERRAINS, self, strict=True):
            if mask >> square & 1:
                return terrain
        return None


_TERRAINS = tuple(Terrain)


def square_name(square: Square) -> str:
    """`0` is `"a1"`."""
    return _NAMES[square]


def parse_square(name: str) -> int:
    """`"a1"` is `0`. Raises ValueError for anything that is not a square."""
    if name.lower() not in _NAMES:
        raise ValueError(f"{name!r} is not a square: they run from a1 to h8.")
    return _NAMES.index(name.lower())


def beside(mask: Mask) -> Mask:
    """The squares that share an edge with any of these."""
    return (mask << 8 | mask >> 8 | (mask & _NOT_H) << 1 | (mask & _NOT_A) >> 1) & EVERYWHERE


# For a colony's own squares, which change far less often than they are asked about.
around = lru_cache(maxsize=256)(beside)


def _row(first: int) -> list[bytes]:
    """The squares that each of a row's 256 masks stands for."""
    table = [b""]
    for square in range(first, first + 8):
        table += [squares + bytes([square]) for squares in table]
    return table


_ROWS = [_row(first) for first in range(0, 64, 8)]


@lru_cache(maxsize=4096)  # a colony's squares change far less often than they are listed
def squares_in(mask: Mask) -> tuple[Square, ...]:
    rows = mask.to_bytes(8, "little")  # a byte for each
    return tuple(b"".join(map(getitem, _ROWS, rows)))


def connected(mask: Mask) -> bool:
    """Whether an ant could walk between any two of these squares."""
    reached = mask & -mask
    while (wider := (reached | beside(reached)) & mask) != reached:
        reached = wider
    return reached == mask


NEIGHBOURS = tuple(squares_in(beside(1 << square)) for square in SQUARES)


@cache
def beyond(source: Square, target: Square) -> tuple[Square, ...]:
    """The squares after `target`, in a straight line from its neighbour `source` to the edge."""
    following = 2 * target - source
    return (following, *beyond(target, following)) if following in NEIGHBOURS[target] else ()
