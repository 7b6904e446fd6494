"""The fault simulation: `python -m tests.net.protocol.simulation FIRST_SEED COUNT`.

Each seed plays one game under random faults. While the faults last, no history may fork. Once they
stop, the game must end, and everyone's record must hold every move that ever reached a second
player. Besides, every wait must name who is really missing, and whoever has shown the end must show
it again after any restart. Whoever may write must have entered every concession that they have
heard of.

In a game of two, a player's file is sometimes replaced by an older copy while they are down.

Each seed also stages one lobby with false peers in it: see `tests/support/false_peers.py`.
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
from tests.support.false_peers import FalsePeerSimulation, quick_passwords
from tests.support.world import World

FAULTY_STEPS = 160
MAX_STEPS_TO_FINISH = 600


class FaultSimulation(World):
    """A world that plays one game under faults, and checks the protocol's promises as it goes."""

    def __init__(self, seed):
        super().__init__(seed)
        self.counts = Counter()  # of what happened
        self.players = []  # the machines that have seats
        self.gone = set()  # the machines that have left the game, and closed for good
        self.shown_the_end = set()
        # By index, the digest of each entry that a player other than its author has taken.
        self.shared = {}
        self.backups = defaultdict(list)  # by machine, what its file has held
        self.restored = None  # the machine that has an old file, until it has caught up
        self._checked = {}  # by machine, the record that `check_no_fork` saw, and its length

    def run(self):
        """Play the game, and return the counts of what happened."""
        self.start_game()
        self.play_with_faults()
        self.stop_faults()
        for _ in range(MAX_STEPS_TO_FINISH):
            self.play_step(move_rate=1, vote_rate=0.05)
            if self.has_finished():
                self.check_nothing_was_lost()
                return self.counts + Counter(entries=len(self.shared))
        raise AssertionError("the game did not end once the faults had stopped")

    def start_game(self):
        rng = self.rng
        player_count = rng.choice((2, 3, 3, 3, 4, 4))
        host = self.host(bots=rng.randint(0, 4 - player_count), options=Options(rounds=3))
        guests = [self.arrive(f"guest{number}") for number in range(1, player_count)]
        self.players = [host, *guests]
        if rng.random() < 0.2:
            self.arrive("watcher", purpose=Purpose.WATCH)
        self.until(lambda: all(machine.node.stage.plan for machine in self.players))
        self.lag = rng.choice((0.1, 0.5, 2))
        host.act(host.node.stage.start)
        self.until(lambda: host.peer, 60)

    def play_with_faults(self):
        rng = self.rng
        fault_rate = rng.uniform(0.03, 0.3)
        move_rate = rng.uniform(0.1, 0.6)
        vote_rate = rng.uniform(0.1, 1)
        quiet_step = rng.randrange(FAULTY_STEPS)
        for step in range(FAULTY_STEPS):
            if step == quiet_step:
                self.check_waits()
            if rng.random() < fault_rate:
                self.cause_fault(rng.choice(self.machines))
            if len(self.players) == 2 and rng.random() < 0.1:
                self.restore_backup(rng.choice(self.players))
            self.play_step(move_rate, vote_rate)

    def play_step(self, move_rate, vote_rate):
        """Step, and let each player vote or close with some probability."""
        self.step(move_rate)
        for machine in self.players:
            peer = machine.peer
            if peer is None:
                continue
            self.backups[machine].append(machine.disk.data)
            if machine is self.restored and not peer.catching_up:
                self.restored = None
            # More rashly than `absence.cast_vote`: safety must not rest on who seems to be here.
            if absence.lacks_our_vote(peer) and self.rng.random() < vote_rate:
                machine.act(partial(peer.gossip.post, Vote(peer.record.heads[-1], peer.awaited)))
            if leaving.is_no_longer_needed(peer) and self.rng.random() < 0.3:
                machine.node = None
                self.gone.add(machine)

    def staying(self):
        """Return the players who have not left, whether or not they are running."""
        return [
            machine
            for machine in self.players
            if machine not in self.gone and (machine.peer is None or machine.peer.seated)
        ]

    def has_finished(self):
        peers = [machine.peer for machine in self.staying()]
        if not all(peer and peer.record.state.winners for peer in peers):
            return False
        return len({peer.record.heads[-1] for peer in peers}) <= 1

    # ---- Faults

    def cause_fault(self, machine):
        weights = {
            self.kill: 1,
            self.cut_power: 1,
            self.crash_on_next_write: 2,
            self.cut: 1,
            self.cut_one_way: 1,
            self.freeze: 1,
            self.split: 2,
            self.leave: 1,
            self.truncate_file: 1,
            self.concede: 1,
            self.recover_someone: 7,
        }
        fault = self.rng.choice(list(Counter(weights).elements()))
        self.counts[fault.__name__] += 1
        fault(machine)

    def kill(self, machine):
        machine.node = None
        machine.frozen = False

    def cut_power(self, machine):
        self.kill(machine)
        self.cut(machine)

    def crash_on_next_write(self, machine):
        def count_surviving_bytes(data):
            return self.rng.choice((0, len(data), self.rng.randrange(len(data))))

        if machine.disk:
            machine.disk.crash_on_write = count_surviving_bytes

    def cut_one_way(self, _):
        if self.connections:
            connection = self.rng.choice(self.connections)
            self.rng.choice(connection).is_cut = True

    def freeze(self, machine):
        if machine.node:
            machine.frozen = True

    def split(self, machine):
        machine.side = self.rng.choice((1, 1, 2))

    def leave(self, machine):
        peer = machine.peer
        if peer is None or self.rng.random() >= 0.4:
            return
        if leaving.can_hand_over(peer) and not peer.catching_up:
            machine.leave(concede=False)

    def concede(self, machine):
        """Concede in or out of turn, whoever is in reach."""
        if machine.peer and self.rng.random() < 0.4 and not machine.peer.catching_up:
            machine.leave(concede=True)

    def truncate_file(self, machine):
        """Delete or shorten the file of a running game, as putting back an older copy would."""
        disk = machine.disk
        if not machine.running or machine.peer is None or disk.crash_on_write:
            return
        size = self.rng.choice((0, self.rng.randrange(len(disk.data))))
        disk.data = disk.data[:size]
        self.move(machine)  # either a move notices, or the check of each second
        disk.rewrite_if_changed()

    def restore_backup(self, machine):
        """Stop a player in a game of two, and replace their file with an older copy."""
        if not self.may_restore(machine):
            return
        backup = self.rng.choice(self.backups[machine])
        if self.contradicts_the_game(backup):
            return
        machine.restore(backup)
        self.restored = machine
        self.shown_the_end.discard(machine)
        self.counts["restored"] += 1
        if self.rng.random() < 0.7:
            self.recover(machine)
            machine.side = self.rng.choice((0, 1))  # the rival may be out of reach

    def contradicts_the_game(self, backup):
        """Tell whether a backup holds moves that an earlier restore undid, and others replaced.

        No protocol can merge the two. The game stops, and says which file to move away.
        """
        heads = file_format.parse(backup).record.heads[1:] if backup else []
        return any(self.shared.get(index, head) != head for index, head in enumerate(heads))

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

    def recover_someone(self, fallback):
        faulty = [
            machine
            for machine in self.machines
            if (machine.side or not machine.running) and machine not in self.gone
        ]
        self.recover(self.rng.choice(faulty or [fallback]))

    def recover(self, machine):
        """Bring a machine back onto the network, and restart it if it died, maybe on a new port."""
        machine.side = 0
        machine.frozen = False
        if machine.node is None and machine not in self.gone:
            if self.rng.random() < 0.5:
                machine.address = Address(machine.address.host, self.rng.randrange(1024, 65536))
            machine.boot()
            self.counts["torn"] += machine.torn
            self.check_end_is_shown_again(machine)

    def stop_faults(self):
        self.lag = 0
        for machine in self.machines:
            self.recover(machine)
            if machine.disk:
                machine.disk.crash_on_write = None

    # ---- Checks after every delivery

    def deliver(self):
        has_arrived = super().deliver()
        for machine in self.machines:
            if machine.node and self.is_watcher_giving_up(machine):
                machine.node = None
            if machine.node:
                assert not machine.node.failure, machine.node.failure
            if machine.peer:
                self.check_peer(machine, machine.peer)
        return has_arrived

    def is_watcher_giving_up(self, machine):
        """A watcher has no seat to lose, so it may give up if faults keep it from getting in."""
        return machine not in self.players and "stopped answering" in str(machine.node.failure)

    def check_peer(self, machine, peer):
        assert not peer.desync_detector.desync, "a desync among equal engines"
        if peer.settled:
            self.shown_the_end.add(machine)
        if peer.may_write:
            self.check_no_concession_waits(peer)
        if peer.seated:
            self.check_no_fork(machine, peer)

    def check_no_concession_waits(self, peer):
        for player, leave in peer.gossip.claims_by_player(Leave).items():
            if leave.concede and leave.length <= peer.record.length:
                assert not peer.record.living_seats_of(player), "a known concession is not entered"

    def check_no_fork(self, machine, peer):
        """Check that no two entries with one index have both reached a second player."""
        record = peer.record
        last_record, last_length = self._checked.get(machine, (None, 0))
        start = last_length if last_record is record else 0
        for index in range(start, record.length):
            head = record.heads[index + 1]
            if record.authors[index] != peer.me:
                assert self.shared.setdefault(index, head) == head, f"a fork at entry {index}"
        if last_record is not None and record.length < last_record.length:
            self.counts["rewound"] += 1
        self._checked[machine] = (record, record.length)

    # ---- Other checks

    def check_end_is_shown_again(self, machine):
        if machine in self.shown_the_end:
            machine.tick()
            assert machine.peer.settled, "a game that had ended is unfinished again"

    def check_waits(self):
        """Let all go quiet, and check that each wait leads to someone who is away or can act."""
        lag = self.lag
        self.lag = 0
        self.wait(12)
        running = None
        while running != self.running_players():  # a write may crash while we wait
            running = self.running_players()
            self.wait(10)
        self.lag = lag
        for machine in running:
            if machine.peer and machine.peer.seated:
                self.follow_wait(machine, visited=[])

    def running_players(self):
        return [machine for machine in self.players if machine.running]

    def follow_wait(self, machine, visited):
        """Check whom a player is told that they wait for, and then whom that player waits for."""
        peer = machine.peer
        assert machine not in visited, "players are told to wait for each other"
        if peer.settled or peer.may_write or absence.may_vote(peer):
            return
        machines = {peer.record.terms.keys.index(other.key.public): other for other in self.players}
        reachable = {
            player
            for player, other in machines.items()
            if other.running and other.peer and other.side == machine.side
        }
        missing = absence.missing_players(peer)
        if not missing:
            assert peer.awaited in reachable, "a wait names nobody who is missing"
            self.follow_wait(machines[peer.awaited], [*visited, machine])
            return
        assert not missing & reachable, "a player who is here is said to be away"
        if peer.awaited in reachable and not peer.catching_up:
            self.counts["waits for a voter"] += 1
        if absence.vote_can_carry(peer) and missing == {peer.awaited}:  # shown as "1 of 2 agree"
            yet_to_vote = absence.required_voters(peer) - set(absence.players_who_voted(peer))
            assert yet_to_vote, "a vote is awaited that cannot come"
            for player in yet_to_vote:
                assert absence.may_vote(machines[player].peer), "a vote is awaited that cannot come"

    def check_nothing_was_lost(self):
        """Check, at the end, that every disk holds every entry that was ever shared."""
        for machine in self.staying():
            record = file_format.parse(machine.disk.data).record
            assert record.heads == machine.peer.record.heads, "the disk differs from the game"
            for index, head in self.shared.items():
                assert record.has(index + 1, head), f"entry {index} was lost"
            self.counts["concessions"] = count_concessions(record)
            self.counts["takeovers"] = len(record.takeovers)
            self.counts["left"] = len(machine.peer.gossip.claims_by_player(Leave))
        for machine in self.shown_the_end - self.gone:
            machine.boot()
            self.check_end_is_shown_again(machine)


def count_concessions(record):
    payloads = [SignedEntry.open(signed).entry.payload for signed in record.entries]
    return sum(isinstance(payload, Concession) for payload in payloads)


def fail_on_refusal(_format, _address, error):
    raise AssertionError(f"an honest peer was refused: {error}")


def ignore_refusal(_format, _address, _error):
    pass


def simulate(seed, simulation=FaultSimulation):
    """Run one seed, and return the counts of what happened. A failure names the seed."""
    on_refusal = fail_on_refusal if simulation is FaultSimulation else ignore_refusal
    with (
        patch("os.urandom", Random(seed).randbytes),
        patch.object(keys, "verify", cache(keys.verify)),
        patch.object(node.log, "warning", on_refusal),
        quick_passwords(),
    ):
        try:
            return simulation(seed).run()
        except Exception as error:
            raise AssertionError(f"seed {seed}: {error!r}") from error


def run_seed(seed):
    """Run both simulations for a seed. A failure is printed and counted."""
    try:
        return simulate(seed) + simulate(seed, FalsePeerSimulation)
    except AssertionError as error:
        print(error, flush=True)
        return Counter(failed=1)


def main():
    first, count = map(int, sys.argv[1:])
    with ProcessPoolExecutor() as pool:
        total = sum(pool.map(run_seed, range(first, first + count), chunksize=10), Counter())
    print(f"Seeds {first} to {first + count - 1}: {total['failed']} failed.", dict(total))
    sys.exit(bool(total["failed"]))


if __name__ == "__main__":
    main()
