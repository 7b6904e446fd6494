"""One process at a table, with no I/O: its links, and the stage that they talk to.

The shell around it reports what happened (`connect`, `receive`, `disconnect`, `tick`), and asks
what to do (`outgoing`, `stage.wanted`). Real sockets and the fault simulation are two such shells.
"""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from net import limits
from net.errors import RefusedError, TableError
from net.protocol.links.chat import Talk
from net.protocol.links.handshake import Doorman
from net.protocol.links.link import Link, VersionError
from net.protocol.links.messages import Bye, Cause, Chat, Hello, Message, Ping, Purpose
from net.protocol.links.stage import Stage, Vault
from net.protocol.record.notes import Address
from net.protocol.wire.keys import Key
from net.text import printable

log = logging.getLogger(__name__)


class Node:
    stage: Stage

    def __init__(
        self, key: Key, name: str, vault: Vault, purpose: Purpose = Purpose.PLAY, password: str = ""
    ) -> None:
        self.key, self.name, self.vault = key, name, vault
        self.purpose, self.password = purpose, password
        self.now = 0.0
        self.links: list[Link] = []
        self.listening: tuple[Address, ...] = ()
        self.leads: list[Address] = []  # where the table may be: typed, remembered or announced
        self.failure: Exception | None = None
        self.talk = Talk(self)
        self._doorman = Doorman(self)

    def proven(self) -> list[Link]:
        return [link for link in self.links if link.key and not link.ending]

    def add_lead(self, address: Address) -> None:
        if address not in self.leads:
            self.leads.append(address)
            # The first was typed by the player, and may be the only way in.
            del self.leads[1 : 1 + max(0, len(self.leads) - limits.ADDRESSES)]

    def watcher_refusal(self, hello: Hello) -> Bye | None:
        watching = sum(
            1 for link in self.proven() if link.hello and link.hello.purpose is Purpose.WATCH
        )
        if hello.purpose is Purpose.WATCH and watching >= limits.WATCHERS:
            return Bye(f"This table has its {limits.WATCHERS} watchers already.", Cause.FINAL)
        return None

    def connect(self, address: Address, dialled: bool) -> Link:
        link = Link(address, dialled, self.now)
        strangers = [other for other in self.links if not other.key and not other.dialled]
        neighbours = [other for other in strangers if other.address.host == address.host]
        self.links.append(link)
        if dialled:
            self._doorman.call(link)
        # The oldest stranger makes room, so idle callers cannot lock a player out.
        elif len(neighbours) >= limits.STRANGERS_PER_ADDRESS:
            self._evict(neighbours[0])
        elif len(self.links) > limits.CONNECTIONS:
            self._evict((*strangers, link)[0])
        return link

    def _evict(self, link: Link) -> None:
        link.close("too many connections")
        self.links.remove(link)

    def receive(self, link: Link, data: bytes) -> None:
        with self.acting():
            try:
                for message in link.receive(data, self.now):
                    self._handle(link, message)
            except VersionError as error:
                link.close(str(error), Cause.FINAL)
            except RefusedError as error:
                log.warning("Refused %s: %s", link.address, error)
                link.close(f"refused: {error}")

    def _handle(self, link: Link, message: Message) -> None:
        if isinstance(message, Bye):
            link.ending = Bye(printable(message.reason[:300]), message.cause)
        elif not link.key:
            self._doorman.handle(link, message)
        elif isinstance(message, Chat):
            self.talk.hear(link, message)
        elif not isinstance(message, Ping):
            self.stage.handle(link, message)

    def disconnect(self, link: Link) -> None:
        if link in self.links:
            self.links.remove(link)
            with self.acting():
                self.stage.unlinked(link)

    def tick(self) -> None:
        with self.acting():
            for link in self.links:
                link.tick(self.now)
                self._doorman.admit(link)

    def outgoing(self, link: Link) -> bytes:
        """Call it only when the socket has room. After a failure, nothing unsaved gets out."""
        if self.failure:
            return b""
        if link.key and not link.ending:
            self.stage.fill(link)
        return link.drain(self.now)

    @contextmanager
    def acting(self) -> Iterator[None]:
        """Wraps every input, from the network or from the player."""
        try:
            yield
            if not self.failure:
                self.stage.settle()
        except TableError as error:
            self.failure = self.failure or error
