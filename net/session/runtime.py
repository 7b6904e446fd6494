"""A node, running: its clock, its sockets, its announcement and its bots."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from net.errors import TableError
from net.lan.tcp import PORT_RELEASE_SECONDS, Transport
from net.observable import Observable
from net.protocol.links.messages import GuestAccess, Wins
from net.protocol.links.node import Node
from net.protocol.lobby.guest import GuestLobby
from net.protocol.lobby.host import HostLobby
from net.protocol.lockstep import delivery, leaving
from net.protocol.lockstep.peer import Peer
from net.protocol.wire.address import Address
from net.session.bot_runner import AutoplayConfig, BotRunner
from net.storage.seat import SeatFolder

if TYPE_CHECKING:
    from net.lan.mdns import Discovery

_TICK_SECONDS = 0.25


@dataclass(frozen=True)
class LanConfig:
    bind: str | None = None
    port: int | None = None


def now() -> float:
    return asyncio.get_running_loop().time()


class Runtime(Observable):
    """With no `lan`, it is a local game: the same node, with no links."""

    def __init__(self, node: Node, autoplay: AutoplayConfig, lan: LanConfig | None) -> None:
        super().__init__()
        self.node, self.autoplay, self._lan = node, autoplay, lan
        self.transport = Transport(node, lan.bind, self.changed) if lan else None
        self.discovery: Discovery | None = None
        self.bots: BotRunner | None = None  # once the game has begun
        self.resumed = self.announced = False
        self.torn_at: int | None = None
        self.guests: GuestAccess | None = None  # if this process lets them in
        self.wins: Wins = ()
        self.first_asked = ""  # who the host wanted to go first
        self._tasks: list[asyncio.Task[None]] = []
        self._remembered: list[Address] = []
        self._closed = self._marked_done = False

    @property
    def peer(self) -> Peer | None:
        return self.node.stage if isinstance(self.node.stage, Peer) else None

    @property
    def folder(self) -> SeatFolder | None:
        storage = self.peer.storage if self.peer else None
        return storage if isinstance(storage, SeatFolder) else None

    async def open(self) -> None:
        if self.transport and self._lan:
            await self.transport.listen(self._lan.port, PORT_RELEASE_SECONDS if self.resumed else 0)
            self._tasks.append(asyncio.create_task(self._announce_and_search(self.transport)))
        self._tasks.append(ticking := asyncio.create_task(self._tick()))
        ticking.add_done_callback(self._stopped_ticking)
        self.node.tick(now())
        self.changed()

    async def close(self) -> None:
        if self._closed:
            return
        self._closed = True
        for task in self._tasks:
            task.cancel()
        if self.bots:
            self.bots.stop()
        if isinstance(self.node.stage, HostLobby):
            self.node.stage.close()
        if self.folder:
            self.folder.release()
        await asyncio.gather(*(part.close() for part in (self.transport, self.discovery) if part))

    def check(self) -> None:
        if self.node.failure:
            raise self.node.failure

    def command(self, run: Callable[[], object]) -> None:
        try:
            self.node.command(run, now())
        finally:
            self.changed()

    def changed(self) -> None:
        """Called after every input to the node."""
        if self._closed:
            return
        if isinstance(lobby := self.node.stage, HostLobby | GuestLobby):
            self.wins = lobby.wins  # the game's last screen shows them too
            self.first_asked = lobby.plan.first if isinstance(lobby, HostLobby) else ""
        if peer := self.peer:
            self.bots = self.bots or BotRunner(peer, self.autoplay, self.changed)
            self.bots.follow()
            self._mark_if_done(peer)
        if self.transport:
            self.transport.flush()
        self.notify()

    def _mark_if_done(self, peer: Peer) -> None:
        # While someone lacks the end, `resume` offers the game once more, to pass it on.
        ended = delivery.is_over(peer) and (self.resumed or not delivery.behind(peer))
        if not self._marked_done and self.folder and (ended or leaving.may_go(peer)):
            self._marked_done = True
            self.folder.mark_done()

    async def _tick(self) -> None:
        last_chores = 0.0
        while True:
            self.node.tick(now())
            if now() - last_chores >= 1:
                last_chores = now()
                self.node.command(self._each_second, now())
            self.changed()
            if self.transport and not self.node.failure:
                self.transport.dial()
            await asyncio.sleep(_TICK_SECONDS)

    def _stopped_ticking(self, task: asyncio.Task[None]) -> None:
        if not task.cancelled() and isinstance(error := task.exception(), Exception):
            self.node.failure = error
            self.notify()

    def _each_second(self) -> None:
        peer, folder = self.peer, self.folder
        if self.transport:
            self.transport.refresh_addresses()
        if peer is None or folder is None:
            return
        folder.heartbeat()
        known = [address for p in sorted(peer.others) for address in peer.presence.addresses(p)]
        leads = list(dict.fromkeys([*self.node.leads[:1], *known]))
        if known and leads != self._remembered:
            self._remembered = leads
            folder.remember(leads)

    async def _announce_and_search(self, transport: Transport) -> None:
        """Every player announces the game, so it can still be found when its host has gone."""
        from net.lan.mdns import Discovery  # slow to import, and a local game does without it

        node = self.node

        def found(game: str, addresses: list[Address]) -> None:
            if game == node.stage.game:
                for address in addresses:
                    node.add_lead(address)
                transport.dial()

        with suppress(TableError):
            while True:  # once more each time that our addresses change
                listening = node.listening
                self.discovery = discovery = Discovery(transport.bind)
                discovery.browse(found)
                # A guest has nothing to announce until the game begins.
                await self.until(lambda: node.stage.table_info())
                if info := node.stage.table_info():
                    await discovery.announce(info.game, info.host, node.listening)
                self.announced = True
                self.notify()
                await self.until(lambda: node.listening != listening)  # noqa: B023
                await discovery.close()
