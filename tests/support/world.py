"""Whole tables in one process: real nodes, on a pretend network, clock and disk."""

from collections import deque
from random import Random

from anthill.bots.normal import advise
from anthill.bots.random import RandomBot
from anthill.options import Options
from net.errors import SeatTakenError
from net.protocol.links.link import Identity
from net.protocol.links.messages import Purpose
from net.protocol.links.node import Node
from net.protocol.lobby.guest import GuestLobby
from net.protocol.lobby.host import HostLobby, with_bot
from net.protocol.lockstep import absence, leaving
from net.protocol.lockstep.peer import Peer
from net.protocol.record import file_format
from net.protocol.record.header import Plan, Seat
from net.protocol.record.saving import RecordFile
from net.protocol.wire.address import Address
from net.protocol.wire.keys import Key, Lock

GAME = "k3x9pq"
STEP = 0.25
SHORT = Options(rounds=3, grace=True)


class Crash(BaseException):
    pass


class Disk(RecordFile):
    """A record file's real bytes, in memory."""

    def __init__(self):
        super().__init__()
        self.data, self.incarnation = b"", 1
        self.fail = None  # given the bytes of the next write, returns how many survive the crash

    def stamp(self):
        return 0, len(self.data)

    def extend(self, data):
        if self.fail:
            self.data += data[: self.fail(data)]
            raise Crash
        self.data += data

    def replace(self, data):
        if self.fail and self.data:
            self.data = data if self.fail(data) > len(data) // 2 else self.data
            raise Crash
        self.data = data

    def give_way(self, incarnation):
        raise SeatTakenError("This seat is in use on another machine.")


class Machine:
    def __init__(self, world, number, name, purpose=Purpose.PLAY, password=""):
        self.world, self.number, self.key = world, number, Key()
        self.name, self.purpose, self.password = name, purpose, password
        self.address = Address(f"10.0.0.{number}", 7345)
        self.disk = self.node = None
        self.disks = {}  # by game
        self.torn = False
        self.side = 0
        self.frozen = False
        self.boot()

    def new_seat(self, game, key):
        self.disk = self.disks.setdefault(game, Disk())
        return self.disk

    @property
    def peer(self):
        return self.node.stage if self.node and isinstance(self.node.stage, Peer) else None

    @property
    def running(self):
        return self.node is not None and not self.frozen

    def boot(self, stage=None):
        me = Identity(self.key, self.name, self.purpose, self.password)
        self.node = Node(me, self, stage or self._stage_from_disk, self.world.now)
        self.node.listening, self.frozen = (self.address,), False

    def restore(self, backup):
        """Stop, and have the record's file replaced by bytes that it held earlier."""
        self.node = None
        self.disk.data = backup

    def _stage_from_disk(self, node):
        if not (self.disk and self.disk.data):
            if self.disk:
                self.disk.opened(b"")
            return GuestLobby(node, GAME, self.disk)
        saved = file_format.parse(self.disk.data)
        self.disk.opened(saved.whole)
        self.disk.fail, self.torn = None, saved.torn
        self.disk.incarnation += 1
        peer = Peer(node, saved.record, self.disk, saved.promises)
        peer.settled = saved.settled
        peer.catch_up_first()
        return peer

    def run(self, work):
        """One input. The process may die inside it, at a write."""
        if self.running:
            try:
                work()
            except Crash:
                self.node = None

    def act(self, command):
        def work():
            with self.node.input(self.world.now):
                command()

        self.run(work)

    def tick(self):
        self.run(lambda: self.node.tick(self.world.now))

    def connect(self, address, dialled):
        return self.node.connect(address, dialled, self.world.now)

    def receive(self, link, data):
        self.run(lambda: self.node.receive(link, data, self.world.now))

    def vote(self):
        self.act(lambda: absence.vote(self.peer))

    def leave(self, concede):
        self.act(lambda: leaving.leave(self.peer, concede))


class End:
    """One end of a TCP connection, and what is on its way to it."""

    def __init__(self, machine, link):
        self.machine, self.node, self.link = machine, machine.node, link
        self.coming = deque()
        self.open, self.cut = True, False

    @property
    def alive(self):
        return self.open and self.machine.node is self.node


class World:
    def __init__(self, seed=0):
        self.rng = Random(seed)
        self.now, self.lag = 0.0, 0.0
        self.machines, self.wires = [], []
        self.bot = RandomBot(self.rng)
        self._steps = 0

    def host(self, size=4, bots=0, password="", options=SHORT, **plan):
        machine = self.arrive("host")
        lock = Lock.of(password) if password else None
        seats = (Seat("host", machine.key.public),)
        plan = Plan(GAME, seats, extras=options, lock=lock, **plan)
        for _ in range(bots):
            plan = with_bot(plan, "random")
        machine.boot(lambda node: HostLobby(node, plan, size))
        return machine

    def arrive(self, name, kind=Machine, **how):
        self.machines.append(kind(self, len(self.machines) + 1, name, **how))
        return self.machines[-1]

    def seat(self, players, **table):
        """A host and guests, in a game that has just begun."""
        host = self.host(**table)
        for number in range(1, players):
            guest = self.arrive(f"guest{number}", password=table.get("password", ""))
            self.until(lambda: guest.node.stage.plan)  # noqa: B023
        host.act(host.node.stage.start)
        self.until(lambda: all(m.peer and len(m.peer.agreed) == players - 1 for m in self.machines))
        return list(self.machines)

    def until(self, ready, seconds=30, play=0.0):
        end = self.now + seconds
        while not ready():
            assert self.now < end, "it never came"
            self.step(play)

    def wait(self, seconds, play=0.0):
        for _ in range(round(seconds / STEP)):
            self.step(play)

    def step(self, play=0.0):
        """A quarter of a second. `play` is how likely an awaited player is to move in it."""
        self.now += STEP
        self._steps += 1
        for machine in self.machines:
            machine.tick()
            if machine.running and (self._steps + machine.number) % 4 == 0:
                self._dial(machine)
            if play and self.rng.random() < play:
                self.move(machine)
        for _ in range(50):
            if not self.carry():
                break

    def move(self, machine):
        peer = machine.peer
        if not (peer and peer.may_write):
            return
        seat, keepers = peer.record.state.asked, peer.keepers
        view = peer.record.game.view(seat)
        standing_in = keepers.owners[seat] not in (None, peer.me)
        action = advise(view) if standing_in else self.bot.choose(view)
        machine.act(lambda: peer.play(keepers.allowed(seat, view.ask, action)))

    def _dial(self, machine):
        node = machine.node
        near = {m.address: m for m in self.machines if m.running and m.side == machine.side}
        for address, other in near.items():  # mDNS
            if other is not machine and other.node.stage.table_info():
                node.add_candidate_address(address)
        busy = {link.address for link in node.links if link.dialled}
        for address in list(node.stage.addresses_to_dial()):
            if address in near and address not in busy:
                other = near[address]
                ours = End(machine, machine.connect(address, True))
                self.wires.append((ours, End(other, other.connect(machine.address, False))))

    def carry(self):
        """Move bytes along every wire, in an order of chance. Whether any arrived."""
        self.wires = [wire for wire in self.wires if wire[0].alive or wire[1].alive]
        ways = [way for wire in self.wires for way in (wire, wire[::-1])]
        self.rng.shuffle(ways)
        arrived = False
        for source, sink in ways:
            self._send(source, sink)
            if sink.cut or source.machine.side != sink.machine.side:
                continue
            while sink.alive and sink.machine.running and sink.coming:
                if sink.coming[0][0] > self.now:
                    break
                self._receive(sink, sink.coming.popleft()[1])
                arrived = True
        return arrived

    def _send(self, source, sink):
        if not source.open or source.machine.frozen:
            return
        due = self.now + self.lag * self.rng.random() ** 4
        while source.alive and (data := source.node.outgoing(source.link)):
            cut = self.rng.randrange(len(data)) if self.lag else 0
            sink.coming += [(due, part) for part in (data[:cut], data[cut:]) if part]
        if source.alive and source.link.ending:
            self._receive(source, b"")
        if not source.alive:
            source.open = False
            sink.coming.append((due, b""))

    def _receive(self, end, data):
        if data:
            end.machine.receive(end.link, data)
        else:
            end.open = False
            end.machine.run(lambda: end.node.disconnect(end.link, self.now))

    def cut(self, machine):
        """Its connections lose all that is in them, and say nothing of it."""
        for wire in self.wires:
            if any(end.machine is machine for end in wire):
                wire[0].cut = wire[1].cut = True

    def link(self, machine, to):
        """The link on which one machine talks to another."""
        return next(link for link in machine.node.open_links() if link.key == to.key.public)
