"""The ways to come to a table: play here, host, join, resume, copy and rematch."""

import asyncio
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from hashlib import sha256

from anthill.hashing import RULES_VERSION
from anthill.options import Options
from net.errors import TableError
from net.lan.browser import Listing
from net.lan.tcp import HANDOVER_SECONDS
from net.protocol.links.messages import Purpose
from net.protocol.links.node import Node
from net.protocol.lobby.host import GuestLobby, HostLobby, with_bot
from net.protocol.lockstep.peer import Peer
from net.protocol.lockstep.presence import MEETING_SECONDS
from net.protocol.record.chain import Record
from net.protocol.record.file_format import Opening, Written
from net.protocol.record.header import Header, Plan, Pledge, Seat, Terms, commitment, new_game_id
from net.protocol.record.notes import Address, Rematch
from net.protocol.wire import codec as wire
from net.protocol.wire.keys import Key, Lock
from net.session.bot_runner import Habits
from net.session.table import Lan, Table
from net.storage.home import Home
from net.storage.seat import SeatFolder
from net.text import same_name, unique_name


@dataclass(frozen=True)
class Wishes:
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
class Player:
    """Who sits at this terminal. Each method gives a table that is open and running."""

    name: str
    home: Home
    habits: Habits
    lan: Lan = Lan()  # noqa: RUF009  # frozen
    password: str = ""
    opened: Callable[[Table], None] | None = None

    def _node(self, key: Key | None = None, purpose: Purpose = Purpose.PLAY) -> Node:
        node = Node(key or Key(), self.name, self.home, purpose, self.password)
        node.now = asyncio.get_running_loop().time()
        return node

    async def _open(self, node: Node, lan: Lan | None, returning: bool = False) -> Table:
        table = Table(node, self.habits, lan)
        table.returning = returning
        await table.open(HANDOVER_SECONDS * returning)
        if self.opened:
            self.opened(table)
        return table

    async def play(self, wishes: Wishes, humans: int = 1) -> Table:
        node = self._node()
        people: list[Seat] = []
        for number in range(humans):
            name = f"Player {number + 1}" if number else self.name
            people.append(Seat(unique_name(name, [p.name for p in people]), node.key.public))
        plan = wishes.plan(new_game_id(), people)
        while len(plan.seats) < (wishes.players or 2):
            plan = with_bot(plan, "normal")
        if plan.first and not any(same_name(plan.first, name) for name in plan.names):
            raise TableError(f"--first names nobody here: choose among {', '.join(plan.names)}.")
        node.stage = lobby = HostLobby(node, plan, len(plan.seats))
        lobby.start()
        lobby.settle()
        return await self._open(node, None)

    async def host(self, wishes: Wishes, game: str = "", lock: Lock | None = None) -> Table:
        self.home.check_writable()
        node = self._node()
        plan = wishes.plan(game or new_game_id(), [Seat(self.name, node.key.public)])
        lock = Lock.of(self.password) if self.password else lock
        node.stage = HostLobby(node, replace(plan, lock=lock), wishes.players or 4)
        return await self._open(node, self.lan)

    async def join(self, listing: Listing, watch: bool = False) -> Table:
        return await self._call(listing.sign.game, [listing.address], watch)

    async def _call(self, game: str, leads: list[Address], watch: bool) -> Table:
        self.home.check_writable()
        node = self._node(purpose=Purpose.WATCH if watch else Purpose.PLAY)
        node.stage = GuestLobby(node, game)
        for address in leads:
            node.add_lead(address)
        return await self._open(node, self.lan)

    async def resume(self, folder: SeatFolder, lead: Address | None = None) -> Table:
        node = self._node(folder.key())
        saved = folder.take()
        for address in [*([lead] if lead else []), *folder.leads()]:
            node.add_lead(address)
        if saved is None:
            node.stage = GuestLobby(node, folder.game, folder)
            return await self._open(node, self.lan)
        if saved.owner != node.key.public:
            raise TableError(f"The key in {folder.path} is not the one for its record.")
        node.stage = peer = Peer(node, saved.record, folder, saved.promises)
        peer.catch_up_first(math.inf if saved.torn else MEETING_SECONDS)  # it may be from a backup
        if peer.me is None:
            node.purpose = Purpose.WATCH
        else:
            node.name = saved.record.name_of(peer.me)
        table = await self._open(node, self.lan if len(saved.record.terms.keys) > 1 else None, True)
        if saved.torn:
            table.notice = (
                f"The record's end was torn; it opens at entry {saved.record.length}, "
                "its last whole one."
            )
        return table

    async def copy(self, original: Peer) -> Table:
        """The same game under a new id, with bots in every other seat."""
        node, old = self._node(), original.record
        mine = old.seats_of(original.me)
        seats = tuple(
            Seat(seat.name, node.key.public)
            if n in mine
            else Seat(seat.name, bot=seat.bot or "normal")
            for n, seat in enumerate(old.plan.seats)
        )
        plan = replace(old.plan, game=new_game_id(), seats=seats, seed=old.seed, lock=None)
        public = node.key.public
        terms = Terms(RULES_VERSION, plan, (public,), (commitment(public, b""),), old.plan.game)
        record = Record(Header(body := wire.pack(terms), (Pledge.make(node.key, b"", body),)))
        for action in old.actions:
            record.add(record.sign(node.key, action))
        folder = self.home.new_seat(plan.game, node.key)
        folder.append([Opening(record.header, public), *map(Written, record.entries)])
        node.stage = Peer(node, record, folder)
        return await self._open(node, None)

    async def rematch(self, table: Table) -> Table:
        """Close a finished table and sit down at the next. Whoever asks first hosts it."""
        peer = table.peer
        assert peer is not None
        plan, record = peer.plan, peer.record
        bots = tuple(seat.bot for seat in plan.seats if seat.bot)
        wishes = Wishes(plan.preset, plan.extras, len(plan.seats), bots, timer=plan.timer)
        if table.transport is None:
            await table.close()
            return await self.play(wishes, len(record.seats_of(peer.me)))
        player = replace(self, name=table.node.name if peer.me is None else record.name_of(peer.me))
        game = new_game_id(sha256(record.digest + table.node.key.public).digest())
        if not peer.board.claims(Rematch):
            with table.acting():
                peer.board.post(Rematch(game))
            await asyncio.sleep(0.4)  # another may have asked at the same moment
        offers = peer.board.claims(Rematch)
        if (host := min(offers)) != peer.me:
            leads = [*peer.presence.addresses(host), *table.node.leads[:1]]
            await table.close()
            return await player._call(offers[host].game, leads, watch=peer.me is None)
        player.lan = replace(self.lan, port=table.transport.port)
        await table.close()
        return await player.host(wishes, game, plan.lock)
