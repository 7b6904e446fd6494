"""The host's lobby: it seats the callers, holds the plan, and starts the game."""

import os
from dataclasses import replace

from anthill.hashing import RULES_VERSION
from anthill.options import Options
from net.errors import TABLE_FULL, RefusedError
from net.protocol.links.link import Link
from net.protocol.links.messages import (
    AskCommit,
    Bye,
    ByeKind,
    Commit,
    GuestAccess,
    Hello,
    Message,
    Propose,
    Purpose,
    Seating,
    TableInfo,
    Wins,
)
from net.protocol.links.node import Node
from net.protocol.links.stage import Stage
from net.protocol.links.states import LinkState, Role
from net.protocol.lockstep.peer import Peer
from net.protocol.record.dice import SecretChains
from net.protocol.record.header import (
    Header,
    Plan,
    Pledge,
    Seat,
    Terms,
    commitment,
    needs_dice_chains,
)
from net.protocol.wire import codec
from net.protocol.wire.address import Address
from net.protocol.wire.keys import Lock
from net.text import same_name, unique_name

BOT_NAMES = ("Formica", "Atta", "Lasius", "Myrmica")
_REMOVED = "The host removed you from the table."
_LOCKED = "The host has locked the table. Join again with its password."


def bot_name(plan: Plan) -> str:
    free = (name for name in BOT_NAMES if not any(same_name(name, other) for other in plan.names))
    return next(free, unique_name(BOT_NAMES[0], plan.names))


def with_bot(plan: Plan, level: str) -> Plan:
    return replace(plan, seats=(*plan.seats, Seat(bot_name(plan), bot=level)))


class HostLobby(Stage):
    """For a rematch, the plan comes with its seats filled, and each is kept for its player."""

    plan: Plan

    def __init__(self, node: Node, plan: Plan, size: int, wins: Wins = ()) -> None:
        self.node, self.plan, self.size, self.wins = node, plan, size, wins
        self.guests: GuestAccess | None = None
        self.host_key = node.key.public
        # What the last `Seating` said of these two: a change is sent to everyone.
        self._address: Address | None = None
        self._watchers: tuple[str, ...] = ()
        self._kept_for = {seat.name: seat.key for seat in plan.seats if seat.key}
        self._admitted = set(self._keys())  # they may drop and return with no password
        self._removed: set[bytes] = set()
        self._attempt = 0
        self.step = LinkState.GATHERING
        self._share = self._terms = b""
        self._commitments: dict[bytes, bytes] = {}
        self._chain_ends: dict[bytes, bytes] = {}
        self._pledges: dict[bytes, Pledge] = {}

    def watching(self) -> tuple[str, ...]:
        return self._watchers

    @property
    def game(self) -> str:
        return self.plan.game

    @property
    def starting(self) -> bool:
        return self.step is not LinkState.GATHERING

    @property
    def full(self) -> bool:
        return len(self.plan.seats) >= self.size

    @property
    def absent(self) -> tuple[int, ...]:
        """The seats whose players have not arrived."""
        here = {b"", self.host_key, *(link.key for link in self.node.open_links())}
        return tuple(n for n, seat in enumerate(self.plan.seats) if seat.key not in here)

    def table_info(self) -> TableInfo:
        plan, taken = self.plan, len(self.plan.seats) - len(self.absent)
        return TableInfo(plan.game, self.node.me.name, self.size, taken, False, bool(plan.lock))

    def has_seat(self, key: bytes) -> bool:
        return key in self._admitted

    def role_of(self, link: Link) -> Role:
        return Role.PLAYER if link.key in self._keys() else Role.WATCHER

    # ---- What the host does

    def change(self, plan: Plan) -> None:
        """Any change calls off a start that is under way: it was for other terms."""
        newly_locked = plan.lock not in (None, self.plan.lock)
        self.plan, self.step = plan, LinkState.GATHERING
        if newly_locked:
            self._shut_out_the_unseated()
        self._show_everyone()

    def _shut_out_the_unseated(self) -> None:
        self._admitted = {*self._keys(), *self._kept_for.values()}
        for link in self.node.watchers_links():
            link.close(_LOCKED, ByeKind.FINAL)

    def _show_everyone(self) -> None:
        for link in self.node.open_links():
            link.send(self._seating())

    def _seating(self) -> Seating:
        return Seating(
            self.plan, self.size, self.absent, self.wins, self.guests, self._address, self._watchers
        )

    def invite_guests(self, guests: GuestAccess | None) -> None:
        self.guests = guests
        self._show_everyone()

    def resize(self, size: int) -> None:
        if size < len(self.plan.seats):
            raise RefusedError(f"{len(self.plan.seats)} seats are taken: remove someone first.")
        self.size = size
        self._show_everyone()

    def set_first(self, name: str) -> None:
        """An empty name leaves it to the die."""
        self.change(replace(self.plan, first=name))

    def set_rules(self, preset: str, extras: Options) -> None:
        self.change(replace(self.plan, preset=preset, extras=extras))

    def set_timer(self, seconds: float | None) -> None:
        self.change(replace(self.plan, timer=seconds))

    def set_password(self, password: str) -> None:
        """An empty one opens the table. Those who are seated stay, and watchers are put out."""
        self.change(replace(self.plan, lock=Lock.of(password) if password else None))

    def add_bot(self, level: str) -> None:
        self._check_room()
        self.change(with_bot(self.plan, level))

    def add_person(self) -> None:
        """Someone who shares the host's keyboard."""
        self._check_room()
        seat = self._person(len(self.plan.seats))
        self.change(replace(self.plan, seats=(*self.plan.seats, seat)))

    def _check_room(self) -> None:
        if self.full:
            raise RefusedError("Every seat is taken.")

    def _person(self, number: int) -> Seat:
        return Seat(unique_name(f"Player {number + 1}", self.plan.names), self.host_key)

    def set_seat(self, number: int, level: str | None) -> None:
        """To a bot of this level, or with None, to someone who shares the host's keyboard."""
        seat = self.plan.seats[number]
        if not seat.bot and (seat.key != self.host_key or self._is_hosts_own(number)):
            raise RefusedError("That seat is a person's, and only a bot has a level.")
        if level is None:
            self._replace_seat(number, self._person(number) if seat.bot else seat)
        else:
            self._replace_seat(
                number, Seat(seat.name if seat.bot else bot_name(self.plan), bot=level)
            )

    def rename(self, number: int, name: str) -> None:
        others = [other for n, other in enumerate(self.plan.names) if n != number]
        self._replace_seat(number, replace(self.plan.seats[number], name=unique_name(name, others)))

    def _replace_seat(self, number: int, seat: Seat) -> None:
        seats, first = list(self.plan.seats), self.plan.first
        if same_name(first, seats[number].name):
            first = seat.name
        seats[number] = seat
        self.change(replace(self.plan, seats=tuple(seats), first=first))

    def _is_hosts_own(self, number: int) -> bool:
        return number == [seat.key for seat in self.plan.seats].index(self.host_key)

    def remove(self, number: int) -> None:
        seat = self.plan.seats[number]
        if self._is_hosts_own(number):
            raise RefusedError("You are the host: quit to close the table.")
        self._ban({seat.key, self._kept_for.pop(seat.name, b"")} - {self.host_key})
        self._vacate(seat)

    def remove_watcher(self, name: str) -> None:
        keys = {link.key for link in self.node.watchers_links() if same_name(link.name, name)}
        if not keys:
            raise RefusedError("Nobody of that name is watching.")
        self._ban(keys)

    def _ban(self, keys: set[bytes]) -> None:
        self._removed |= keys
        for link in self.node.open_links():
            if link.key in keys:
                link.close(_REMOVED, ByeKind.FINAL)

    def close(self) -> None:
        for link in self.node.open_links():
            link.close("The host closed the table.", ByeKind.FINAL)

    def _vacate(self, seat: Seat) -> None:
        self.change(replace(self.plan, seats=tuple(s for s in self.plan.seats if s != seat)))

    # ---- Callers

    def _keys(self) -> list[bytes]:
        """The players' keys, ours first."""
        seated = [seat.key for seat in self.plan.seats if seat.key]
        return list(dict.fromkeys([self.node.key.public, *seated]))

    def _seat_kept_for(self, key: bytes, name: str) -> int | None:
        """At a rematch. Someone who quit and joins again has a new key, and is known by name."""
        seats = list(enumerate(self.plan.seats))
        by_key = (n for n, seat in seats if self._kept_for.get(seat.name) == key)
        by_name = (n for n in self.absent if same_name(self.plan.names[n], name))
        kept = (n for n in (*by_key, *by_name) if self.plan.seats[n].name in self._kept_for)
        return next(kept, None)

    def refusal(self, hello: Hello, name: str) -> Bye | None:
        if hello.key in self._removed:
            return Bye(_REMOVED, ByeKind.FINAL)
        expected = hello.key in self._keys() or self._seat_kept_for(hello.key, name) is not None
        if hello.purpose is Purpose.PLAY and self.full and not expected:
            return Bye(TABLE_FULL, ByeKind.FINAL)
        return self.node.watcher_refusal(hello)

    def linked(self, link: Link) -> None:
        assert link.hello is not None
        for other in self.node.open_links():
            if other.key == link.key and other is not link:
                other.close("you called again")
        plan = self.plan
        if link.key in self._keys():
            self.change(plan)
        elif link.hello.purpose is Purpose.WATCH:
            link.send(self._seating())
            return
        elif (kept := self._seat_kept_for(link.key, link.name)) is not None:
            self._give_kept_seat(kept, link.key)
        else:
            seat = Seat(unique_name(link.name, plan.names), link.key)
            self.change(replace(plan, seats=(*plan.seats, seat)))
        self._admitted.add(link.key)

    def _give_kept_seat(self, number: int, key: bytes) -> None:
        """A namesake who came first calls again, and gets another seat if there is one."""
        seat = self.plan.seats[number]
        for link in self.node.open_links():
            if link.key == seat.key:
                link.close("the owner of that seat has come")
        self._replace_seat(number, replace(seat, key=key))

    def unlinked(self, link: Link) -> None:
        for seat in [self.plan.seats[number] for number in self.absent]:
            if seat.key != link.key:
                continue
            if seat.name in self._kept_for:
                self.change(self.plan)
            else:
                self._vacate(seat)

    # ---- Starting: see `__init__.py`

    def start(self) -> None:
        if len(self.plan.seats) < 2:
            raise RefusedError("A game needs two colonies: wait for a friend, or add a bot.")
        if self.absent:
            name = self.plan.names[self.absent[0]]
            raise RefusedError(f"{name} has not come yet: wait, or remove that seat.")
        if self.starting:
            return
        public = self.node.key.public
        self._attempt += 1
        self._share, self.step = os.urandom(32), LinkState.AWAITING_COMMITS
        self._commitments = {public: commitment(public, self._share)}
        self._chain_ends = {public: SecretChains(self.node.key, self._share).end()}
        self._ask_players(AskCommit(self._attempt))

    def _ask_players(self, message: Message) -> None:
        for link in self.node.open_links():
            if link.key in self._keys():
                link.send(message)

    def handle(self, link: Link, message: Message) -> None:
        match message:
            # An answer that does not fit is no offence: it may be to a start that was called off.
            case Commit() if message.attempt == self._attempt:
                self._commitments[link.key] = message.commitment[:32]
                self._chain_ends[link.key] = message.chain_end
            case Pledge() if message.holds(link.key, self._commitments[link.key], self._terms):
                self._pledges[link.key] = message

    def after_input(self) -> None:
        now = next(iter(self.node.listening), None), self.node.watchers()
        if now != (self._address, self._watchers):
            self._address, self._watchers = now
            self._show_everyone()
        self._go_on_starting()

    def _draw_up_terms(self, keys: list[bytes]) -> Terms:
        first = next((n for n in self.plan.names if same_name(n, self.plan.first)), "")
        plan = replace(self.plan, first=first)
        commitments = tuple(self._commitments[key] for key in keys)
        chain_ends: tuple[bytes, ...] = ()
        if needs_dice_chains(plan):
            chain_ends = tuple(self._chain_ends[key] for key in keys)
        return Terms(RULES_VERSION, plan, tuple(keys), commitments, chain_ends=chain_ends)

    def _go_on_starting(self) -> None:
        """Take a start one step on, once every player has answered the last."""
        node, keys = self.node, self._keys()
        if not self.starting or any(key not in self._commitments for key in keys):
            return
        if self.step is LinkState.AWAITING_COMMITS:
            self._terms = codec.pack(self._draw_up_terms(keys))
            self._pledges = {node.key.public: Pledge.make(node.key, self._share, self._terms)}
            self.step = LinkState.AWAITING_PLEDGES
            self._ask_players(Propose(self._terms))
        if all(key in self._pledges for key in keys):
            header = Header(self._terms, tuple(self._pledges[key] for key in keys))
            peer = Peer.begin(node, header, node.seats.new_seat(self.game, node.key))
            for link in node.open_links():
                link.send(header)
                peer.adopt(link)
            peer.after_input()
