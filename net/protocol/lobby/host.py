"""The host's lobby: it seats the callers, holds the plan, and starts the game."""

import os
from dataclasses import replace

from anthill.hashing import RULES_VERSION
from net.errors import FULL, TO_WATCH, ProtocolError, RefusedError
from net.protocol.links.link import Link
from net.protocol.links.messages import (
    AskCommit,
    Bye,
    Cause,
    Commit,
    Hello,
    Message,
    Propose,
    Purpose,
    Seating,
    TableInfo,
)
from net.protocol.links.node import Node
from net.protocol.links.stage import Stage
from net.protocol.lobby.start import begin
from net.protocol.record.header import Header, Plan, Pledge, Seat, Terms, commitment
from net.protocol.wire import codec
from net.text import same_name, unique_name

BOT_NAMES = ("Formica", "Atta", "Lasius", "Myrmica")


def with_bot(plan: Plan, level: str) -> Plan:
    name = next(n for n in BOT_NAMES if not any(same_name(n, other) for other in plan.names))
    return replace(plan, seats=(*plan.seats, Seat(name, bot=level)))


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

    def table_info(self) -> TableInfo:
        plan = self.plan
        return TableInfo(
            plan.game, self.node.me.name, self.size, len(plan.seats), False, bool(plan.lock)
        )

    def change(self, plan: Plan) -> None:
        """Any change calls off a start that is under way: it was for other terms."""
        self.plan, self._share = plan, b""
        for link in self.node.open_links():
            link.send(Seating(plan, self.size))

    def add_bot(self, level: str) -> None:
        if self.full:
            raise RefusedError("Every seat is taken.")
        self.change(with_bot(self.plan, level))

    def set_bot_level(self, number: int, level: str) -> None:
        seats = list(self.plan.seats)
        if not seats[number].bot:
            raise RefusedError("That seat is a person's, and only a bot has a level.")
        seats[number] = replace(seats[number], bot=level)
        self.change(replace(self.plan, seats=tuple(seats)))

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
        for link in self.node.open_links():
            if link.key == seat.key:
                self._removed.add(seat.key)
                link.close("The host removed you from the table.", Cause.FINAL)
        self._vacate(seat)

    def close(self) -> None:
        for link in self.node.open_links():
            link.close("The host closed the table.", Cause.FINAL)

    def _vacate(self, seat: Seat) -> None:
        self.change(replace(self.plan, seats=tuple(s for s in self.plan.seats if s != seat)))

    def _keys(self) -> list[bytes]:
        """The players' keys, ours first."""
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
        for other in self.node.open_links():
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
        if link.key and all(other.key != link.key for other in self.node.open_links()):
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
        self._ask_players(AskCommit(self._attempt))

    def _ask_players(self, message: Message) -> None:
        for link in self.node.open_links():
            if link.key in self._keys():
                link.send(message)

    def handle(self, link: Link, message: Message) -> None:
        match message:
            case Commit() if link.key in self._keys():
                if message.attempt == self._attempt and not self._terms:
                    self._commitments[link.key] = message.commitment[:32]
            case Pledge() if link.key in self._keys():
                # A pledge that fails is no offence: it may answer a start that was called off.
                if message.holds(link.key, self._commitments.get(link.key, b""), self._terms):
                    self._pledges[link.key] = message
            case _:
                raise ProtocolError(f"{type(message).__name__} has no place in a lobby")

    def after_input(self) -> None:
        """Take a start one step on, once every player has answered the last."""
        node, keys = self.node, self._keys()
        if not self.starting or any(key not in self._commitments for key in keys):
            return
        if not self._terms:
            first = next((n for n in self.plan.names if same_name(n, self.plan.first)), "")
            plan = replace(self.plan, first=first)
            commitments = tuple(self._commitments[key] for key in keys)
            self._terms = codec.pack(Terms(RULES_VERSION, plan, tuple(keys), commitments))
            self._pledges[node.key.public] = Pledge.make(node.key, self._share, self._terms)
            self._ask_players(Propose(self._terms))
        if all(key in self._pledges for key in keys):
            header = Header(self._terms, tuple(self._pledges[key] for key in keys))
            peer = begin(node, header, node.seats.new_seat(self.game, node.key))
            for link in node.open_links():
                link.send(header)
                peer.adopt(link)
            peer.after_input()
