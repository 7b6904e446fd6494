"""Whole tables in one process: real nodes, on a pretend network, clock and disk."""

import math
from collections import deque
from random import Random

from anthill.bots.normal import advise
from anthill.bots.random import RandomBot
from anthill.options import Options
from net.protocol.links.messages import Purpose
from net.protocol.links.node import Node
from net.protocol.lobby.host import GuestLobby, HostLobby, with_bot
from net.protocol.lockstep.peer import Peer
from net.protocol.record import file_format as recordfile
from net.protocol.record.header import Plan, Seat
from net.protocol.record.notes import Address
from net.protocol.wire.keys import Key, Lock

GAME = "k3x9pq"
STEP = 0.25
SHORT = Options(rounds=3, grace=True)


class Crash(BaseException):
    pass


class Disk:
    """A record file's real bytes, in memory."""

    def __init__(self):
        self.data, self.life = b"", 1
        self.fail = None  # given the bytes of the next write, returns how many survive the crash

    def append(self, items):
        data = recordfile.frames(items)
        if self.fail and self.data:
            self.data += data[: self.fail(data)]
            raise Crash
        self.data += data


class Machine:
    def __init__(self, world, number, name, purpose=Purpose.PLAY, password=""):
        self.world, self.number, self.key = world, number, Key()
        self.name, self.purpose, self.password = name, purpose, password
        self.address = Address(f"10.0.0.{number}", 7345)
        self.disk = self.node = None
        self.side, self.frozen, self.wariness = 0, False, 0
        self.boot()

    def new_seat(self, game, key):
        self.disk = Disk()
        return self.disk

    @property
    def peer(self):
        return self.node.stage if self.node and isinstance(self.node.stage, Peer) else None

    @property
    def running(self):
        return self.node is not None and not self.frozen

    def boot(self):
        self.node = node = Node(self.key, self.name, self, self.purpose, self.password)
        node.now, node.listening, self.frozen = self.world.now, (self.address,), False
        node.stage = GuestLobby(node, GAME, self.disk)
        if self.disk and self.disk.data:
            saved = recordfile.parse(self.disk.data)
            self.disk.data, self.disk.fail = self.disk.data[: saved.whole], None
            self.disk.life += 1
            node.stage = Peer(node, saved.record, self.disk, saved.promises)
            node.stage.catch_up_first(math.inf if saved.torn else self.wariness)

    def run(self, work):
        """One input. The process may die inside it, at a write."""
        if self.running:
            self.node.now = self.world.now
            try:
                work()
            except Crash:
                self.node = None

    def act(self, deed):
        def work():
            with self.node.acting():
                deed()

        self.run(work)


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
        machine.node.stage = HostLobby(machine.node, plan, size)
        return machine

    def arrive(self, name, **how):
        self.machines.append(Machine(self, len(self.machines) + 1, name, **how))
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
            if machine.running:
                machine.run(machine.node.tick)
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
            if other is not machine and other.node.stage.sign():
                node.add_lead(address)
        busy = {link.address for link in node.links if link.dialled}
        for address in list(node.stage.wanted()):
            if address in near and address not in busy:
                other = near[address]
                other.node.now = self.now
                ours = End(machine, node.connect(address, True))
                self.wires.append((ours, End(other, other.node.connect(machine.address, False))))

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
            end.machine.run(lambda: end.node.receive(end.link, data))
        else:
            end.open = False
            end.machine.run(lambda: end.node.disconnect(end.link))

    def cut(self, machine):
        """Its connections lose all that is in them, and say nothing of it."""
        for wire in self.wires:
            if any(end.machine is machine for end in wire):
                wire[0].cut = wire[1].cut = True

    def link(self, machine, to):
        """The link on which one machine talks to another."""
        return next(link for link in machine.node.proven() if link.key == to.key.public)
