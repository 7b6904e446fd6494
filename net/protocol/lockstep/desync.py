"""When hashes differ: find the first phase that differs, the fields, and whose engine it is.

Every entry carries its author's state digest. So two peers who both hold N entries agreed until
the last of them, and the difference lies in what that one entry did. Each peer replays the entry
and posts a `Trace` of it: a hash of every field, after every phase. Then they compare the traces.
"""

from collections import Counter
from collections.abc import Mapping
from hashlib import sha256
from itertools import zip_longest
from typing import Any, NamedTuple

from anthill.hashing import encode
from anthill.state import Phase, State
from net import limits
from net.errors import TableError
from net.protocol.lockstep.gossip import Gossip
from net.protocol.lockstep.presence import Presence
from net.protocol.record.chain import Record, place_of
from net.protocol.record.notes import Check, PhaseTrace, Trace


class Desync(NamedTuple):
    round: int
    seat: int | None
    phase: Phase
    fields: list[str]
    odd: list[int | None]  # the players whose game differs from most; None is a watcher
    steps: dict[int | None, PhaseTrace | None]

    def report(self, record: Record) -> dict[str, Any]:
        """Names and hashes only: no hand and no key, so it is safe to send."""

        def name(player: int | None) -> str:
            return "this watcher" if player is None else record.name_of(player)

        return {
            "round": self.round,
            "seat": self.seat,
            "phase": self.phase,
            "fields": self.fields,
            "differs": [name(player) for player in self.odd],
            "hashes": {
                name(player): step and {field: digest.hex() for field, digest in step.fields}
                for player, step in self.steps.items()
            },
        }


class DesyncDetector:
    def __init__(self, gossip: Gossip, presence: Presence) -> None:
        self._gossip, self._presence = gossip, presence
        self.desync: Desync | None = None
        self._our_traces: dict[bytes, Trace] = {}  # by the head that each is about
        self._fork_suspects: dict[int, tuple[Check, float]] = {}  # by player, and since when

    def disputed(self, record: Record, now: float) -> list[tuple[int, bytes]]:
        """The length and head of each point in our record at which someone's hashes differ."""
        points = []
        for player, check in self._gossip.claims(Check).items():
            if not record.has(check.length, check.head):
                self._suspect_a_fork(record, player, check, now)
                continue
            differs = check.state_digest != record.state_digests[check.length]
            if differs and self._may_stop_us(record, player):
                points.append((check.length, check.head))
        traces = self._their_traces(record).values()
        return points + [(trace.length, trace.head) for trace in traces]

    def has_traced(self, head: bytes) -> bool:
        return head in self._our_traces

    def trace(self, record: Record, length: int) -> None:
        """Work out what the entry before this length did, and tell the others."""
        trace = trace_of(record, length)
        self._our_traces[trace.head] = trace
        if self._gossip.me in self._gossip.staying(record):
            self._gossip.post(trace)

    def compare_traces(self, record: Record) -> None:
        for head, ours in self._our_traces.items():
            theirs = {p: t for p, t in self._their_traces(record).items() if t.head == head}
            if desync := compare({self._gossip.me: ours} | theirs):
                self.desync = desync
                return

    def _their_traces(self, record: Record) -> dict[int, Trace]:
        traces = self._gossip.claims(Trace).items()
        return {player: trace for player, trace in traces if self._may_stop_us(record, player)}

    def _may_stop_us(self, record: Record, player: int) -> bool:
        """Players who are out, or have left, cannot stop a game that does not wait for them."""
        if player == self._gossip.me or player not in record.keepers.succession:
            return False
        alive = any(record.state.colonies[seat].alive for seat in record.seats_of(player))
        return alive or bool(record.state.winners) or player == self._gossip.awaited(record)

    def _suspect_a_fork(self, record: Record, player: int, check: Check, now: float) -> None:
        """Within one epoch, records differ only if someone signed twice for one index."""
        if check.length > record.length or check.epochs != record.epochs:
            return
        here = self._gossip.staying(record) & self._presence.here
        if player not in here or not self._may_stop_us(record, player):
            return
        if self._fork_suspects.get(player, (None,))[0] != check:
            self._fork_suspects[player] = (check, now)
        # An outdated note would have been replaced by now.
        if now - self._fork_suspects[player][1] > limits.SILENCE_SECONDS:
            raise TableError(
                f"Your record and {record.name_of(player)}'s hold different moves: one was played "
                "on from an old copy. Whoever did so should move their .anthill file away, and "
                f"then all run `anthill resume {record.plan.game}`."
            )


def trace_of(record: Record, length: int) -> Trace:
    steps: list[PhaseTrace] = []
    tracing = not length

    def look(state: State) -> None:
        if tracing:
            fields = tuple((name, sha256(v).digest()[:8]) for name, v in encode(state).items())
            steps.append(PhaseTrace(*place_of(state), fields))

    game = record.new_game(look)
    # A game with peers has no take-back, so its actions are those of its entries, in order.
    before_last_entry = record.action_counts[max(0, length - 1)]
    for number, move in enumerate(record.actions[: record.action_counts[length]]):
        tracing = number >= before_last_entry
        game.advance(move)
    tracing = True
    look(game.state)
    return Trace(length, record.heads[length], tuple(steps))


def compare(traces: Mapping[int | None, Trace]) -> Desync | None:
    """The first of `traces` is our own."""
    for row in zip_longest(*(trace.steps for trace in traces.values())):
        if len(set(row)) == 1:
            continue
        steps = dict(zip(traces, row, strict=True))
        (usual, most), (_, next_most) = Counter(row).most_common(2)
        # With no majority, nobody can say who is wrong: name all sides.
        odd = [player for player, step in steps.items() if step != usual or most == next_most]
        given = [step for step in row if step]
        shared = set.intersection(*(set(step.fields) for step in given))
        fields = {name for step in given for name, _ in set(step.fields) - shared}
        where = usual or given[0]
        return Desync(where.round, where.seat, where.phase, sorted(fields), odd, steps)
    return None
