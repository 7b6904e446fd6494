"""What a node is doing: hosting a lobby, sitting in one, or playing."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Protocol

from net.protocol.links.link import Link
from net.protocol.links.messages import Bye, Hello, Message, Sign
from net.protocol.record.file_format import Item
from net.protocol.record.header import Plan
from net.protocol.record.notes import Address
from net.protocol.wire.keys import Key


class Disk(Protocol):
    """One seat's storage. Every method may raise TableError."""

    life: int  # grows each time that a process takes the seat

    def append(self, items: Sequence[Item]) -> None:
        """Return only once they would survive a power cut."""


class Vault(Protocol):
    def new_seat(self, game: str, key: Key) -> Disk:
        """Keep the key, and make room for a record."""


class Stage(ABC):
    plan: Plan | None = None
    has_record = False

    @property
    @abstractmethod
    def game(self) -> str: ...

    def sign(self) -> Sign | None:
        """What to tell a caller; None if we take no calls."""
        return None

    def knows(self, key: bytes) -> bool:
        """Whether this key has a seat in the game, and so needs no password."""
        return False

    def refusal(self, hello: Hello) -> Bye | None:
        return None

    def trusts(self, key: bytes) -> bool:
        """Whether to go on with a peer that we dialled."""
        return True

    def wanted(self) -> list[Address]:
        """The addresses worth dialling now."""
        return []

    @abstractmethod
    def linked(self, link: Link) -> None: ...

    @abstractmethod
    def handle(self, link: Link, message: Message) -> None: ...

    @abstractmethod
    def unlinked(self, link: Link) -> None: ...

    def settle(self) -> None:  # noqa: B027
        """Do whatever has become possible. Called after every input."""

    def fill(self, link: Link) -> None:  # noqa: B027
        """The link can take more: queue what it is owed."""
