"""Before the game: the one time that there is a host.

To start, every player commits to a share of the seed, and reveals it only after seeing all the
commitments in the terms. So nobody can pick the seed.
"""

import math
import os
from dataclasses import replace

from anthill.hashing import RULES_VERSION
from net.errors import FULL, TO_WATCH, PasswordError, RefusedError, TableError
from net.protocol.links.link import Link
from net.protocol.links.messages import (
    Bye,
    Cause,
    Commit,
    Draw,
    Hello,
    Message,
    Propose,
    Purpose,
    Seating,
    Sign,
)
from net.protocol.links.node import Node
from net.protocol.links.stage import Disk, Stage
from net.protocol.lockstep.peer import Peer
from net.protocol.record.chain import Record
from net.protocol.record.file_format import Opening
from net.protocol.record.header import Header, Plan, Pledge, Seat, Terms, commitment
from net.protocol.record.notes import Address
from net.protocol.wire import codec as wire
from net.text import same_name, unique_name

BOT_NAMES = ("Formica", "Atta", "Lasius", "Myrmica")
_MOST_DRAWS = 3  # a start is called off only if the seats change in that instant
_REDIAL_SECONDS = 60


def with_bot(plan: Plan, level: str) -> Plan:
    name = next(n for n in BOT_NAMES if not any(same_name(n, other) for other in plan.names))
    return replace(plan, seats=(*plan.seats, Seat(name, bot=level)))


def begin(node: Node, header: Header, disk: Disk) -> Peer:
    """Save the header, and carry the lobby's links into the game."""
    record = Record(header)
    disk.append([Opening(header, node.key.public)])
    node.stage = peer = Peer(node, record, disk)
    return peer


class HostLobby(Stage):
    plan: Plan

    def __init__(self, node: Node, plan: Plan, size: int) -> None:
        self.node, self.plan, self.size = node, plan, size
        self._removed: set[bytes] = set()
        self._attempt = 0
        self._share = b""  # set while the game is being started
        self._terms = b""
        self._commitments: dict[bytes, bytes] = {}
        self._pledges: dict[bytes, Pledge] = {}

    @property
    def game(self) -> str:
        return self.plan.game

    @property
    def starting(self) -> bool:
        return bool(self._share)

    @property
    def full(self) -> bool:
        return len(self.plan.seats) >= self.size

    def sign(self) -> Sign:
        plan = self.plan
        return Sign(plan.game, self.node.name, self.size, len(plan.seats), False, bool(plan.lock))

    def change(self, plan: Plan) -> None:
        """Any change calls off a start that is under way: it was for other terms."""
        self.plan, self._share = plan, b""
        for link in self.node.proven():
            link.send(Seating(plan, self.size))

    def add_bot(self, level: str) -> None:
        if self.full:
            raise RefusedError("Every seat is taken.")
        self.change(with_bot(self.plan, level))

    def choose_preset(self, preset: str) -> None:
        self.change(replace(self.plan, preset=preset))

    def name_first(self, number: int) -> None:
        """Naming them again leaves it to the die."""
        name = self.plan.names[number]
        self.change(replace(self.plan, first="" if same_name(name, self.plan.first) else name))

    def remove(self, number: int) -> None:
        seat = self.plan.seats[number]
        if seat.key == self.node.key.public:
            raise RefusedError("You are the host: quit to close the table.")
        for link in self.node.proven():
            if link.key == seat.key:
                self._removed.add(seat.key)
                link.close("The host removed you from the table.", Cause.FINAL)
        self._vacate(seat)

    def close(self) -> None:
        for link in self.node.proven():
            link.close("The host closed the table.", Cause.FINAL)

    def _vacate(self, seat: Seat) -> None:
        self.change(replace(self.plan, seats=tuple(s for s in self.plan.seats if s != seat)))

    def _keys(self) -> list[bytes]:
        seated = [seat.key for seat in self.plan.seats if seat.key]
        return list(dict.fromkeys([self.node.key.public, *seated]))

    def refusal(self, hello: Hello) -> Bye | None:
        if hello.key in self._removed:
            return Bye("The host removed you from the table.", Cause.FINAL)
        if hello.purpose is Purpose.PLAY and self.full and hello.key not in self._keys():
            return Bye(f"{FULL} {TO_WATCH}", Cause.FINAL)
        return self.node.watcher_refusal(hello)

    def linked(self, link: Link) -> None:
        assert link.hello is not None
        for other in self.node.proven():
            if other.key == link.key and other is not link:
                other.close("you called again")
        plan = self.plan
        if link.hello.purpose is Purpose.WATCH:
            link.send(Seating(plan, self.size))
            return
        if link.key not in self._keys():
            seat = Seat(unique_name(link.hello.name, plan.names), link.key)
            plan = replace(plan, seats=(*plan.seats, seat))
        self.change(plan)

    def unlinked(self, link: Link) -> None:
        if link.key and all(other.key != link.key for other in self.node.proven()):
            for seat in self.plan.seats:
                if seat.key == link.key:
                    self._vacate(seat)

    def start(self) -> None:
        if len(self.plan.seats) < 2:
            raise RefusedError("A game needs two colonies: wait for a friend, or add a bot.")
        if self.starting:
            return
        public = self.node.key.public
        self._attempt += 1
        self._share, self._terms, self._pledges = os.urandom(32), b"", {}
        self._commitments = {public: commitment(public, self._share)}
        self._ask_players(Draw(self._attempt))

    def _ask_players(self, message: Message) -> None:
        for link in self.node.proven():
            if link.key in self._keys():
                link.send(message)

    def handle(self, link: Link, message: Message) -> None:
        match message:
            case Commit() if link.key in self._keys():
                if message.attempt == self._attempt and not self._terms:
                    self._commitments[link.key] = message.commitment[:32]
            case Pledge() if link.key in self._keys():
                # One that does not hold answers a start that was called off.
                if message.holds(link.key, self._commitments.get(link.key, b""), self._terms):
                    self._pledges[link.key] = message
            case _:
                raise RefusedError(f"{type(message).__name__} has no place in a lobby")

    def settle(self) -> None:
        node, keys = self.node, self._keys()
        if not self.starting or any(key not in self._commitments for key in keys):
            return
        if not self._terms:
            first = next((n for n in self.plan.names if same_name(n, self.plan.first)), "")
            plan = replace(self.plan, first=first)
            commitments = tuple(self._commitments[key] for key in keys)
            self._terms = wire.pack(Terms(RULES_VERSION, plan, tuple(keys), commitments))
            self._pledges[node.key.public] = Pledge.make(node.key, self._share, self._terms)
            self._ask_players(Propose(self._terms))
        if all(key in self._pledges for key in keys):
            header = Header(self._terms, tuple(self._pledges[key] for key in keys))
            peer = begin(node, header, node.vault.new_seat(self.game, node.key))
            for link in node.proven():
                link.send(header)
                peer.adopt(link)
            peer.settle()


class GuestLobby(Stage):
    """Waits for a header: in a lobby, as a watcher, or with a key whose record is gone."""

    def __init__(self, node: Node, game: str, disk: Disk | None = None) -> None:
        self.node, self._game, self._disk = node, game, disk
        self.size = 0
        self.trouble = ""
        self._share, self._reveals, self._lost_at = b"", 0, 0.0

    @property
    def game(self) -> str:
        return self._game

    def wanted(self) -> list[Address]:
        return [] if self.node.proven() else self.node.leads

    def linked(self, link: Link) -> None:
        assert link.welcome is not None
        self._game, self.trouble = link.welcome.sign.game, ""

    def trusts(self, key: bytes) -> bool:
        """Only the first address to answer, or two calls would race for one seat."""
        return sum(1 for link in self.node.links if link.welcome and not link.ending) == 1

    def unlinked(self, link: Link) -> None:
        ending = link.ending
        if link.dialled and ending and ending.cause is not Cause.PASSING:
            raise (PasswordError if ending.cause is Cause.PASSWORD else TableError)(ending.reason)
        if link.key and not self.node.proven():
            self.trouble = "The link to the host is lost. Dialling again..."
            self._lost_at = self.node.now

    def settle(self) -> None:
        if self.trouble and not self._disk and self.node.now - self._lost_at > _REDIAL_SECONDS:
            raise TableError("The host has gone.")

    def handle(self, link: Link, message: Message) -> None:
        node, public = self.node, self.node.key.public
        match message:
            case Seating() if message.plan.game == self.game:
                self.plan, self.size = message.plan, message.size
            case Draw():
                self._share = os.urandom(32)
                link.send(Commit(message.attempt, commitment(public, self._share)))
            case Propose() if self._share:
                terms: Terms = wire.unpack(message.terms, Terms)
                mine = (public, commitment(public, self._share))
                if mine not in zip(terms.keys, terms.commitments, strict=True):
                    raise RefusedError("the terms leave out our share of the seed")
                if not self.plan or terms.plan != replace(self.plan, first=terms.plan.first):
                    raise RefusedError("the terms are not those that the lobby showed")
                self._reveals += 1
                if self._reveals > _MOST_DRAWS:
                    raise TableError("The host keeps drawing new seeds, and starts no game.")
                # The key is on disk before it signs, so a crash from here on loses no seat.
                self._disk = self._disk or node.vault.new_seat(self.game, node.key)
                link.send(Pledge.make(node.key, self._share, message.terms))
                self._share = b""
            case Header():
                terms = message.open()
                if terms.plan.game != self.game or link.key not in terms.keys:
                    raise RefusedError("that is another game's header")
                peer = begin(node, message, self._disk or node.vault.new_seat(self.game, node.key))
                if self.plan is None:  # we may have signed entries that we no longer hold
                    peer.catch_up_first(math.inf)
                for other in node.links:
                    if other is not link:
                        other.close("one link is enough")
                peer.adopt(link)
            case _:
                raise RefusedError(f"{type(message).__name__} has no place in a lobby")
