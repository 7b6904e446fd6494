"""Lockstep: the whole of it is in `play`, `_take` and `fill`.

Only entries travel. Every peer checks each one, runs it on its own engine, saves it, and passes
it to any neighbour who lacks it. After the lobby, no peer is special.
"""

import math
from collections.abc import Sequence

from anthill.actions import Action, IllegalActionError
from net import limits
from net.errors import STARTED, TO_WATCH, RefusedError
from net.protocol.links.link import Link
from net.protocol.links.messages import (
    Bye,
    Cause,
    Entries,
    Have,
    Hello,
    Message,
    Notes,
    Purpose,
    Sign,
)
from net.protocol.links.node import Node
from net.protocol.links.stage import Disk, Stage
from net.protocol.lockstep import takeover as handover
from net.protocol.lockstep.desync import Auditor, Desync
from net.protocol.lockstep.gossip import Noticeboard
from net.protocol.lockstep.presence import Presence
from net.protocol.record.chain import DivergedError, Handover, Line, Record
from net.protocol.record.file_format import Rewound, Written
from net.protocol.record.header import Plan
from net.protocol.record.keepers import Keepers
from net.protocol.record.notes import Address, Back, Check, Leave, Vote
from net.protocol.wire.keys import Signed

_BATCH_BYTES = limits.FRAME_BYTES // 4
_CREDIT_AN_ENTRY = 20  # a fast game is no flood: each entry pays for the talk that it causes


class Peer(Stage):
    plan: Plan
    has_record = True

    def __init__(
        self, node: Node, record: Record, disk: Disk, promises: Sequence[Signed] = ()
    ) -> None:
        self.node, self.record, self.disk, self.plan = node, record, disk, record.plan
        self.board = Noticeboard(node, record, disk, list(promises))
        self.presence = Presence(node, self.board, record.terms.keys)
        self.me = self.board.me
        self.wary = False  # our file may lack an entry that we sent: catch up before signing
        self.agreed: dict[int, int] = {}  # how far each player's hashes are known to match ours
        self._auditor = Auditor(self)
        self._wary_until, self._rewinds = math.inf, 0
        self._saved = record.length
        self._held: Line | None = None

    # ---- What the player sees

    @property
    def game(self) -> str:
        return self.plan.game

    @property
    def keepers(self) -> Keepers:
        return handover.keepers_now(self.record, self.board)

    @property
    def desync(self) -> Desync | None:
        return self._auditor.desync

    @property
    def decision(self) -> tuple[int, int]:
        """Changes whenever another decision is awaited."""
        return self._rewinds, len(self.record.actions)

    @property
    def others(self) -> set[int]:
        """The other players who have not left."""
        return set(self.record.keepers.line) - self.board.claims(Leave).keys() - {self.me}

    @property
    def others_here(self) -> set[int]:
        return self.others & self.presence.here

    @property
    def behind(self) -> set[int]:
        """Who is not known to hold our last entry, but for those long gone."""
        expected = self.others - (self.record.keepers.absent.keys() - self.presence.here)
        return {p for p in expected if self.agreed.get(p, -1) < self.record.length}

    @property
    def owes_a_watcher(self) -> bool:
        """Watchers sign no receipts, so all that we can know is what we have sent."""
        links = (link for link in self.node.proven() if not self.knows(link.key))
        return self.me is not None and any((link.sent or 0) < self._saved for link in links)

    @property
    def seated(self) -> bool:
        """A player who has not left. Nobody else signs entries or hashes."""
        return self.me in self.record.keepers.line and self.me not in self.board.claims(Leave)

    @property
    def may_go(self) -> bool:
        """We hold no seat. If we gave one up, someone who stays knows it, and has our moves."""
        if self.me is None or self.me not in self.record.keepers.line:
            return True
        leave, keys = self.board.claims(Leave).get(self.me), self.record.terms.keys
        heirs = (player for player in self.others if keys[player] in self.board.excused_by)
        return leave is not None and (
            not self.others or any(self.agreed.get(heir, -1) >= leave.length for heir in heirs)
        )

    @property
    def awaited(self) -> int | None:
        """The player whose entry comes next."""
        state = self.record.state
        return None if state.winners else self.keepers.keeper(state.asked)

    @property
    def waited(self) -> float:
        """For how many seconds the awaited player has been away."""
        away, awaited = self.presence.away, self.awaited
        return self.node.now - away[awaited] if awaited is not None and awaited in away else 0

    @property
    def may_write(self) -> bool:
        stopped = self.wary or self.desync or self.node.failure
        return self.seated and self.awaited == self.me and not stopped

    @property
    def may_vote(self) -> bool:
        """Only when the vote can carry: until it does, it keeps us from taking the late entry."""
        return self.vote_is_needed and self.vote_can_carry

    @property
    def vote_can_carry(self) -> bool:
        voters = self.keepers.voters(self.awaited)
        return bool(voters) and voters <= self.presence.here

    @property
    def vote_is_needed(self) -> bool:
        awaited = self.awaited
        return (
            self.seated
            and not self.wary
            and awaited in self.presence.away
            and self.me in self.keepers.voters(awaited)
            and self.me not in self.votes
        )

    @property
    def votes(self) -> list[int]:
        """Who has agreed to a stand-in for the awaited player."""
        head, awaited = self.record.heads[-1], self.awaited
        votes = self.board.claims(Vote).items()
        return [player for player, vote in votes if (vote.head, vote.absent) == (head, awaited)]

    @property
    def firm(self) -> int:
        """How many entries no takeover can undo: those that two players hold."""
        record = self.record
        if len(record.keepers.line) < 3:
            return record.length
        lengths = self.agreed | ({self.me: record.length} if self.seated else {})
        return sorted([0, 0, *lengths.values()])[-2]

    # ---- What the player does, inside `node.acting()`

    def catch_up_first(self, seconds: float) -> None:
        self.wary, self._wary_until = True, self.node.now + seconds

    def play(self, action: Action) -> None:
        if not self.may_write:
            raise IllegalActionError("It is not your decision.")
        try:
            self._write(action)
        except RefusedError as error:
            raise IllegalActionError(str(error.__cause__ or error)) from None

    def vote(self) -> None:
        if self.may_vote and self.awaited is not None:
            self.board.post(Vote(self.record.heads[-1], self.awaited))

    def leave(self, concede: bool) -> None:
        if self.seated and not self.wary:
            self.board.post(Leave(self.record.length, self.record.eras, concede))

    def _write(self, deed: Action | Handover) -> None:
        self.record.add(self.record.sign(self.node.key, deed))
        self._save()

    def _save(self) -> None:
        """`fill` sends only what is saved, so a crash never makes us sign one index twice."""
        if fresh := self.record.entries[self._saved :]:
            self.disk.append([Written(signed) for signed in fresh])
            self._saved = self.record.length
            for link in self.node.links:
                link.earn(_CREDIT_AN_ENTRY * len(fresh))

    # ---- Links

    def sign(self) -> Sign | None:
        if self.me is None:
            return None
        seats = len(self.plan.seats)
        return Sign(self.game, self.record.name_of(0), seats, seats, True, bool(self.plan.lock))

    def knows(self, key: bytes) -> bool:
        return key in self.record.terms.keys

    trusts = knows

    def refusal(self, hello: Hello) -> Bye | None:
        if hello.purpose is Purpose.PLAY and not self.knows(hello.key):
            return Bye(f"{STARTED} {TO_WATCH}", Cause.FINAL)
        return self.node.watcher_refusal(hello)

    def wanted(self) -> list[Address]:
        if self.me is None and self.presence.near:
            return []  # one link is enough to watch by
        return self.presence.wanted(set(self.record.keepers.line))

    def linked(self, link: Link) -> None:
        if link.hello and not link.hello.has_record and not link.dialled:
            link.send(self.record.header)
        self.adopt(link)

    def adopt(self, link: Link) -> None:
        self.presence.linked(link)
        link.send(Have(self._saved, self.record.era))
        self.board.owe_all(link)

    def unlinked(self, link: Link) -> None:
        """Nothing to do: `settle` sees who is gone, and `wanted` has them dialled."""

    def fill(self, link: Link) -> None:
        if link.sent is None or self.me is None:  # watchers pass nothing on
            return
        batch, size = [], 0
        while link.sent < self._saved and size < _BATCH_BYTES:
            batch.append(self.record.entries[link.sent])
            size += len(batch[-1].body) + 80
            link.sent += 1
        if batch:
            link.send(Entries(tuple(batch)))
        if link.sent >= self._saved:  # notes speak of those entries
            self.board.fill(link)

    def handle(self, link: Link, message: Message) -> None:
        match message:
            case Have():
                link.sent = min(message.length, self._parting(message.era))
                link.spend(min(self.record.length - link.sent, 5000) / 20)
            case Entries() if self.knows(link.key):
                try:
                    self._take_all(link, [Line.open(signed) for signed in message.entries])
                finally:
                    self._save()
            case Notes() if self.knows(link.key):
                for signed in message.notes:
                    self.board.hear(link, signed)
            case _:
                raise RefusedError(f"{type(message).__name__} has no place here")

    def _parting(self, era: bytes) -> int:
        """How much of our record a peer in that era shares, at most."""
        record = self.record
        eras = record.era_names
        ends = [*record.takeovers, record.length]
        # In an era unknown to us, they are ahead, or we disagree about the last takeover.
        return ends[eras.index(era)] if era in eras else ends[-2:][0]

    # ---- Entries from others

    def _take_all(self, link: Link, lines: list[Line]) -> None:
        lines = [n for n in lines if not self.record.has(n.entry.index + 1, n.signed.digest())]
        if self.record.first_forged(lines) is not None:
            raise RefusedError("an entry is forged")
        for line in lines:
            if self.desync or not self._take(line):
                break
            if link.sent == line.entry.index:
                link.sent += 1  # no need to send it back

    def _take(self, line: Line) -> bool:
        entry = line.entry
        if not self.record.has(entry.index, entry.previous):
            return False  # it follows one that we held back, or that was overruled
        if entry.index < self.record.length:
            earlier = handover.overrules(self.record, line)
            if earlier is None:
                return False
            self._rewind(earlier)
        if handover.must_hold(self.record, self.board, line):
            self._held = line
            return False
        try:
            self.record.add(line)
        except DivergedError:
            self._auditor.dispute(entry.index)
            return False
        if entry.author != self.me:
            self.agreed[entry.author] = max(self.agreed.get(entry.author, 0), entry.index + 1)
        return True

    def _rewind(self, record: Record) -> None:
        if record.length < self._saved:
            self.disk.append([Rewound(record.length)])
        self._rewinds += 1
        self.record, self._saved = record, min(self._saved, record.length)
        self.agreed = {player: min(n, record.length) for player, n in self.agreed.items()}
        for link in self.node.proven():
            link.sent = link.sent and min(link.sent, record.length)
        self._ask_again()

    def _ask_again(self) -> None:
        for link in self.node.proven():
            link.send(Have(self.record.length, self.record.era))

    # ---- After every input

    def settle(self) -> None:
        self.presence.update()
        self._auditor.compare_hashes()
        held = self._held
        if held and held.entry.previous != self.record.heads[-1]:
            self._held = None
        elif held and not handover.must_hold(self.record, self.board, held):
            self._held = None
            self._ask_again()
        if self.wary:
            met = self.others_here
            # Notes travel behind entries: once theirs are here, so is all that they hold.
            caught_up = met and met <= self.board.claims(Check).keys()
            self.wary = bool(self.others) and not caught_up and self.node.now < self._wary_until
        if not self.seated or self.desync:
            return
        record = self.record
        if self.me in record.keepers.absent:
            self.board.post(Back(record.keepers.absent[self.me]))
        for _ in range(2):  # a takeover, and then whatever it leaves to us
            deed = None if self.wary or record.state.winners else handover.due(record, self.board)
            if deed is None:
                break
            self._write(deed)
        self.board.post(Check(record.length, record.eras, record.heads[-1], record.tallies[-1]))

    def doubt_ourselves(self) -> None:
        """Replay the record. If our state was damaged, carry on from the replay."""
        self._save()
        record = self.record
        fresh = record.replayed(record.length)
        # Entries of ours that fail on replay were chosen in a damaged state: nobody took them.
        if fresh.tallies != record.tallies and set(record.authors[fresh.length :]) <= {self.me}:
            self._rewind(fresh)
