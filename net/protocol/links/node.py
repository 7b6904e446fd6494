"""The node: one process's connections (its *links*), and the entry point of the protocol."""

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
from net.text import make_printable

log = logging.getLogger(__name__)

_MAX_BYE_LENGTH = 300
_OFFLINE_REASON = "this player is away"


class Node:
    """One process's end of the protocol: its links to other processes, and the stage that it is in.

    A node has no sockets and no clock. Its *driver* reports what has happened and when, and asks
    what to do next. `net.lan.tcp` is the real driver, and the fault simulation is another.

        When                        the driver calls
        a connection is made        `connect`, which returns its `Link`
        bytes arrive                `receive`
        a connection has closed     `disconnect`
        time passes                 `tick`, several times a second
        our own player acts         a method of the stage, inside `with node.input(now)`

        To learn                    the driver reads
        what to send                `outgoing`, for each link, after any of the above
        when to hang up             `link.ending`, once there is nothing more to send
        whom to connect to          `stage.addresses_to_dial`
        whether to give up          `failure`

    The node itself deals with handshakes, heartbeats and chat. Every other message goes to its
    `stage`, the object that runs the lobby or the game. The stage changes once, as the game begins:

        HostLobby  --+
                     +--> Peer        (a saved game starts here)
        GuestLobby --+

    There are two kinds of error. A ProtocolError means that the other end of one link broke the
    rules: that link is closed, and the game goes on. A TableError means that this process cannot go
    on, for example because its disk is full: it is kept in `failure`, and nothing more is sent.
    """

    def __init__(
        self, me: Identity, seats: SeatStore, first_stage: Callable[["Node"], Stage], now: float
    ) -> None:
        """Make a node. `first_stage` is a factory, because a stage needs its node."""
        self.me = me
        self.key = me.key
        self.seats = seats  # makes the storage, such as a folder, for a new game
        self.links: list[Link] = []  # oldest first, whether open or not
        self.listening: tuple[Address, ...] = ()  # our own addresses, which the driver sets
        # Where the table may be: addresses that were typed, remembered or announced.
        self.candidate_addresses: list[Address] = []
        self.failure: Exception | None = None
        self.offline = False  # see `set_offline`
        self.other_version = ""  # a sentence about the last node whose version was not ours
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
        """What the node is doing: hosting a lobby, sitting in one, or playing."""
        return self._stage

    # ---- What the driver calls

    def connect(self, address: Address, dialled: bool, now: float) -> Link:
        """Make the link for a new connection. `dialled` is true if we are the caller."""
        self._now = now
        link = Link(address, dialled, now)
        self.links.append(link)
        if self.offline:
            link.close(_OFFLINE_REASON)
        elif dialled:
            self._handshake.say_hello(link, self.stage)
        else:
            self._make_room_for(link)
        return link

    def receive(self, link: Link, data: bytes, now: float) -> None:
        """Act on bytes that have arrived on a link. They need not be whole messages."""
        with self.input(now), self._refuse_on_error(link):
            for message in link.receive(data, now):
                self._handle(link, message)

    def disconnect(self, link: Link, now: float) -> None:
        """Forget a link whose connection has closed."""
        if link in self.links:
            self.links.remove(link)
            with self.input(now):
                self.stage.on_link_closed(link)

    def tick(self, now: float) -> None:
        """Do whatever is due at `now`: heartbeats, timeouts, and the next password challenge."""
        with self.input(now):
            for link in self.links:
                link.tick(now)
            self._answer_password_challenge()

    @contextmanager
    def input(self, now: float) -> Iterator[None]:
        """Wrap anything that changes the node: set the clock first, and let the stage react after.

        Our own player and bots act inside one too: `with node.input(now): peer.play(action)`.
        A TableError from inside is not raised, but kept in `failure`.
        """
        self._now = now
        try:
            yield
            if not self.failure:
                self.stage.after_input()
        except TableError as error:
            if self.failure is None:
                self.failure = error

    def outgoing(self, link: Link) -> bytes:
        """Return the next bytes to send on a link. Call it only when the socket has room."""
        if self.failure:
            return b""  # we may have failed to save something, so nothing more may be sent
        if link.is_open:
            self.stage.send_owed(link)
        return link.drain(self.now)

    def refuse(self, link: Link, error: ProtocolError) -> None:
        """Close a link whose other end has broken the rules, and tell it why."""
        if isinstance(error, VersionError):
            self.other_version = f"Someone at {link.address.host} runs {error.versions}"
            link.close(str(error), ByeKind.FINAL)
        else:
            log.warning("Refused %s: %s", link.address, error)
            link.close(f"refused: {error}")

    def add_candidate_address(self, address: Address) -> None:
        """Remember an address at which the table may be."""
        if address in self.candidate_addresses:
            return
        self.candidate_addresses.append(address)
        while len(self.candidate_addresses) > limits.MAX_ADDRESSES:
            # The first is kept: the player typed it, and it may be the only way in.
            del self.candidate_addresses[1]

    def set_offline(self, offline: bool) -> None:
        """Close all links and refuse new ones, or stop doing so.

        It makes the others see us as away when our player cannot be reached, as in an SSH outage.
        """
        self.offline = offline
        if offline:
            for link in self.links:
                link.close(_OFFLINE_REASON)

    def say(self, text: str) -> None:
        """Send a line of chat. Raise RefusedError if it is too long, or comes too soon."""
        self.chat.say(text, self.stage, self.now)

    # ---- What the stage calls

    def enter(self, stage: Stage) -> None:
        """Move on to another stage. The links stay open."""
        self._stage = stage

    def open_links(self) -> list[Link]:
        """Return the links that have finished their handshake, and are not closing."""
        return [link for link in self.links if link.is_open]

    def watcher_links(self) -> list[Link]:
        """Return the open links of those who have called us, and have no seat."""
        return [
            link
            for link in self.open_links()
            if not link.dialled and self.stage.role_of(link) is Role.WATCHER
        ]

    def watchers(self) -> tuple[str, ...]:
        """Return the names of those who watch through this node."""
        return tuple(link.name for link in self.watcher_links())

    def watcher_refusal(self, hello: Hello) -> Bye | None:
        """Return the `Bye` for a caller who wants to watch when there is no room, or else None."""
        if hello.purpose is Purpose.WATCH and len(self.watchers()) >= limits.MAX_WATCHERS:
            return Bye(
                f"This table has room for only {limits.MAX_WATCHERS} watchers.", ByeKind.FINAL
            )
        return None

    # ---- Internals

    def _make_room_for(self, new_link: Link) -> None:
        """Keep to the limits on connections, now that someone has called us.

        The oldest caller who has not proved a key is dropped, so that idle callers cannot lock a
        player out.
        """
        strangers = [
            link for link in self.links if link is not new_link and not (link.key or link.dialled)
        ]
        same_host = [link for link in strangers if link.address.host == new_link.address.host]
        if len(same_host) >= limits.MAX_STRANGERS_PER_ADDRESS:
            self._evict(same_host[0])
        elif len(self.links) > limits.MAX_CONNECTIONS:
            self._evict(strangers[0] if strangers else new_link)

    def _evict(self, link: Link) -> None:
        link.close("too many connections")
        self.links.remove(link)

    @contextmanager
    def _refuse_on_error(self, link: Link) -> Iterator[None]:
        try:
            yield
        except ProtocolError as error:
            self.refuse(link, error)

    def _handle(self, link: Link, message: Message) -> None:
        """Check that a message is allowed now, and pass it to whatever deals with it."""
        if isinstance(message, Bye):
            link.ending = Bye(make_printable(message.reason[:_MAX_BYE_LENGTH]), message.kind)
        elif not link.key:
            if accepts(link.state, Role.STRANGER, message):
                self._handshake.handle(link, message, self.stage, self.now)
                self._answer_password_challenge()
        elif accepts(self.stage.link_state, self.stage.role_of(link), message):
            if isinstance(message, Chat):
                self.chat.receive(link, message, self.stage)
            elif not isinstance(message, Ping):
                self.stage.handle(link, message)

    def _answer_password_challenge(self) -> None:
        """Answer one queued challenge, if it is time for the next."""
        link = self._handshake.next_password_challenge(self.links, self.now)
        if link is not None:
            with self._refuse_on_error(link):
                self._handshake.answer_password_challenge(link)
