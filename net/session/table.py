"""What a front end holds: a node, running. A local game is a table with no links."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from anthill.actions import Action, Concede
from net.errors import TableError
from net.lan.tcp import Transport
from net.observable import Watched
from net.protocol.links.node import Node
from net.protocol.lobby.host import GuestLobby, HostLobby
from net.protocol.lockstep.peer import Peer
from net.protocol.record.notes import Address
from net.session.bot_runner import Habits, Pilot
from net.storage.seat import SeatFolder

if TYPE_CHECKING:
    from net.lan.mdns import Discovery

_TICK_SECONDS = 0.25


@dataclass(frozen=True)
class Lan:
    bind: str | None = None
    port: int | None = None


class Table(Watched):
    def __init__(self, node: Node, habits: Habits, lan: Lan | None) -> None:
        super().__init__()
        self.node, self.habits, self.lan = node, habits, lan
        self.transport = Transport(node, lan.bind, self.changed) if lan else None
        self.pilot: Pilot | None = None
        self.returning = self.announced = False
        self.notice = ""  # something to tell the player once, such as a torn record
        self.invitations: list[tuple[str, str]] = []  # other ways in, for the lobby to show
        self._tasks: list[asyncio.Task[None]] = []
        self._discovery: Discovery | None = None
        self._remembered: list[Address] = []
        self._closed = self._done = False

    async def open(self, port_wait: float = 0) -> None:
        self.node.now = asyncio.get_running_loop().time()
        if self.transport and self.lan:
            await self.transport.listen(self.lan.port, port_wait)
            self._tasks.append(asyncio.create_task(self._be_found(self.transport)))
        self._tasks.append(ticking := asyncio.create_task(self._tick()))
        ticking.add_done_callback(self._stopped_ticking)
        with self.acting():
            pass

    async def close(self) -> None:
        if self._closed:
            return
        self._closed = True
        for task in self._tasks:
            task.cancel()
        if self.pilot:
            self.pilot.stop()
        if isinstance(self.lobby, HostLobby):
            self.lobby.close()
        if self.folder:
            self.folder.release()
        await asyncio.gather(*(part.close() for part in (self.transport, self._discovery) if part))

    # ---- Looking

    @property
    def peer(self) -> Peer | None:
        return self.node.stage if isinstance(self.node.stage, Peer) else None

    @property
    def lobby(self) -> HostLobby | GuestLobby | None:
        stage = self.node.stage
        return stage if isinstance(stage, HostLobby | GuestLobby) else None

    @property
    def folder(self) -> SeatFolder | None:
        disk = self.peer.disk if self.peer else None
        return disk if isinstance(disk, SeatFolder) else None

    @property
    def record_path(self) -> Path | None:
        return self.folder.record if self.folder else None

    @property
    def mdns_trouble(self) -> str:
        return self._discovery.trouble if self._discovery else ""

    @property
    def deciding(self) -> int | None:
        """The seat for which our player must decide now."""
        peer, pilot = self.peer, self.pilot
        if not (peer and pilot and peer.may_write):
            return None
        seat = peer.record.state.asked
        return seat if pilot.level_of(seat) is None and seat not in pilot.conceding else None

    @property
    def over(self) -> bool:
        """Ended, and in a way that no takeover can undo."""
        peer = self.peer
        return bool(peer and peer.record.state.winners and peer.firm == peer.record.length)

    def check(self) -> None:
        if self.node.failure:
            raise self.node.failure

    async def delivered(self, seconds: float = 3) -> bool:
        """Wait until everyone has all that we have, or the last move would leave with us."""
        peer = self.peer
        return not peer or await self.until(
            lambda: peer.desync or not (peer.behind or peer.owes_a_watcher), seconds
        )

    async def say_goodbye(self) -> None:
        """Before leaving on purpose: see that our last move, or our leaving, has arrived."""
        peer = self.peer
        if peer and peer.record.state.winners:
            await self.delivered()
        elif peer and not peer.seated:
            await self.until(lambda: peer.may_go, 3)

    def take_notice(self) -> str:
        notice, self.notice = self.notice, ""
        return notice

    # ---- Doing

    @contextmanager
    def acting(self) -> Iterator[None]:
        """Wraps whatever the player does to the node."""
        self.node.now = asyncio.get_running_loop().time()
        try:
            with self.node.acting():
                yield
        finally:
            self.changed()

    def play(self, action: Action) -> None:
        assert self.peer is not None
        with self.acting():
            self.peer.play(action)
            if self.transport:
                self.transport.flush()  # the move need not wait for our own bookkeeping

    def vote(self) -> None:
        assert self.peer is not None
        with self.acting():
            self.peer.vote()

    def say(self, text: str) -> None:
        with self.acting():
            self.node.talk.say(text)

    @property
    def has_heir(self) -> bool:
        """Whether another player is here to keep our seat if we leave it for good."""
        peer = self.peer
        return bool(peer and peer.others_here)

    def hand_to_bot(self) -> None:
        assert self.peer is not None
        with self.acting():
            self.peer.leave(concede=False)

    def concede(self, seat: int) -> None:
        """Now if it is our decision; otherwise at our next, by us or by whoever keeps the seat."""
        assert self.peer is not None and self.pilot is not None
        if self.deciding == seat:
            self.play(Concede())
            return
        with self.acting():
            if self.has_heir:
                self.peer.leave(concede=True)
            else:
                self.pilot.conceding.add(seat)
                self.notice = "You concede at your next decision, if you stay until then."

    # ---- Running

    def changed(self) -> None:
        if self._closed:
            return
        if peer := self.peer:
            self.pilot = self.pilot or Pilot(peer, self.habits, self.changed)
            self.pilot.steer()
            # While someone lacks the end, `resume` offers the game once more.
            ended = self.over and (self.returning or not peer.behind)
            if not self._done and self.folder and (ended or peer.may_go):
                self._done = True
                self.folder.mark_done()
        if self.transport:
            self.transport.flush()
        self.notify()

    async def _tick(self) -> None:
        beat = 0.0
        while True:
            with self.acting():
                self.node.tick()
                if self.node.now - beat >= 1:
                    beat = self.node.now
                    self._beat()
            if self.transport and not self.node.failure:
                self.transport.dial()
            await asyncio.sleep(_TICK_SECONDS)

    def _stopped_ticking(self, task: asyncio.Task[None]) -> None:
        if not task.cancelled() and isinstance(error := task.exception(), Exception):
            self.node.failure = error
            self.notify()

    def _beat(self) -> None:
        peer, folder = self.peer, self.folder
        if self.transport:
            self.transport.look_around()
        if peer is None or folder is None:
            return
        folder.beat()
        known = [address for p in sorted(peer.others) for address in peer.presence.addresses(p)]
        leads = list(dict.fromkeys([*self.node.leads[:1], *known]))
        if known and leads != self._remembered:
            self._remembered = leads
            folder.remember(leads)

    async def _be_found(self, transport: Transport) -> None:
        """Every player announces the game, so it outlives its first host."""
        from net.lan.mdns import Discovery

        node = self.node

        def found(game: str, addresses: list[Address]) -> None:
            if game == node.stage.game:
                for address in addresses:
                    node.add_lead(address)
                transport.dial()

        with suppress(TableError):
            while True:
                listening = node.listening
                self._discovery = discovery = Discovery(transport.bind)
                discovery.browse(found)
                await self.until(lambda: node.stage.sign())  # the stage changes
                if sign := node.stage.sign():
                    await discovery.announce(sign.game, sign.host, node.listening)
                self.announced = True  # or never will be: see `mdns_trouble`
                self.notify()
                await self.until(lambda: node.listening != listening)  # noqa: B023
                await discovery.close()
