"""The lobby of someone who has dialled a table."""

import os
from dataclasses import replace

from net import limits
from net.errors import PasswordError, ProtocolError, TableError
from net.protocol.links.link import Link
from net.protocol.links.messages import (
    AskCommit,
    ByeKind,
    Commit,
    GuestAccess,
    Message,
    Propose,
    Purpose,
    Seating,
    Welcome,
    Wins,
)
from net.protocol.links.node import Node
from net.protocol.links.stage import SeatStorage, Stage
from net.protocol.links.states import LinkState, Role
from net.protocol.lockstep.peer import Peer
from net.protocol.record.dice import SecretChains
from net.protocol.record.header import Header, Plan, Pledge, Terms, commitment, needs_dice_chains
from net.protocol.wire import codec
from net.protocol.wire.address import Address

_MOST_REVEALS = 3  # an honest host calls off a start only if the seats change in that instant
_FIRST_ANSWER_SECONDS, _REDIAL_SECONDS = 15, 60


class GuestLobby(Stage):
    """Waits for a header: in a lobby, as a watcher, or with a key whose record is gone.

    The game's id is fixed from the start. So is the host's key at a rematch; otherwise it is
    pinned at the first link, and no other key can seat us after that.
    """

    def __init__(
        self, node: Node, game: str, storage: SeatStorage | None = None, known_host: bytes = b""
    ) -> None:
        self.node, self._game, self._storage = node, game, storage
        self.known_host = self.host_key = known_host
        self.size = 0
        self.absent: tuple[int, ...] = ()
        self.wins: Wins = ()
        self._watchers: tuple[str, ...] = ()
        self.guests: GuestAccess | None = None
        self.address: Address | None = None  # at which the host says that friends can call
        self.link_lost, self.record_lost = False, storage is not None
        watching = node.me.purpose is Purpose.WATCH
        self.step = (
            LinkState.RECOVERING
            if storage
            else LinkState.WATCHING
            if watching
            else LinkState.ARRIVING
        )
        # A header with our own signature vouches for whoever sends it.
        self.knows_its_table = bool(known_host) or self.record_lost
        self._believes_a_lock = self.knows_its_table
        self._share, self._pledged_terms, self._reveals, self._lost_at = b"", b"", 0, node.now

    def watching(self) -> tuple[str, ...]:
        return self._watchers

    @property
    def game(self) -> str:
        return self._game

    @property
    def is_looking(self) -> bool:
        return not self.node.open_links()

    def addresses_to_dial(self) -> list[Address]:
        return [] if self.node.open_links() else self.node.candidate_addresses

    # ---- Whom we sit down with

    def trusts(self, welcome: Welcome) -> bool:
        # We dial all of a host's addresses at once, and go on only with the first to answer.
        if welcome.info.game != self.game or self._is_answered():
            return False
        if self.record_lost:
            return welcome.info.started
        if self.host_key in (b"", welcome.key):
            return True
        # If the game began while our link was down, any of its players can send the header.
        seated = self.plan and any(seat.key == welcome.key for seat in self.plan.seats)
        return (
            bool(seated)
            and welcome.info.started
            and self.step in (LinkState.PLEDGED, LinkState.WATCHING)
        )

    def _is_answered(self) -> bool:
        return any(link.trusted and not link.ending for link in self.node.links)

    def introduce(self, link: Link, name: str) -> str:
        assert link.welcome is not None
        if self.record_lost:
            return ""  # until the header comes, we cannot tell who this is
        self.host_key, self.knows_its_table = self.host_key or link.welcome.key, True
        self._believes_a_lock |= link.challenger is not None
        return name

    def role_of(self, link: Link) -> Role:
        return Role.HOST if link.key == self.host_key else Role.PLAYER

    def linked(self, link: Link) -> None:
        self.link_lost = False

    def unlinked(self, link: Link) -> None:
        ending = link.ending
        # Once we know the host, nobody else can send us away.
        from_host = link.trusted and link.welcome and link.welcome.key == self.host_key
        heeded = link.dialled and (from_host or not self.host_key)
        if heeded and ending and ending.kind is not ByeKind.TEMPORARY:
            raise (PasswordError if ending.kind is ByeKind.PASSWORD else TableError)(ending.reason)
        if link.key and not self.node.open_links():
            self.link_lost = True
            self._lost_at = self.node.now

    def after_input(self) -> None:
        node = self.node
        for link in node.open_links():
            is_idle = self.role_of(link) is Role.PLAYER  # all that a player has for us is a header
            if is_idle and node.now - link.created > limits.HELLO_SECONDS:
                link.close("you sent no header")
        if self._storage or node.offline or node.open_links():
            self._lost_at = node.now
        elif self._is_answered():
            return  # a handshake has its own time limit
        elif self.link_lost and node.now - self._lost_at > _REDIAL_SECONDS:
            raise TableError("The host has gone.")
        elif not self.link_lost and node.now - self._lost_at > _FIRST_ANSWER_SECONDS:
            raise TableError(f"The table of game {self.game} stopped answering.")

    # ---- What the table says: see `__init__.py`

    def handle(self, link: Link, message: Message) -> None:
        match message:
            case Seating():
                self._check_plan(message.plan)
                self.plan, self.size = message.plan, message.size
                self.absent, self.wins, self.guests = message.absent, message.wins, message.guests
                self.address, self._watchers = message.address, message.watchers
                self.step = LinkState.SEATED if self.step is LinkState.ARRIVING else self.step
            case AskCommit():
                self._share = os.urandom(32)
                self.step = LinkState.COMMITTED
                committed = commitment(self.node.key.public, self._share)
                link.send(Commit(message.attempt, committed, self._chain_end()))
            case Propose():
                self._pledge(link, message.terms)
            case Header():
                self._begin(link, message)

    def _check_plan(self, plan: Plan) -> None:
        """A lock is believed if we opened it, or if this host let us in before it was set."""
        if plan.game != self.game:
            raise ProtocolError("that is another game")
        if plan.lock and not self._believes_a_lock:
            raise TableError("That table may be false: it claims a password, and asked for none.")
        self._believes_a_lock = True

    def _chain_end(self) -> bytes:
        return SecretChains(self.node.key, self._share).end()

    def _pledge(self, link: Link, packed: bytes) -> None:
        node, public = self.node, self.node.key.public
        terms: Terms = codec.unpack(packed, Terms)
        mine = (public, commitment(public, self._share))
        if mine not in zip(terms.keys, terms.commitments, strict=True):
            raise ProtocolError("the terms leave out our share of the seed")
        shown = self.plan and replace(self.plan, first=terms.plan.first)
        if terms.plan != shown or terms.keys[0] != self.host_key or terms.copy_of:
            raise ProtocolError("the terms are not those that the lobby showed")
        chain_ends = dict(zip(terms.keys, terms.chain_ends, strict=False))
        if needs_dice_chains(terms.plan) and chain_ends.get(public) != self._chain_end():
            raise ProtocolError("the terms leave out our dice chain")
        self._reveals += 1
        if self._reveals > _MOST_REVEALS:
            raise TableError("The host keeps drawing new seeds, and starts no game.")
        # The key is on disk before it signs, so a crash from here on loses no seat.
        self._storage = self._storage or node.seats.new_seat(self.game, node.key)
        link.send(Pledge.make(node.key, self._share, packed))
        self._pledged_terms, self.step = packed, LinkState.PLEDGED

    def _is_ours(self, header: Header, terms: Terms) -> bool:
        """Keys outlive a game, so our signature alone does not show that a header is new."""
        if self.step is LinkState.PLEDGED:
            return header.terms == self._pledged_terms
        if self.step is LinkState.RECOVERING:
            return self.node.key.public in terms.keys
        return self.host_key in terms.keys and self.node.key.public not in terms.keys

    def _begin(self, link: Link, header: Header) -> None:
        node, terms = self.node, header.open()
        if link.key not in terms.keys or not self._is_ours(header, terms):
            raise ProtocolError("that is another game's header")
        self._check_plan(terms.plan)
        peer = Peer.begin(node, header, self._storage or node.seats.new_seat(self.game, node.key))
        if self.plan is None:  # we may have signed entries that we no longer hold
            peer.catch_up_first()
        for other in node.links:
            if other is not link:
                other.close("one link is enough")
        peer.adopt(link)
