"""The host's lobby: it seats the callers, holds the plan, and starts the game.

The *plan* is the host's choices: seats, rules, timer and *lock* (the password's verifier). A *link*
is a connection to another process. The *node* owns the links, and passes their messages to its
*stage*, which is this lobby until the game begins. "We" are the host.
"""

import os
from dataclasses import replace

from anthill.hashing import RULES_VERSION
from anthill.options import Options, max_players, usual_preset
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
    SHARE_BYTES,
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
from net.text import is_same_name, unique_name

BOT_NAMES = ("Formica", "Atta", "Lasius", "Myrmica")
_MAX_COMMITMENT_BYTES = 32  # a longer one could make the terms too large to send
_REMOVED = "The host removed you from the table."
_LOCKED = "The host has locked the table. Join again with its password."


def with_bot(plan: Plan, level: str) -> Plan:
    """Return the plan with one more seat, for a bot of this level."""
    return _with_seat(plan, Seat(_free_bot_name(plan), bot=level))


def _with_seat(plan: Plan, seat: Seat) -> Plan:
    return replace(plan, seats=(*plan.seats, seat))


def _free_bot_name(plan: Plan) -> str:
    for name in BOT_NAMES:
        if not any(is_same_name(name, taken) for taken in plan.names):
            return name
    return unique_name(BOT_NAMES[0], plan.names)


class HostLobby(Stage):
    """The stage of the node that hosts a table, until its game begins.

    The host edits the plan, callers take the free seats, and each change is sent to everyone as a
    `Seating`. `start` then takes `link_state` through the exchange that `__init__.py` shows:

                  start                   all commit                   all pledge
        GATHERING ----> AWAITING_COMMITS -----------> AWAITING_PLEDGES ----------> Peer
            ^                  |                             |
            +------------------+-----------------------------+  the plan changes

    For a rematch, the plan comes with its seats filled, and each is *reserved* for its player.

    The host's commands raise RefusedError if they are not possible now, and then change nothing.
    """

    plan: Plan

    def __init__(
        self, node: Node, plan: Plan, size: int, wins: Wins = (), preset_follows_seats: bool = False
    ) -> None:
        """Open a lobby with `size` seats, counting those that the plan has already.

        With `preset_follows_seats`, the preset is the usual one for the number seated, until the
        host chooses one.
        """
        self.node = node
        self.preset_follows_seats = preset_follows_seats
        self.plan = self._fitted(plan, len(plan.seats))
        self._requested_size = size
        self.wins = wins
        self.guests: GuestAccess | None = None
        self.host_key = node.key.public
        self.link_state = LinkState.GATHERING

        # These two are as the last `Seating` gave them. `after_input` sends any change.
        self._address: Address | None = None
        self._watchers: tuple[str, ...] = ()

        # Maps the name of each seat that came with the plan to the key that it is reserved for.
        self._reserved = {seat.name: seat.key for seat in plan.seats if seat.key}
        # The keys that may disconnect and return without giving the password.
        self._admitted_keys = set(self._player_keys())
        self._banned_keys: set[bytes] = set()

        # The latest attempt to start the game. `_share` is our random contribution to the seed.
        # Each dict maps a player's public key to what that player has sent.
        self._attempt = 0
        self._share = b""
        self._packed_terms = b""
        self._commitments: dict[bytes, bytes] = {}
        self._chain_ends: dict[bytes, bytes] = {}
        self._pledges: dict[bytes, Pledge] = {}

    @property
    def game(self) -> str:
        return self.plan.game

    @property
    def size(self) -> int:
        """The number of seats. A chosen preset closes those that it has no room for."""
        if self.preset_follows_seats:
            return self._requested_size
        return min(self._requested_size, max_players(self.plan.preset))

    @property
    def starting(self) -> bool:
        """Whether a start is under way."""
        return self.link_state is not LinkState.GATHERING

    @property
    def full(self) -> bool:
        """Whether every seat is taken."""
        return len(self.plan.seats) >= self.size

    @property
    def absent(self) -> tuple[int, ...]:
        """The seats whose players have no link to us."""
        present_keys = {link.key for link in self.node.open_links()}
        present_keys.add(self.host_key)
        return tuple(
            number
            for number, seat in enumerate(self.plan.seats)
            if seat.key and seat.key not in present_keys
        )

    def watching(self) -> tuple[str, ...]:
        return self._watchers

    def _player_keys(self) -> list[bytes]:
        """Return each player's key once, ours first."""
        keys = [self.host_key]
        for seat in self.plan.seats:
            if seat.key and seat.key not in keys:
                keys.append(seat.key)
        return keys

    # ---- The host's commands: the table

    def change(self, plan: Plan) -> None:
        """Replace the plan, and tell everyone. That calls off any start that is under way."""
        has_new_lock = plan.lock is not None and plan.lock != self.plan.lock
        self.plan = self._fitted(plan, len(plan.seats))
        self.link_state = LinkState.GATHERING
        if has_new_lock:
            self._shut_out_the_unseated()
        self._broadcast_seating()

    def _fitted(self, plan: Plan, seats: int) -> Plan:
        """Return a plan with the usual preset for this many seats, unless one was chosen."""
        if self.preset_follows_seats:
            return replace(plan, preset=usual_preset(seats))
        return plan

    def _plan_with_room(self) -> Plan:
        """Return the plan, with a preset that has room for one more seat."""
        return self._fitted(self.plan, len(self.plan.seats) + 1)

    def _check_preset(self, preset: str, seats: int) -> None:
        try:
            self.plan.extras.with_preset(preset, max(2, seats))
        except ValueError as error:
            raise RefusedError(str(error)) from None

    def invite_guests(self, guests: GuestAccess | None) -> None:
        """Tell everyone how to reach the SSH gateway, or with None, that there is none."""
        self.guests = guests
        self._broadcast_seating()

    def resize(self, size: int) -> None:
        """Set the number of seats."""
        if size < len(self.plan.seats):
            raise RefusedError(f"{len(self.plan.seats)} seats are taken: remove someone first.")
        if size == self.size:
            return
        if not self.preset_follows_seats:
            self._check_preset(self.plan.preset, size)
        self._requested_size = size
        self._broadcast_seating()

    def set_first(self, name: str) -> None:
        """Choose who goes first. An empty name leaves it to the die."""
        self.change(replace(self.plan, first=name))

    def set_rules(self, preset: str, extras: Options) -> None:
        """Choose the preset, and the options on top of it."""
        self._check_preset(preset, len(self.plan.seats))
        self.preset_follows_seats = False
        self.change(replace(self.plan, preset=preset, extras=extras))

    def set_extras(self, extras: Options) -> None:
        """Choose the options on top of the preset."""
        self.change(replace(self.plan, extras=extras))

    def set_timer(self, seconds: float | None) -> None:
        """Set the time allowed for a decision, or with None, turn the timer off."""
        self.change(replace(self.plan, timer=seconds))

    def set_password(self, password: str) -> None:
        """Lock the table, or unlock it with "". Locking keeps the players and puts out watchers."""
        lock = Lock.of(password) if password else None
        self.change(replace(self.plan, lock=lock))

    def close(self) -> None:
        """Send everyone away."""
        for link in self.node.open_links():
            link.close("The host closed the table.", ByeKind.FINAL)

    def _shut_out_the_unseated(self) -> None:
        """After a new password is set, close watchers' links and forget unseated players' keys."""
        self._admitted_keys = {*self._player_keys(), *self._reserved.values()}
        for link in self.node.watcher_links():
            link.close(_LOCKED, ByeKind.FINAL)

    def _broadcast_seating(self) -> None:
        for link in self.node.open_links():
            link.send(self._seating())

    def _seating(self) -> Seating:
        return Seating(
            plan=self.plan,
            size=self.size,
            absent=self.absent,
            wins=self.wins,
            guests=self.guests,
            address=self._address,
            watchers=self._watchers,
        )

    # ---- The host's commands: seats

    def add_bot(self, level: str) -> None:
        """Give a free seat to a bot of this level."""
        self._check_room()
        self.change(with_bot(self._plan_with_room(), level))

    def add_person(self) -> None:
        """Give a free seat to someone who shares the host's keyboard."""
        self._check_room()
        seat = self._shared_keyboard_seat(len(self.plan.seats))
        self.change(_with_seat(self._plan_with_room(), seat))

    def set_seat(self, number: int, level: str | None) -> None:
        """Give a seat to a bot of this level, or with None, to someone at the host's keyboard."""
        seat = self.plan.seats[number]
        if not seat.bot and (seat.key != self.host_key or self._is_hosts_own(number)):
            raise RefusedError("Only a bot has a level, and a person has that seat.")
        if level is not None:
            name = seat.name if seat.bot else _free_bot_name(self.plan)
            seat = Seat(name, bot=level)
        elif seat.bot:
            seat = self._shared_keyboard_seat(number)
        self._replace_seat(number, seat)

    def rename(self, number: int, name: str) -> None:
        """Rename a seat. A name that another seat has gets a number."""
        other_names = self.plan.names
        del other_names[number]
        renamed = replace(self.plan.seats[number], name=unique_name(name, other_names))
        self._replace_seat(number, renamed)

    def remove(self, number: int) -> None:
        """Free a seat, and keep its player from coming back."""
        seat = self.plan.seats[number]
        if self._is_hosts_own(number):
            raise RefusedError("You are the host: quit to close the table.")
        reserved_key = self._reserved.pop(seat.name, b"")
        self._ban({seat.key, reserved_key} - {self.host_key})
        self._vacate(seat)

    def remove_watcher(self, name: str) -> None:
        """Put out every watcher of this name, and keep them from coming back."""
        keys = {link.key for link in self.node.watcher_links() if is_same_name(link.name, name)}
        if not keys:
            raise RefusedError("Nobody of that name is watching.")
        self._ban(keys)

    def _check_room(self) -> None:
        if not self.full:
            return
        if self.size < self._requested_size:  # the preset has closed the other seats
            self._check_preset(self.plan.preset, self.size + 1)
        raise RefusedError("Every seat is taken.")

    def _shared_keyboard_seat(self, number: int) -> Seat:
        return Seat(unique_name(f"Player {number + 1}", self.plan.names), self.host_key)

    def _is_hosts_own(self, number: int) -> bool:
        """Tell whether this is the host's own seat, and not another at the host's keyboard."""
        keys = [seat.key for seat in self.plan.seats]
        return number == keys.index(self.host_key)

    def _replace_seat(self, number: int, seat: Seat) -> None:
        """Put another seat in this place. If the old one was to go first, so is the new one."""
        seats = list(self.plan.seats)
        first = self.plan.first
        if is_same_name(first, seats[number].name):
            first = seat.name
        seats[number] = seat
        self.change(replace(self.plan, seats=tuple(seats), first=first))

    def _vacate(self, seat: Seat) -> None:
        other_seats = tuple(other for other in self.plan.seats if other != seat)
        self.change(replace(self.plan, seats=other_seats))

    def _ban(self, keys: set[bytes]) -> None:
        self._banned_keys |= keys
        for link in self.node.open_links():
            if link.key in keys:
                link.close(_REMOVED, ByeKind.FINAL)

    # ---- Callers

    def table_info(self) -> TableInfo:
        return TableInfo(
            game=self.game,
            host=self.node.me.name,
            seats=self.size,
            taken=len(self.plan.seats) - len(self.absent),
            started=False,
            password=bool(self.plan.lock),
        )

    def has_seat(self, key: bytes) -> bool:
        return key in self._admitted_keys

    def role_of(self, link: Link) -> Role:
        return Role.PLAYER if link.key in self._player_keys() else Role.WATCHER

    def refusal_for(self, hello: Hello, name: str) -> Bye | None:
        if hello.key in self._banned_keys:
            return Bye(_REMOVED, ByeKind.FINAL)
        is_seated = hello.key in self._player_keys()
        has_reservation = self._find_reserved_seat(hello.key, name) is not None
        if hello.purpose is Purpose.PLAY and self.full and not (is_seated or has_reservation):
            return Bye(TABLE_FULL, ByeKind.FINAL)
        return self.node.watcher_refusal(hello)

    def on_link_opened(self, link: Link) -> None:
        assert link.hello is not None
        for other in self.node.open_links():
            if other.key == link.key and other is not link:
                other.close("you called again")
        if link.key in self._player_keys():
            self.change(self.plan)  # everyone is told that this seat is no longer absent
        elif link.hello.purpose is Purpose.WATCH:
            link.send(self._seating())
            return
        else:
            self._seat_newcomer(link)
        self._admitted_keys.add(link.key)

    def on_link_closed(self, link: Link) -> None:
        """Free the seat of a player who has gone, unless it is reserved."""
        absent_seats = [self.plan.seats[number] for number in self.absent]
        for seat in absent_seats:
            if seat.key != link.key:
                continue
            if seat.name in self._reserved:
                self.change(self.plan)  # everyone is told that this seat is absent
            else:
                self._vacate(seat)

    def _seat_newcomer(self, link: Link) -> None:
        reserved_seat = self._find_reserved_seat(link.key, link.name)
        if reserved_seat is None:
            seat = Seat(unique_name(link.name, self.plan.names), link.key)
            self.change(_with_seat(self._plan_with_room(), seat))
        else:
            self._give_reserved_seat(reserved_seat, link.key)

    def _find_reserved_seat(self, key: bytes, name: str) -> int | None:
        """Return the seat that is reserved for a caller at a rematch, if there is one."""
        for number, seat in enumerate(self.plan.seats):
            if self._reserved.get(seat.name) == key:
                return number
        # Someone who quit and joins again has a new key, and can be known only by name.
        for number in self.absent:
            is_reserved = self.plan.seats[number].name in self._reserved
            if is_reserved and is_same_name(self.plan.names[number], name):
                return number
        return None

    def _give_reserved_seat(self, number: int, key: bytes) -> None:
        """Give a seat to this key, and hang up on any namesake who took it first.

        The namesake then calls again, and gets another seat if there is one.
        """
        seat = self.plan.seats[number]
        for link in self.node.open_links():
            if link.key == seat.key:
                link.close("the owner of that seat has come")
        self._replace_seat(number, replace(seat, key=key))

    # ---- Starting the game

    def start(self) -> None:
        """Ask the players to commit. The game begins later, once they have all pledged."""
        if len(self.plan.seats) < 2:
            raise RefusedError("A game needs two colonies: wait for a friend, or add a bot.")
        if self.absent:
            name = self.plan.names[self.absent[0]]
            raise RefusedError(f"{name} has not come yet: wait, or remove that seat.")
        if self.starting:
            return
        self._attempt += 1
        self._share = os.urandom(SHARE_BYTES)
        self._commitments = {self.host_key: commitment(self.host_key, self._share)}
        self._chain_ends = {self.host_key: SecretChains(self.node.key, self._share).end()}
        self.link_state = LinkState.AWAITING_COMMITS
        self._send_to_players(AskCommit(self._attempt))

    def handle(self, link: Link, message: Message) -> None:
        # An answer that does not fit is ignored: it may be to a start that was called off.
        match message:
            case Commit() if message.attempt == self._attempt:
                self._commitments[link.key] = message.commitment[:_MAX_COMMITMENT_BYTES]
                self._chain_ends[link.key] = message.chain_end
            case Pledge():
                if message.is_valid(link.key, self._commitments[link.key], self._packed_terms):
                    self._pledges[link.key] = message

    def after_input(self) -> None:
        address = self.node.listening[0] if self.node.listening else None
        watchers = self.node.watchers()
        if address != self._address or watchers != self._watchers:
            self._address = address
            self._watchers = watchers
            self._broadcast_seating()
        self._continue_starting()

    def _continue_starting(self) -> None:
        """Propose the terms once all have committed, and begin the game once all have pledged."""
        keys = self._player_keys()
        if not self.starting or any(key not in self._commitments for key in keys):
            return
        if self.link_state is LinkState.AWAITING_COMMITS:
            self._propose_terms(keys)
        if all(key in self._pledges for key in keys):
            self._begin_game(keys)

    def _propose_terms(self, keys: list[bytes]) -> None:
        self._packed_terms = codec.pack(self._make_terms(keys))
        self._pledges = {self.host_key: Pledge.make(self.node.key, self._share, self._packed_terms)}
        self.link_state = LinkState.AWAITING_PLEDGES
        self._send_to_players(Propose(self._packed_terms))

    def _make_terms(self, keys: list[bytes]) -> Terms:
        plan = replace(self.plan, first=self._exact_name_of_first())
        chain_ends: tuple[bytes, ...] = ()
        if needs_dice_chains(plan):
            chain_ends = tuple(self._chain_ends[key] for key in keys)
        return Terms(
            rules=RULES_VERSION,
            plan=plan,
            keys=tuple(keys),
            commitments=tuple(self._commitments[key] for key in keys),
            chain_ends=chain_ends,
        )

    def _exact_name_of_first(self) -> str:
        """Return `plan.first` as its seat spells it, or "" if nobody of that name has come."""
        for name in self.plan.names:
            if is_same_name(name, self.plan.first):
                return name
        return ""

    def _begin_game(self, keys: list[bytes]) -> None:
        """Become a `Peer`, and send everyone the header."""
        header = Header(self._packed_terms, tuple(self._pledges[key] for key in keys))
        storage = self.node.seats.new_seat(self.game, self.node.key)
        peer = Peer.begin(self.node, header, storage)
        for link in self.node.open_links():
            link.send(header)
            peer.adopt(link)
        peer.after_input()

    def _send_to_players(self, message: Message) -> None:
        for link in self.node.open_links():
            if link.key in self._player_keys():
                link.send(message)
