"""Dice chains, which give each turn fresh randomness, so that no saved game reveals future dice.

Each player has *dice chains*. A chain is a secret, hashed again and again. Each value is a *link*,
and the links are revealed backwards:

    secret -> hash -> ... -> revealed second -> revealed first -> the chain's *end*

The end of each player's first chain is published in the game's agreed settings (`Terms`). Once a
turn, just before its dice are rolled, the player who moves reveals their next link, in the entry
for their `Discard` action. Everyone checks that it hashes to the value before, and the engine mixes
it into the seed. Nobody else can work a link out beforehand, and its owner cannot choose it, since
only one value has the right hash. docs/protocol.md specifies the bytes.
"""

import hmac
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import Self

from net.errors import ProtocolError
from net.protocol.wire.keys import Key

CHAIN_LINKS = 128  # the links in one chain; changing it would invalidate saved games
LINK_BYTES = 32


@dataclass(frozen=True, slots=True)
class Reveal:
    """One link (hash value) of a dice chain, as an entry of the game's move log carries it.

    A chain's first reveal also publishes the end of the next chain, 128 reveals before that chain
    is used. So its owner cannot try out new chains until one gives good dice.
    """

    link: bytes
    next_end: bytes = b""

    def __post_init__(self) -> None:
        if len(self.link) != LINK_BYTES or len(self.next_end) not in (0, LINK_BYTES):
            raise ValueError(f"a link of a dice chain has {LINK_BYTES} bytes")


@dataclass(frozen=True, slots=True)
class SecretChains:
    """One player's dice chains for one game, which only the holder of the key can work out.

    The chains are derived from the key and from `share`, the player's random contribution to the
    game's seed. The key alone would give the same chains again in a rematch, which keeps the keys.
    The game's id cannot replace the share, because the host chooses the id and could reuse one.
    """

    key: Key
    share: bytes

    def end(self, chain: int = 0) -> bytes:
        """Return the last hash of chain number `chain`. Publishing it commits the player."""
        return self._value(chain, CHAIN_LINKS)

    def reveal(self, revealed_count: int) -> Reveal:
        """Return what the player reveals next, having revealed this many links."""
        chain, place = divmod(revealed_count, CHAIN_LINKS)
        link = self._value(chain, CHAIN_LINKS - 1 - place)
        if place == 0:
            return Reveal(link, self.end(chain + 1))
        return Reveal(link)

    def _value(self, chain: int, steps: int) -> bytes:
        """Return the secret start of a chain, hashed this many times."""
        label = b"dice chain" + self.share + chain.to_bytes(8)
        value = hmac.digest(self.key.secret, label, "sha256")
        for _ in range(steps):
            value = _hash_once(self.key.public, value)
        return value


@dataclass(frozen=True, slots=True)
class PublicChain:
    """What a record knows of one player's dice chains: enough to check their next link."""

    public: bytes  # the player's key
    tip: bytes  # what the next link must hash to
    next_end: bytes = b""  # the end of the chain that follows this one
    revealed: int = 0  # how many links the player has revealed, over all of their chains

    def after(self, reveal: Reveal) -> Self:
        """Return the chain after this reveal, or raise ProtocolError if its link is not next."""
        if _hash_once(self.public, reveal.link) != self.tip:
            raise ProtocolError("a move reveals the wrong link of its author's dice chain")
        place = self.revealed % CHAIN_LINKS
        is_first_link = place == 0
        if bool(reveal.next_end) != is_first_link:
            raise ProtocolError("a dice chain's first link, and no other, brings the next chain")
        next_end = reveal.next_end or self.next_end
        tip = reveal.link
        if place == CHAIN_LINKS - 1:
            tip = next_end
        return replace(self, tip=tip, next_end=next_end, revealed=self.revealed + 1)


def _hash_once(public: bytes, value: bytes) -> bytes:
    # The key is hashed in, so that nobody can adopt a rival's chain as their own.
    return sha256(b"link" + public + value).digest()
