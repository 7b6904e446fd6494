"""Running a `Node` on the event loop, with a clock, sockets, an mDNS announcement and bots.

A `Node` is one player's side of the protocol, and does no I/O of its own. Its *stage* is a lobby,
and then a `Peer` once the game has begun. The peer saves the game's *record*, its log of moves, in
a folder that one process at a time may hold.
"""

import asyncio
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from anthill.actions import Concede
from anthill.interventions import Forfeit
from net.lan.addresses import DEFAULT_PORT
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
from net.session import rematches
from net.session.autoplay import Autoplay, AutoplayConfig
from net.session.policy import TablePolicy
from net.storage.seat import ListenSettings, SeatFolder

if TYPE_CHECKING:
    from net.lan.mdns import Discovery

_TICK_SECONDS = 0.25
_HOUSEKEEPING_SECONDS = 1.0


@dataclass(frozen=True)
class LanConfig:
    """Where a table listens for other players."""

    bind: str | None = None  # the only local address to use; None uses them all
    port: int | None = None  # the only port to use
    usual_port: int = DEFAULT_PORT  # the port to try first, if `port` is None
    policy: TablePolicy = field(default_factory=TablePolicy, compare=False)


@dataclass(frozen=True)
class Resumed:
    """What was found in the folder of a seat that is being resumed."""

    listen_settings: ListenSettings
    torn_at: int | None = None  # how many entries could be read, if the file's end was cut off
    ended: bool = False  # the game had ended, so it is resumed only to pass on the last moves


def now() -> float:
    """Return the time by the event loop's clock, which is the one that nodes are given."""
    return asyncio.get_running_loop().time()


class Runtime(Observable):
    """Drives a `Node` with a clock, sockets and bots, from `open` until `close`.

    A tick, bytes from a socket, a bot's move and a player's command all end in `changed`, which
    sends pending messages and calls the listeners. If `lan` is None, the game is local: the node is
    the same, but has no connections.
    """

    def __init__(
        self,
        node: Node,
        autoplay: AutoplayConfig,
        lan: LanConfig | None,
        resumed: Resumed | None = None,
    ) -> None:
        super().__init__()
        self.node = node
        self.autoplay = autoplay
        self.resumed = resumed
        self._lan = lan
        self.policy = lan.policy if lan else TablePolicy()
        # Functions that `close` calls after it has released the seat's folder.
        self.close_listeners: list[Callable[[], None]] = []
        self.bots: Autoplay | None = None  # set once the game has begun
        self.rematches = rematches.RematchOffers(lan.bind if lan else None)

        self.transport = Transport(node, lan.bind, self.changed) if lan else None
        self.discovery: Discovery | None = None
        self.announced = False
        self.listen_settings = resumed.listen_settings if resumed else ListenSettings()
        self.guests: GuestAccess | None = None  # set if this process lets guests in by SSH
        self.open_to_all = self.listen_settings.open_to_all

        # Copied from the lobby, because the game's screens show them after it has gone.
        self.wins: Wins = ()
        self.requested_first_player = ""

        self._tasks: list[asyncio.Task[None]] = []
        self._saved_addresses: list[Address] = []
        self._closed = False
        self._marked_done = False

    @property
    def peer(self) -> Peer | None:
        """The node's `Peer`, or None while the node is in a lobby."""
        stage = self.node.stage
        return stage if isinstance(stage, Peer) else None

    @property
    def folder(self) -> SeatFolder | None:
        """The folder that the game is saved in, or None while the node is in a lobby."""
        peer = self.peer
        if peer and isinstance(peer.storage, SeatFolder):
            return peer.storage
        return None

    @property
    def resumed_after_the_end(self) -> bool:
        """Whether the game had already ended when it was resumed."""
        return self.resumed is not None and self.resumed.ended

    async def open(self) -> None:
        """Start listening, unless the game is local, and start the background tasks."""
        if self.transport and self._lan:
            wait = PORT_RELEASE_SECONDS if self.resumed else 0
            await self.transport.listen(self._lan.port, wait, self._lan.usual_port)
            self._start_task(self._poll_rematch_offers())
            if self.policy.on_lan:
                self._start_task(self._announce_and_search(self.transport))
            else:
                self.announced = True
        self._start_task(self._tick_forever())
        self.node.tick(now())
        self.changed()

    def _start_task(self, coroutine: Coroutine[None, None, None]) -> None:
        task = asyncio.create_task(coroutine)
        task.add_done_callback(self._fail_if_crashed)
        self._tasks.append(task)

    def _fail_if_crashed(self, task: asyncio.Task[None]) -> None:
        if task.cancelled():
            return
        error = task.exception()
        if isinstance(error, Exception):
            self.node.failure = self.node.failure or error
            self.notify()

    async def close(self) -> None:
        """Stop the tasks, release the seat's folder and close the sockets, if still open."""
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
            self._save_listen_settings(self.folder)
            self.folder.release()
        for listener in self.close_listeners:
            listener()
        closing = [part.close() for part in (self.transport, self.discovery) if part]
        await asyncio.gather(*closing)

    def check(self) -> None:
        """Raise the error that has stopped the node, if there is one."""
        if self.node.failure:
            raise self.node.failure

    @contextmanager
    def command(self) -> Iterator[None]:
        """Wrap a change that the player makes to the node, and call `changed` afterwards."""
        try:
            with self.node.input(now()):
                yield
        finally:
            self.changed()

    def invite_guests(self, access: GuestAccess | None, open_to_all: bool) -> None:
        """Store how guests can connect by SSH, and tell the lobby's players if we host it."""
        self.guests = access
        self.open_to_all = open_to_all
        if isinstance(self.node.stage, HostLobby):
            self.node.stage.invite_guests(access)
        self.changed()

    def changed(self) -> None:
        """React to an input to the node: run the bots, send what is due, and tell the listeners."""
        if self._closed:
            return
        stage = self.node.stage
        if isinstance(stage, HostLobby):
            self.wins = stage.wins
            self.requested_first_player = stage.plan.first
        elif isinstance(stage, GuestLobby):
            self.wins = stage.wins
        elif isinstance(stage, Peer):
            self._update_game(stage)
        if self.transport:
            self.transport.flush()
        self.notify()

    def _update_game(self, peer: Peer) -> None:
        if self.bots is None:  # the game has just begun, or been resumed
            self.bots = Autoplay(peer, self.autoplay, self.changed)
            if self.folder:
                with self.node.input(now()):
                    self._save_listen_settings(self.folder)
        self.bots.update()
        # Once the result is final ("settled"), the cards normally stay hidden until another player
        # is known to have it too ("witnessed"). A club reveals them at once.
        if not self.policy.needs_witness and peer.settled and not peer.witnessed:
            with self.node.input(now()):
                peer.mark_witnessed()
        if not self._marked_done and self.folder and self._is_seat_done(peer):
            self._marked_done = True
            self.folder.mark_done()

    def _is_seat_done(self, peer: Peer) -> bool:
        """Return whether there is no reason to resume this seat again."""
        if leaving.is_no_longer_needed(peer) or _has_conceded_local_game(peer):
            return True
        if not peer.settled:
            return False
        # If another player lacks the final move, the game may be resumed once more to send it.
        return self.resumed_after_the_end or not leaving.players_lacking_last_entry(peer)

    async def _tick_forever(self) -> None:
        last_housekeeping = 0.0
        while True:
            self.node.tick(now())
            if now() - last_housekeeping >= _HOUSEKEEPING_SECONDS:
                last_housekeeping = now()
                with self.node.input(now()):
                    self._do_housekeeping()
            self.changed()
            if self.transport and not self.node.failure:
                self.transport.dial()
            await asyncio.sleep(_TICK_SECONDS)

    def _do_housekeeping(self) -> None:
        """Refresh our addresses, mark the seat's folder as in use, and save what resuming needs."""
        if self.transport:
            self.transport.refresh_addresses()
        if self.peer is None or self.folder is None:
            return
        self.folder.heartbeat()
        self._save_listen_settings(self.folder)
        self._save_addresses(self.peer, self.folder)

    def _save_listen_settings(self, folder: SeatFolder) -> None:
        if self.transport is None or self.node.failure:
            return
        settings = ListenSettings(
            bind=self.transport.bind,
            port=self.transport.port,
            ssh_port=self.guests.port if self.guests else self.listen_settings.ssh_port,
            open_to_all=self.open_to_all,
        )
        if settings != self.listen_settings:
            self.listen_settings = settings
            folder.save_listen_settings(settings)

    def _save_addresses(self, peer: Peer, folder: SeatFolder) -> None:
        """Save the address at which we first joined, and those that the others have given."""
        given: list[Address] = []
        for player in sorted(peer.others):
            given.extend(peer.presence.addresses(player))
        addresses = list(dict.fromkeys([*self.node.candidate_addresses[:1], *given]))
        if given and addresses != self._saved_addresses:
            self._saved_addresses = addresses
            folder.save_candidate_addresses(addresses)

    async def _poll_rematch_offers(self) -> None:
        await self.until(lambda: self.peer and self.peer.gossip.claims_by_player(Rematch))
        while self.peer:
            await self.rematches.poll(self.peer)
            await asyncio.sleep(rematches.POLL_INTERVAL_SECONDS)

    async def _announce_and_search(self, transport: Transport) -> None:
        """Look for the game's other players by mDNS, and announce the game.

        Every player announces it, so that it can still be found when its host has gone.
        """
        # This import is slow, and a local game does not need it.
        from net.lan.mdns import Announcement, Discovery

        node = self.node

        def dial_if_ours(game: str, addresses: list[Address]) -> None:
            if game == node.stage.game:
                for address in addresses:
                    node.add_candidate_address(address)
                transport.dial()

        self.discovery = Discovery(transport.bind, dial_if_ours, lambda: node.stage.is_looking)
        # A guest has nothing to announce until the game begins.
        await self.until(lambda: node.stage.table_info())
        info = node.stage.table_info()
        if info:
            await self.discovery.announce(Announcement(info.game, info.host, transport.port))
        self.announced = True
        self.changed()


def _has_conceded_local_game(peer: Peer) -> bool:
    """Return whether we gave up a local game. Its bots could play on, but nobody will resume it."""
    record = peer.record
    if not record.is_local:
        return False
    if any(record.state.colonies[seat].alive for seat in record.seats_of(peer.me)):
        return False
    return any(isinstance(move, Concede | Forfeit) for move in record.actions)
