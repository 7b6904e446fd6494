"""Who is here, and whom to dial. A player is here if any chain of links leads to them."""

from collections import Counter

from net.limits import MAX_ADDRESSES
from net.protocol.links.link import Link
from net.protocol.links.node import Node
from net.protocol.lockstep.gossip import Gossip
from net.protocol.record.notes import Here
from net.protocol.wire.address import Address

MEETING_SECONDS = 2.0  # for links to form, and for fresh notes to cross them


class Presence:
    def __init__(self, node: Node, gossip: Gossip, keys: tuple[bytes, ...]) -> None:
        self._node, self._gossip, self._keys = node, gossip, keys
        self.neighbours: set[int] = set()  # the players that we have a link to
        self.here: set[int] = set()
        self.away: dict[int, float] = {}  # since when
        self._since = node.now
        self.met: set[int] = set()  # who has been here at any time since we came
        self._stale_until: dict[int, float] = {}
        self._answered: dict[Address, bytes] = {}

    def update(self) -> None:
        node, keys, me = self._node, self._keys, self._gossip.me
        self.neighbours = {keys.index(link.key) for link in node.open_links() if link.key in keys}
        neighbours = tuple(sorted(self.neighbours))
        self._gossip.post(Here(node.listening[:MAX_ADDRESSES], neighbours, node.watchers()))
        # The `Here` note of someone who is just back may date from before they dropped, and name
        # neighbours who have gone since. Ignore it until a fresh one has had time to arrive.
        self._stale_until |= dict.fromkeys(self.away, node.now + MEETING_SECONDS)
        stale = {player for player, until in self._stale_until.items() if node.now < until}
        notes = {p: note for p, note in self._gossip.claims(Here).items() if p not in stale}
        here = self.neighbours | ({me} if me is not None else set())
        for _ in keys:
            here |= {
                far for p in here if p in notes for far in notes[p].neighbours if far < len(keys)
            }
        self.here = here
        self.met |= here
        # Just after we start, nobody counts as away until we have had time to reach them.
        starting = node.now - self._since < MEETING_SECONDS
        self.away = {
            player: self.away.get(player, node.now)
            for player in range(len(keys))
            if player not in here and (player in self.met or not starting)
        }

    @property
    def watchers(self) -> tuple[str, ...]:
        """At the whole table. One who is changing links may be in two notes, and counts once."""
        names: Counter[str] = Counter()
        for player, note in self._gossip.claims(Here).items():
            if note.watchers and player in self.here:
                names |= Counter(note.watchers)
        return tuple(names.elements())

    def addresses(self, player: int) -> list[Address]:
        """Where a player has answered, or says that they listen."""
        note = self._gossip.claims(Here).get(player)
        answered = [a for a, key in self._answered.items() if key == self._keys[player]]
        return [*answered, *(note.addresses if note else ())]

    def addresses_to_dial(self, players: set[int]) -> list[Address]:
        missing = players - self.neighbours - {self._gossip.me}
        if not missing:
            return []
        known = {self._node.key.public, *(self._keys[player] for player in self.neighbours)}
        found = [a for player in sorted(missing) for a in self.addresses(player)]
        return [
            address
            for address in dict.fromkeys([*found, *self._node.candidate_addresses])
            if self._answered.get(address) not in known and address not in self._node.listening
        ]

    def linked(self, link: Link) -> None:
        if link.dialled:
            self._answered[link.address] = link.key
        # Both ends may dial at once. One end, the same one on both sides, keeps the newest.
        if self._node.key.public < link.key or link.key not in self._keys:
            for other in self._node.open_links():
                if other.key == link.key and other is not link:
                    other.close("one link is enough")
