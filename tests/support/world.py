"""Whole tables in one process: real nodes, on a simulated network, clock and disk.

A `World` holds `Machine`s, and carries bytes between them each time that it steps. To cause a
fault, a test sets an attribute of a machine:

    machine.node = None     its process is killed; `machine.boot()` starts it again from its disk
    machine.frozen = True   its process is paused
    machine.side = 1        the network is split: only machines on the same side reach each other
"""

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
STEPS_PER_SECOND = 4
MAX_DELIVERIES_PER_STEP = 50
SHORT_GAME = Options(rounds=3, grace=True)


class Crash(BaseException):
    """The death of a process in the middle of a write."""


class Disk(RecordFile):
    """A seat's storage, with the record file's real bytes in memory."""

    def __init__(self):
        super().__init__()
        self.data = b""
        self.incarnation = 1
        # If set, the next write crashes. It is given the bytes, and returns how many survive.
        self.crash_on_write = None

    def stamp(self):
        return 0, len(self.data)

    def extend(self, data):
        if self.crash_on_write:
            self.data += data[: self.crash_on_write(data)]
            raise Crash
        self.data += data

    def replace(self, data):
        if self.crash_on_write and self.data:
            if self.crash_on_write(data) > len(data) // 2:  # a replacement is all or nothing
                self.data = data
            raise Crash
        self.data = data

    def give_way(self, incarnation):
        raise SeatTakenError("This seat is in use on another machine.")


class Machine:
    """One player's or watcher's computer: a key, a disk, and a node while its process lives."""

    def __init__(self, world, number, name, purpose=Purpose.PLAY, password=""):
        self.world = world
        self.number = number
        self.name = name
        self.purpose = purpose
        self.password = password
        self.key = Key()
        self.address = Address(f"10.0.0.{number}", 7345)
        self.node = None
        self.disk = None  # of the latest game
        self.disks = {}  # by game
        self.torn = False  # its record file was torn when it last booted
        self.side = 0
        self.frozen = False
        self.boot()

    def new_seat(self, game, key):
        """Act as the node's `SeatStore`."""
        self.disk = self.disks.setdefault(game, Disk())
        return self.disk

    @property
    def peer(self):
        """The node's stage if its game has begun, and otherwise None."""
        if self.node and isinstance(self.node.stage, Peer):
            return self.node.stage
        return None

    @property
    def running(self):
        return self.node is not None and not self.frozen

    def boot(self, make_stage=None):
        """Start a new process. By default it resumes its saved game, or else joins as a guest."""
        me = Identity(self.key, self.name, self.purpose, self.password)
        self.node = Node(me, self, make_stage or self._stage_from_disk, self.world.now)
        self.node.listening = (self.address,)
        self.frozen = False

    def restore(self, backup):
        """Stop, and have the record's file replaced by bytes that it held earlier."""
        self.node = None
        self.disk.data = backup

    def _stage_from_disk(self, node):
        if self.disk is None:
            return GuestLobby(node, GAME)
        if not self.disk.data:
            self.disk.opened(b"")
            return GuestLobby(node, GAME, self.disk)
        saved = file_format.parse(self.disk.data)
        self.torn = saved.torn
        self.disk.opened(saved.whole)
        self.disk.crash_on_write = None
        self.disk.incarnation += 1
        peer = Peer(node, saved.record, self.disk, saved.promises)
        peer.settled = saved.settled
        peer.catch_up_first()
        return peer

    def run(self, work):
        """Call `work` in the process, if it is running. The process may die there, at a write."""
        if self.running:
            try:
                work()
            except Crash:
                self.node = None

    def act(self, command):
        """Call `command` as an input from the machine's own player."""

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
        self.act(lambda: absence.cast_vote(self.peer))

    def leave(self, concede):
        self.act(lambda: leaving.leave(self.peer, concede))

    def is_linked_to(self, other):
        return any(link.key == other.key.public for link in self.node.open_links())


class Socket:
    """One end of a TCP connection, and the bytes that are on their way to it."""

    def __init__(self, machine, link):
        self.machine = machine
        self.node = machine.node
        self.link = link
        self.incoming = deque()  # of (arrival time, bytes); empty bytes end the stream
        self.is_open = True
        self.is_cut = False  # nothing reaches it any more

    @property
    def is_alive(self):
        """Whether it is open, and the process that opened it has not died."""
        return self.is_open and self.machine.node is self.node

    def deliver(self, data):
        if data:
            self.machine.receive(self.link, data)
        else:
            self.close()

    def close(self):
        self.is_open = False
        self.machine.run(lambda: self.node.disconnect(self.link, self.machine.world.now))


class World:
    """A network of machines and its clock. All of its own chance comes from the seed.

    Wherever a method takes `play`, that is the probability that an awaited player moves in a step.
    """

    def __init__(self, seed=0):
        self.rng = Random(seed)
        self.now = 0.0
        self.lag = 0.0  # the longest that bytes take to arrive, in seconds
        self.machines = []
        self.connections = []  # pairs of sockets, the caller's first
        self.bot = RandomBot(self.rng)
        self._step_count = 0

    # ---- Setting up a table

    def host(self, size=4, bots=0, password="", options=SHORT_GAME, **plan_fields):
        """Add a machine that hosts a lobby."""
        machine = self.arrive("host")
        lock = Lock.of(password) if password else None
        seats = (Seat("host", machine.key.public),)
        plan = Plan(GAME, seats, extras=options, lock=lock, **plan_fields)
        for _ in range(bots):
            plan = with_bot(plan, "random")
        machine.boot(lambda node: HostLobby(node, plan, size))
        return machine

    def arrive(self, name, kind=Machine, **identity):
        """Add a machine that is about to look for the table."""
        machine = kind(self, len(self.machines) + 1, name, **identity)
        self.machines.append(machine)
        return machine

    def join(self, name, **identity):
        """Add a machine, and wait until the table has let it in or turned it away."""
        machine = self.arrive(name, **identity)
        self.until(lambda: machine.node.stage.plan or machine.node.failure)
        return machine

    def seat(self, players, **table):
        """Start a game of this many players, and return their machines, the host first."""
        host = self.host(**table)
        for number in range(1, players):
            self.join(f"guest{number}", password=table.get("password", ""))
        host.act(host.node.stage.start)

        def has_heard_from_all(machine):
            return machine.peer and len(machine.peer.agreed_lengths) == players - 1

        self.until(lambda: all(map(has_heard_from_all, self.machines)))
        return list(self.machines)

    # ---- Passing time

    def until(self, is_ready, seconds=30, play=0.0):
        """Step until a condition holds, and fail if it has not within so many seconds."""
        deadline = self.now + seconds
        while not is_ready():
            assert self.now < deadline, "it never came"
            self.step(play)

    def wait(self, seconds, play=0.0):
        for _ in range(round(seconds * STEPS_PER_SECOND)):
            self.step(play)

    def step(self, play=0.0):
        """Let a quarter of a second pass. Each machine dials once a second."""
        self.now += 1 / STEPS_PER_SECOND
        self._step_count += 1
        for machine in self.machines:
            machine.tick()
            if machine.running and (self._step_count + machine.number) % STEPS_PER_SECOND == 0:
                self._dial(machine)
            if play and self.rng.random() < play:
                self.move(machine)
        for _ in range(MAX_DELIVERIES_PER_STEP):
            if not self.deliver():
                break

    def move(self, machine):
        """Make one move for this machine, if it is awaited."""
        peer = machine.peer
        if peer is None or not peer.may_write:
            return
        seat = peer.record.state.asked
        keepers = peer.keepers
        view = peer.record.game.view(seat)
        is_standing_in = keepers.owners[seat] not in (None, peer.me)
        action = advise(view) if is_standing_in else self.bot.choose(view)
        machine.act(lambda: peer.play(keepers.allowed(seat, view.ask, action)))

    # ---- The network

    def link(self, machine, to):
        """Return the open link on which one machine talks to another."""
        links = [link for link in machine.node.open_links() if link.key == to.key.public]
        return links[0]

    def cut(self, machine):
        """Make a machine's connections lose everything from now on, without closing them."""
        for connection in self.connections:
            if any(socket.machine is machine for socket in connection):
                for socket in connection:
                    socket.is_cut = True

    def deliver(self):
        """Move bytes along every connection, in random order. Tell whether any arrived."""
        self.connections = [
            (caller, listener)
            for caller, listener in self.connections
            if caller.is_alive or listener.is_alive
        ]
        directions = []
        for caller, listener in self.connections:
            directions += [(caller, listener), (listener, caller)]
        self.rng.shuffle(directions)
        has_arrived = False
        for source, destination in directions:
            self._send(source, destination)
            if destination.is_cut or source.machine.side != destination.machine.side:
                continue
            while destination.is_alive and destination.machine.running and destination.incoming:
                arrival_time, data = destination.incoming[0]
                if arrival_time > self.now:
                    break
                destination.incoming.popleft()
                destination.deliver(data)
                has_arrived = True
        return has_arrived

    def _send(self, source, destination):
        if not source.is_open or source.machine.frozen:
            return
        arrival_time = self.now + self.lag * self.rng.random() ** 4
        while source.is_alive:
            data = source.node.outgoing(source.link)
            if not data:
                break
            split = self.rng.randrange(len(data)) if self.lag else 0  # TCP may split it anywhere
            for part in (data[:split], data[split:]):
                if part:
                    destination.incoming.append((arrival_time, part))
        if source.is_alive and source.link.ending:
            source.close()
        if not source.is_alive:
            source.is_open = False
            destination.incoming.append((arrival_time, b""))

    def _dial(self, machine):
        node = machine.node
        reachable = {
            other.address: other
            for other in self.machines
            if other.running and other.side == machine.side
        }
        for address, other in reachable.items():  # as mDNS would
            if other is not machine and other.node.stage.table_info():
                node.add_candidate_address(address)
        dialled = {link.address for link in node.links if link.dialled}
        for address in list(node.stage.addresses_to_dial()):
            if address in reachable and address not in dialled:
                other = reachable[address]
                caller = Socket(machine, machine.connect(address, dialled=True))
                listener = Socket(other, other.connect(machine.address, dialled=False))
                self.connections.append((caller, listener))
