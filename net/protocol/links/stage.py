"""What a node is doing: hosting a lobby, sitting in one, or playing."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NoReturn, Protocol

from net.protocol.links.link import Link
from net.protocol.links.messages import Bye, Hello, Message, TableInfo, Welcome
from net.protocol.links.states import LinkState, Role
from net.protocol.record.file_format import Item
from net.protocol.record.header import Plan
from net.protocol.wire.address import Address
from net.protocol.wire.keys import Key


class SeatStorage(Protocol):
    """Where one seat's record is saved: a folder, or in the simulation, memory.

    The real one is `net.storage.seat.SeatFolder`. It raises TableError when it cannot save.
    """

    incarnation: int  # grows each time that a process takes the seat

    def append(self, items: Sequence[Item]) -> None:
        """Return only once they would survive a power cut."""

    def give_way(self, incarnation: int) -> NoReturn:
        """Another process, of this later incarnation, has taken the seat. Raises SeatTakenError."""


class SeatStore(Protocol):
    def new_seat(self, game: str, key: Key) -> SeatStorage:
        """Save the key, and make room for a record."""


class Stage(ABC):
    """The node calls these methods. `HostLobby`, `GuestLobby` and `Peer` are the three stages."""

    plan: Plan | None = None
    step: LinkState
    has_record = False
    knows_its_table = True  # by something better than a password, such as a key

    @property
    @abstractmethod
    def game(self) -> str:
        """The game's id."""

    def table_info(self) -> TableInfo | None:
        """What to tell a caller; None if we take no calls."""
        return None

    def has_seat(self, key: bytes) -> bool:
        """Whether this key is a seated player's. Those need no password."""
        return False

    def refusal(self, hello: Hello, name: str) -> Bye | None:
        """Why this caller may not come in; None if they may."""
        return None

    def trusts(self, welcome: Welcome) -> bool:
        """Whether to go on with a table that we dialled, now that it has proved its key."""
        return False

    def introduce(self, link: Link, name: str) -> str:
        """We are about to ask that table to let us in. Returns the name to give it."""
        return name

    @abstractmethod
    def role_of(self, link: Link) -> Role:
        """Who is at the other end of an open link."""

    def watching(self) -> tuple[str, ...]:
        """The names of all who watch this table."""
        return ()

    def absentees(self) -> tuple[str, ...]:
        """The names of the players who are still in the game, and whom no link leads to."""
        return ()

    @property
    def is_looking(self) -> bool:
        """Whether someone is missing, whom mDNS might find."""
        return False

    def addresses_to_dial(self) -> list[Address]:
        return []

    @abstractmethod
    def linked(self, link: Link) -> None:
        """A link has finished its handshake."""

    @abstractmethod
    def handle(self, link: Link, message: Message) -> None:
        """A message that `states.py` allows. Raise ProtocolError to close its link."""

    def unlinked(self, link: Link) -> None:  # noqa: B027
        """A link has closed, whether or not it ever opened."""

    def after_input(self) -> None:  # noqa: B027
        """Do whatever the last message, command or tick has made possible."""

    def send_owed(self, link: Link) -> None:  # noqa: B027
        """The link's socket has room: send what the other end lacks."""
