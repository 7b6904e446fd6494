"""The lobby as it is seen by anyone but the host.

A *link* is a connection to another process. The *node* owns the links, and passes their messages to
its *stage*, which is this lobby until the game begins. The *plan* is the host's choices, and its
*lock* is the password's verifier. A *record* is a game's move log. "We" are this process.
"""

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
from net.protocol.record.header import (
    SHARE_BYTES,
    Header,
    Plan,
    Pledge,
    Terms,
    commitment,
    needs_dice_chains,
)
from net.protocol.wire import codec
from net.protocol.wire.address import Address

# A pledge reveals our share of the seed, so a cheating host could restart until it liked the seed.
# An honest host calls off a start only if the plan changes in that instant.
_MAX_PLEDGES = 3
_FIRST_ANSWER_SECONDS = 15  # how long we wait for a table that has never let us in
_REDIAL_SECONDS = 60  # how long we wait for a table whose link we have lost


class GuestLobby(Stage):
    """The stage of a node that dials a table, and waits for the game's header.

    It serves a new player, a watcher, and a player who has a seat's key but has lost its record.
    Each has their own path through `link_state`, and the `Header` turns the stage into a `Peer`:

                 Seating           AskCommit              Propose
        ARRIVING -------> SEATED ------------> COMMITTED --------> PLEDGED --+
                                                   ^                  |      |
                                                   +---- AskCommit ---+      |  Header
        WATCHING ------------------------------------------------------------+--------> Peer
        RECOVERING ----------------------------------------------------------+

    The game's id is fixed from the start. So is the host's key at a rematch; otherwise it is
    pinned at the first link, and no other key can seat us after that.
    """

    def __init__(
        self, node: Node, game: str, storage: SeatStorage | None = None, known_host: bytes = b""
    ) -> None:
        """Pass `storage` to recover a lost record, or the host's key at a rematch."""
        self.node = node
        self.known_host = known_host
        self.host_key = known_host  # empty until it is pinned
        self.record_lost = storage is not None
        self.link_lost = False  # we had an open link, and now have none
        self._game = game
        self._storage = storage
        self._waiting_since = node.now

        if self.record_lost:
            self.link_state = LinkState.RECOVERING
        elif node.me.purpose is Purpose.WATCH:
            self.link_state = LinkState.WATCHING
        else:
            self.link_state = LinkState.ARRIVING

        # If our record is lost, a header with our own signature vouches for whoever sends it.
        self.knows_its_table = bool(known_host) or self.record_lost
        self._may_believe_lock = self.knows_its_table  # see `_check_plan`

        # From the host's last `Seating`
        self.size = 0
        self.absent: tuple[int, ...] = ()
        self.wins: Wins = ()
        self.guests: GuestAccess | None = None
        self.address: Address | None = None
        self._watchers: tuple[str, ...] = ()

        # Starting the game
        self._share = b""
        self._pledged_terms = b""
        self._pledge_count = 0

    @property
    def game(self) -> str:
        return self._game

    def watching(self) -> tuple[str, ...]:
        return self._watchers

    # ---- Finding the table

    @property
    def is_looking(self) -> bool:
        return not self.node.open_links()

    def addresses_to_dial(self) -> list[Address]:
        if self.node.open_links():
            return []
        return self.node.candidate_addresses

    def trusts(self, welcome: Welcome) -> bool:
        # We dial all of a host's addresses at once, and go on only with the first to answer.
        if welcome.info.game != self.game or self._has_trusted_link():
            return False
        if self.record_lost:
            return welcome.info.started
        if not self.host_key or welcome.key == self.host_key:
            return True
        # If the game began while our link was down, any of its players can send the header.
        if self.plan is None or not welcome.info.started:
            return False
        is_player = any(seat.key == welcome.key for seat in self.plan.seats)
        return is_player and self.link_state in (LinkState.PLEDGED, LinkState.WATCHING)

    def _has_trusted_link(self) -> bool:
        return any(link.trusted and not link.ending for link in self.node.links)

    def introduce(self, link: Link, name: str) -> str:
        assert link.welcome is not None
        if self.record_lost:
            return ""  # until the header comes, we cannot tell who this is
        if not self.host_key:
            self.host_key = link.welcome.key
        self.knows_its_table = True
        if link.challenger is not None:  # the table has shown that it knows our password
            self._may_believe_lock = True
        return name

    def role_of(self, link: Link) -> Role:
        return Role.HOST if link.key == self.host_key else Role.PLAYER

    def on_link_opened(self, link: Link) -> None:
        self.link_lost = False

    def on_link_closed(self, link: Link) -> None:
        """Raise TableError if the table has sent us away for good."""
        if link.ending and self._may_send_us_away(link):
            if link.ending.kind is ByeKind.PASSWORD:
                raise PasswordError(link.ending.reason)
            if link.ending.kind is ByeKind.FINAL:
                raise TableError(link.ending.reason)
        if link.key and not self.node.open_links():
            self.link_lost = True
            self._waiting_since = self.node.now

    def _may_send_us_away(self, link: Link) -> bool:
        """Tell whether to believe a link's `Bye`. Once we know the host, no other's counts."""
        if not link.dialled:
            return False
        if not self.host_key:
            return True
        return link.trusted and link.welcome is not None and link.welcome.key == self.host_key

    def after_input(self) -> None:
        self._close_idle_player_links()
        self._give_up_if_unanswered()

    def _close_idle_player_links(self) -> None:
        """Hang up on a non-host who is slow to send the header, which is all we want from them."""
        for link in self.node.open_links():
            is_overdue = self.node.now - link.created_at > limits.HELLO_SECONDS
            if is_overdue and self.role_of(link) is Role.PLAYER:
                link.close("you sent no header")

    def _give_up_if_unanswered(self) -> None:
        """Raise TableError after too long with no link, unless we already have a saved seat."""
        node = self.node
        if self._storage or node.offline or node.open_links():
            self._waiting_since = node.now
            return
        if self._has_trusted_link():
            return  # a handshake has its own time limit
        waited = node.now - self._waiting_since
        if self.link_lost and waited > _REDIAL_SECONDS:
            raise TableError("The host has gone.")
        if not self.link_lost and waited > _FIRST_ANSWER_SECONDS:
            raise TableError(f"The table of game {self.game} stopped answering.")

    # ---- The table's messages. `__init__.py` shows their order.

    def handle(self, link: Link, message: Message) -> None:
        match message:
            case Seating():
                self._update_seating(message)
            case AskCommit():
                self._commit(link, message.attempt)
            case Propose():
                self._pledge(link, message.terms)
            case Header():
                self._begin_game(link, message)

    def _update_seating(self, seating: Seating) -> None:
        self._check_plan(seating.plan)
        self.plan = seating.plan
        self.size = seating.size
        self.absent = seating.absent
        self.wins = seating.wins
        self.guests = seating.guests
        self.address = seating.address
        self._watchers = seating.watchers
        if self.link_state is LinkState.ARRIVING:
            self.link_state = LinkState.SEATED

    def _check_plan(self, plan: Plan) -> None:
        """Refuse a plan for another game, or one whose password the table may only pretend to have.

        A lock is believed if the table proved that it knows our password, if this host let us in
        before the lock was set, or if we knew the table beforehand (a rematch, or a lost record).
        """
        if plan.game != self.game:
            raise ProtocolError("that is another game")
        if plan.lock and not self._may_believe_lock:
            raise TableError("That table may be a fake: it claims a password, but asked for none.")
        self._may_believe_lock = True

    def _commit(self, link: Link, attempt: int) -> None:
        """Draw a new share of the seed, and send our commitments."""
        self._share = os.urandom(SHARE_BYTES)
        self.link_state = LinkState.COMMITTED
        link.send(Commit(attempt, self._commitment(), self._chain_end()))

    def _commitment(self) -> bytes:
        return commitment(self.node.key.public, self._share)

    def _chain_end(self) -> bytes:
        return SecretChains(self.node.key, self._share).end()

    def _pledge(self, link: Link, packed_terms: bytes) -> None:
        """Check the host's terms, and then sign them and reveal our share."""
        self._check_terms(codec.unpack(packed_terms, Terms))
        self._pledge_count += 1
        if self._pledge_count > _MAX_PLEDGES:
            raise TableError("The host keeps reshuffling without starting, and may be cheating.")
        # The key is on disk before it signs, so a crash from here on loses no seat.
        self._storage = self._open_storage()
        link.send(Pledge.make(self.node.key, self._share, packed_terms))
        self._pledged_terms = packed_terms
        self.link_state = LinkState.PLEDGED

    def _check_terms(self, terms: Terms) -> None:
        """Raise ProtocolError unless the terms hold our commitments, and the plan that we saw."""
        public = self.node.key.public
        commitments = dict(zip(terms.keys, terms.commitments, strict=True))
        if commitments.get(public) != self._commitment():
            raise ProtocolError("the terms leave out our share of the seed")
        # The host corrects the name in `first` as it writes the terms, so only that may differ.
        is_plan_shown = self.plan and terms.plan == replace(self.plan, first=terms.plan.first)
        if not is_plan_shown or terms.keys[0] != self.host_key or terms.copy_of:
            raise ProtocolError("the terms are not those that the lobby showed")
        chain_ends = dict(zip(terms.keys, terms.chain_ends, strict=False))
        if needs_dice_chains(terms.plan) and chain_ends.get(public) != self._chain_end():
            raise ProtocolError("the terms leave out our dice chain")

    def _open_storage(self) -> SeatStorage:
        """Return our seat's storage, or make one if we have none yet."""
        return self._storage or self.node.seats.new_seat(self.game, self.node.key)

    def _begin_game(self, link: Link, header: Header) -> None:
        """Check a header, and become a `Peer` of its game."""
        terms = header.open()
        if link.key not in terms.keys or not self._is_our_header(header, terms):
            raise ProtocolError("that is another game's header")
        self._check_plan(terms.plan)
        peer = Peer.begin(self.node, header, self._open_storage())
        if self.plan is None:  # we saw no lobby, so we may have signed entries that we have lost
            peer.catch_up_first()
        for other in self.node.links:
            if other is not link:
                other.close("one link is enough")
        peer.adopt(link)

    def _is_our_header(self, header: Header, terms: Terms) -> bool:
        """Tell whether this is the header that we are waiting for."""
        public = self.node.key.public
        if self.link_state is LinkState.PLEDGED:
            # Keys outlive a game, so our signature alone would not show that the header is new.
            return header.terms == self._pledged_terms
        if self.link_state is LinkState.RECOVERING:
            return public in terms.keys
        return self.host_key in terms.keys and public not in terms.keys
