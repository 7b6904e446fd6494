"""A node, running: its clock, its sockets, its announcement, its bots and its rematches."""

import asyncio
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from anthill.actions import Concede
from anthill.interventions import Forfeit
from net.errors import TableError
from net.lan.addresses import DEFAULT_PORT
from net.lan.browser import ask_table
from net.lan.tcp import PORT_RELEASE_SECONDS, Transport
from net.observable import Observable
from net.protocol.links.messages import GuestAccess, Wins
from net.protocol.links.node import Node
from net.protocol.lobby.guest import GuestLobby
from net.protocol.lobby.host import HostLobby
from net.protocol.lockstep import leaving
from net.protocol.lockstep.peer import Peer
from net.protocol.record.notes import Rematch
from net.protocol.wire.address import Address
from net.session.autoplay import Autoplay, AutoplayConfig
from net.session.policy import TablePolicy
from net.storage.seat import ListenSettings, SeatFolder

if TYPE_CHECKING:
    from net.lan.mdns import Discovery

_TICK_SECONDS = 0.25
_OPENING_SECONDS = 5  # that a rematch's lobby may take to open, on a busy machine


@dataclass(frozen=True)
class LanConfig:
    bind: str | None = None
    port: int | None = None
    usual_port: int = DEFAULT_PORT  # tried first, if no port is fixed
    policy: TablePolicy = field(default_factory=TablePolicy, compare=False)


@dataclass(frozen=True)
class Resumed:
    """What was found in the folder of a seat that is taken up again."""

    served: ListenSettings
    torn_at: int | None = None  # the entry at which a torn record was opened
    ended: bool = False  # so it is resumed only to send the last moves to whoever lacks them


def candidate_addresses_of(peer: Peer, player: int) -> list[Address]:
    return list(
        dict.fromkeys([*peer.presence.addresses(player), *peer.node.candidate_addresses[:1]])
    )


class Rematches:
    """Which offers of a rematch still stand. An offer is a note, and outlives its maker."""

    def __init__(self, bind: str | None) -> None:
        self._bind = bind
        self._silent_since: dict[int, float] = {}  # by player, while calls find no lobby
        self._withdrawn: set[int] = set()

    def open_in(self, peer: Peer) -> dict[int, Rematch]:
        offers = peer.gossip.claims(Rematch).items()
        return {player: offer for player, offer in offers if player not in self._withdrawn}

    async def call_each(self, peer: Peer) -> None:
        for player, offer in peer.gossip.claims(Rematch).items():
            if player != peer.me:
                calls = (
                    self._answers(lead, offer.game) for lead in candidate_addresses_of(peer, player)
                )
                if any(await asyncio.gather(*calls)):
                    self._silent_since.pop(player, None)
                    self._withdrawn.discard(player)
                elif now() - self._silent_since.setdefault(player, now()) > _OPENING_SECONDS:
                    self._withdrawn.add(player)

    async def confirmed(self, peer: Peer) -> dict[int, Rematch]:
        """The offers, once each has either answered or been given up on."""
        while True:
            await self.call_each(peer)
            offers = self.open_in(peer)
            if not any(player in self._silent_since for player in offers):
                return offers
            await asyncio.sleep(1)

    async def _answers(self, address: Address, game: str) -> bool:
        with suppress(TableError):
            return (await ask_table(address, self._bind, 1.5)).info.game == game
        return False


def now() -> float:
    return asyncio.get_running_loop().time()


def _conceded(peer: Peer) -> bool:
    """Whether we gave up a local game. Its bots could play on, but nobody will resume it."""
    record = peer.record
    playing = any(record.state.colonies[seat].alive for seat in record.seats_of(peer.me))
    concessions = (isinstance(move, Concede | Forfeit) for move in record.actions)
    return record.is_local and not playing and any(concessions)


class Runtime(Observable):
    """With no `lan`, it is a local game: the same node, with no links."""

    def __init__(
        self,
        node: Node,
        autoplay: AutoplayConfig,
        lan: LanConfig | None,
        resumed: Resumed | None = None,
    ) -> None:
        super().__init__()
        self.node, self.autoplay, self._lan = node, autoplay, lan
        self.policy = lan.policy if lan else TablePolicy()
        self.close_listeners: list[Callable[[], None]] = []  # called once the seat is released
        self.transport = Transport(node, lan.bind, self.changed) if lan else None
        self.discovery: Discovery | None = None
        self.bots: Autoplay | None = None  # once the game has begun
        self.resumed, self.announced = resumed, False
        self.served = resumed.served if resumed else ListenSettings()
        self.rematches = Rematches(lan.bind if lan else None)
        self.guests: GuestAccess | None = None  # if this process lets them in
        self.open_to_all = self.served.open_to_all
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

    @property
    def resumed_after_the_end(self) -> bool:
        return self.resumed is not None and self.resumed.ended

    async def open(self) -> None:
        if self.transport and self._lan:
            wait = PORT_RELEASE_SECONDS if self.resumed else 0
            await self.transport.listen(self._lan.port, wait, self._lan.usual_port)
            self._start(self._check_rematch_offers())
            if self.policy.on_lan:
                self._start(self._announce_and_search(self.transport))
            else:
                self.announced = True
        self._start(self._tick())
        self.node.tick(now())
        self.changed()

    def _start(self, work: Coroutine[None, None, None]) -> None:
        self._tasks.append(task := asyncio.create_task(work))
        task.add_done_callback(self._fail_if_crashed)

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
            self._remember_how_served(self.folder)
            self.folder.release()
        for listener in self.close_listeners:
            listener()
        await asyncio.gather(*(part.close() for part in (self.transport, self.discovery) if part))

    def check(self) -> None:
        if self.node.failure:
            raise self.node.failure

    @contextmanager
    def command(self) -> Iterator[None]:
        """Whatever our player does to the node goes inside this, and is then sent and shown."""
        try:
            with self.node.input(now()):
                yield
        finally:
            self.changed()

    def invite_guests(self, access: GuestAccess | None, open_to_all: bool) -> None:
        self.guests = access
        self.open_to_all = open_to_all
        if isinstance(lobby := self.node.stage, HostLobby):
            lobby.invite_guests(access)
        self.changed()

    def changed(self) -> None:
        """Called after every input to the node."""
        if self._closed:
            return
        if isinstance(lobby := self.node.stage, HostLobby | GuestLobby):
            self.wins = lobby.wins  # kept, since the game's last screen shows them too
            self.first_asked = lobby.plan.first if isinstance(lobby, HostLobby) else ""
        if peer := self.peer:
            self.bots = self.bots or Autoplay(peer, self.autoplay, self.changed)
            self.bots.update()
            if not self.policy.needs_witness and peer.settled and not peer.witnessed:
                with self.node.input(now()):
                    peer.open_hands()
            self._mark_if_done(peer)
        if self.transport:
            self.transport.flush()
        self.notify()

    def _mark_if_done(self, peer: Peer) -> None:
        # While someone lacks the end, `resume` offers the game once more, to pass it on.
        ended = peer.settled and (
            self.resumed_after_the_end or not leaving.players_lacking_last_entry(peer)
        )
        if (
            not self._marked_done
            and self.folder
            and (ended or leaving.is_no_longer_needed(peer) or _conceded(peer))
        ):
            self._marked_done = True
            self.folder.mark_done()

    async def _tick(self) -> None:
        last_chores = 0.0
        while True:
            self.node.tick(now())
            if now() - last_chores >= 1:
                last_chores = now()
                with self.node.input(now()):
                    self._each_second()
            self.changed()
            if self.transport and not self.node.failure:
                self.transport.dial()
            await asyncio.sleep(_TICK_SECONDS)

    def _fail_if_crashed(self, task: asyncio.Task[None]) -> None:
        if not task.cancelled() and isinstance(error := task.exception(), Exception):
            self.node.failure = self.node.failure or error
            self.notify()

    def _each_second(self) -> None:
        peer, folder = self.peer, self.folder
        if self.transport:
            self.transport.refresh_addresses()
        if peer is None or folder is None:
            return
        folder.heartbeat()
        self._remember_how_served(folder)
        known = [address for p in sorted(peer.others) for address in peer.presence.addresses(p)]
        leads = list(dict.fromkeys([*self.node.candidate_addresses[:1], *known]))
        if known and leads != self._remembered:
            self._remembered = leads
            folder.remember(leads)

    def _remember_how_served(self, folder: SeatFolder) -> None:
        if self.transport and not self.node.failure:
            ssh_port = self.guests.port if self.guests else self.served.ssh_port
            served = ListenSettings(
                bind=self.transport.bind,
                port=self.transport.port,
                ssh_port=ssh_port,
                open_to_all=self.open_to_all,
            )
            if served != self.served:
                self.served = served
                folder.save_listen_settings(served)

    async def _check_rematch_offers(self) -> None:
        await self.until(lambda: self.peer and self.peer.gossip.claims(Rematch))
        while peer := self.peer:
            await self.rematches.call_each(peer)
            await asyncio.sleep(1)

    async def _announce_and_search(self, transport: Transport) -> None:
        """Every player announces the game, so it can still be found when its host has gone."""
        from net.lan.mdns import Announcement, Discovery  # zeroconf: a local game does without it

        node = self.node

        def found(game: str, addresses: list[Address]) -> None:
            if game == node.stage.game:
                for address in addresses:
                    node.add_candidate_address(address)
                transport.dial()

        self.discovery = Discovery(transport.bind, found, lambda: node.stage.is_looking)
        # A guest has nothing to announce until the game begins.
        await self.until(lambda: node.stage.table_info())
        if info := node.stage.table_info():
            await self.discovery.announce(Announcement(info.game, info.host, transport.port))
        self.announced = True
        self.changed()
