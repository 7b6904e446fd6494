"""Spreading notes, so that every peer has each player's latest note of each kind.

A *note* is a statement that a player signs outside the record (the game's move log), and its
*claim* is its content, such as a `Vote` or a `Leave`. A *link* is a connection to another process,
and a note is *owed* to a link until it has been sent there. "We" are this process and its player.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import TypeVar, cast

from net.protocol.links.link import Link
from net.protocol.links.messages import Notes
from net.protocol.links.node import Node
from net.protocol.links.stage import SeatStorage
from net.protocol.record.chain import Record
from net.protocol.record.file_format import Promised
from net.protocol.record.keepers import Keepers
from net.protocol.record.notes import Claim, Leave, Note, SignedNote, Vote, open_note, sign_note
from net.protocol.wire import codec
from net.protocol.wire.keys import Signed

ClaimT = TypeVar("ClaimT", bound=Claim)

_MAX_NOTES_PER_MESSAGE = 8  # this many notes of the largest size still fit in one frame


class Gossip:
    """The part of a peer that holds the players' latest notes, and passes new ones on.

    A note that is newer than the one we hold replaces it, and is then owed to our other links. An
    older one is dropped, so a note stops travelling once everyone has it.

    Our own votes and everyone's `Leave` notes are *promises*. They are saved before they are sent,
    so that they outlive a crash.
    """

    def __init__(
        self, node: Node, record: Record, storage: SeatStorage, promises: Sequence[Signed]
    ) -> None:
        self._node = node
        self._storage = storage
        self._keys = record.terms.keys
        self._header_digest = record.digest
        self.me: int | None = None  # our player number; None for a watcher
        if node.key.public in self._keys:
            self.me = self._keys.index(node.key.public)
        self.leave_saved_by: set[bytes] = set()  # the keys of those who have saved our `Leave`
        # Every vote that we have cast. A newer vote does not release us from an older one.
        self.my_votes: set[Vote] = set()
        # Maps (player, class of claim) to that player's latest note of that kind.
        self._notes: dict[tuple[int, type], SignedNote] = {}
        # An index of `_notes` by kind and then player. It is read a dozen times for each move.
        self._claims: dict[type, dict[int, Claim]] = defaultdict(dict)
        self._signed_count = 0
        for signed in promises:
            note = open_note(signed, self._keys, self._header_digest)
            self._spread(SignedNote(note, signed), source=None)

    def claims_by_player(self, kind: type[ClaimT]) -> Mapping[int, ClaimT]:
        """Return the latest claim of this kind by each player who has made one."""
        return cast("Mapping[int, ClaimT]", self._claims[kind])

    def latest(self, player: int, kind: type) -> SignedNote:
        """Return a player's latest note of this kind. Raise KeyError if there is none."""
        return self._notes[player, kind]

    # ---- Who is still in the game. The record says so up to its last entry, but a player may have
    # left since, so these also count the `Leave` notes that no entry holds yet.

    def leavers(self, record: Record) -> list[SignedNote]:
        """Return the `Leave` notes that the record does not hold yet, but its next entry could."""
        caretaker = self.caretaker(record)
        pending = self._pending_leaves(record)
        return [self.latest(player, Leave) for player in pending if player != caretaker]

    def _pending_leaves(self, record: Record) -> dict[int, Leave]:
        """Map players to their `Leave` claims that the record has reached but does not hold."""
        return {
            player: leave
            for player, leave in self.claims_by_player(Leave).items()
            if player in record.keepers.succession and leave.length <= record.length
        }

    def caretaker(self, record: Record) -> int | None:
        """Return the last player to concede if every player has left, and otherwise None.

        This *caretaker* writes the record's closing entries. That breaks the promise in their
        `Leave` note to sign nothing more, but cannot fork the game: all who might have relied on it
        have promised to sign nothing more themselves.
        """
        leaves = self._pending_leaves(record)
        if len(leaves) < len(record.keepers.succession):
            return None
        conceders = [player for player, leave in leaves.items() if leave.concede]
        return max(conceders, key=lambda player: (leaves[player].length, player), default=None)

    def keepers(self, record: Record) -> Keepers:
        """Return who writes for each seat, counting `Leave` notes that are not in the record."""
        notes = [leaver.note for leaver in self.leavers(record)]
        return record.keepers.without(notes, record.length)

    def awaited(self, record: Record) -> int | None:
        """Return the player who must write next, or None if the game is over or all have left."""
        if record.state.winners:
            return None
        return self.keepers(record).keeper(record.state.asked)

    def staying(self, record: Record) -> set[int]:
        """Return the players who have not left, and the caretaker if there is one."""
        gone = self.claims_by_player(Leave).keys() - {self.caretaker(record)}
        return set(record.keepers.succession) - gone

    # ---- Our notes

    def post(self, claim: Claim) -> None:
        """Sign a note and tell everyone, unless it only repeats our last of that kind."""
        if self.me is None:
            return
        previous = self._notes.get((self.me, type(claim)))
        if previous is None or previous.note.claim != claim:
            self.publish(self.sign(claim))

    def sign(self, claim: Claim) -> SignedNote:
        """Make a note of ours, which is neither saved nor sent until it is published."""
        assert self.me is not None
        self._signed_count += 1
        serial = (self._storage.incarnation, self._signed_count)
        return sign_note(Note(self.me, serial, claim), self._node.key, self._header_digest)

    def publish(self, signed_note: SignedNote) -> None:
        """Tell everyone a note that `sign` made. A promise is saved first."""
        if isinstance(signed_note.note.claim, Leave | Vote):
            self._storage.append([Promised(signed_note.signed)])
        self._spread(signed_note, source=None)

    # ---- Passing notes on

    def receive(self, link: Link, signed: Signed) -> None:
        """Keep and pass on a note, if it is newer than ours. Raise ProtocolError if forged."""
        note: Note = codec.unpack(signed.body, Note)
        is_leave = isinstance(note.claim, Leave)
        previous = self._notes.get((note.player, type(note.claim)))
        if previous is not None:
            if is_leave and note.player == self.me and signed == previous.signed:
                self.leave_saved_by.add(link.key)  # they sent it back, as a receipt
            if is_leave or previous.note.serial >= note.serial:
                return  # it is not newer, or it is a `Leave`, which can never be replaced
        open_note(signed, self._keys, self._header_digest)  # checks its signature
        incarnation, _ = note.serial
        if note.player == self.me and incarnation > self._storage.incarnation:
            self._storage.give_way(incarnation)  # a newer process has our seat
        if is_leave:
            self._storage.append([Promised(signed)])
        self._spread(SignedNote(note, signed), source=link)

    def _spread(self, signed_note: SignedNote, source: Link | None) -> None:
        """Hold a note as its player's latest of that kind, and mark it as owed to our links."""
        note = signed_note.note
        kind = type(note.claim)
        self._notes[note.player, kind] = signed_note
        # A new dict, so that whoever is looping over the old one may post.
        self._claims[kind] = self._claims[kind] | {note.player: note.claim}
        if isinstance(note.claim, Vote) and note.player == self.me:
            self.my_votes.add(note.claim)
        for link in self._node.open_links():
            # A `Leave` goes back to its sender too, who waits to hear that we have saved it.
            if link is not source or kind is Leave:
                link.owed_notes[note.player, kind] = None

    def owe_all_notes(self, link: Link) -> None:
        """Mark every note that we hold as owed to a new link."""
        link.owed_notes = dict.fromkeys(self._notes)

    def send_owed(self, link: Link) -> None:
        """Queue the notes that a link is owed."""
        owed = [self._notes[player, kind].signed for player, kind in link.owed_notes]
        link.owed_notes.clear()
        for start in range(0, len(owed), _MAX_NOTES_PER_MESSAGE):
            batch = owed[start : start + _MAX_NOTES_PER_MESSAGE]
            link.send(Notes(tuple(batch)))
