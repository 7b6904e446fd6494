"""One seed, one evening of faults: `python -m tests.net.protocol.simulation FIRST_SEED COUNT`.

While the faults last, no history may fork. Once they stop, the game must end, and everyone's
record must hold every move that ever reached a second player. Besides, every wait must tell the
truth, and whoever has shown the end must show it again after any restart. Whoever may write
must have entered every concession that they have heard of.

In a game of two, a player's file is sometimes replaced by an older copy while they are down.

Each seed also stages one lobby with false peers in it: see `false_peers.py`.
"""

import sys
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from random import Random
from unittest.mock import patch

from anthill.options import Options
from net.protocol.links import node
from net.protocol.links.messages import Purpose
from net.protocol.lockstep import absence, leaving
from net.protocol.record import file_format
from net.protocol.record.entry import Concession, SignedEntry
from net.protocol.record.notes import Leave, Vote
from net.protocol.wire import keys
from net.protocol.wire.address import Address
from tests.net.protocol.false_peers import FalseEvening, quick_passwords
from tests.support.world import World


class Evening(World):
    def __init__(self, seed):
        super().__init__(seed)
        self.shared = {}  # by index, each entry that a player other than its author has taken
        self.gone = set()
        self.seen = Counter()
        self._checked = {}
        self.shown_the_end = set()
        self.backups = defaultdict(list)  # by machine, what its file has held
        self.restored = None  # the machine that has an old file, until it has caught up

    def play_through(self):
        rng = self.rng
        players = rng.choice((2, 3, 3, 3, 4, 4))
        host = self.host(bots=rng.randint(0, 4 - players), options=Options(rounds=3))
        self.players = [host, *(self.arrive(f"guest{n}") for n in range(1, players))]
        if rng.random() < 0.2:
            self.arrive("watcher", purpose=Purpose.WATCH)
        self.until(lambda: all(machine.node.stage.plan for machine in self.players))
        self.lag = rng.choice((0.1, 0.5, 2))
        host.act(host.node.stage.start)
        self.until(lambda: host.peer, 60)

        trouble, haste, impatience = (rng.uniform(*r) for r in ((0.03, 0.3), (0.1, 0.6), (0.1, 1)))
        quiet_at = rng.randrange(160)
        for step in range(160):
            if step == quiet_at:
                self.check_waits()
            if rng.random() < trouble:
                self.fault(rng.choice(self.machines))
            if players == 2 and rng.random() < 0.1:
                self.restore_a_backup(rng.choice(self.players))
            self.live(haste, impatience)
        self.heal()
        for _ in range(600):
            self.live(1, 0.05)
            if self.finished():
                return self.verdict()
        raise AssertionError("the game did not end once the faults had stopped")

    def fault(self, machine):
        rng = self.rng
        kind = rng.choice(
            ("kill", "power", "write", "write", "cut", "wire", "freeze", "split", "split", "leave")
            + ("put back", "concede")
            + ("mend",) * 7
        )
        self.seen[kind] += 1
        if kind in ("kill", "power"):
            machine.node, machine.frozen = None, False
        if kind in ("cut", "power"):
            self.cut(machine)
        elif kind == "write" and machine.disk:
            machine.disk.fail = lambda data: rng.choice((0, len(data), rng.randrange(len(data))))
        elif kind == "put back" and machine.running and machine.peer and not machine.disk.fail:
            disk = machine.disk
            disk.data = disk.data[: rng.choice((0, rng.randrange(len(disk.data))))]
            self.move(machine)  # either a move notices, or the check of each second
            disk.mend()
        elif kind == "wire" and self.wires:
            rng.choice(rng.choice(self.wires)).cut = True  # one way only
        elif kind == "freeze" and machine.node:
            machine.frozen = True
        elif kind == "split":
            machine.side = rng.choice((1, 1, 2))
        elif kind == "leave" and machine.peer and rng.random() < 0.4:
            peer = machine.peer
            if leaving.can_hand_over(peer) and not peer.catching_up:
                machine.leave(concede=False)
        elif kind == "concede" and machine.peer and rng.random() < 0.4:
            if not machine.peer.catching_up:  # in or out of turn, and whoever is in reach
                machine.leave(concede=True)
        elif kind == "mend":
            ailing = [m for m in self.machines if (m.side or not m.running) and m not in self.gone]
            self.mend(rng.choice(ailing or [machine]))

    def restore_a_backup(self, machine):
        if not self.may_restore(machine):
            return
        machine.restore(self.rng.choice(self.backups[machine]))
        self.restored = machine
        self.shown_the_end.discard(machine)
        self.seen["restored"] += 1
        if self.rng.random() < 0.7:
            self.mend(machine)
            machine.side = self.rng.choice((0, 1))  # the rival may be out of reach

    def may_restore(self, machine):
        """Tell whether this player's one rival is still playing and has lost nothing."""
        if not self.backups[machine] or machine in self.gone:
            return False
        (rival,) = (player for player in self.players if player is not machine)
        if rival is self.restored or not (rival.disk and rival.disk.data):
            return False
        saved = file_format.parse(rival.disk.data)
        # In a game of two nobody votes, so any promise means that someone has left.
        return not saved.promises and bool(saved.record.living_seats_of(saved.player))

    def mend(self, machine):
        machine.side, machine.frozen = 0, False
        if machine.node is None and machine not in self.gone:
            if self.rng.random() < 0.5:
                machine.address = Address(machine.address.host, self.rng.randrange(1024, 65536))
            machine.boot()
            self.seen["torn"] += machine.torn
            self.check_end_is_shown_again(machine)

    def check_end_is_shown_again(self, machine):
        if machine in self.shown_the_end:
            machine.tick()
            assert machine.peer.settled, "a game that had ended is unfinished again"

    def check_waits(self):
        """Once all is quiet, each "waiting for" leads to someone who is away or can act."""
        lag, self.lag = self.lag, 0
        self.wait(12)
        running = None
        while running != (running := [m for m in self.players if m.running]):  # a write may crash
            self.wait(10)
        self.lag = lag
        for machine in running:
            if machine.peer and machine.peer.seated:
                self.follow_wait(machine, [])

    def follow_wait(self, machine, followed):
        peer = machine.peer
        assert machine not in followed, "players are told to wait for each other"
        if peer.settled or peer.may_write or absence.may_vote(peer):
            return
        players = {peer.record.terms.keys.index(m.key.public): m for m in self.players}
        near = {p for p, m in players.items() if m.running and m.peer and m.side == machine.side}
        if missing := absence.missing_players(peer):
            assert not missing & near, "a player who is here is said to be away"
            self.seen["waits for a voter"] += peer.awaited in near and not peer.catching_up
            if absence.vote_can_carry(peer) and missing == {peer.awaited}:  # "1 of 2 agree"
                yet_to_vote = absence.voters(peer) - set(absence.votes(peer))
                able = [absence.may_vote(players[player].peer) for player in yet_to_vote]
                assert able and all(able), "a vote is awaited that cannot come"
        else:
            assert peer.awaited in near, "a wait names nobody who is missing"
            self.follow_wait(players[peer.awaited], [*followed, machine])

    def heal(self):
        self.lag = 0
        for machine in self.machines:
            self.mend(machine)
            if machine.disk:
                machine.disk.fail = None

    def live(self, haste, impatience):
        self.step(haste)
        for machine in self.players:
            peer = machine.peer
            if peer:
                self.backups[machine].append(machine.disk.data)
            if peer and machine is self.restored and not peer.catching_up:
                self.restored = None
            # More rashly than `absence.vote` would: safety must not rest on who seems to be here.
            if peer and absence.lacks_our_vote(peer) and self.rng.random() < impatience:
                machine.act(partial(peer.gossip.post, Vote(peer.record.heads[-1], peer.awaited)))
            if peer and leaving.is_no_longer_needed(peer) and self.rng.random() < 0.3:
                machine.node = None
                self.gone.add(machine)

    def carry(self):
        arrived = super().carry()
        for machine in self.machines:
            if machine.node and self.watcher_gave_up(machine):
                machine.node = None
            if machine.node:
                assert not machine.node.failure, machine.node.failure
            if peer := machine.peer:
                assert not peer.desync_detector.desync, "a desync among equal engines"
                if peer.settled:
                    self.shown_the_end.add(machine)
                if peer.may_write:
                    self.check_no_concession_waits(peer)
                if peer.seated:
                    self.witness(machine, peer)
        return arrived

    def watcher_gave_up(self, machine):
        """It has no seat to lose, so it may, if the faults have kept it from ever getting in."""
        return machine not in self.players and "stopped answering" in str(machine.node.failure)

    def witness(self, machine, peer):
        record = peer.record
        before, checked = self._checked.get(machine, (None, 0))
        for index in range(checked if before is record else 0, record.length):
            head = record.heads[index + 1]
            if record.authors[index] != peer.me:
                assert self.shared.setdefault(index, head) == head, f"a fork at entry {index}"
        self.seen["rewound"] += before is not None and record.length < before.length
        self._checked[machine] = (record, record.length)

    def count_concessions(self, record):
        payloads = [SignedEntry.open(signed).entry.payload for signed in record.entries]
        return sum(isinstance(payload, Concession) for payload in payloads)

    def check_no_concession_waits(self, peer):
        for player, leave in peer.gossip.claims(Leave).items():
            if leave.concede and leave.length <= peer.record.length:
                assert not peer.record.living_seats_of(player), "a known concession is not entered"

    def staying(self):
        return [m for m in self.players if m not in self.gone and (not m.peer or m.peer.seated)]

    def finished(self):
        peers = [machine.peer for machine in self.staying()]
        if not all(peer and peer.record.state.winners for peer in peers):
            return False
        return len({peer.record.heads[-1] for peer in peers}) <= 1

    def verdict(self):
        for machine in self.staying():
            record = file_format.parse(machine.disk.data).record
            assert record.heads == machine.peer.record.heads, "the disk differs from the game"
            for index, head in self.shared.items():
                assert record.has(index + 1, head), f"entry {index} was lost"
            self.seen["concessions"] = self.count_concessions(record)
            self.seen["takeovers"] = len(record.takeovers)
            self.seen["left"] = len(machine.peer.gossip.claims(Leave))
        for machine in self.shown_the_end - self.gone:
            machine.boot()
            self.check_end_is_shown_again(machine)
        return self.seen + Counter(entries=len(self.shared))


def refused(_, address, error):
    raise AssertionError(f"an honest peer was refused: {error}")


def simulate(seed, evening=Evening):
    """What happened, counted. Raises AssertionError, naming the seed."""
    with (
        patch("os.urandom", Random(seed).randbytes),
        patch.object(keys, "verify", cache(keys.verify)),
        patch.object(node.log, "warning", refused if evening is Evening else lambda *_: None),
        quick_passwords(),
    ):
        try:
            return evening(seed).play_through()
        except Exception as error:
            raise AssertionError(f"seed {seed}: {error!r}") from error


def outcome(seed):
    try:
        return simulate(seed) + simulate(seed, FalseEvening)
    except AssertionError as error:
        print(error, flush=True)
        return Counter(failed=1)


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    with ProcessPoolExecutor() as pool:
        total = sum(pool.map(outcome, range(first, first + count), chunksize=10), Counter())
    print(f"Seeds {first} to {first + count - 1}: {total['failed']} failed.", dict(total))
    sys.exit(bool(total["failed"]))
