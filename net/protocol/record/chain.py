"""The record of a game, which is its move log: a header, and a chain of signed entries.

A *seat* is a colony's index in the order of play. A *player* is an index into `terms.keys`, and may
own several seats. A *note* is a statement that a player signs outside the record, such as a vote. A
*copy* is a local game that replays the start of another game, its *original*, and then diverges.

In this module a *link* is never a connection. It is one value of a player's dice chain, the hash
chain that adds fresh randomness to each turn: see `dice.py`.
"""

from collections.abc import Callable, Sequence
from hashlib import sha256
from itertools import pairwise
from typing import NamedTuple

from anthill.actions import Action, Discard, IllegalActionError
from anthill.events import Eliminated, Event
from anthill.game import Game
from anthill.hashing import RULES_VERSION, state_hash
from anthill.interventions import Forfeit, Move
from anthill.state import Phase, State
from net.errors import ProtocolError
from net.limits import MAX_RECORD_ENTRIES
from net.protocol.record.dice import PublicChain, Reveal, SecretChains
from net.protocol.record.entry import Concession, Entry, Handover, Payload, SignedEntry
from net.protocol.record.header import Header
from net.protocol.record.keepers import Authorisation, Keepers
from net.protocol.record.notes import MAX_EPOCHS, Epochs, Leave, Note, SignedNote, open_note
from net.protocol.record.standing_orders import COVERED_ASKS, StandingOrder
from net.protocol.record.undo import TakeBack, UndoHistory
from net.protocol.wire import codec
from net.protocol.wire.keys import Key, Signed

_STATE_DIGEST_BYTES = 16


class PhaseEnd(NamedTuple):
    """A phase that has ended, and the hash of the state that it left."""

    round: int
    seat: int | None  # whose turn it was; None during set-up
    phase: Phase
    hash: bytes
    # The number of entries in the record, counting the one that ended this phase.
    length: int


class DivergedError(ProtocolError):
    """An entry's author saw a different state of the game from ours."""


class Record:
    """A game's whole history, and the engine that has played it so far.

    A record starts from a `Header`, which fixes the players, the rules and the seed. It then grows
    by one signed entry at a time. The engine is deterministic, so two records with the same entries
    hold the same game, and peers never need to send each other its state.

        header <-- entry 0 <-- entry 1 <-- entry 2        length == 3
        heads[0]   heads[1]    heads[2]    heads[3]

    Each entry names the digest of the one before it. The last digest is the record's *head*, so
    two records with the same head are the same all the way back. Each entry also holds a *state
    digest*, the hash of the game as its author saw it, so an engine that has diverged is noticed
    at the very next entry.

    `add` is the only way in. Our own move, a peer's move, a saved file and a replay all pass the
    same checks there. To make a move, sign it and add it:

        record.add(record.sign(key, action))

    History is only ever rewritten by a *takeover*: an entry in which the others vote to go on
    without an absent player, and which displaces any moves of that player that reached nobody. So
    takeovers divide a record into *epochs*, and within one epoch, one honest record is always a
    prefix of another. A record never shrinks; a peer that must drop entries builds a new one with
    `replayed`.

    A record does no I/O. `file_format` turns it into bytes, and `Peer` shares it with others.
    """

    def __init__(self, header: Header) -> None:
        """Start a record. Raise ProtocolError if the header is unsigned, or for other rules."""
        self.header = header
        self.terms = header.open()
        self.digest = header.digest()
        if self.terms.rules != RULES_VERSION:
            raise ProtocolError(
                f"it uses rules {self.terms.rules} and this version has rules {RULES_VERSION}"
            )
        self.plan = self.terms.plan
        self.seed = self.plan.seed or self.digest
        keys = self.terms.keys
        owners = tuple(keys.index(seat.key) if seat.key else None for seat in self.plan.seats)
        self.keepers = Keepers(owners, succession=tuple(range(len(keys))))

        # The links that dice chains have revealed, by round and seat. See `Game.links`.
        self.links: dict[tuple[int, int], bytes] = {}
        # Each player's dice chain. The list is empty in a game that has none.
        self._dice_chains = [
            PublicChain(keys[player], end) for player, end in enumerate(self.terms.chain_ends)
        ]

        self.entries: list[Signed] = []
        # The player who wrote each entry.
        self.authors: list[int] = []
        self.takeovers: list[int] = []  # the index of each entry that took over a seat
        self.handed_over_leaves: list[SignedNote] = []  # the `Leave` notes in `Handover` entries
        # Maps each eliminated seat to the index of the entry that eliminated it.
        self.fallen_at: dict[int, int] = {}
        # The indexes in `actions` of the moves that a bot made for an absent or departed player.
        self.stood_in: set[int] = set()
        # The answers that a club gave for absent members, by the index of their entry.
        self.standing_orders: dict[int, StandingOrder] = {}
        # The index of each `Handover` and `Concession`, whose author only passes on a note.
        self.note_entries: set[int] = set()
        self.take_backs = 0  # the number of `TakeBack` entries
        self.undo_history = UndoHistory()  # filled only in a local game

        # These are indexed by the record's length, so each has one more item than `entries`.
        self.heads = [self.digest]
        self.state_digests: list[bytes] = []
        self.event_counts: list[int] = []  # how long `events` was
        self.action_counts: list[int] = []  # how long `actions` was

        # The game as it stands, without anything that was taken back.
        self.actions: list[Move] = []
        self.phases: list[PhaseEnd] = []
        # A running hash of the phases that have ended since the last entry.
        self._phase_hashes = sha256()
        self.game = self.new_game(self._on_phase_end)
        self.events: list[Event] = list(self.game.state.events)
        self._append_state_digest()

    def new_game(self, on_phase: Callable[[State], None] | None = None) -> Game:
        """Return a new engine for this game, before its first action."""
        plan = self.plan
        game = Game(
            players=len(plan.seats),
            options=plan.options,
            seed=self.seed,
            first=plan.first_seat,
            on_phase=on_phase,
            forks=self.terms.forks,
        )
        game.links = self.links  # shared, so that the game sees each link as it is added
        return game

    def replayed(self, length: int) -> "Record":
        """Return a new record of the first `length` entries, played on a fresh engine.

        It is shorter than that if the fresh engine refuses one of them.
        """
        record = Record(self.header)
        for signed in self.entries[:length]:
            try:
                record.add(SignedEntry.open(signed))
            except ProtocolError:
                break
        return record

    # ---- The game and its players

    @property
    def length(self) -> int:
        """The number of entries."""
        return len(self.entries)

    @property
    def state(self) -> State:
        """The state of the game after the last entry."""
        return self.game.state

    @property
    def inherited(self) -> int:
        """The number of actions that a copy took from its original; 0 for any other game."""
        if not self.terms.forks:
            return 0
        return self.terms.forks[-1].after

    @property
    def is_local(self) -> bool:
        """Whether the game has only one key, so that all of its people share one terminal."""
        return len(self.terms.keys) == 1

    def seats_of(self, player: int | None) -> list[int]:
        """Return the seats that a player owns. A watcher, who is None, owns none."""
        if player is None:
            return []
        return [seat for seat, owner in enumerate(self.keepers.owners) if owner == player]

    def living_seats_of(self, player: int | None) -> list[int]:
        """Return those of a player's seats whose colonies are still in the game."""
        return [seat for seat in self.seats_of(player) if self.state.colonies[seat].alive]

    def is_asked_to_answer(self, player: int | None) -> bool:
        """Tell whether the game is asking a player's own seat to answer an attack or an offer."""
        return self.state.ask in COVERED_ASKS and self.state.asked in self.seats_of(player)

    def name_of(self, player: int) -> str:
        """Return the name of a player's first seat, safe to show."""
        first_seat = self.seats_of(player)[0]
        return self.plan.names[first_seat]

    # ---- Comparing with another peer's record

    def has(self, length: int, head: bytes) -> bool:
        """Tell whether this record's first `length` entries end in the digest `head`."""
        return length <= self.length and self.heads[length] == head

    @property
    def epoch_names(self) -> list[bytes]:
        """The name of every epoch so far, oldest first. A name is the head as its epoch began."""
        return [self.heads[start] for start in self._epoch_starts()]

    @property
    def epoch(self) -> bytes:
        """The name of the current epoch."""
        return self.epoch_names[-1]

    @property
    def epochs(self) -> Epochs:
        """The start and name of the last three epochs, which is as far back as a voter must look.

        A takeover needs every other player's vote. So while one voter is stuck, the rest can
        complete the takeover that it voted for, and then one against the voter, and no more.
        """
        starts = self._epoch_starts()[-MAX_EPOCHS:]
        return tuple((start, self.heads[start]) for start in starts)

    def _epoch_starts(self) -> list[int]:
        """Return the length of the record as each epoch began."""
        return [0] + [index + 1 for index in self.takeovers]

    def max_shared_length(self, epoch: bytes) -> int:
        """Return the most entries that this record can share with a peer's that is in `epoch`."""
        names = self.epoch_names
        if epoch in names:
            epoch_ends = [*self.takeovers, self.length]
            return epoch_ends[names.index(epoch)]
        # The epoch is unknown: the peer's record is ahead of this one, or the two disagree about
        # the last takeover.
        if self.takeovers:
            return self.takeovers[-1]
        return self.length

    # ---- Signatures

    @property
    def _entry_context(self) -> bytes:
        return b"entry" + self.digest

    def sign(
        self,
        key: Key,
        payload: Payload,
        inherited_link: bytes | None = None,
        is_standing_order: bool = False,
    ) -> SignedEntry:
        """Make the next entry, without adding it. It reveals a dice chain's link if one is due.

        A copy has no dice chains. To repeat its original's dice, pass as `inherited_link` the link
        that this turn had in the original.
        """
        author = self.terms.keys.index(key.public)
        reveal = None
        if inherited_link and isinstance(payload, Discard):
            reveal = Reveal(inherited_link)
        elif self._is_link_due(payload):
            chains = SecretChains(key, self.header.pledges[author].share)
            reveal = chains.reveal(self._dice_chains[author].revealed)
        entry = Entry(
            index=self.length,
            previous=self.heads[-1],
            state_digest=self.state_digests[-1],
            author=author,
            payload=payload,
            reveal=reveal,
            is_standing_order=is_standing_order,
        )
        return SignedEntry(key.sign(codec.pack(entry), self._entry_context), entry)

    def is_signed(self, signed_entry: SignedEntry) -> bool:
        """Tell whether an entry was signed for this game by the player whom it names as author."""
        author = signed_entry.entry.author
        if author >= len(self.terms.keys):
            return False
        return signed_entry.signed.is_by(self.terms.keys[author], self._entry_context)

    def first_forged(self, signed_entries: Sequence[SignedEntry]) -> int | None:
        """Return the position in the list of the first entry with a bad signature, or None.

        In an unbroken chain, an author's last signature vouches for their earlier ones. So a long
        catch-up, or opening a file, usually needs only one check for each author.
        """
        is_unbroken = all(
            later.entry.previous == earlier.signed.digest()
            for earlier, later in pairwise(signed_entries)
        )
        last_by_author = {
            signed_entry.entry.author: signed_entry for signed_entry in signed_entries
        }
        if is_unbroken and all(map(self.is_signed, last_by_author.values())):
            return None
        for position, signed_entry in enumerate(signed_entries):
            if not self.is_signed(signed_entry):
                return position
        return None

    # ---- Adding an entry

    def add(self, signed_entry: SignedEntry) -> None:
        """Check an entry and play it, or raise ProtocolError and change nothing.

        The caller has checked the signature. The hashes are compared before the rules are applied,
        so that a peer whose engine has diverged is reported as a desync, and not as a cheat.
        """
        entry = signed_entry.entry
        if entry.index != self.length or entry.previous != self.heads[-1]:
            raise ProtocolError("an entry does not follow the one before it")
        if entry.state_digest != self.state_digests[-1]:
            raise DivergedError("its author's game differs from ours")
        if self.state.winners:
            raise ProtocolError("the game is over")
        if self.length >= MAX_RECORD_ENTRIES:
            raise ProtocolError("the record is too long")
        authorisation = self.authorise(entry.payload)
        if entry.author != authorisation.writer:
            raise ProtocolError("an entry is written out of turn")
        if entry.is_standing_order and not self.is_asked_to_answer(entry.author):
            raise ProtocolError("a standing order answers no attack or offer")
        dice_chains = self._dice_chains_after(entry)
        self._apply(entry)

        # Nothing can fail from here on.
        self._dice_chains = dice_chains
        if authorisation.ousted is not None:
            self.takeovers.append(entry.index)
        self.keepers = authorisation.keepers_after
        self.entries.append(signed_entry.signed)
        self.authors.append(entry.author)
        self.heads.append(signed_entry.signed.digest())
        self._append_state_digest()

    def authorise(self, payload: Payload) -> Authorisation:
        """Work out who may write this payload next. Raise ProtocolError if its notes are bad."""
        seat = self.state.asked
        if isinstance(payload, Handover):
            notes = [self._open_note(signed) for signed in payload.notes]
            return self.keepers.hand_over(notes, seat, self.length, self.heads[-1])
        if isinstance(payload, Concession):
            return self.keepers.concede(self._open_note(payload.note), seat, self.length)
        return Authorisation(self.keepers.keeper(seat), self.keepers)

    def _open_note(self, signed: Signed) -> Note:
        return open_note(signed, self.terms.keys, self.digest)

    def _is_link_due(self, payload: Payload) -> bool:
        # Each Worker phase ends with one `Discard`, just before the roll. A link that came earlier
        # in the turn would show the roll to a rival who is answering an offer.
        return bool(self._dice_chains) and isinstance(payload, Discard)

    def _dice_chains_after(self, entry: Entry) -> list[PublicChain]:
        """Check what an entry reveals, and return the players' chains as it would leave them."""
        if self._is_link_due(entry.payload):
            if entry.reveal is None:
                raise ProtocolError("a move lacks the next link of its author's dice chain")
            chains = list(self._dice_chains)
            chains[entry.author] = chains[entry.author].after(entry.reveal)
            return chains
        # A copy repeats its original's links unchecked: it has one player, and nobody to cheat.
        is_inherited = len(self.actions) < self.inherited
        if entry.reveal and not (is_inherited and isinstance(entry.payload, Discard)):
            raise ProtocolError("an entry reveals a link of a dice chain where none is due")
        return self._dice_chains

    def _apply(self, entry: Entry) -> None:
        """Apply an entry's payload to the game. The caller has checked who wrote it."""
        match entry.payload:
            case TakeBack(kept):
                self._take_back(kept)
            case Handover(notes):
                self._remember_leaves(notes)
                self.note_entries.add(entry.index)
            case Concession(note):
                self._concede(self._open_note(note).player)
                self.note_entries.add(entry.index)
            case Forfeit() as forfeit:
                self._forfeit(forfeit, entry.author)
            case action:
                self._play_action(action, entry)

    def _take_back(self, kept: int) -> None:
        if not (self.is_local and self.inherited <= kept < len(self.actions)):
            raise ProtocolError("that move cannot be taken back")
        earlier = self.undo_history.back_to(kept, self.actions)
        self.game = earlier.game.copy(self._on_phase_end)
        # New lists, because a `History` that was handed out may still be reading the old ones.
        self.actions = self.actions[:kept]
        self.events = self.events[: earlier.event_count]
        self.phases = self.phases[: earlier.phase_count]
        self.take_backs += 1
        for seat in self.state.living():
            self.fallen_at.pop(seat, None)

    def _remember_leaves(self, notes: Sequence[Signed]) -> None:
        """Keep a handover's `Leave` notes, since a later `Concession` entry may need one."""
        for signed in notes:
            note: Note = codec.unpack(signed.body, Note)
            if isinstance(note.claim, Leave):
                self.handed_over_leaves.append(SignedNote(note, signed))

    def _concede(self, player: int) -> None:
        seats = self.living_seats_of(player)
        if not seats:
            raise ProtocolError("a player concedes who is out already")
        for seat in seats:
            if not self.state.winners:
                self._advance(Forfeit(seat))

    def _forfeit(self, forfeit: Forfeit, author: int) -> None:
        # A local game has nobody to cheat, and a copy repeats its original's forfeits.
        if not (self.is_local or forfeit.seat in self.seats_of(author)):
            raise ProtocolError("a seat is put out without its player's note")
        self._advance(forfeit)

    def _play_action(self, action: Action, entry: Entry) -> None:
        seat = self.state.asked
        ask = self.state.ask
        assert ask is not None
        if self.keepers.forbids(seat, ask, action):
            raise ProtocolError("a stand-in may not make that move")
        self._advance(action, entry.reveal)
        if entry.is_standing_order:
            self.standing_orders[entry.index] = StandingOrder(
                seat=seat,
                ask=ask,
                action=action,
                action_index=self.action_counts[entry.index],
                event_index=self.event_counts[entry.index],
            )
        owner = self.keepers.owners[seat]
        if owner is not None and owner != entry.author:
            self.stood_in.add(len(self.actions) - 1)

    def _advance(self, move: Move, reveal: Reveal | None = None) -> None:
        """Give a move to the engine, with the turn's link if it has one, and keep its events."""
        if self.is_local:
            self.undo_history.mark(len(self.actions), self.game, len(self.events), len(self.phases))
        turn = (self.state.round, self.state.turn)
        # If the turn has a link already, this is a second `Discard`, which the engine will refuse.
        # The first link must survive that.
        had_link = turn in self.links
        if reveal and not had_link:
            self.links[turn] = reveal.link
        try:
            events = self.game.advance(move)
        except IllegalActionError as error:
            if not had_link:
                self.links.pop(turn, None)
            raise ProtocolError(f"a move is illegal: {error}") from error
        self.events += events
        self.actions.append(move)
        for event in events:
            if isinstance(event, Eliminated):
                self.fallen_at[event.seat] = self.length

    # ---- State digests

    def _on_phase_end(self, state: State) -> None:
        digest = state_hash(state)
        self._phase_hashes.update(digest)
        length = len(self.state_digests)  # this counts the entry that is being added
        self.phases.append(PhaseEnd(state.round, seat_on_turn(state), state.phase, digest, length))

    def _append_state_digest(self) -> None:
        """Store one hash of every phase that the last entry ended, and of the state it left."""
        self._phase_hashes.update(state_hash(self.state))
        self.state_digests.append(self._phase_hashes.digest()[:_STATE_DIGEST_BYTES])
        self._phase_hashes = sha256()
        self.event_counts.append(len(self.events))
        self.action_counts.append(len(self.actions))


def seat_on_turn(state: State) -> int | None:
    """Return the seat whose turn it is, or None during set-up."""
    if state.phase is Phase.SETUP:
        return None
    return state.turn
