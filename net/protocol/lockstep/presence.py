"""Who is here, and whom to dial. A player is here if any chain of links leads to them."""

from net.limits import ADDRESSES
from net.protocol.links.link import Link
from net.protocol.links.node import Node
from net.protocol.lockstep.gossip import Noticeboard
from net.protocol.record.notes import Address, Here

MEETING_SECONDS = 2.0  # for links to form, and for fresh notes to cross them


class Presence:
    def __init__(self, node: Node, board: Noticeboard, keys: tuple[bytes, ...]) -> None:
        self._node, self._board, self._keys = node, board, keys
        self.near: set[int] = set()
        self.here: set[int] = set()
        self.away: dict[int, float] = {}  # since when
        self._since = node.now
        self._met: set[int] = set()
        self._stale_until: dict[int, float] = {}
        self._answered: dict[Address, bytes] = {}

    def update(self) -> None:
        node, keys, me = self._node, self._keys, self._board.me
        self.near = {keys.index(link.key) for link in node.proven() if link.key in keys}
        self._board.post(Here(node.listening[:ADDRESSES], tuple(sorted(self.near))))
        # Someone who is just back vouches for nobody: our note of theirs may predate the cut.
        self._stale_until |= dict.fromkeys(self.away, node.now + MEETING_SECONDS)
        stale = {player for player, until in self._stale_until.items() if node.now < until}
        notes = {p: note for p, note in self._board.claims(Here).items() if p not in stale}
        here = self.near | ({me} if me is not None else set())
        for _ in keys:
            here |= {far for p in here if p in notes for far in notes[p].near if far < len(keys)}
        self.here = here
        self._met |= here
        patient = node.now - self._since < MEETING_SECONDS
        self.away = {
            player: self.away.get(player, node.now)
            for player in range(len(keys))
            if player not in here and (player in self._met or not patient)
        }

    def addresses(self, player: int) -> list[Address]:
        """Where a player has answered, or says that they listen."""
        note = self._board.claims(Here).get(player)
        answered = [a for a, key in self._answered.items() if key == self._keys[player]]
        return [*answered, *(note.addresses if note else ())]

    def wanted(self, players: set[int]) -> list[Address]:
        missing = players - self.near - {self._board.me}
        if not missing:
            return []
        known = {self._node.key.public, *(self._keys[player] for player in self.near)}
        found = [a for player in sorted(missing) for a in self.addresses(player)]
        return [
            address
            for address in dict.fromkeys([*found, *self._node.leads])
            if self._answered.get(address) not in known and address not in self._node.listening
        ]

    def linked(self, link: Link) -> None:
        if link.dialled:
            self._answered[link.address] = link.key
        # Both ends may dial at once. One end, the same one on both sides, keeps the newest.
        if self._node.key.public < link.key or link.key not in self._keys:
            for other in self._node.proven():
                if other.key == link.key and other is not link:
                    other.close("one link is enough")
