"""The game's only source of randomness. docs/protocol.md specifies it, byte for byte."""

from hashlib import sha256

_BLOCK_BYTES = 32
# For each bound, the bytes from here up are skipped: they would favour low numbers.
_FAIR_BYTES = [0, *(256 - 256 % bound for bound in range(1, 257))]


def seed_from(number: int) -> bytes:
    """Turn a number, such as the value of `--seed`, into a 32-byte seed."""
    return sha256(b"anthill seed %d" % number).digest()


class Chance:
    """A seeded random number generator that gives the same dice on every machine.

    It reads a stream of bytes, in which each block is SHA-256 of the seed and the block's number.
    """

    __slots__ = ("_block", "position", "seed")

    def __init__(self, seed: bytes) -> None:
        self.seed = seed
        self.position = 0
        self._block = b""

    def mixed_with(self, link: bytes) -> "Chance":
        """Return a new stream, which cannot be predicted without both this seed and `link`.

        The position is left out, so that no move can shift the dice of a later turn.
        """
        return Chance(sha256(b"turn" + self.seed + link).digest())

    def below(self, bound: int) -> int:
        """Return a uniform number from 0 to `bound - 1`, for a bound of up to 256."""
        while True:
            offset = self.position % _BLOCK_BYTES
            if offset == 0:
                block_number = self.position // _BLOCK_BYTES
                self._block = sha256(self.seed + block_number.to_bytes(8)).digest()
            self.position += 1
            byte = self._block[offset]
            if byte < _FAIR_BYTES[bound]:
                return byte % bound

    def roll(self, sides: int) -> int:
        """Roll a die, and return a number from 1 to `sides`."""
        return self.below(sides) + 1

    def square(self) -> int:
        """Pick a random square: first its column, then its row."""
        column = self.below(8)
        row = self.below(8)
        return column + 8 * row

    def squares(self, count: int) -> tuple[int, ...]:
        """Pick `count` random squares, which may repeat."""
        return tuple([self.square() for _ in range(count)])
