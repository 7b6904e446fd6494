"""Diagnosing a desync: the first phase whose hashes differ, the fields, and whose engine it is.

A *desync* is two engines reaching different states from the same record (the game's move log).
Players report their hashes in *notes*, which are signed statements outside the record: a `Check`
after every entry, and a `Trace` after a mismatch. A record's *head* is the digest of its last
entry. "We" are this process.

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
from net.protocol.record.chain import Record, seat_on_turn
from net.protocol.record.notes import Check, PhaseTrace, Trace

_FIELD_HASH_BYTES = 8

# One phase as each player saw it. The player None is ourselves, if we are a watcher. The trace is
# None for a player whose engine never reached that phase.
_PhaseByPlayer = dict[int | None, PhaseTrace | None]


class Desync(NamedTuple):
    """The first phase at which the players' engines differ, and how."""

    round: int
    seat: int | None
    phase: Phase
    fields: list[str]  # the names of the fields of the state that differ
    odd: list[int | None]  # the players who differ from the majority, or all if there is none
    steps: _PhaseByPlayer  # each player's hashes of this phase

    def report(self, record: Record) -> dict[str, Any]:
        """Return a report to save as JSON. It holds no hand and no key, so it is safe to send."""
        hashes = {}
        for player, step in self.steps.items():
            hashes[_name_in_report(record, player)] = _hex_hashes(step)
        return {
            "round": self.round,
            "seat": self.seat,
            "phase": self.phase,
            "fields": self.fields,
            "differs": [_name_in_report(record, player) for player in self.odd],
            "hashes": hashes,
        }


def _name_in_report(record: Record, player: int | None) -> str:
    return "this watcher" if player is None else record.name_of(player)


def _hex_hashes(step: PhaseTrace | None) -> dict[str, str] | None:
    if step is None:
        return None
    return {field: digest.hex() for field, digest in step.fields}


class _ForkSuspicion(NamedTuple):
    """A player's `Check` that does not fit our record, and when we first saw it."""

    check: Check
    since: float


class DesyncDetector:
    """The part of a peer that compares hashes and traces with the other players'.

    Once two traces differ, `desync` is set, and the peer stops playing.
    """

    def __init__(self, gossip: Gossip, presence: Presence) -> None:
        self.desync: Desync | None = None
        self._gossip = gossip
        self._presence = presence
        # Maps the digest of each entry that we have traced to our trace of it.
        self._our_traces: dict[bytes, Trace] = {}
        # Maps each player whose record seems to hold other entries than ours to the evidence.
        self._fork_suspicions: dict[int, _ForkSuspicion] = {}

    def find_mismatches(self, record: Record, now: float) -> list[tuple[int, bytes]]:
        """Return the length and head of each point at which a player's hashes are in dispute.

        Raises TableError if a player's record turns out to hold other entries than ours.
        """
        points = []
        for player, check in self._gossip.claims_by_player(Check).items():
            if not record.has(check.length, check.head):
                self._check_for_fork(record, player, check, now)
                continue
            differs = check.state_digest != record.state_digests[check.length]
            if differs and self._may_stop_game(record, player):
                points.append((check.length, check.head))
        for trace in self._their_traces(record).values():
            points.append((trace.length, trace.head))
        return points

    def has_traced(self, head: bytes) -> bool:
        """Tell whether we have already made a trace of the entry with this digest."""
        return head in self._our_traces

    def post_trace(self, record: Record, length: int) -> None:
        """Trace the last of the first `length` entries, and if we are a player, tell the others."""
        trace = trace_of(record, length)
        self._our_traces[trace.head] = trace
        if self._gossip.me in self._gossip.staying(record):
            self._gossip.post(trace)

    def compare_traces(self, record: Record) -> None:
        """Set `desync` if any trace of ours differs from another player's of the same entry."""
        for head, our_trace in self._our_traces.items():
            traces = {self._gossip.me: our_trace}
            for player, trace in self._their_traces(record).items():
                if trace.head == head:
                    traces[player] = trace
            desync = _find_first_difference(traces)
            if desync is not None:
                self.desync = desync
                return

    def _their_traces(self, record: Record) -> dict[int, Trace]:
        traces = self._gossip.claims_by_player(Trace).items()
        return {player: trace for player, trace in traces if self._may_stop_game(record, player)}

    def _may_stop_game(self, record: Record, player: int) -> bool:
        """Tell whether a mismatch with this player's hashes should stop the game.

        It should not if the player has left. Nor should it if they are eliminated, and the game is
        going on without needing an entry from them.
        """
        if player == self._gossip.me or player not in record.keepers.succession:
            return False
        if record.living_seats_of(player) or record.state.winners:
            return True
        return player == self._gossip.awaited(record)

    def _check_for_fork(self, record: Record, player: int, check: Check, now: float) -> None:
        """Raise TableError if a player's `Check` has gone on naming a head that we do not hold.

        Two records with the same `epochs` have had the same takeovers (votes to replace an absent
        player). Such records conflict only if someone signed two entries for one index.
        """
        if check.length > record.length or check.epochs != record.epochs:
            return
        present = self._gossip.staying(record) & self._presence.here
        if player not in present or not self._may_stop_game(record, player):
            return
        suspicion = self._fork_suspicions.get(player)
        if suspicion is None or suspicion.check != check:
            suspicion = _ForkSuspicion(check, since=now)
            self._fork_suspicions[player] = suspicion
        # A note that was merely out of date would have been replaced by now.
        if now - suspicion.since > limits.SILENCE_SECONDS:
            raise TableError(
                f"Your saved game and {record.name_of(player)}'s hold different moves: someone "
                "resumed from an old copy. That player should move their .anthill file away, and "
                f"then all run `anthill resume {record.plan.game}`."
            )


def trace_of(record: Record, length: int) -> Trace:
    """Replay the first `length` entries, and trace the last of them. With none, trace set-up."""
    steps: list[PhaseTrace] = []
    is_tracing = length == 0

    def on_phase_end(state: State) -> None:
        if is_tracing:
            steps.append(_trace_state(state))

    game = record.new_game(on_phase_end)
    # A game with peers has no take-back, so its actions are those of its entries, in order.
    first_traced = record.action_counts[max(0, length - 1)]
    end = record.action_counts[length]
    for move in record.actions[:first_traced]:
        game.advance(move)
    is_tracing = True
    for move in record.actions[first_traced:end]:
        game.advance(move)
    steps.append(_trace_state(game.state))
    return Trace(length, record.heads[length], tuple(steps))


def _trace_state(state: State) -> PhaseTrace:
    fields = tuple(
        (name, sha256(value).digest()[:_FIELD_HASH_BYTES]) for name, value in encode(state).items()
    )
    return PhaseTrace(state.round, seat_on_turn(state), state.phase, fields)


def _find_first_difference(traces: Mapping[int | None, Trace]) -> Desync | None:
    """Compare the players' traces of one entry, phase by phase. Ours comes first."""
    all_steps = [trace.steps for trace in traces.values()]
    for steps in zip_longest(*all_steps):
        if len(set(steps)) > 1:
            return _describe_difference(dict(zip(traces, steps, strict=True)))
    return None


def _describe_difference(steps: _PhaseByPlayer) -> Desync:
    commonest, runner_up = Counter(steps.values()).most_common(2)
    usual_step, usual_count = commonest
    _, runner_up_count = runner_up
    if usual_count == runner_up_count:
        odd = list(steps)  # with no majority, nobody can say who is wrong
    else:
        odd = [player for player, step in steps.items() if step != usual_step]
    reached = [step for step in steps.values() if step is not None]
    field_sets = [set(step.fields) for step in reached]
    differing = set.union(*field_sets) - set.intersection(*field_sets)
    place = usual_step or reached[0]
    return Desync(
        round=place.round,
        seat=place.seat,
        phase=place.phase,
        fields=sorted({name for name, _ in differing}),
        odd=odd,
        steps=steps,
    )
