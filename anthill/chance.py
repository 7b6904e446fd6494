"""The one source of randomness. docs/protocol.md specifies it, byte for byte."""

from hashlib import sha256

# For each bound, the bytes from here up are skipped: they would favour low numbers.
_FAIR_BYTES = [0, *(256 - 256 % bound for bound in range(1, 257))]


def seed_from(number: int) -> bytes:
    return sha256(b"anthill seed %d" % number).digest()


class Chance:
    """Dice cut from a stream of bytes: SHA-256 of the seed and a block number."""

    __slots__ = ("_block", "position", "seed")

    def __init__(self, seed: bytes) -> None:
        self.seed = seed
        self.position = 0
        self._block = b""

    def mixed_with(self, link: bytes) -> "Chance":
        """Return a new stream, which takes both this seed and the link to work out.

        The position is left out, so that no move can shift the dice of a later turn.
        """
        return Chance(sha256(b"turn" + self.seed + link).digest())

    def below(self, bound: int) -> int:
        """A fair number from 0 to `bound - 1`, for a bound up to 256."""
        while True:
            position = self.position
            self.position, place = position + 1, position % 32
            if not place:
                self._block = sha256(self.seed + (position // 32).to_bytes(8)).digest()
            byte = self._block[place]
            if byte < _FAIR_BYTES[bound]:
                return byte % bound

    def roll(self, sides: int) -> int:
        return self.below(sides) + 1

    def square(self) -> int:
        column = self.below(8)
        return column + 8 * self.below(8)

    def squares(self, count: int) -> tuple[int, ...]:
        return tuple([self.square() for _ in range(count)])
