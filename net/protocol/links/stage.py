"""The interfaces that a `Node` is given: its stage, and the storage for its player's game.

A *node* owns one process's *links*, which are its connections to other processes. Its *stage* is
the object that runs the lobby or the game. A *record* is a game's move log. "We" are this process.
"""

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
    """The place where one seat's record is saved: a folder, or in the simulation, memory.

    The real one is `net.storage.seat.SeatFolder`. It raises TableError when it cannot save.
    """

    incarnation: int  # grows each time that a process takes the seat

    def append(self, items: Sequence[Item]) -> None:
        """Save items, and return only once they would survive a power cut."""

    def give_way(self, incarnation: int) -> NoReturn:
        """Raise SeatTakenError, because a process of this later incarnation has taken the seat."""


class SeatStore(Protocol):
    """A factory for the storage of new seats."""

    def new_seat(self, game: str, key: Key) -> SeatStorage:
        """Save the key, and return the storage for this game's record."""


class Stage(ABC):
    """What a node is doing: `HostLobby`, `GuestLobby` or `Peer`.

    The node asks its stage whom to let in and whom to trust, and then passes it their messages.
    """

    plan: Plan | None = None  # None until a table has shown us its plan
    link_state: LinkState  # decides which messages the open links may send
    # Whether we have the game's record. If not, a table in play sends us its header when we call.
    has_record = False
    # Whether we can recognise our table without a password, as by its key. If not, and we have a
    # password, a table that asks for none may be false.
    knows_its_table = True

    @property
    @abstractmethod
    def game(self) -> str:
        """The game's id."""

    # ---- When someone calls us

    def table_info(self) -> TableInfo | None:
        """Return what to tell a caller about the table, or None if we take no calls."""
        return None

    def has_seat(self, key: bytes) -> bool:
        """Tell whether this key is a seated player's. Those need no password."""
        return False

    def refusal_for(self, hello: Hello, name: str) -> Bye | None:
        """Return the `Bye` that turns this caller away, or None if they may come in."""
        return None

    # ---- When we call someone

    @property
    def is_looking(self) -> bool:
        """Whether to keep searching by mDNS, because the table or a player cannot be reached."""
        return False

    def addresses_to_dial(self) -> list[Address]:
        """Return the addresses that the driver should try to connect to now."""
        return []

    def trusts(self, welcome: Welcome) -> bool:
        """Tell whether to go on with a table that we dialled, now that it has proved its key."""
        return False

    def introduce(self, link: Link, name: str) -> str:
        """Return the name to give a table. It is called just before we ask to be admitted."""
        return name

    # ---- Who is at the table

    @abstractmethod
    def role_of(self, link: Link) -> Role:
        """Return the role of whoever is at the other end of an open link."""

    def watching(self) -> tuple[str, ...]:
        """Return the names of all who watch this table, through any node."""
        return ()

    def absent_names(self) -> tuple[str, ...]:
        """Return the names of the players who are still in the game, and whom no link leads to."""
        return ()

    # ---- Events

    @abstractmethod
    def on_link_opened(self, link: Link) -> None:
        """React to a link that has finished its handshake."""

    def on_link_closed(self, link: Link) -> None:  # noqa: B027
        """React to a link that has closed, whether or not it ever opened."""

    @abstractmethod
    def handle(self, link: Link, message: Message) -> None:
        """Act on a message that `states.py` allows. Raise ProtocolError to close its link."""

    def after_input(self) -> None:  # noqa: B027
        """Do whatever the last message, command or tick has made possible."""

    def send_owed(self, link: Link) -> None:  # noqa: B027
        """Queue what the other end of a link lacks, now that its socket has room."""
