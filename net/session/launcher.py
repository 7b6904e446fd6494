"""The ways to come to a table: play here, host, join, resume, copy and rematch."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace

from anthill.options import Options
from net.errors import TableError
from net.lan.addresses import live_addresses
from net.lan.browser import Listing
from net.protocol.links.link import Identity
from net.protocol.links.messages import Purpose, Wins
from net.protocol.links.node import Node
from net.protocol.links.stage import Stage
from net.protocol.lobby.guest import GuestLobby
from net.protocol.lobby.host import HostLobby, with_bot
from net.protocol.lockstep.peer import Peer
from net.protocol.record.file_format import Opening, SavedRecord, Written
from net.protocol.record.header import Plan, Seat
from net.protocol.record.notes import Rematch
from net.protocol.wire.address import Address
from net.protocol.wire.keys import Key, Lock
from net.session.autoplay import AutoplayConfig
from net.session.history import History
from net.session.runtime import LanConfig, Resumed, Runtime, candidate_addresses_of, now
from net.session.table import Table
from net.storage.home import Home
from net.storage.seat import ListenSettings, SeatFolder
from net.text import same_name, unique_name


@dataclass(frozen=True)
class TableConfig:
    """The table that a player asks for."""

    preset: str = "classic"
    extras: Options = Options()  # noqa: RUF009  # frozen
    players: int | None = None
    bots: tuple[str, ...] = ()
    first: str = ""
    seed: bytes = b""
    timer: float | None = None

    def plan(self, game: str, people: list[Seat]) -> Plan:
        plan = Plan(
            game, tuple(people), self.preset, self.extras, self.first, self.seed, self.timer
        )
        for level in self.bots:
            plan = with_bot(plan, level)
        return plan


@dataclass
class Launcher:
    """Opens tables for the person at this terminal. Each method gives one that is running."""

    name: str
    home: Home
    autoplay: AutoplayConfig
    lan: LanConfig = LanConfig()  # noqa: RUF009  # frozen
    password: str = ""
    opened: Callable[[Table], None] | None = None  # told of every table that is opened

    def _node(self, key: Key, stage: Callable[[Node], Stage], watch: bool = False) -> Node:
        me = Identity(key, self.name, Purpose.WATCH if watch else Purpose.PLAY, self.password)
        return Node(me, self.home, stage, now())

    async def _open(self, runtime: Runtime) -> Table:
        table = Table(runtime)
        await runtime.open()
        if self.opened:
            self.opened(table)
        return table

    async def play(self, config: TableConfig, names: Sequence[str] = ()) -> Table:
        """A game at this terminal, for the people named or else for us. It opens no socket."""
        key, plan = self._local_plan(config, names)
        while len(plan.seats) < (config.players or 2):
            plan = with_bot(plan, "normal")
        if plan.first and not any(same_name(plan.first, name) for name in plan.names):
            raise TableError(f"--first names nobody here: choose among {', '.join(plan.names)}.")
        return await self._started(await self._lobby(key, plan, 4, None))

    async def local_lobby(self, config: TableConfig) -> Table:
        """Like `play`, but the seats and the rules can still be changed."""
        return await self._lobby(*self._local_plan(config, ()), 4, None)

    def _local_plan(self, config: TableConfig, names: Sequence[str]) -> tuple[Key, Plan]:
        key, people = Key(), list[Seat]()
        for name in names or [self.name]:
            people.append(Seat(unique_name(name, [seat.name for seat in people]), key.public))
        return key, config.plan(self.lan.policy.new_game_id(), people)

    async def _started(self, table: Table) -> Table:
        async with _closed_on_failure(table):
            table.start()
            table.check()
        return table

    async def host(self, config: TableConfig) -> Table:
        key = Key()
        plan = config.plan(self.lan.policy.new_game_id(), [Seat(self.name, key.public)])
        plan = replace(plan, lock=Lock.of(self.password) if self.password else None)
        table = await self._lobby(key, plan, config.players or 4, self.lan)
        # Announcing takes a moment now, and much longer once it shares the loop with a screen.
        async with _closed_on_failure(table):
            await table.runtime.until(lambda: table.runtime.announced or not self.lan, 1)
        return table

    async def _lobby(
        self, key: Key, plan: Plan, size: int, lan: LanConfig | None, wins: Wins = ()
    ) -> Table:
        self.home.check_writable()
        node = self._node(key, lambda node: HostLobby(node, plan, size, wins))
        return await self._open(Runtime(node, self.autoplay, lan))

    async def join(self, listing: Listing, watch: bool = False) -> Table:
        return await self._dial(Key(), listing.info.game, [listing.address], watch)

    async def dial_again(self, table: Table) -> Table:
        """After a table has turned us away: try it with the password that we have now."""
        await table.close()
        node, lobby = table.runtime.node, table.runtime.node.stage
        assert isinstance(lobby, GuestLobby)
        watch = node.me.purpose is Purpose.WATCH
        return await replace(self, name=node.me.name)._dial(
            node.key, lobby.game, node.candidate_addresses, watch, lobby.known_host
        )

    async def _dial(
        self, key: Key, game: str, leads: list[Address], watch: bool, host: bytes = b""
    ) -> Table:
        self.home.check_writable()
        node = self._node(key, lambda node: GuestLobby(node, game, known_host=host), watch)
        for address in leads:
            node.add_candidate_address(address)
        return await self._open(Runtime(node, self.autoplay, self.lan))

    async def resume(self, folder: SeatFolder, lead: Address | None = None) -> Table:
        key, saved = folder.key(), folder.take()
        resumed = Resumed(folder.served())
        if saved is None:  # the record is gone: the others will send it again
            node = self._node(key, lambda node: GuestLobby(node, folder.game, folder))
        elif saved.owner != key.public:
            raise TableError(f"The key in {folder.path} is not the one for its record.")
        else:
            node = self._restore(key, folder, saved)
            torn_at = saved.record.length if saved.torn else None
            resumed = Resumed(resumed.served, torn_at, ended=bool(saved.record.state.winners))
        for address in filter(None, [lead, *folder.candidate_addresses()]):
            node.add_candidate_address(address)
        lan = None if saved and saved.record.is_local else self._as_served(resumed.served)
        return await self._open(Runtime(node, self.autoplay, lan, resumed))

    def _as_served(self, served: ListenSettings) -> LanConfig:
        """Flags come first, and an address that this machine no longer has is dropped."""
        bind = self.lan.bind or (served.bind if served.bind in live_addresses() else None)
        return replace(self.lan, bind=bind, usual_port=served.port or self.lan.usual_port)

    def _restore(self, key: Key, folder: SeatFolder, saved: SavedRecord) -> Node:
        record, player = saved.record, saved.player

        def peer_of(node: Node) -> Peer:
            peer = Peer(node, record, folder, saved.promises)
            # Release 1 noted the end beside the record, and not in it.
            peer.settled = bool(record.state.winners) and (saved.settled or folder.done)
            peer.witnessed = saved.witnessed
            # Even a whole record may be an old backup, so always listen before signing.
            peer.catch_up_first()
            peer.wants_seat_back = not self.autoplay.paused
            return peer

        owner = self if player is None else replace(self, name=record.name_of(player))
        return owner._node(key, peer_of, watch=player is None)

    async def copy(self, table: Table) -> Table:
        """Close a table, and go on with its game under a new id, with bots in every other seat."""
        game = table.game
        await table.close()
        return await self.fork(game.history, game.history.action_count, game.my_seats)

    async def fork(self, history: History, after: int, seats: Sequence[int]) -> Table:
        """Play on against bots from a position, with new dice and the unseen cards dealt again."""
        self.home.check_writable()
        key = Key()
        record = history.forked(after, seats, key)
        folder = self.home.new_seat(record.plan.game, key)
        folder.append([Opening(record.header, key.public), *map(Written, record.entries)])
        node = self._node(key, lambda node: Peer(node, record, folder))
        return await self._open(Runtime(node, self.autoplay, None))

    async def rematch(self, table: Table, may_host: bool = True) -> Table:
        """Close a finished table and sit down at the next. Whoever asks first hosts it.

        Everyone keeps their key, and so the new lobby knows whose seat is whose.
        """
        runtime, peer = table.runtime, table.runtime.peer
        assert peer is not None
        record, key, wins = peer.record, peer.node.key, table.status.wins_with_this_game()
        game = self.lan.policy.new_game_id()
        plan = replace(peer.plan, game=game, first="", seed=b"")
        if runtime.transport is None:
            await table.close()
            return await self._started(await self._lobby(key, plan, 4, None, wins))
        name = peer.node.me.name if peer.me is None else record.name_of(peer.me)
        launcher = replace(self, name=name, lan=replace(self.lan, bind=runtime.transport.bind))
        if not (offers := await runtime.rematches.confirmed(peer)):
            if not may_host or peer.me is None:
                raise TableError("The offer of a rematch has been withdrawn.")
            with runtime.command():
                peer.gossip.post(Rematch(game))
            await asyncio.sleep(0.4)  # another may have asked at the same moment
            offers = runtime.rematches.open_in(peer)
        if (host := min(offers)) != peer.me:
            leads = candidate_addresses_of(peer, host)
            await table.close()
            watch, host_key = peer.me is None, record.terms.keys[host]
            return await launcher._dial(key, offers[host].game, leads, watch, host_key)
        with runtime.command():
            peer.gossip.post(Rematch(game))  # it replaces any older offer of ours
        lan = replace(launcher.lan, port=runtime.transport.port)
        await table.close()
        return await launcher._lobby(key, plan, len(plan.seats), lan, wins)


@asynccontextmanager
async def _closed_on_failure(table: Table) -> AsyncIterator[None]:
    try:
        yield
    except BaseException:
        await table.close()
        raise
