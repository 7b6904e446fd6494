"""One process at a table, with no I/O: its links, and the stage that they talk to.

Whoever drives a node reports what happened and when (`connect`, `receive`, `disconnect`, `tick`,
`input`), and asks what to do (`outgoing`, `stage.addresses_to_dial`). There are two drivers:
`net.lan.tcp` with real sockets, and the fault simulation with pretend ones.
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from net import limits
from net.errors import ProtocolError, TableError
from net.protocol.links.chat import ChatLog
from net.protocol.links.handshake import Handshake
from net.protocol.links.link import Identity, Link, VersionError
from net.protocol.links.messages import Bye, ByeKind, Chat, Hello, Message, Ping, Purpose
from net.protocol.links.stage import SeatStore, Stage
from net.protocol.links.states import Role, accepts
from net.protocol.wire.address import Address
from net.text import printable

log = logging.getLogger(__name__)


class Node:
    def __init__(
        self, me: Identity, seats: SeatStore, first_stage: Callable[["Node"], Stage], now: float
    ) -> None:
        self.me, self.key, self.seats = me, me.key, seats
        self.links: list[Link] = []
        self.listening: tuple[Address, ...] = ()
        self.candidate_addresses: list[
            Address
        ] = []  # where the table may be: typed, remembered or announced
        self.failure: Exception | None = None  # once set, this process cannot go on
        self.offline = False  # our player cannot be reached, so the others should see us as away
        self.other_version = ""  # of the last caller or table that we could not talk to
        self.chat = ChatLog(me, self.open_links)
        self._handshake = Handshake(me)
        self._now = now
        self._stage = first_stage(self)

    @property
    def now(self) -> float:
        """The time of the latest input, in seconds."""
        return self._now

    @property
    def stage(self) -> Stage:
        return self._stage

    def enter(self, stage: Stage) -> None:
        """A lobby calls this as the game begins. The links stay open."""
        self._stage = stage

    def open_links(self) -> list[Link]:
        return [link for link in self.links if link.key and not link.ending]

    def add_candidate_address(self, address: Address) -> None:
        if address not in self.candidate_addresses:
            self.candidate_addresses.append(address)
            # The first was typed by the player, and may be the only way in.
            del self.candidate_addresses[
                1 : 1 + max(0, len(self.candidate_addresses) - limits.MAX_ADDRESSES)
            ]

    def watchers_links(self) -> list[Link]:
        called = (link for link in self.open_links() if not link.dialled)
        return [link for link in called if self.stage.role_of(link) is Role.WATCHER]

    def watchers(self) -> tuple[str, ...]:
        """The names of those who have called us, and have no seat."""
        return tuple([link.name for link in self.watchers_links()])

    def watcher_refusal(self, hello: Hello) -> Bye | None:
        if hello.purpose is Purpose.WATCH and len(self.watchers()) >= limits.MAX_WATCHERS:
            return Bye(f"This table has its {limits.MAX_WATCHERS} watchers already.", ByeKind.FINAL)
        return None

    def connect(self, address: Address, dialled: bool, now: float) -> Link:
        self._now = now
        link = Link(address, dialled, now)
        strangers = [other for other in self.links if not other.key and not other.dialled]
        same_host = [other for other in strangers if other.address.host == address.host]
        self.links.append(link)
        if self.offline:
            link.close("this player is away")
        elif dialled:
            self._handshake.say_hello(link, self.stage)
        # The oldest stranger makes room, so idle callers cannot lock a player out.
        elif len(same_host) >= limits.MAX_STRANGERS_PER_ADDRESS:
            self._evict(same_host[0])
        elif len(self.links) > limits.MAX_CONNECTIONS:
            self._evict(strangers[0] if strangers else link)
        return link

    def _evict(self, link: Link) -> None:
        link.close("too many connections")
        self.links.remove(link)

    def receive(self, link: Link, data: bytes, now: float) -> None:
        with self.input(now), self._refusing(link):
            for message in link.receive(data, now):
                self._handle(link, message)

    @contextmanager
    def _refusing(self, link: Link) -> Iterator[None]:
        try:
            yield
        except ProtocolError as error:
            self.refuse(link, error)

    def refuse(self, link: Link, error: ProtocolError) -> None:
        """One link has broken the rules. It is closed, and the game goes on."""
        if isinstance(error, VersionError):
            self.other_version = f"Someone at {link.address.host} runs {error.versions}"
            link.close(str(error), ByeKind.FINAL)
        else:
            log.warning("Refused %s: %s", link.address, error)
            link.close(f"refused: {error}")

    def _handle(self, link: Link, message: Message) -> None:
        if isinstance(message, Bye):
            link.ending = Bye(printable(message.reason[:300]), message.kind)
        elif not link.key:
            if accepts(link.step, Role.STRANGER, message):
                self._handshake.handle(link, message, self.stage, self.now)
                self._answer_a_knock()
        elif accepts(self.stage.step, self.stage.role_of(link), message):
            if isinstance(message, Chat):
                self.chat.hear(link, message, self.stage)
            elif not isinstance(message, Ping):
                self.stage.handle(link, message)

    def _answer_a_knock(self) -> None:
        if link := self._handshake.next_password_challenge(self.links, self.now):
            with self._refusing(link):
                self._handshake.answer_password_challenge(link)

    def disconnect(self, link: Link, now: float) -> None:
        if link in self.links:
            self.links.remove(link)
            with self.input(now):
                self.stage.unlinked(link)

    def tick(self, now: float) -> None:
        with self.input(now):
            for link in self.links:
                link.tick(now)
            self._answer_a_knock()

    def set_offline(self, offline: bool) -> None:
        self.offline = offline
        for link in self.links if offline else ():
            link.close("this player is away")

    def say(self, text: str) -> None:
        self.chat.say(text, self.stage, self.now)

    def outgoing(self, link: Link) -> bytes:
        """The next bytes for a link. Call it only when the socket has room."""
        if self.failure:
            return b""  # we may have failed to save something, so nothing more may be sent
        if link.key and not link.ending:
            self.stage.send_owed(link)
        return link.drain(self.now)

    @contextmanager
    def input(self, now: float) -> Iterator[None]:
        """Sets the clock first, and lets the stage react afterwards.

        Our own player and bots act inside one too: `with node.input(now): peer.play(action)`.
        """
        self._now = now
        try:
            yield
            if not self.failure:
                self.stage.after_input()
        except TableError as error:
            self.failure = self.failure or error
