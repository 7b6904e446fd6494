"""Lockstep. Only entries travel, never the state: every peer runs the same engine on them.

    our move    `play`       signs it, adds it to the record, and saves it
    their move  `_take`      checks it, adds it to the record, and saves it
    either      `send_owed`  passes what is saved to any neighbour who lacks it

`Record.add` is what checks an entry and plays it. After the lobby, no peer is special.

`absence.py` and `leaving.py` build on a `Peer`: what to do when a player is away, and how to go.
"""

from collections.abc import Sequence
from typing import Self

from anthill.actions import Action, IllegalActionError
from net import limits
from net.errors import GAME_STARTED, ProtocolError
from net.protocol.links.link import Link
from net.protocol.links.messages import (
    Bye,
    ByeKind,
    Entries,
    Have,
    Hello,
    Message,
    Notes,
    Purpose,
    TableInfo,
    Welcome,
)
from net.protocol.links.node import Node
from net.protocol.links.stage import SeatStorage, Stage
from net.protocol.links.states import LinkState, Role
from net.protocol.lockstep import takeover
from net.protocol.lockstep.concessions import concession_due
from net.protocol.lockstep.desync import DesyncDetector
from net.protocol.lockstep.gossip import Gossip
from net.protocol.lockstep.presence import Presence
from net.protocol.record.chain import DivergedError, Payload, Record, SignedEntry
from net.protocol.record.file_format import Opening, Rewound, Settled, Witnessed, Written
from net.protocol.record.header import Header, Plan
from net.protocol.record.keepers import Keepers
from net.protocol.record.notes import Back, Check
from net.protocol.record.undo import TakeBack
from net.protocol.record.witness import is_witnessed
from net.protocol.wire.address import Address
from net.protocol.wire.keys import Signed

_BATCH_BYTES = limits.MAX_FRAME_BYTES // 4
# A fast game sends many notes. Each new entry raises every link's rate limit by this many messages.
_CREDIT_AN_ENTRY = 20


class Peer(Stage):
    plan: Plan
    step = LinkState.PLAYING
    has_record = True

    def __init__(
        self, node: Node, record: Record, storage: SeatStorage, promises: Sequence[Signed] = ()
    ) -> None:
        self.node, self.record, self.storage, self.plan = node, record, storage, record.plan
        self.gossip = Gossip(node, record, storage, list(promises))
        self.presence = Presence(node, self.gossip, record.terms.keys)
        self.desync_detector = DesyncDetector(self.gossip, self.presence)
        self.me = self.gossip.me  # our player number; None for a watcher
        self.agreed: dict[int, int] = {}  # by player: how many entries they hold, with our hashes
        self.rewinds = 0  # how often `record` has been replaced
        self.settled = False  # the game has ended, in a way that no takeover can undo
        self.witnessed = False  # it has ended for another player too, so every hand may be shown
        self.catching_up = False
        self.wants_seat_back = True  # from a stand-in, if it has one
        self._saved = record.length
        self._refused: SignedEntry | None = None  # an entry that our vote keeps us from taking

    @classmethod
    def begin(cls, node: Node, header: Header, storage: SeatStorage) -> Self:
        """From a lobby: save the header, and carry the node's links into the game."""
        record = Record(header)
        storage.append([Opening(header, node.key.public)])
        node.enter(peer := cls(node, record, storage))
        return peer

    @property
    def seated(self) -> bool:
        """Whether we are a player who has not left. Nobody else signs entries or hashes."""
        return self.me in self.gossip.staying(self.record)

    @property
    def others(self) -> set[int]:
        """The other players who have not left."""
        return self.gossip.staying(self.record) - {self.me}

    @property
    def rivals(self) -> set[int]:
        """The other players who have not left, and whose colony is alive."""
        return {player for player in self.others if self.record.living_seats_of(player)}

    @property
    def keepers(self) -> Keepers:
        return self.gossip.keepers(self.record)

    @property
    def awaited(self) -> int | None:
        return self.gossip.awaited(self.record)

    @property
    def may_write(self) -> bool:
        stopped = self.catching_up or self.desync_detector.desync or self.node.failure
        return self.seated and self.awaited == self.me and not stopped

    @property
    def committed_length(self) -> int:
        """How many entries no takeover can undo: those that two players hold."""
        record = self.record
        if self.settled or len(record.keepers.succession) < 3:  # too few for a takeover
            return record.length
        lengths = [*self.agreed.values(), record.length if self.seated else 0]
        return sorted([0, *lengths])[-2]

    def catch_up_first(self) -> None:
        """Sign nothing until we have heard from another player, or have no rival left.

        A torn or restored file may lack an entry that we already sent. Signing another for the
        same index would fork the game.
        """
        self.catching_up = True

    # ---- Our entries

    def play(self, action: Action) -> None:
        if not self.may_write:
            raise IllegalActionError("It is not your decision.")
        try:
            self.write(action)
        except ProtocolError as error:
            raise IllegalActionError(str(error.__cause__ or error)) from None

    def take_back(self, kept: int) -> None:
        self.write(TakeBack(kept))

    def write_due_entries(self) -> None:
        """Write each concession and handover that the notes call for, and that is ours to write."""
        record = self.record
        while self.seated and not (
            self.catching_up or self.desync_detector.desync or record.state.winners
        ):
            due = concession_due(record, self.gossip) or takeover.handover_due(record, self.gossip)
            if due is None:
                return
            self.write(due)

    def write(self, payload: Payload) -> None:
        """Sign an entry, add it to the record, and save it."""
        self.record.add(self.record.sign(self.node.key, payload))
        self._save()

    def _save(self) -> None:
        """Put new entries on disk. Only those are sent, so a crash never makes us sign twice."""
        if fresh := self.record.entries[self._saved :]:
            self.storage.append([Written(signed) for signed in fresh])
            self._saved = self.record.length
            for link in self.node.links:
                link.earn(_CREDIT_AN_ENTRY * len(fresh))

    def send_owed(self, link: Link) -> None:
        if link.sent is None or self.me is None:  # watchers pass nothing on
            return
        batch, size = [], 0
        while link.sent < self._saved and size < _BATCH_BYTES:
            batch.append(self.record.entries[link.sent])
            size += len(batch[-1].body) + 80  # with its signature and framing
            link.sent += 1
        if batch:
            link.send(Entries(tuple(batch)))
        if link.sent >= self._saved:  # notes refer to entries, so they go after them
            self.gossip.send_owed(link)

    # ---- Their entries

    def handle(self, link: Link, message: Message) -> None:
        match message:
            case Have():
                link.sent = min(message.length, self.record.shared_with(message.epoch))
                # Asking for a long record again and again must meet the rate limit.
                link.spend(min(self.record.length - link.sent, 5000) / 20)
            case Entries():
                try:
                    self._take_all(link, [SignedEntry.open(signed) for signed in message.entries])
                finally:
                    self._save()
            case Notes():
                for signed in message.notes:
                    self.gossip.hear(link, signed)

    def _take_all(self, link: Link, batch: list[SignedEntry]) -> None:
        new = [e for e in batch if not self.record.has(e.entry.index + 1, e.signed.digest())]
        if self.record.first_forged(new) is not None:
            raise ProtocolError("an entry is forged")
        for signed_entry in new:
            if self.desync_detector.desync or not self._take(signed_entry):
                break
            if link.sent == signed_entry.entry.index:
                link.sent += 1  # no need to send it back

    def _take(self, signed_entry: SignedEntry) -> bool:
        """Whether it went into the record."""
        entry = signed_entry.entry
        if not self.record.has(entry.index, entry.previous):
            return False  # it follows one that we refused, or that was overruled
        if entry.index < self.record.length:  # we hold another entry at this index
            earlier = takeover.overrules(self.record, signed_entry)
            if earlier is None or self._end_is_shared():
                return False
            self._rewind(earlier)
        if takeover.must_refuse(self.record, self.gossip, signed_entry):
            self._refused = signed_entry
            return False
        try:
            self.record.add(signed_entry)
        except DivergedError:
            self._dispute(entry.index, entry.previous)
            return False
        self.note_agreement(entry.author, entry.index + 1)
        return True

    def _end_is_shared(self) -> bool:
        """Once two players hold the last move, votes to undo it can only be false."""
        vouched = len(self.record.keepers.succession) >= 3  # or it would not have settled
        return self.settled and (vouched or self.record.length in self.agreed.values())

    def note_agreement(self, player: int, length: int) -> None:
        if player != self.me:
            self.agreed[player] = max(self.agreed.get(player, 0), length)

    def _rewind(self, record: Record) -> None:
        """Replace the record, after a takeover or to repair a damaged state.

        Any entries that this drops never reached another player.
        """
        if record.length < self._saved:
            self.storage.append([Rewound(record.length)])
        self.rewinds += 1
        self.settled = False
        self.witnessed = False
        self.record, self._saved = record, min(self._saved, record.length)
        self.agreed = {player: min(n, record.length) for player, n in self.agreed.items()}
        for link in self.node.open_links():
            if link.sent is not None:
                link.sent = min(link.sent, record.length)
        self._ask_again()

    def _ask_again(self) -> None:
        for link in self.node.open_links():
            link.send(Have(self.record.length, self.record.epoch))

    # ---- After every message, command and tick

    def after_input(self) -> None:
        self.presence.update()
        self._compare_hashes()
        self._reconsider_refused()
        self._settle_if_over()
        if self.catching_up:
            self._check_caught_up()
        if not self.seated or self.desync_detector.desync:
            return
        record = self.record
        if self.me in record.keepers.absent and self.wants_seat_back:
            self.gossip.post(Back(record.keepers.absent[self.me]))
        self.write_due_entries()
        self._settle_if_over()  # a concession may have ended the game
        self.gossip.post(
            Check(record.length, record.epochs, record.heads[-1], record.state_digests[-1])
        )

    def _settle_if_over(self) -> None:
        """Saved before it is shown: after a restart, the others may not be there to vouch."""
        record = self.record
        if not self.settled and record.state.winners and self.committed_length == record.length:
            if len(record.keepers.succession) >= 3:
                self.storage.append([Settled()])
            self.settled = True
        if self.settled and not self.witnessed:
            holders = {player for player, length in self.agreed.items() if length == record.length}
            if self.me is not None:
                holders.add(self.me)
            if is_witnessed(record, holders, self.gossip.staying(record)):
                self.open_hands()

    def open_hands(self) -> None:
        """Note in the record that its end is witnessed, if it has a settled end."""
        if self.settled and not self.witnessed:
            if not self.record.is_local:
                self.storage.append([Witnessed()])
            self.witnessed = True

    def _compare_hashes(self) -> None:
        record = self.record
        for player, check in self.gossip.claims(Check).items():
            same_entries = record.has(check.length, check.head)
            if same_entries and check.state_digest == record.state_digests[check.length]:
                self.note_agreement(player, check.length)
        for length, head in self.desync_detector.disputed(record, self.node.now):
            self._dispute(length, head)
        self.desync_detector.compare_traces(self.record)

    def _dispute(self, length: int, head: bytes) -> None:
        """Someone's hashes differ from ours after this many entries. Suspect ourselves first."""
        if self.desync_detector.has_traced(head) or not self.record.has(length, head):
            return
        self._save()
        record, fresh = self.record, self.record.replayed(self.record.length)
        # If a replay gives other hashes, our state was damaged in memory. Entries of ours that
        # fail in the replay were chosen in that state, so nobody can have taken them.
        dropped_authors = set(record.authors[fresh.length :])
        if fresh.state_digests != record.state_digests and dropped_authors <= {self.me}:
            self._rewind(fresh)
        self.desync_detector.trace(self.record, min(length, self.record.length))

    def _reconsider_refused(self) -> None:
        if self._refused is None:
            return
        if self._refused.entry.previous != self.record.heads[-1]:
            self._refused = None  # the record has moved on without it
        elif not takeover.must_refuse(self.record, self.gossip, self._refused):
            self._refused = None
            self._ask_again()

    def _check_caught_up(self) -> None:
        here = self.others & self.presence.here
        if here:
            # A peer sends its notes after its entries, so with its `Check` we have them all.
            self.catching_up = not here <= self.gossip.claims(Check).keys()
        else:
            self.catching_up = bool(self.rivals)

    # ---- Links

    @property
    def game(self) -> str:
        return self.plan.game

    def table_info(self) -> TableInfo | None:
        if self.me is None:
            return None
        seats, host = len(self.plan.seats), self.record.name_of(0)
        return TableInfo(self.game, host, seats, seats, started=True, password=bool(self.plan.lock))

    def has_seat(self, key: bytes) -> bool:
        return key in self.record.terms.keys

    def trusts(self, welcome: Welcome) -> bool:
        return self.has_seat(welcome.key)

    def role_of(self, link: Link) -> Role:
        return Role.PLAYER if self.has_seat(link.key) else Role.WATCHER

    def refusal(self, hello: Hello, name: str) -> Bye | None:
        if hello.purpose is Purpose.PLAY and not self.has_seat(hello.key):
            return Bye(GAME_STARTED, ByeKind.FINAL)
        return self.node.watcher_refusal(hello)

    def watching(self) -> tuple[str, ...]:
        return self.presence.watchers

    def absentees(self) -> tuple[str, ...]:
        away = self.others - self.presence.here
        return tuple(self.record.name_of(player) for player in sorted(away))

    @property
    def is_looking(self) -> bool:
        return bool(self.others - self.presence.here)

    def addresses_to_dial(self) -> list[Address]:
        if self.me is None and self.presence.neighbours:
            return []  # one link is enough to watch by
        return self.presence.addresses_to_dial(set(self.record.keepers.succession))

    def linked(self, link: Link) -> None:
        if link.hello and not link.hello.has_record and not link.dialled:
            link.send(self.record.header)
        self.adopt(link)

    def adopt(self, link: Link) -> None:
        """Start replicating on a link, whether it is new or comes from the lobby."""
        self.presence.linked(link)
        link.send(Have(self._saved, self.record.epoch))
        self.gossip.owe_all(link)
