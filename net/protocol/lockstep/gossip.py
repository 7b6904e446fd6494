"""Each player's latest note of each kind, passed on until every peer has it."""

from collections import defaultdict
from collections.abc import Mapping
from typing import TypeVar, cast

from net.protocol.links.link import Link
from net.protocol.links.messages import Notes
from net.protocol.links.node import Node
from net.protocol.links.stage import SeatStorage
from net.protocol.record.chain import Record
from net.protocol.record.file_format import Promised
from net.protocol.record.keepers import Keepers
from net.protocol.record.notes import Claim, Leave, Note, Vote, open_note
from net.protocol.wire import codec
from net.protocol.wire.keys import Signed

C = TypeVar("C", bound=Claim)


class Gossip:
    def __init__(
        self, node: Node, record: Record, storage: SeatStorage, promises: list[Signed]
    ) -> None:
        self._node, self._storage = node, storage
        self._keys, self._header_digest = record.terms.keys, record.digest
        self.me = self._keys.index(node.key.public) if node.key.public in self._keys else None
        self._notes: dict[tuple[int, type], tuple[Note, Signed]] = {}
        # An index of `_notes` by kind: it is read a dozen times for each move.
        self._claims: dict[type, dict[int, Claim]] = defaultdict(dict)
        self._posted = 0
        self.leave_saved_by: set[bytes] = set()  # the keys of those who have saved our `Leave`
        self.my_votes: set[Vote] = set()  # every one: a newer vote does not cancel a promise
        for signed in promises:
            self._spread(open_note(signed, self._keys, self._header_digest), signed, None)

    def claims(self, kind: type[C]) -> Mapping[int, C]:
        return cast("Mapping[int, C]", self._claims[kind])

    def latest(self, player: int, kind: type) -> tuple[Note, Signed]:
        return self._notes[player, kind]

    # ---- Who is still in the game. The record says so up to its last entry, but a player may have
    # left since, so these also count the `Leave` notes that no entry holds yet.

    def leavers(self, record: Record) -> list[tuple[Note, Signed]]:
        """The `Leave` notes that the record does not hold yet, but could."""
        caretaker = self.caretaker(record)
        return [self.latest(player, Leave) for player in self._left(record) if player != caretaker]

    def _left(self, record: Record) -> dict[int, Leave]:
        return {
            player: leave
            for player, leave in self.claims(Leave).items()
            if player in record.keepers.succession and leave.length <= record.length
        }

    def caretaker(self, record: Record) -> int | None:
        """If every player has left, the last who conceded. They stay on to finish the record.

        That breaks the promise in their note, but cannot fork the game: all who might have relied
        on it have promised to sign nothing more themselves.
        """
        left = self._left(record)
        if len(left) < len(record.keepers.succession):
            return None
        conceders = [player for player, leave in left.items() if leave.concede]
        return max(conceders, key=lambda player: (left[player].length, player), default=None)

    def keepers(self, record: Record) -> Keepers:
        return record.keepers.without([note for note, _ in self.leavers(record)], record.length)

    def awaited(self, record: Record) -> int | None:
        """The player who must write the next entry; None if the game is over or all have left."""
        return None if record.state.winners else self.keepers(record).keeper(record.state.asked)

    def staying(self, record: Record) -> set[int]:
        """The players who have not left."""
        gone = self.claims(Leave).keys() - {self.caretaker(record)}
        return set(record.keepers.succession) - gone

    # ---- Passing notes on

    def post(self, claim: Claim) -> None:
        """Sign a note and tell everyone, unless it only repeats our last of that kind."""
        if self.me is None:
            return
        last = self._notes.get((self.me, type(claim)))
        if last and last[0].claim == claim:
            return
        self.publish(*self.sign(claim))

    def sign(self, claim: Claim) -> tuple[Note, Signed]:
        """Make a note of ours, which is neither saved nor sent until it is published."""
        assert self.me is not None
        self._posted += 1
        note = Note(self.me, (self._storage.incarnation, self._posted), claim)
        return note, self._node.key.sign(codec.pack(note), b"note" + self._header_digest)

    def publish(self, note: Note, signed: Signed) -> None:
        """Tell everyone a note that `sign` made."""
        self._keep(note, signed, None)

    def hear(self, link: Link, signed: Signed) -> None:
        note: Note = codec.unpack(signed.body, Note)
        last = self._notes.get((note.player, type(note.claim)))
        if last and last[1] == signed and note.player == self.me and isinstance(note.claim, Leave):
            self.leave_saved_by.add(link.key)  # they sent it back, as a receipt
        if last and (last[0].serial >= note.serial or isinstance(note.claim, Leave)):
            return  # old news; and a `Leave` can never be replaced
        open_note(signed, self._keys, self._header_digest)
        if note.player == self.me and note.serial[0] > self._storage.incarnation:
            self._storage.give_way(note.serial[0])
        self._keep(note, signed, link)

    def _keep(self, note: Note, signed: Signed, source: Link | None) -> None:
        if isinstance(note.claim, Leave) or (isinstance(note.claim, Vote) and not source):
            self._storage.append([Promised(signed)])
        self._spread(note, signed, source)

    def _spread(self, note: Note, signed: Signed, source: Link | None) -> None:
        self._notes[note.player, type(note.claim)] = (note, signed)
        # A new dict, so that whoever is reading the old one may post.
        self._claims[type(note.claim)] = self._claims[type(note.claim)] | {note.player: note.claim}
        if isinstance(note.claim, Vote) and note.player == self.me:
            self.my_votes.add(note.claim)
        for link in self._node.open_links():
            # A `Leave` goes back to its sender too, who waits to hear that we have saved it.
            if link is not source or isinstance(note.claim, Leave):
                link.owed[note.player, type(note.claim)] = None

    def owe_all(self, link: Link) -> None:
        link.owed = dict.fromkeys(self._notes)

    def send_owed(self, link: Link) -> None:
        owed = [self._notes[place][1] for place in link.owed]
        link.owed.clear()
        for start in range(0, len(owed), 8):  # eight of the largest still fit in a frame
            link.send(Notes(tuple(owed[start : start + 8])))
