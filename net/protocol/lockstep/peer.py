"""The peer, which keeps this process's record of a game (its move log) the same as everyone's.

"We" are this process and its player. A *link* is a connection to another process. The *node* owns
the links, and passes their messages to its *stage*, which is first a lobby and then a `Peer`.

A seat's *keeper* is the player who writes its moves. A *takeover* is an entry in which the other
players vote to let a bot, the *stand-in*, play for an absent player. A record's *head* is the
digest of its last entry, and an *epoch* is the stretch of a record between two takeovers.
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
from net.protocol.record.chain import DivergedError, Record
from net.protocol.record.entry import Payload, SignedEntry
from net.protocol.record.file_format import Opening, Rewound, Settled, Witnessed, Written
from net.protocol.record.header import Header, Plan
from net.protocol.record.keepers import Keepers
from net.protocol.record.notes import Back, Check
from net.protocol.record.undo import TakeBack
from net.protocol.record.witness import is_witnessed
from net.protocol.wire.address import Address
from net.protocol.wire.keys import Signed

_BATCH_BYTES = limits.MAX_FRAME_BYTES // 4  # an `Entries` message stops growing at this size
_ENTRY_OVERHEAD_BYTES = 80  # an entry's signature and framing
# A fast game sends many notes. Each new entry raises every link's rate limit by this many messages.
_CREDIT_PER_NEW_ENTRY = 20
# A `Have` is charged for the entries that it asks for, so that asking for a long record again and
# again meets the rate limit. The charge is capped, so that asking once never does.
_REQUESTED_ENTRIES_PER_CREDIT = 20
_MAX_CHARGED_ENTRIES = 5000


class Peer(Stage):
    """The stage of a node whose game has begun. It replicates the game's `Record`.

    This is *lockstep*: only entries travel, never the state, and every peer plays the same entries
    on the same deterministic engine. At any moment exactly one player is `awaited`, and only they
    may write the next entry. So there is nothing to agree on, and no peer leads. The host is now a
    peer like any other, and a local game is a peer with no links.

        our move:    play ----> sign -----------------+
                                                      +--> Record.add --> save --> send_owed
        their move:  handle --> check the signature --+

    An entry is always saved before it is sent. So a crash can never make us forget an entry that
    someone else holds, and sign a different one in its place.

    Nothing is queued for a neighbour. Each link starts with a `Have`, which says how much of the
    record its sender holds, and from then on `send_owed` passes on whatever it lacks. Playing,
    relaying for others, rejoining and watching are all that one mechanism.

    Whatever is not an entry is a signed *note*, which `gossip` spreads. After each entry, every
    player posts a `Check` note with their hashes. Nobody waits for one, but they show who holds
    what (`agreed_lengths`), and whether any engine has diverged (`desync_detector`).

    Over a game, a peer passes through these states:

        catching_up   Only after a restart. We sign nothing until another player has told us what
             |        we missed.
        playing       We write whenever `may_write` is true. A desync stops this for good.
             |
        ended         The record has winners. A takeover could still replace its last entries, if
             |        they have reached nobody.
        settled       The end can no longer be undone, so it may be shown.
             |
        witnessed     The game has ended for another player too, so every hand may be shown.

    A watcher is a peer whose `me` is None. It checks and plays every entry, but signs nothing and
    passes on no entries or notes.
    """

    plan: Plan
    link_state = LinkState.PLAYING
    has_record = True

    def __init__(
        self, node: Node, record: Record, storage: SeatStorage, promises: Sequence[Signed] = ()
    ) -> None:
        """Carry on with a record that `storage` holds.

        `promises` are the `Vote` and `Leave` notes that were saved with the record.
        """
        self.node = node
        self.record = record  # replaced, and never shortened, if entries must be dropped
        self.storage = storage
        self.plan = record.plan
        self.gossip = Gossip(node, record, storage, promises)
        self.presence = Presence(node, self.gossip, record.terms.keys)
        self.desync_detector = DesyncDetector(self.gossip, self.presence)
        self.me = self.gossip.me  # our player number; None for a watcher
        # For each other player, how many entries they are known to hold, with the same hashes.
        self.agreed_lengths: dict[int, int] = {}
        self.rewinds = 0  # how often `record` has been replaced
        # The class docstring describes these three states.
        self.catching_up = False
        self.settled = False
        self.witnessed = False
        # Whether to ask for our seats back when a stand-in is playing them.
        self.wants_seat_back = True
        self._saved_length = record.length
        # An absent player's late entry, which we refused because we had voted for a takeover.
        self._refused_entry: SignedEntry | None = None

    @classmethod
    def begin(cls, node: Node, header: Header, storage: SeatStorage) -> Self:
        """Start a game from a lobby: save the header, and make a new peer the node's stage."""
        record = Record(header)
        storage.append([Opening(header, node.key.public)])
        peer = cls(node, record, storage)
        node.enter(peer)
        return peer

    def catch_up_first(self) -> None:
        """Sign nothing until we have heard from another player, or have no rival left.

        A torn or restored file may lack an entry that we already sent. Signing another for the
        same index would fork the game.
        """
        self.catching_up = True

    # ---- Who is playing, and who is awaited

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
        """Who keeps each seat now, counting the `Leave` notes that the record does not hold yet."""
        return self.gossip.keepers(self.record)

    @property
    def awaited(self) -> int | None:
        """The player who must write the next entry; None if the game is over or all have left."""
        return self.gossip.awaited(self.record)

    @property
    def may_write(self) -> bool:
        """Whether the next entry is ours to write, and it is safe to write it now."""
        if self._must_not_sign or self.node.failure:
            return False
        return self.seated and self.awaited == self.me

    @property
    def _must_not_sign(self) -> bool:
        return self.catching_up or self.desync_detector.desync is not None

    @property
    def _is_takeover_possible(self) -> bool:
        """Whether enough players remain for a takeover: one to be absent, and two to vote."""
        return len(self.record.keepers.succession) >= 3

    @property
    def committed_length(self) -> int:
        """The number of entries that no takeover can undo: those that two players hold."""
        if self.settled or not self._is_takeover_possible:
            return self.record.length
        lengths = list(self.agreed_lengths.values())
        if self.seated:
            lengths.append(self.record.length)
        if len(lengths) < 2:
            return 0
        return sorted(lengths)[-2]  # the second longest, which two players have reached

    # ---- Our entries

    def play(self, action: Action) -> None:
        """Make a move for the seat that is asked. Raise IllegalActionError if we may not."""
        if not self.may_write:
            raise IllegalActionError("It is not your decision.")
        try:
            self.write(action)
        except ProtocolError as error:
            reason = error.__cause__ or error  # the engine's own words, if it was the engine
            raise IllegalActionError(str(reason)) from None

    def take_back(self, kept: int) -> None:
        """Undo every action after the first `kept`. Only a local game allows it."""
        self.write(TakeBack(kept))

    def write_due_entries(self) -> None:
        """Write each concession and handover that the notes call for, and that is ours to write."""
        record = self.record
        while self.seated and not self._must_not_sign and not record.state.winners:
            due = concession_due(record, self.gossip) or takeover.handover_due(record, self.gossip)
            if due is None:
                return
            self.write(due)

    def write(self, payload: Payload, is_standing_order: bool = False) -> None:
        """Sign an entry, add it to the record, and save it."""
        entry = self.record.sign(self.node.key, payload, is_standing_order=is_standing_order)
        self.record.add(entry)
        self._save()

    # ---- Saving and sending

    def _save(self) -> None:
        """Put any new entries on disk. Only saved entries are ever sent."""
        unsaved = self.record.entries[self._saved_length :]
        if not unsaved:
            return
        self.storage.append([Written(signed) for signed in unsaved])
        self._saved_length = self.record.length
        for link in self.node.links:
            link.earn_credit(_CREDIT_PER_NEW_ENTRY * len(unsaved))

    def send_owed(self, link: Link) -> None:
        """Queue a batch of the entries that a link lacks, and once it has them all, the notes."""
        if link.next_entry is None or self.me is None:  # watchers pass nothing on
            return
        batch = []
        batch_bytes = 0
        while link.next_entry < self._saved_length and batch_bytes < _BATCH_BYTES:
            signed = self.record.entries[link.next_entry]
            batch.append(signed)
            batch_bytes += len(signed.body) + _ENTRY_OVERHEAD_BYTES
            link.next_entry += 1
        if batch:
            link.send(Entries(tuple(batch)))
        if link.next_entry >= self._saved_length:  # notes refer to entries, so they go after them
            self.gossip.send_owed(link)

    # ---- Other players' entries

    def handle(self, link: Link, message: Message) -> None:
        match message:
            case Have():
                self._receive_have(link, message)
            case Entries():
                try:
                    self._receive_entries(link, message)
                finally:
                    self._save()  # even if one was bad, those before it are in the record
            case Notes():
                for signed in message.notes:
                    self.gossip.receive(link, signed)

    def _receive_have(self, link: Link, have: Have) -> None:
        """Set the entry from which to send to a link, given how much its other end holds."""
        link.next_entry = min(have.length, self.record.max_shared_length(have.epoch))
        requested = self.record.length - link.next_entry
        link.spend_credit(min(requested, _MAX_CHARGED_ENTRIES) / _REQUESTED_ENTRIES_PER_CREDIT)

    def _receive_entries(self, link: Link, message: Entries) -> None:
        """Check the signatures of the entries that are new to us, and add as many as we can."""
        new_entries = []
        for signed in message.entries:
            signed_entry = SignedEntry.open(signed)
            if not self.record.has(signed_entry.entry.index + 1, signed.digest()):
                new_entries.append(signed_entry)
        if self.record.first_forged(new_entries) is not None:
            raise ProtocolError("an entry is forged")
        for signed_entry in new_entries:
            if self.desync_detector.desync or not self._try_to_add(signed_entry):
                break
            if link.next_entry == signed_entry.entry.index:
                link.next_entry += 1  # no need to send it back

    def _try_to_add(self, signed_entry: SignedEntry) -> bool:
        """Add another player's entry to the record if it belongs there, and tell whether it did."""
        entry = signed_entry.entry
        if not self.record.has(entry.index, entry.previous):
            return False  # it follows one that we refused, or that was overruled
        if entry.index < self.record.length:  # we hold another entry at this index
            earlier = takeover.record_before_overruled(self.record, signed_entry)
            if earlier is None or self._is_end_shared():
                return False
            self._rewind(earlier)
        if takeover.must_refuse(self.record, self.gossip, signed_entry):
            self._refused_entry = signed_entry
            return False
        try:
            self.record.add(signed_entry)
        except DivergedError:
            self._investigate_mismatch(entry.index, entry.previous)
            return False
        self.note_agreement(entry.author, entry.index + 1)
        return True

    def _is_end_shared(self) -> bool:
        """Tell whether two players hold the game's final entry. If so, no takeover is honest."""
        if not self.settled:
            return False
        # Where a takeover is possible, a game settles only once two players hold its end.
        return self._is_takeover_possible or self.record.length in self.agreed_lengths.values()

    def note_agreement(self, player: int, length: int) -> None:
        """Remember that a player holds at least `length` of our entries, with the same hashes."""
        if player != self.me:
            self.agreed_lengths[player] = max(self.agreed_lengths.get(player, 0), length)

    def _rewind(self, record: Record) -> None:
        """Replace the record with a replay of its start, after a takeover or to repair its state.

        Any entries that this drops never reached another player.
        """
        if record.length < self._saved_length:
            self.storage.append([Rewound(record.length)])
        self.record = record
        self.rewinds += 1
        self.settled = False
        self.witnessed = False
        self._saved_length = min(self._saved_length, record.length)
        self.agreed_lengths = {
            player: min(length, record.length) for player, length in self.agreed_lengths.items()
        }
        for link in self.node.open_links():
            if link.next_entry is not None:
                link.next_entry = min(link.next_entry, record.length)
        self._request_entries_again()

    def _request_entries_again(self) -> None:
        for link in self.node.open_links():
            link.send(Have(self.record.length, self.record.epoch))

    # ---- After every message, command and tick

    def after_input(self) -> None:
        self.presence.update()
        self._compare_hashes()
        self._reconsider_refused_entry()
        self._settle_if_over()
        if self.catching_up:
            self.catching_up = not self._has_caught_up()
        if not self.seated or self.desync_detector.desync:
            return
        absent = self.record.keepers.absent
        if self.me in absent and self.wants_seat_back:
            self.gossip.post(Back(takeover=absent[self.me]))
        self.write_due_entries()
        self._settle_if_over()  # a concession may have ended the game
        self._post_check()

    def _post_check(self) -> None:
        record = self.record
        check = Check(
            length=record.length,
            epochs=record.epochs,
            head=record.heads[-1],
            state_digest=record.state_digests[-1],
        )
        self.gossip.post(check)

    def _compare_hashes(self) -> None:
        """Update `agreed_lengths` from the `Check` notes, and investigate any that differ."""
        record = self.record
        for player, check in self.gossip.claims_by_player(Check).items():
            has_same_entries = record.has(check.length, check.head)
            if has_same_entries and check.state_digest == record.state_digests[check.length]:
                self.note_agreement(player, check.length)
        for length, head in self.desync_detector.find_mismatches(record, self.node.now):
            self._investigate_mismatch(length, head)
        self.desync_detector.compare_traces(self.record)

    def _investigate_mismatch(self, length: int, head: bytes) -> None:
        """Look into another player's hashes that differ from ours after `length` entries.

        First replay our own record, and adopt the replay if it shows that our state was damaged.
        Then post a `Trace` note, which hashes each field of the state, for the others to compare.
        """
        if self.desync_detector.has_traced(head) or not self.record.has(length, head):
            return
        self._save()
        replay = self.record.replayed(self.record.length)
        # If a replay gives other hashes, our state was damaged in memory. Entries of ours that
        # fail in the replay were chosen in that state, so nobody can have taken them.
        is_damaged = replay.state_digests != self.record.state_digests
        dropped_authors = set(self.record.authors[replay.length :])
        if is_damaged and dropped_authors <= {self.me}:
            self._rewind(replay)
        self.desync_detector.post_trace(self.record, min(length, self.record.length))

    def _reconsider_refused_entry(self) -> None:
        """Ask again for an entry that we refused, if the takeover we voted for cannot happen."""
        refused = self._refused_entry
        if refused is None:
            return
        if refused.entry.previous != self.record.heads[-1]:
            self._refused_entry = None  # the record has moved on without it
        elif not takeover.must_refuse(self.record, self.gossip, refused):
            self._refused_entry = None
            self._request_entries_again()

    def _settle_if_over(self) -> None:
        """Move a game that has ended on to `settled`, and then to `witnessed`, when it is due."""
        record = self.record
        if not self.settled and record.state.winners and self.committed_length == record.length:
            # Saved before it is shown: after a restart, the others may not be there to confirm it.
            if self._is_takeover_possible:
                self.storage.append([Settled()])
            self.settled = True
        if self.settled and not self.witnessed:
            holders = {
                player for player, length in self.agreed_lengths.items() if length == record.length
            }
            if self.me is not None:
                holders.add(self.me)
            if is_witnessed(record, holders, self.gossip.staying(record)):
                self.mark_witnessed()

    def mark_witnessed(self) -> None:
        """Mark a settled game as witnessed, and save that, so that every hand may be shown."""
        if self.settled and not self.witnessed:
            if not self.record.is_local:
                self.storage.append([Witnessed()])
            self.witnessed = True

    def _has_caught_up(self) -> bool:
        """Tell whether every reachable player has sent us their entries, or no rival is left."""
        present = self.others & self.presence.here
        if not present:
            return not self.rivals
        # A peer sends its notes after its entries, so with its `Check` we have them all.
        return present <= self.gossip.claims_by_player(Check).keys()

    # ---- Links. `Stage` says what each of these is for.

    @property
    def game(self) -> str:
        return self.plan.game

    def table_info(self) -> TableInfo | None:
        if self.me is None:
            return None
        return TableInfo(
            game=self.game,
            host=self.record.name_of(0),
            seats=len(self.plan.seats),
            taken=len(self.plan.seats),
            started=True,
            password=bool(self.plan.lock),
        )

    def has_seat(self, key: bytes) -> bool:
        return key in self.record.terms.keys

    def trusts(self, welcome: Welcome) -> bool:
        return self.has_seat(welcome.key)

    def role_of(self, link: Link) -> Role:
        return Role.PLAYER if self.has_seat(link.key) else Role.WATCHER

    def refusal_for(self, hello: Hello, name: str) -> Bye | None:
        if hello.purpose is Purpose.PLAY and not self.has_seat(hello.key):
            return Bye(GAME_STARTED, ByeKind.FINAL)
        return self.node.watcher_refusal(hello)

    def watching(self) -> tuple[str, ...]:
        return self.presence.watchers

    def absent_names(self) -> tuple[str, ...]:
        away = self.others - self.presence.here
        return tuple(self.record.name_of(player) for player in sorted(away))

    @property
    def is_looking(self) -> bool:
        return bool(self.others - self.presence.here)

    def addresses_to_dial(self) -> list[Address]:
        if self.me is None and self.presence.neighbours:
            return []  # one link is enough to watch by
        return self.presence.addresses_to_dial(set(self.record.keepers.succession))

    def on_link_opened(self, link: Link) -> None:
        if not link.dialled and link.hello and not link.hello.has_record:
            link.send(self.record.header)
        self.adopt(link)

    def adopt(self, link: Link) -> None:
        """Start replicating on an open link, whether it is new or was opened in the lobby."""
        self.presence.on_link_opened(link)
        link.send(Have(self._saved_length, self.record.epoch))
        self.gossip.owe_all_notes(link)
