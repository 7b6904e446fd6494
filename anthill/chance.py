"""The game's only source of randomness. docs/protocol.md specifies it, byte for byte."""

from hashlib import sha256

_BLOCK_BYTES = 32
# Indexed by bound: the largest multiple of the bound that is at most 256. `below` skips any byte
# of that value or more, because taking its remainder would favour low numbers.
_REJECTION_THRESHOLDS = [0, *(256 - 256 % bound for bound in range(1, 257))]


def seed_from(number: int) -> bytes:
    """Turn a number, such as the value of `--seed`, into a 32-byte seed."""
    return sha256(b"anthill seed %d" % number).digest()


class Chance:
    """A seeded random number generator that gives the same dice on every machine.

    It reads a stream of bytes, in which each block is SHA-256 of the seed and the block's number.
    `position` is how many bytes of the stream have been used.
    """

    __slots__ = ("_block", "position", "seed")

    def __init__(self, seed: bytes) -> None:
        self.seed = seed
        self.position = 0
        self._block = b""

    def mixed_with(self, link: bytes) -> "Chance":
        """Return a new stream, which cannot be predicted without both this seed and `link`.

        In a network game every player knows the seed, and could work out the dice to come. So each
        turn a player reveals a *link*, the next value of a hash chain that they committed to
        earlier, and it is mixed in here.

        The new stream does not depend on `position`, so that a player cannot change a later turn's
        dice by choosing a move that uses more or fewer random bytes.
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
            if byte < _REJECTION_THRESHOLDS[bound]:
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
