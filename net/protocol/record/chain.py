"""A game is its record: a header, and a chain of signed entries.

Saving, replaying, rejoining and watching are all `Record.add`, one entry after another.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import NamedTuple

from anthill import actions
from anthill.actions import IllegalActionError
from anthill.events import Eliminated, Event
from anthill.game import Game
from anthill.hashing import RULES_VERSION, state_hash
from anthill.interventions import Forfeit, Move
from anthill.state import Phase, State
from net.errors import ProtocolError
from net.limits import MAX_RECORD_ENTRIES
from net.protocol.record.dice import PublicChain, Reveal, SecretChains
from net.protocol.record.header import Header
from net.protocol.record.keepers import Keepers
from net.protocol.record.notes import Epochs, Leave, Note, open_note
from net.protocol.record.undo import TakeBack, UndoHistory
from net.protocol.wire import codec
from net.protocol.wire.keys import Key, Signed


@dataclass(frozen=True, slots=True)
class Handover:
    """Notes that change who keeps a seat."""

    notes: tuple[Signed, ...]


@dataclass(frozen=True, slots=True)
class Concession:
    """A player's signed `Leave` note, which puts their seats out at once."""

    note: Signed


Payload = Move | Handover | Concession | TakeBack

codec.set_tags(
    {
        actions.Pass: "Pass",
        actions.Accept: "Accept",
        actions.Discard: "Discard",
        actions.Offer: "Offer",
        actions.Attack: "Attack",
        actions.Defend: "Defend",
        actions.March: "March",
        actions.Meld: "Meld",
        actions.Call: "Call",
        actions.Concede: "Concede",
        Forfeit: "Forfeit",
        Handover: "Handover",
        Concession: "Concession",
        TakeBack: "TakeBack",
    }
)


@dataclass(frozen=True, slots=True)
class Entry:
    index: int
    previous: bytes  # the digest of the entry before
    state_digest: bytes  # of the state in which the author chose this
    author: int
    payload: Payload
    reveal: Reveal | None = None  # with each `Discard`, in a game that has dice chains


class SignedEntry(NamedTuple):
    """An entry, with the bytes that it came in."""

    signed: Signed
    entry: Entry

    @classmethod
    def open(cls, signed: Signed) -> "SignedEntry":
        return cls(signed, codec.unpack(signed.body, Entry))


class PhaseEnd(NamedTuple):
    round: int
    seat: int | None
    phase: Phase
    hash: bytes
    length: int  # of the record, once this phase had ended


class DivergedError(ProtocolError):
    """An entry's author saw another state than ours."""


class Record:
    def __init__(self, header: Header) -> None:
        self.header, self.terms, self.digest = header, header.open(), header.digest()
        if self.terms.rules != RULES_VERSION:
            raise ProtocolError(
                f"it uses rules {self.terms.rules} and this release has rules {RULES_VERSION}"
            )
        self.plan = plan = self.terms.plan
        keys = self.terms.keys
        owners = tuple(keys.index(seat.key) if seat.key else None for seat in plan.seats)
        self.keepers = Keepers(owners, tuple(range(len(keys))))
        self.seed = plan.seed or self.digest
        self.links: dict[tuple[int, int], bytes] = {}  # by round and seat; see `Game.links`
        ends = zip(keys, self.terms.chain_ends, strict=False)
        self._dice_chains = [PublicChain(public, end) for public, end in ends]  # by player, if any

        self.entries: list[Signed] = []
        self.authors: list[int] = []
        # These two and `events` hold the game as it stands, without what was taken back.
        self.actions: list[Move] = []
        self.phases: list[PhaseEnd] = []
        self.take_backs = 0
        self.fallen_at: dict[int, int] = {}  # by seat: the index of the entry that put it out
        self.handed_over_leaves: list[tuple[Note, Signed]] = []  # the `Leave` notes in handovers
        self.stood_in: set[int] = set()  # the actions that a bot made for a person's seat
        self.trail = UndoHistory()  # marked only in a local game
        self.takeovers: list[int] = []  # the index of each entry that took over a seat
        # These are indexed by length, so each has one more item than there are entries.
        self.heads = [self.digest]  # the digest of the last entry
        self.state_digests: list[bytes] = []
        self.event_counts: list[int] = []  # how much of `events` there was
        self.action_counts: list[int] = []  # and of `actions`

        self._phase_hashes = sha256()
        self.game = self.new_game(self._phase_ended)
        self.events: list[Event] = list(self.game.state.events)
        self._close_state_digest()

    def new_game(self, on_phase: Callable[[State], None] | None = None) -> Game:
        """This game, before its first action."""
        plan = self.plan
        seats, forks = len(plan.seats), self.terms.forks
        game = Game(seats, plan.options, self.seed, plan.first_seat, on_phase, forks)
        game.links = self.links  # shared, so that the game sees each link as it is added
        return game

    @property
    def length(self) -> int:
        return len(self.entries)

    @property
    def inherited(self) -> int:
        """How many actions were the original's, if this is a copy."""
        return self.terms.forks[-1].after if self.terms.forks else 0

    @property
    def is_local(self) -> bool:
        """All of its people play at one terminal."""
        return len(self.terms.keys) == 1

    @property
    def state(self) -> State:
        return self.game.state

    @property
    def epoch(self) -> bytes:
        """Names the last takeover. Within an epoch, one honest record is a prefix of another."""
        return self.epochs[-1][1]

    @property
    def epoch_names(self) -> list[bytes]:
        """Every epoch so far, oldest first."""
        return [self.digest, *(self.heads[index + 1] for index in self.takeovers)]

    @property
    def epochs(self) -> Epochs:
        """The last three, which is as far back as a voter ever has to look.

        A takeover needs every other player's vote. So while one voter is stuck, the rest can
        complete the takeover that it voted for, and then one against the voter, and no more.
        """
        starts = [0, *(index + 1 for index in self.takeovers[-3:])][-3:]
        return tuple([(start, self.heads[start]) for start in starts])

    def has(self, length: int, head: bytes) -> bool:
        """Whether this record begins with the one that has that length and head."""
        return length <= self.length and self.heads[length] == head

    def shared_with(self, epoch: bytes) -> int:
        """How many of our entries a record in that epoch can have in common with us, at most."""
        names, ends = self.epoch_names, [*self.takeovers, self.length]
        if epoch in names:
            return ends[names.index(epoch)]
        # They are ahead of us, or else we disagree about the last takeover.
        return self.takeovers[-1] if self.takeovers else self.length

    def seats_of(self, player: int | None) -> list[int]:
        owners = self.keepers.owners
        return [seat for seat, owner in enumerate(owners) if owner == player and owner is not None]

    def living_seats_of(self, player: int | None) -> list[int]:
        return [seat for seat in self.seats_of(player) if self.state.colonies[seat].alive]

    def name_of(self, player: int) -> str:
        return self.plan.names[self.seats_of(player)[0]]

    def sign(self, key: Key, payload: Payload, inherited_link: bytes | None = None) -> SignedEntry:
        """Make the next entry, with its author's next link if one is due.

        A copy has no dice chains, and passes the link that this turn had in its original.
        """
        author = self.terms.keys.index(key.public)
        reveal = None
        if inherited_link and isinstance(payload, actions.Discard):
            reveal = Reveal(inherited_link)
        elif self._is_link_due(payload):
            chains = SecretChains(key, self.header.pledges[author].share)
            reveal = chains.reveal(self._dice_chains[author].revealed)
        entry = Entry(self.length, self.heads[-1], self.state_digests[-1], author, payload, reveal)
        return SignedEntry(key.sign(codec.pack(entry), b"entry" + self.digest), entry)

    def is_signed(self, signed_entry: SignedEntry) -> bool:
        keys, author = self.terms.keys, signed_entry.entry.author
        return author < len(keys) and signed_entry.signed.is_by(
            keys[author], b"entry" + self.digest
        )

    def first_forged(self, signed_entries: Sequence[SignedEntry]) -> int | None:
        """The position in the list of the first entry with a bad signature, or None.

        In an unbroken chain an author's last signature vouches for their earlier ones, so a
        long catch-up needs one check for each author.
        """
        chained = all(
            signed_entries[n].entry.previous == signed_entries[n - 1].signed.digest()
            for n in range(1, len(signed_entries))
        )
        latest = {signed_entry.entry.author: signed_entry for signed_entry in signed_entries}
        if chained and all(self.is_signed(signed_entry) for signed_entry in latest.values()):
            return None
        forged = (n for n, entry in enumerate(signed_entries) if not self.is_signed(entry))
        return next(forged, None)

    def add(self, signed_entry: SignedEntry) -> None:
        """Check an entry and play it, or raise and change nothing. Every move comes through here.

        The caller has checked the signature. The hashes are compared before the rules are applied,
        so that a peer whose engine has diverged is reported as a desync, and not as a cheat.
        """
        entry, state = signed_entry.entry, self.state
        if (entry.index, entry.previous) != (self.length, self.heads[-1]):
            raise ProtocolError("an entry does not follow the one before it")
        if entry.state_digest != self.state_digests[-1]:
            raise DivergedError("its author's game differs from ours")
        if state.winners or self.length >= MAX_RECORD_ENTRIES:
            raise ProtocolError("the game is over" if state.winners else "the record is too long")
        writer, ousted, keepers = self.writer_of(entry.payload)
        if entry.author != writer:
            raise ProtocolError("an entry is written out of turn")
        dice_chains = self._dice_chains_after(entry)
        self._carry_out(entry)
        self._dice_chains = dice_chains
        if ousted is not None:
            self.takeovers.append(entry.index)
        self.keepers = keepers
        self.entries.append(signed_entry.signed)
        self.authors.append(entry.author)
        self.heads.append(signed_entry.signed.digest())
        self._close_state_digest()

    def writer_of(self, payload: Payload) -> tuple[int | None, int | None, Keepers]:
        """Who may write this next, whom it takes over from, and the keepers after it."""
        seat = self.state.asked
        if isinstance(payload, Handover):
            notes = [self._open_note(signed) for signed in payload.notes]
            return self.keepers.hand_over(notes, seat, self.length, self.heads[-1])
        if isinstance(payload, Concession):
            writer, keepers = self.keepers.concede(self._open_note(payload.note), seat, self.length)
            return writer, None, keepers
        return self.keepers.keeper(seat), None, self.keepers

    def _is_link_due(self, payload: Payload) -> bool:
        # Each Worker phase ends with one `Discard`, just before the roll. A link that came earlier
        # in the turn would show the roll to a rival who is answering an offer.
        return bool(self._dice_chains) and isinstance(payload, actions.Discard)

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
        if entry.reveal and not (is_inherited and isinstance(entry.payload, actions.Discard)):
            raise ProtocolError("an entry reveals a link of a dice chain where none is due")
        return self._dice_chains

    def _open_note(self, signed: Signed) -> Note:
        return open_note(signed, self.terms.keys, self.digest)

    def replayed(self, length: int) -> "Record":
        """The first entries again, on a fresh engine. It stops early at one that diverges."""
        record = Record(self.header)
        for signed in self.entries[:length]:
            try:
                record.add(SignedEntry.open(signed))
            except ProtocolError:
                break
        return record

    def _carry_out(self, entry: Entry) -> None:
        """Do to the game what an entry says. Its writer has been checked."""
        match entry.payload:
            case TakeBack(kept):
                self._take_back(kept)
            case Handover(notes):
                self._remember_leaves(notes)
            case Concession(note):
                self._concede(self._open_note(note).player)
            case Forfeit() as forfeit:
                # A local game has nobody to cheat, and a copy repeats its original's forfeits.
                if not (self.is_local or forfeit.seat in self.seats_of(entry.author)):
                    raise ProtocolError("a seat is put out without its player's note")
                self._play(forfeit)
            case action:
                seat = self.state.asked
                if self.keepers.forbids(seat, self.state.ask, action):
                    raise ProtocolError("a stand-in may not make that move")
                self._play(action, entry.reveal)
                if self.keepers.owners[seat] not in (None, entry.author):
                    self.stood_in.add(len(self.actions) - 1)

    def _remember_leaves(self, notes: Sequence[Signed]) -> None:
        for signed in notes:
            note: Note = codec.unpack(signed.body, Note)
            if isinstance(note.claim, Leave):
                self.handed_over_leaves.append((note, signed))

    def _concede(self, player: int) -> None:
        seats = self.living_seats_of(player)
        if not seats:
            raise ProtocolError("a player concedes who is out already")
        for seat in seats:
            if not self.state.winners:
                self._play(Forfeit(seat))

    def _play(self, move: Move, reveal: Reveal | None = None) -> None:
        if self.is_local:
            self.trail.mark(len(self.actions), self.game, len(self.events), len(self.phases))
        turn = (self.state.round, self.state.turn)
        had_link = turn in self.links  # if so, another `Discard` is about to be refused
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

    def _take_back(self, kept: int) -> None:
        if not (self.is_local and self.inherited <= kept < len(self.actions)):
            raise ProtocolError("that move cannot be taken back")
        game, events, phases = self.trail.back_to(kept, self.actions)
        self.game = game.copy(self._phase_ended)
        # New lists, because a `History` that was handed out may still be reading the old ones.
        self.actions, self.events = self.actions[:kept], self.events[:events]
        self.phases = self.phases[:phases]
        self.take_backs += 1
        for seat in self.state.living():
            self.fallen_at.pop(seat, None)

    def _phase_ended(self, state: State) -> None:
        digest = state_hash(state)
        self._phase_hashes.update(digest)
        self.phases.append(PhaseEnd(*place_of(state), digest, len(self.state_digests)))

    def _close_state_digest(self) -> None:
        """One hash of every phase that the last entry ended, and of the state that it left."""
        self._phase_hashes.update(state_hash(self.state))
        self.state_digests.append(self._phase_hashes.digest()[:16])
        self._phase_hashes = sha256()
        self.event_counts.append(len(self.events))
        self.action_counts.append(len(self.actions))


def place_of(state: State) -> tuple[int, int | None, Phase]:
    return state.round, None if state.phase is Phase.SETUP else state.turn, state.phase
