"""Each player's latest note of each kind, and the gossip that keeps every peer's board the same."""

from collections import defaultdict
from collections.abc import Mapping
from typing import TypeVar, cast

from net.protocol.links.link import Link
from net.protocol.links.messages import Notes
from net.protocol.links.node import Node
from net.protocol.links.stage import Disk
from net.protocol.record.chain import Record
from net.protocol.record.file_format import Promised
from net.protocol.record.notes import Claim, Leave, Note, Vote, open_note
from net.protocol.wire import codec as wire
from net.protocol.wire.keys import Signed

C = TypeVar("C", bound=Claim)


class Noticeboard:
    def __init__(self, node: Node, record: Record, disk: Disk, promises: list[Signed]) -> None:
        self._node, self._disk = node, disk
        self._keys, self._game = record.terms.keys, record.digest
        self.me = self._keys.index(node.key.public) if node.key.public in self._keys else None
        self._notes: dict[tuple[int, type], tuple[Note, Signed]] = {}
        # An index of `_notes` by kind: it is read a dozen times for each move.
        self._claims: dict[type, dict[int, Claim]] = defaultdict(dict)
        self._posted = 0
        self.excused_by: set[bytes] = set()  # the keys of those who have saved our `Leave`
        self.my_votes: set[Vote] = set()  # all of them: a promise outlasts the note
        for signed in promises:
            self._pin(open_note(signed, self._keys, self._game), signed, None)

    def claims(self, kind: type[C]) -> Mapping[int, C]:
        return cast("Mapping[int, C]", self._claims[kind])

    def pinned(self, player: int, kind: type) -> tuple[Note, Signed]:
        return self._notes[player, kind]

    def post(self, claim: Claim) -> None:
        """Say something, unless it is what we last said."""
        if self.me is None:
            return
        last = self._notes.get((self.me, type(claim)))
        if last and last[0].claim == claim:
            return
        self._posted += 1
        note = Note(self.me, (self._disk.life, self._posted), claim)
        self._keep(note, self._node.key.sign(wire.pack(note), b"note" + self._game), None)

    def hear(self, link: Link, signed: Signed) -> None:
        note: Note = wire.unpack(signed.body, Note)
        last = self._notes.get((note.player, type(note.claim)))
        if last and last[1] == signed and note.player == self.me and isinstance(note.claim, Leave):
            self.excused_by.add(link.key)
        if last and (last[0].serial >= note.serial or isinstance(note.claim, Leave)):
            return
        self._keep(open_note(signed, self._keys, self._game), signed, link)

    def _keep(self, note: Note, signed: Signed, source: Link | None) -> None:
        if isinstance(note.claim, Leave) or (isinstance(note.claim, Vote) and not source):
            self._disk.append([Promised(signed)])
        self._pin(note, signed, source)

    def _pin(self, note: Note, signed: Signed, source: Link | None) -> None:
        self._notes[note.player, type(note.claim)] = (note, signed)
        # A new dict, so that whoever is reading the old one may post.
        self._claims[type(note.claim)] = self._claims[type(note.claim)] | {note.player: note.claim}
        if isinstance(note.claim, Vote) and note.player == self.me:
            self.my_votes.add(note.claim)
        for link in self._node.proven():
            if link is not source or isinstance(note.claim, Leave):  # the echo is its receipt
                link.owed[note.player, type(note.claim)] = None

    def owe_all(self, link: Link) -> None:
        link.owed = dict.fromkeys(self._notes)

    def fill(self, link: Link) -> None:
        owed = [self._notes[place][1] for place in link.owed]
        link.owed.clear()
        for start in range(0, len(owed), 8):  # eight of the largest still fit in a frame
            link.send(Notes(tuple(owed[start : start + 8])))
