"""A game is its record: a header, and a chain of signed entries.

Saving, replaying, rejoining and watching are all `Record.add`, one entry after another.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import NamedTuple

from anthill import actions
from anthill.actions import Action, IllegalActionError
from anthill.events import Event
from anthill.game import Game
from anthill.hashing import RULES_VERSION, state_hash
from anthill.state import Phase, State
from net.errors import RefusedError
from net.limits import RECORD_ENTRIES
from net.protocol.record.header import Header
from net.protocol.record.keepers import Keepers
from net.protocol.record.notes import Eras, open_note
from net.protocol.wire import codec as wire
from net.protocol.wire.keys import Key, Signed


@dataclass(frozen=True, slots=True)
class Handover:
    """Notes that change who keeps a seat."""

    notes: tuple[Signed, ...]


wire.set_tags(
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
        Handover: "Handover",
    }
)


@dataclass(frozen=True, slots=True)
class Entry:
    index: int
    previous: bytes  # the digest of the entry before
    tally: bytes  # the author's hashes for the state that they chose in
    author: int
    deed: Action | Handover


class Line(NamedTuple):
    """An entry, with the bytes that it came in."""

    signed: Signed
    entry: Entry

    @classmethod
    def open(cls, signed: Signed) -> "Line":
        return cls(signed, wire.unpack(signed.body, Entry))


class PhaseEnd(NamedTuple):
    round: int
    seat: int | None
    phase: Phase
    hash: bytes
    length: int  # of the record, once this phase had ended


class DivergedError(RefusedError):
    """An entry's author saw another state than ours."""


class Record:
    def __init__(self, header: Header) -> None:
        self.header, self.terms, self.digest = header, header.open(), header.digest()
        if self.terms.rules != RULES_VERSION:
            raise RefusedError(
                f"it uses rules {self.terms.rules} and this release has rules {RULES_VERSION}"
            )
        self.plan = plan = self.terms.plan
        keys = self.terms.keys
        owners = tuple(keys.index(seat.key) if seat.key else None for seat in plan.seats)
        self.keepers = Keepers(owners, tuple(range(len(keys))))
        self.seed = plan.seed or self.digest

        self.entries: list[Signed] = []
        self.authors: list[int] = []
        self.actions: list[Action] = []
        self.phases: list[PhaseEnd] = []
        self.takeovers: list[int] = []
        # These are indexed by length, so each has one more item than there are entries.
        self.heads = [self.digest]
        self.tallies: list[bytes] = []
        self.told: list[int] = []  # how many events there were

        self._tally = sha256()
        self.game = self.new_game(self._phase_ended)
        self.events: list[Event] = list(self.game.state.events)
        self._close_tally()

    def new_game(self, on_phase: Callable[[State], None] | None = None) -> Game:
        """This game, before its first action."""
        plan = self.plan
        return Game(len(plan.seats), plan.options, self.seed, plan.first_seat, on_phase)

    @property
    def length(self) -> int:
        return len(self.entries)

    @property
    def state(self) -> State:
        return self.game.state

    @property
    def era(self) -> bytes:
        """Names the last takeover. Two honest records of one era never disagree."""
        return self.eras[-1][1]

    @property
    def era_names(self) -> list[bytes]:
        """Every era so far, oldest first."""
        return [self.digest, *(self.heads[index + 1] for index in self.takeovers)]

    @property
    def eras(self) -> Eras:
        """Three are enough: with a player's vote outstanding, two takeovers at most can follow."""
        starts = [0, *(index + 1 for index in self.takeovers[-3:])][-3:]
        return tuple([(start, self.heads[start]) for start in starts])

    def has(self, length: int, head: bytes) -> bool:
        return length <= self.length and self.heads[length] == head

    def seats_of(self, player: int | None) -> list[int]:
        owners = self.keepers.owners
        return [seat for seat, owner in enumerate(owners) if owner == player and owner is not None]

    def name_of(self, player: int) -> str:
        return self.plan.names[self.seats_of(player)[0]]

    def sign(self, key: Key, deed: Action | Handover) -> Line:
        author = self.terms.keys.index(key.public)
        entry = Entry(self.length, self.heads[-1], self.tallies[-1], author, deed)
        return Line(key.sign(wire.pack(entry), b"entry" + self.digest), entry)

    def is_signed(self, line: Line) -> bool:
        keys, author = self.terms.keys, line.entry.author
        return author < len(keys) and line.signed.is_by(keys[author], b"entry" + self.digest)

    def first_forged(self, lines: Sequence[Line]) -> int | None:
        """The place of the first line whose signature fails.

        In an unbroken chain an author's last signature vouches for their earlier ones, so a
        long catch-up needs four checks at most.
        """
        chained = all(
            lines[n].entry.previous == lines[n - 1].signed.digest() for n in range(1, len(lines))
        )
        latest = {line.entry.author: line for line in lines}
        if chained and all(self.is_signed(line) for line in latest.values()):
            return None
        return next((n for n, line in enumerate(lines) if not self.is_signed(line)), None)

    def add(self, line: Line) -> None:
        """Take an entry whose signature has been checked, or raise and change nothing.

        Hashes come before rules: a diverged peer must show as a desync, not as a cheat.
        """
        entry, state = line.entry, self.state
        if (entry.index, entry.previous) != (self.length, self.heads[-1]):
            raise RefusedError("an entry does not follow the one before it")
        if entry.tally != self.tallies[-1]:
            raise DivergedError("its author's game differs from ours")
        if state.winners or self.length >= RECORD_ENTRIES:
            raise RefusedError("the game is over" if state.winners else "the record is too long")
        writer, ousted, keepers = self.writer_of(entry.deed)
        if entry.author != writer:
            raise RefusedError("an entry is written out of turn")
        if not isinstance(entry.deed, Handover):
            self._play(entry.deed)
        if ousted is not None:
            self.takeovers.append(entry.index)
        self.keepers = keepers
        self.entries.append(line.signed)
        self.authors.append(entry.author)
        self.heads.append(line.signed.digest())
        self._close_tally()

    def writer_of(self, deed: Action | Handover) -> tuple[int | None, int | None, Keepers]:
        """Who may write this next, whom it takes over from, and the keepers after it."""
        seat = self.state.asked
        if not isinstance(deed, Handover):
            return self.keepers.keeper(seat), None, self.keepers
        notes = [open_note(signed, self.terms.keys, self.digest) for signed in deed.notes]
        return self.keepers.hand_over(notes, seat, self.length, self.heads[-1])

    def replayed(self, length: int) -> "Record":
        """The first entries again, on a fresh engine. It stops early at one that diverges."""
        record = Record(self.header)
        for signed in self.entries[:length]:
            try:
                record.add(Line.open(signed))
            except RefusedError:
                break
        return record

    def _play(self, action: Action) -> None:
        if self.keepers.forbids(self.state.asked, self.state.ask, action):
            raise RefusedError("a stand-in may not make that move")
        try:
            self.events += self.game.apply(action)
        except IllegalActionError as error:
            raise RefusedError(f"a move is illegal: {error}") from error
        self.actions.append(action)

    def _phase_ended(self, state: State) -> None:
        digest = state_hash(state)
        self._tally.update(digest)
        self.phases.append(PhaseEnd(*place_of(state), digest, len(self.tallies)))

    def _close_tally(self) -> None:
        """One hash of every phase that the last entry ended, and of the state that it left."""
        self._tally.update(state_hash(self.state))
        self.tallies.append(self._tally.digest()[:16])
        self._tally = sha256()
        self.told.append(len(self.events))


def place_of(state: State) -> tuple[int, int | None, Phase]:
    return state.round, None if state.phase is Phase.SETUP else state.turn, state.phase
