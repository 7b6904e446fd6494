"""When hashes differ: find the first phase, the fields, and whose engine it is.

Every entry carries its author's tally, so two peers who both hold N entries agreed until the
last of them. The difference is in what that one entry did, and each gives an account of it.
"""

from collections import Counter
from collections.abc import Mapping
from hashlib import sha256
from itertools import zip_longest
from typing import TYPE_CHECKING, NamedTuple

from anthill.hashing import encode
from anthill.state import Phase, State
from net import limits
from net.errors import TableError
from net.protocol.record.chain import Handover, Line, Record, place_of
from net.protocol.record.notes import Account, Check, Step

if TYPE_CHECKING:
    from net.protocol.lockstep.peer import Peer


class Desync(NamedTuple):
    round: int
    seat: int | None
    phase: Phase
    fields: list[str]
    odd: list[int | None]  # the players whose game differs from most; None is a watcher
    steps: dict[int | None, Step | None]


class Auditor:
    def __init__(self, peer: "Peer") -> None:
        self._peer = peer
        self.desync: Desync | None = None
        self._accounts: dict[bytes, Account] = {}  # our own, by head
        self._suspects: dict[int, tuple[Check, float]] = {}  # and since when

    def _counts(self, player: int) -> bool:
        """Players who are out, or have left, cannot stop a game that does not wait for them."""
        peer, record = self._peer, self._peer.record
        alive = any(record.state.colonies[seat].alive for seat in record.seats_of(player))
        playing = alive or record.state.winners or player == peer.awaited
        return player != peer.me and player in record.keepers.line and bool(playing)

    def compare_hashes(self) -> None:
        peer = self._peer
        for player, check in peer.board.claims(Check).items():
            if player == peer.me:
                continue
            if not peer.record.has(check.length, check.head):
                self._suspect_a_fork(player, check)
            elif check.tally == peer.record.tallies[check.length]:
                peer.agreed[player] = max(peer.agreed.get(player, 0), check.length)
            elif self._counts(player):
                self.dispute(check.length)
        theirs = {p: a for p, a in peer.board.claims(Account).items() if self._counts(p)}
        for account in theirs.values():
            if peer.record.has(account.length, account.head):
                self.dispute(account.length)
        for head, mine in self._accounts.items():
            accounts = {peer.me: mine} | {p: a for p, a in theirs.items() if a.head == head}
            if desync := compare(accounts):
                self.desync = desync
                return

    def dispute(self, length: int) -> None:
        """Hashes differ after this many entries."""
        peer = self._peer
        if peer.record.heads[length] in self._accounts:
            return
        peer.doubt_ourselves()
        account = account_of(peer.record, min(length, peer.record.length))
        self._accounts[account.head] = account
        if peer.seated:
            peer.board.post(account)

    def _suspect_a_fork(self, player: int, check: Check) -> None:
        """Within one era, records differ only if someone signed twice for one index."""
        peer, record, now = self._peer, self._peer.record, self._peer.node.now
        comparable = check.length <= record.length and check.eras == record.eras
        if not (comparable and player in peer.others_here and self._counts(player)):
            return
        if self._suspects.get(player, (None,))[0] != check:
            self._suspects[player] = (check, now)
        if now - self._suspects[player][1] > limits.SILENCE_SECONDS:  # not just an outdated note
            raise TableError(
                f"Your record and {record.name_of(player)}'s hold different moves: one was played "
                "on from an old copy. Whoever did so should move their .anthill file away, and "
                f"then all run `anthill resume {peer.game}`."
            )


def account_of(record: Record, length: int) -> Account:
    steps: list[Step] = []
    closely = not length

    def look(state: State) -> None:
        if closely:
            fields = tuple((name, sha256(v).digest()[:8]) for name, v in encode(state).items())
            steps.append(Step(*place_of(state), fields))

    game = record.new_game(look)
    for number, signed in enumerate(record.entries[:length], 1):
        closely, deed = number == length, Line.open(signed).entry.deed
        if not isinstance(deed, Handover):
            game.apply(deed)
    look(game.state)
    return Account(length, record.heads[length], tuple(steps))


def compare(accounts: Mapping[int | None, Account]) -> Desync | None:
    """The first of `accounts` is our own."""
    for row in zip_longest(*(account.steps for account in accounts.values())):
        if len(set(row)) == 1:
            continue
        steps = dict(zip(accounts, row, strict=True))
        (usual, most), (_, next_most) = Counter(row).most_common(2)
        # With no majority, nobody can say who is wrong: name all sides.
        odd = [player for player, step in steps.items() if step != usual or most == next_most]
        given = [step for step in row if step]
        shared = set.intersection(*(set(step.fields) for step in given))
        fields = {name for step in given for name, _ in set(step.fields) - shared}
        where = usual or given[0]
        return Desync(where.round, where.seat, where.phase, sorted(fields), odd, steps)
    return None
