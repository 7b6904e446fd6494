"""Opens tables: to play locally, or to host, join, resume, copy or rematch a game.

An open table is four objects, each of which holds the next. The `Table` is what a front end uses.
Its `Runtime` supplies the clock, the sockets and the bots. The runtime's `Node` manages the
connections to other players. The node's `Stage` is what it is doing at present: a `HostLobby` or a
`GuestLobby` before the game, and then a `Peer`, which keeps the game's record (its log of signed
moves) the same as the other players'.
"""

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
from net.protocol.record.header import MAX_SEATS, Plan, Seat
from net.protocol.record.notes import Rematch
from net.protocol.wire.address import Address
from net.protocol.wire.keys import Key, Lock
from net.session.autoplay import AutoplayConfig
from net.session.history import History
from net.session.rematches import candidate_addresses_of
from net.session.runtime import LanConfig, Resumed, Runtime, now
from net.session.table import Table
from net.storage import older_formats
from net.storage.home import Home
from net.storage.seat import ListenSettings, SeatFolder
from net.text import is_same_name, unique_name

_DEFAULT_LOCAL_PLAYERS = 2
_MAX_ANNOUNCE_WAIT_SECONDS = 1
# How long to wait after offering a rematch, in case another player offered one at the same time.
_SIMULTANEOUS_OFFER_SECONDS = 0.4


class UnknownFirstPlayerError(TableError):
    """`TableConfig.first` is none of the `names` at the table."""

    def __init__(self, names: Sequence[str]) -> None:
        super().__init__(f"The first player must be one of {', '.join(names)}.")
        self.names = names


@dataclass(frozen=True)
class TableConfig:
    """The rules and seats that a player asks for when opening a table."""

    preset: str = "classic"
    extras: Options = Options()  # noqa: RUF009  # it is frozen; the rules added to the preset
    players: int | None = None  # the number of seats
    bots: tuple[str, ...] = ()  # the level of each bot
    first: str = ""  # the name of the player who goes first; empty leaves it to the die
    seed: bytes = b""  # set only to fix the dice and the cards
    timer: float | None = None  # seconds for each decision
    # Whether a lobby replaces `preset` with the usual one for the number seated.
    preset_follows_seats: bool = False

    def plan(self, game: str, people: list[Seat]) -> Plan:
        """Return the plan for a game with this id, seating these people and then the bots."""
        plan = Plan(
            game=game,
            seats=tuple(people),
            preset=self.preset,
            extras=self.extras,
            first=self.first,
            seed=self.seed,
            timer=self.timer,
        )
        for level in self.bots:
            plan = with_bot(plan, level)
        return plan


@dataclass
class Launcher:
    """Opens tables for the person at this terminal. Each public method returns a running one."""

    name: str
    home: Home
    autoplay: AutoplayConfig
    lan: LanConfig = LanConfig()  # noqa: RUF009  # it is frozen
    password: str = ""
    opened: Callable[[Table], None] | None = None  # called with every table that is opened

    # ---- New games

    async def play(self, config: TableConfig, names: Sequence[str] = ()) -> Table:
        """Start a local game for the people in `names`, or else for `self.name`, with no socket."""
        key = Key()
        plan = self._local_plan(config, key, names or [self.name])
        while len(plan.seats) < (config.players or _DEFAULT_LOCAL_PLAYERS):
            plan = with_bot(plan, "normal")
        if plan.first and not any(is_same_name(plan.first, name) for name in plan.names):
            raise UnknownFirstPlayerError(plan.names)
        return await self._start_local_game(key, plan)

    async def local_lobby(self, config: TableConfig) -> Table:
        """Open the lobby of a game at this terminal, where the seats and rules can be changed."""
        key = Key()
        plan = self._local_plan(config, key, [self.name])
        return await self._open_lobby(
            key, plan, size=MAX_SEATS, lan=None, preset_follows_seats=config.preset_follows_seats
        )

    def _local_plan(self, config: TableConfig, key: Key, names: Sequence[str]) -> Plan:
        people: list[Seat] = []
        for name in names:
            taken = [seat.name for seat in people]
            people.append(Seat(unique_name(name, taken), key.public))
        return config.plan(self.lan.policy.new_game_id(), people)

    async def _start_local_game(self, key: Key, plan: Plan, wins: Wins = ()) -> Table:
        table = await self._open_lobby(key, plan, size=MAX_SEATS, lan=None, wins=wins)
        async with _close_on_error(table):
            table.start()
            table.check()
        return table

    async def host(self, config: TableConfig) -> Table:
        """Open a lobby that others can join."""
        key = Key()
        plan = config.plan(self.lan.policy.new_game_id(), [Seat(self.name, key.public)])
        if self.password:
            plan = replace(plan, lock=Lock.of(self.password))
        table = await self._open_lobby(
            key,
            plan,
            size=config.players or MAX_SEATS,
            lan=self.lan,
            preset_follows_seats=config.preset_follows_seats,
        )
        # Wait for the mDNS announcement before returning. It is quick while the event loop is idle,
        # and much slower once a screen is being drawn on the same loop.
        runtime = table.runtime
        async with _close_on_error(table):
            await runtime.until(lambda: runtime.announced, _MAX_ANNOUNCE_WAIT_SECONDS)
        return table

    async def join(self, listing: Listing, watch: bool = False) -> Table:
        """Join someone else's table, as a player or to watch."""
        return await self._open_as_guest(Key(), listing.info.game, [listing.address], watch=watch)

    async def dial_again(self, table: Table) -> Table:
        """Close a table that has turned us away, and join it again with our current password."""
        await table.close()
        node = table.runtime.node
        lobby = node.stage
        assert isinstance(lobby, GuestLobby)
        launcher = replace(self, name=node.me.name)
        return await launcher._open_as_guest(
            node.key,
            lobby.game,
            node.candidate_addresses,
            watch=node.me.purpose is Purpose.WATCH,
            host_key=lobby.known_host,
        )

    # ---- Saved games

    async def resume(self, folder: SeatFolder, address: Address | None = None) -> Table:
        """Resume the game in a seat's folder, and look for its players, at `address` if given."""
        key = folder.key()
        saved = folder.take()
        listen_settings = folder.read_listen_settings()
        if saved is None:  # the record is gone, so ask the others to send it again
            node = self._new_node(key, lambda node: GuestLobby(node, folder.game, folder))
            resumed = Resumed(listen_settings)
        elif saved.owner != key.public:
            raise TableError(f"The key in {folder.path} belongs to a different saved game.")
        else:
            node = self._restore_node(key, folder, saved)
            resumed = Resumed(
                listen_settings,
                torn_at=saved.record.length if saved.torn else None,
                ended=bool(saved.record.state.winners),
            )

        if address:
            node.add_candidate_address(address)
        for saved_address in folder.candidate_addresses():
            node.add_candidate_address(saved_address)
        is_local = saved is not None and saved.record.is_local
        lan = None if is_local else self._lan_for_resuming(listen_settings)
        return await self._open(Runtime(node, self.autoplay, lan, resumed))

    def _lan_for_resuming(self, saved: ListenSettings) -> LanConfig:
        """Return the settings with which a resumed table listens.

        It prefers the saved address and port, unless the player has chosen others or this machine
        no longer has that address.
        """
        bind = self.lan.bind
        if not bind and saved.bind in live_addresses():
            bind = saved.bind
        return replace(self.lan, bind=bind, usual_port=saved.port or self.lan.usual_port)

    def _restore_node(self, key: Key, folder: SeatFolder, saved: SavedRecord) -> Node:
        """Return a node whose `Peer` carries on from a saved record."""
        record = saved.record

        def restore_peer(node: Node) -> Peer:
            peer = Peer(node, record, folder, saved.promises)
            # A finished game is "settled" once its end cannot be undone, and "witnessed" once
            # another player is known to have that end too.
            settled = saved.settled or older_formats.is_settled_in_version_1(folder.path)
            peer.settled = settled and bool(record.state.winners)
            peer.witnessed = saved.witnessed
            # Even an undamaged record may be an old backup that lacks a move we already sent.
            # Signing a different move would split the game, so hear from another player first.
            peer.catch_up_first()
            peer.wants_seat_back = not self.autoplay.paused
            return peer

        if saved.player is None:
            return self._new_node(key, restore_peer, watch=True)
        launcher = replace(self, name=record.name_of(saved.player))
        return launcher._new_node(key, restore_peer)

    async def copy(self, table: Table) -> Table:
        """Close a table, and go on with its game under a new id, with bots in every other seat."""
        game = table.game
        await table.close()
        return await self.fork(game.history, game.history.action_count, game.my_seats)

    async def fork(self, history: History, after: int, seats: Sequence[int]) -> Table:
        """Play `seats` against bots, from the position after a game's first `after` actions.

        The dice are new, and the cards that those seats had not seen are dealt again.
        """
        self.home.check_writable()
        key = Key()
        record = history.fork_record(after, seats, key)
        folder = self.home.new_seat(record.plan.game, key)
        folder.append([Opening(record.header, key.public), *map(Written, record.entries)])
        node = self._new_node(key, lambda node: Peer(node, record, folder))
        return await self._open(Runtime(node, self.autoplay, lan=None))

    # ---- Rematches

    async def rematch(self, table: Table, may_host: bool = True) -> Table:
        """Close a finished table and open its rematch. The first player to ask hosts it.

        Everyone keeps their key, and so the new lobby knows whose seat is whose.
        """
        runtime = table.runtime
        peer = runtime.peer
        assert peer is not None
        key = peer.node.key
        wins = table.status.wins_with_this_game()
        plan = replace(peer.plan, game=self.lan.policy.new_game_id(), first="", seed=b"")
        if runtime.transport is None:
            await table.close()
            return await self._start_local_game(key, plan, wins)

        name = peer.node.me.name if peer.me is None else peer.record.name_of(peer.me)
        lan = replace(self.lan, bind=runtime.transport.bind)
        launcher = replace(self, name=name, lan=lan)
        offers = await _find_or_make_offers(runtime, peer, plan.game, may_host)
        host = min(offers)  # if several players offered at once, everyone picks the same one
        if host != peer.me:
            return await launcher._join_rematch(table, peer, host, offers[host])

        with runtime.command():
            peer.gossip.post(Rematch(plan.game))  # it replaces any older offer of ours
        lan = replace(lan, port=runtime.transport.port)
        await table.close()
        return await launcher._open_lobby(key, plan, size=len(plan.seats), lan=lan, wins=wins)

    async def _join_rematch(self, table: Table, peer: Peer, host: int, offer: Rematch) -> Table:
        addresses = candidate_addresses_of(peer, host)
        await table.close()
        return await self._open_as_guest(
            peer.node.key,
            offer.game,
            addresses,
            watch=peer.me is None,
            host_key=peer.record.terms.keys[host],
        )

    # ---- Making nodes and running them

    async def _open_lobby(
        self,
        key: Key,
        plan: Plan,
        *,
        size: int,
        lan: LanConfig | None,
        wins: Wins = (),
        preset_follows_seats: bool = False,
    ) -> Table:
        self.home.check_writable()
        node = self._new_node(
            key, lambda node: HostLobby(node, plan, size, wins, preset_follows_seats)
        )
        return await self._open(Runtime(node, self.autoplay, lan))

    async def _open_as_guest(
        self, key: Key, game: str, addresses: list[Address], *, watch: bool, host_key: bytes = b""
    ) -> Table:
        self.home.check_writable()
        node = self._new_node(key, lambda node: GuestLobby(node, game, known_host=host_key), watch)
        for address in addresses:
            node.add_candidate_address(address)
        return await self._open(Runtime(node, self.autoplay, self.lan))

    def _new_node(self, key: Key, make_stage: Callable[[Node], Stage], watch: bool = False) -> Node:
        purpose = Purpose.WATCH if watch else Purpose.PLAY
        identity = Identity(key, self.name, purpose, self.password)
        return Node(identity, self.home, make_stage, now())

    async def _open(self, runtime: Runtime) -> Table:
        """Start a runtime, and wrap it in a table. Every table is opened here."""
        table = Table(runtime)
        await runtime.open()
        if self.opened:
            self.opened(table)
        return table


async def _find_or_make_offers(
    runtime: Runtime, peer: Peer, game: str, may_host: bool
) -> dict[int, Rematch]:
    """Return the offers of a rematch, by player. If there are none, offer `game` ourselves."""
    offers = await runtime.rematches.confirm(peer)
    if offers:
        return offers
    if not may_host or peer.me is None:
        raise TableError("The offer of a rematch has been withdrawn.")
    with runtime.command():
        peer.gossip.post(Rematch(game))
    await asyncio.sleep(_SIMULTANEOUS_OFFER_SECONDS)
    return runtime.rematches.current(peer)


@asynccontextmanager
async def _close_on_error(table: Table) -> AsyncIterator[None]:
    try:
        yield
    except BaseException:
        await table.close()
        raise
