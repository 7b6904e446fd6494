"""Tracking which players can be reached, and where to dial those who cannot.

A *link* is a connection to another process, and a *note* is a signed statement that every peer
passes on. "We" are this process and its player.
"""

from collections import Counter

from net.limits import MAX_ADDRESSES
from net.protocol.links.link import Link
from net.protocol.links.node import Node
from net.protocol.lockstep.gossip import Gossip
from net.protocol.record.notes import Here
from net.protocol.wire.address import Address

_GRACE_SECONDS = 2.0  # long enough for links to form, and for fresh notes to cross them


class Presence:
    """One peer's view of which players are here, and which are away.

    A player is *here* if any chain of links leads to them. Each player lists their own links in a
    `Here` note, so we can follow such a chain beyond our own neighbours.
    """

    def __init__(self, node: Node, gossip: Gossip, keys: tuple[bytes, ...]) -> None:
        self.neighbours: set[int] = set()  # the players that we have a link to
        # The players whom a chain of links reaches, including this process's own player.
        self.here: set[int] = set()
        # Maps each player who cannot be reached to the time at which they went away.
        self.away: dict[int, float] = {}
        self.met: set[int] = set()  # the players who have been here at any time since we started
        self._node = node
        self._gossip = gossip
        self._keys = keys
        self._started_at = node.now
        # Maps a player who was away to the time until which their `Here` note is ignored.
        self._stale_until: dict[int, float] = {}
        # Maps each address that we have dialled to the key that last answered there.
        self._keys_by_address: dict[Address, bytes] = {}

    def update(self) -> None:
        """Post our own `Here` note if it has changed, and work out again who is here."""
        node = self._node
        self.neighbours = {
            self._keys.index(link.key) for link in node.open_links() if link.key in self._keys
        }
        our_note = Here(
            addresses=node.listening[:MAX_ADDRESSES],
            neighbours=tuple(sorted(self.neighbours)),
            watchers=node.watchers(),
        )
        self._gossip.post(our_note)
        # This time moves on for as long as a player is away, so it passes soon after they return.
        for player in self.away:
            self._stale_until[player] = node.now + _GRACE_SECONDS
        self.here = self._find_reachable()
        self.met |= self.here
        self.away = self._find_away()

    def _fresh_notes(self) -> dict[int, Here]:
        """Return the `Here` notes of the players who were not away within the grace period.

        The note of a player who has just returned may date from before they dropped, and name
        neighbours who have gone since. It is ignored until a fresh one has had time to arrive.
        """
        notes = dict(self._gossip.claims_by_player(Here))
        for player, stale_until in self._stale_until.items():
            if self._node.now < stale_until:
                notes.pop(player, None)
        return notes

    def _find_reachable(self) -> set[int]:
        """Search outwards from our own links, along those that the players' notes list."""
        notes = self._fresh_notes()
        reachable = set(self.neighbours)
        if self._gossip.me is not None:
            reachable.add(self._gossip.me)
        to_visit = list(reachable)
        while to_visit:
            note = notes.get(to_visit.pop())
            if note is None:
                continue
            for player in note.neighbours:
                if player < len(self._keys) and player not in reachable:
                    reachable.add(player)
                    to_visit.append(player)
        return reachable

    def _find_away(self) -> dict[int, float]:
        now = self._node.now
        # Just after we start, nobody counts as away until we have had time to reach them.
        is_starting = now - self._started_at < _GRACE_SECONDS
        away = {}
        for player in range(len(self._keys)):
            if player not in self.here and (player in self.met or not is_starting):
                away[player] = self.away.get(player, now)
        return away

    @property
    def watchers(self) -> tuple[str, ...]:
        """The names of all who watch the table, through any player who is here."""
        names: Counter[str] = Counter()
        for player, note in self._gossip.claims_by_player(Here).items():
            if note.watchers and player in self.here:
                # A union and not a sum, since a watcher who is changing links may be in two notes.
                names |= Counter(note.watchers)
        return tuple(names.elements())

    def addresses(self, player: int) -> list[Address]:
        """Return the addresses at which a player has answered, or says that they listen."""
        addresses = [
            address for address, key in self._keys_by_address.items() if key == self._keys[player]
        ]
        note = self._gossip.claims_by_player(Here).get(player)
        if note is not None:
            addresses.extend(note.addresses)
        return addresses

    def addresses_to_dial(self, players: set[int]) -> list[Address]:
        """Return addresses to try, for each of `players` that we have no link to."""
        unlinked = players - self.neighbours - {self._gossip.me}
        if not unlinked:
            return []
        candidates = []
        for player in sorted(unlinked):
            candidates.extend(self.addresses(player))
        candidates.extend(self._node.candidate_addresses)
        linked_keys = {self._keys[player] for player in self.neighbours}
        linked_keys.add(self._node.key.public)
        return [
            address
            for address in dict.fromkeys(candidates)  # without repeats
            if self._keys_by_address.get(address) not in linked_keys
            and address not in self._node.listening
        ]

    def on_link_opened(self, link: Link) -> None:
        """Remember who answered at a link's address, and close any older link to the same key."""
        if link.dialled:
            self._keys_by_address[link.address] = link.key
        # Two players may dial each other at once. Only the one with the lower key closes a link,
        # or each might close a different one.
        is_watcher = link.key not in self._keys
        if is_watcher or self._node.key.public < link.key:
            for other in self._node.open_links():
                if other.key == link.key and other is not link:
                    other.close("one link is enough")
