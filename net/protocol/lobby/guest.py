"""The lobby of someone who has dialled a table."""

import math
import os
from dataclasses import replace

from net.errors import PasswordError, ProtocolError, TableError
from net.protocol.links.link import Link
from net.protocol.links.messages import (
    AskCommit,
    Cause,
    Commit,
    GuestAccess,
    Message,
    Propose,
    Seating,
    Wins,
)
from net.protocol.links.node import Node
from net.protocol.links.stage import SeatStorage, Stage
from net.protocol.lobby.start import begin
from net.protocol.record.header import Header, Pledge, Terms, commitment
from net.protocol.wire import codec
from net.protocol.wire.address import Address

_MOST_REVEALS = 3  # an honest host calls off a start only if the seats change in that instant
_FIRST_ANSWER_SECONDS, _REDIAL_SECONDS = 15, 60


class GuestLobby(Stage):
    """Waits for a header: in a lobby, as a watcher, or with a key whose record is gone."""

    def __init__(self, node: Node, game: str, storage: SeatStorage | None = None) -> None:
        self.node, self._game, self._storage = node, game, storage
        self.size, self.host_key = 0, b""
        self.absent: tuple[int, ...] = ()
        self.wins: Wins = ()
        self._watchers: tuple[str, ...] = ()
        self.guests: GuestAccess | None = None
        self.address: Address | None = None  # at which the host says that friends can call
        self.link_lost, self.record_lost = False, storage is not None
        self._share, self._reveals, self._lost_at = b"", 0, node.now

    def watching(self) -> tuple[str, ...]:
        return self._watchers

    @property
    def game(self) -> str:
        return self._game

    @property
    def is_looking(self) -> bool:
        return not self.node.open_links()

    def addresses_to_dial(self) -> list[Address]:
        return [] if self.node.open_links() else self.node.leads

    def linked(self, link: Link) -> None:
        assert link.welcome is not None
        self._game, self.link_lost = link.welcome.info.game, False

    def trusts(self, key: bytes) -> bool:
        """We dial all of a host's addresses at once, and go on only with the first to answer."""
        return sum(1 for link in self.node.links if link.welcome and not link.ending) == 1

    def unlinked(self, link: Link) -> None:
        ending = link.ending
        if link.dialled and ending and ending.cause is not Cause.TEMPORARY:
            raise (PasswordError if ending.cause is Cause.PASSWORD else TableError)(ending.reason)
        if link.key and not self.node.open_links():
            self.link_lost = True
            self._lost_at = self.node.now

    def after_input(self) -> None:
        node = self.node
        if self._storage or node.offline or node.open_links():
            self._lost_at = node.now
        elif any(link.welcome for link in node.links):
            return  # the table is answering, and a handshake has its own time limit
        elif self.link_lost and node.now - self._lost_at > _REDIAL_SECONDS:
            raise TableError("The host has gone.")
        elif not self.link_lost and node.now - self._lost_at > _FIRST_ANSWER_SECONDS:
            raise TableError(f"The table of game {self.game} stopped answering.")

    def handle(self, link: Link, message: Message) -> None:
        node, public = self.node, self.node.key.public
        match message:
            case Seating() if message.plan.game == self.game:
                self.plan, self.size, self.host_key = message.plan, message.size, link.key
                self.absent, self.wins, self.guests = message.absent, message.wins, message.guests
                self.address, self._watchers = message.address, message.watchers
            case AskCommit():
                self._share = os.urandom(32)
                link.send(Commit(message.attempt, commitment(public, self._share)))
            case Propose() if self._share:
                terms: Terms = codec.unpack(message.terms, Terms)
                mine = (public, commitment(public, self._share))
                if mine not in zip(terms.keys, terms.commitments, strict=True):
                    raise ProtocolError("the terms leave out our share of the seed")
                if not self.plan or terms.plan != replace(self.plan, first=terms.plan.first):
                    raise ProtocolError("the terms are not those that the lobby showed")
                self._reveals += 1
                if self._reveals > _MOST_REVEALS:
                    raise TableError("The host keeps drawing new seeds, and starts no game.")
                # The key is on disk before it signs, so a crash from here on loses no seat.
                self._storage = self._storage or node.seats.new_seat(self.game, node.key)
                link.send(Pledge.make(node.key, self._share, message.terms))
                self._share = b""
            case Header():
                terms = message.open()
                if terms.plan.game != self.game or link.key not in terms.keys:
                    raise ProtocolError("that is another game's header")
                peer = begin(
                    node, message, self._storage or node.seats.new_seat(self.game, node.key)
                )
                if self.plan is None:  # we may have signed entries that we no longer hold
                    peer.catch_up_first(math.inf)
                for other in node.links:
                    if other is not link:
                        other.close("one link is enough")
                peer.adopt(link)
            case _:
                raise ProtocolError(f"{type(message).__name__} has no place in a lobby")
