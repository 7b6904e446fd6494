"""The messages that travel on a link, which is a connection between two processes.

They are not frozen dataclasses, because those take twice as long to import. The order of their
fields is part of the protocol.

The *caller* is the end that dialled, and the *listener* is the end that answered. A game's *record*
is its move log, made of a header and entries. A *note* is a statement that a player signs outside
the record.
"""

from dataclasses import dataclass
from enum import StrEnum

from anthill import __version__
from anthill.hashing import RULES_VERSION
from net.limits import MAX_CHAT_LENGTH, MAX_NAME_LENGTH
from net.protocol.record.dice import LINK_BYTES
from net.protocol.record.header import GAME_ID, MAX_SEATS, Header, Plan, Pledge
from net.protocol.record.notes import check_watchers
from net.protocol.wire import codec
from net.protocol.wire.address import Address
from net.protocol.wire.keys import KEY_BYTES, Signed
from net.text import make_printable

PROTOCOL_VERSION = 4
_MAX_RELEASE_LENGTH = 20
_MAX_NOTES = 32

# ---- Opening and closing a link. `handshake.py` shows the order.


@dataclass
class Greeting:
    """The first frame from both ends. Its shape never changes, so that any release can read it."""

    protocol: int = PROTOCOL_VERSION
    rules: int = RULES_VERSION
    release: str = __version__

    def __str__(self) -> str:
        release = make_printable(self.release[:_MAX_RELEASE_LENGTH])
        return f"Anthill {release} (protocol {self.protocol}, rules {self.rules})"


class Purpose(StrEnum):
    """What a caller wants from a table."""

    ASK = "ask"  # only wants the table's info, for a list
    PLAY = "play"
    WATCH = "watch"


@dataclass
class Hello:
    """The caller's first message: who they are, and what they want."""

    game: str  # the game's id, or "" for whichever table is at this address
    key: bytes
    nonce: bytes
    purpose: Purpose
    # Whether the caller has the game's record. If not, a table in play sends it the header.
    has_record: bool

    def __post_init__(self) -> None:
        if len(self.key) != KEY_BYTES:
            raise ValueError(f"a key has {KEY_BYTES} bytes")


@dataclass
class TableInfo:
    """The facts about a table that anyone may ask for, as a list of tables shows them."""

    game: str
    host: str  # the host's name
    seats: int  # the number of seats, taken or free
    taken: int  # the number of seats that are taken
    started: bool
    password: bool  # whether the table has a password

    def __post_init__(self) -> None:
        if not GAME_ID.fullmatch(self.game) or len(self.host) > MAX_NAME_LENGTH:
            raise ValueError("bad game id or name")


@dataclass
class Welcome:
    """The listener's answer to a `Hello`."""

    info: TableInfo
    key: bytes
    nonce: bytes
    salt: bytes  # empty unless the caller must show the password


@dataclass
class PasswordChallenge:
    """One side's SPAKE2 message. The table's comes with proof that it reached the same key."""

    message: bytes
    confirmation: bytes = b""


@dataclass
class Proof:
    """Proof that the sender holds the key that it named: a signature over the link's transcript."""

    signature: bytes
    password: bytes = b""  # a second signature, by the password's key, if the table asked for it
    # The caller's name. It is not in the `Hello`, so that only a proven table learns it.
    name: str = ""

    def __post_init__(self) -> None:
        if len(self.name) > MAX_NAME_LENGTH:
            raise ValueError(f"a name has {MAX_NAME_LENGTH} characters at most")


@dataclass
class Admitted:
    """The listener's last message of the handshake, which opens the link."""


class ByeKind(StrEnum):
    """Whether a caller whose link was closed should try again."""

    TEMPORARY = "passing"  # worth dialling again
    FINAL = "final"  # do not dial again
    PASSWORD = "password"  # dial again only with another password


@dataclass
class Bye:
    """The last message on a link, which says why it is being closed."""

    reason: str
    kind: ByeKind = ByeKind.TEMPORARY


@dataclass
class Ping:
    """A heartbeat, which shows that an idle link is still alive."""


# ---- In the lobby: Seating, then AskCommit, Commit, Propose, Pledge and Header to start


@dataclass(frozen=True)
class GuestAccess:
    """The port and host key of the SSH gateway on the host's machine."""

    port: int
    fingerprint: str


Wins = tuple[tuple[str, int], ...]  # each name's wins in the games that led to this rematch


@dataclass
class Seating:
    """The state of the lobby, which the host sends to everyone whenever it changes."""

    plan: Plan
    size: int  # the number of seats, taken or free
    absent: tuple[int, ...] = ()  # seats that are kept for players of the last game
    wins: Wins = ()
    guests: GuestAccess | None = None
    # The address at which the host is most likely to be reached.
    address: Address | None = None
    watchers: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not len(self.plan.seats) <= self.size <= MAX_SEATS or len(self.wins) > MAX_SEATS:
            raise ValueError("a table has four seats at most")
        check_watchers(self.watchers)


@dataclass
class AskCommit:
    """The host's request for a `Commit`, with which it begins to start the game."""

    # Numbers this attempt to start, so that late answers to a cancelled one can be ignored.
    attempt: int


@dataclass
class Commit:
    """A player's commitments to their randomness, which bind them without revealing it.

    `commitment` is the hash of their share of the seed. `chain_end` is the last hash of their first
    dice chain: see `record/dice.py`.
    """

    attempt: int
    commitment: bytes
    chain_end: bytes

    def __post_init__(self) -> None:
        if len(self.chain_end) != LINK_BYTES:
            raise ValueError(f"the end of a dice chain has {LINK_BYTES} bytes")


@dataclass
class Propose:
    """The encoded `Terms`, which the host asks each player to sign with a `Pledge`."""

    terms: bytes


# ---- In the game


@dataclass
class Have:
    """A request for every entry that the sender lacks, given its record's length and epoch.

    The epoch identifies the record's latest takeover, which may have replaced some entries. This
    message is the one way to catch up, for players and watchers alike.
    """

    length: int
    epoch: bytes


@dataclass
class Entries:
    """A run of consecutive entries of the record."""

    entries: tuple[Signed, ...]


@dataclass
class Notes:
    """A batch of signed notes, from any of the players."""

    notes: tuple[Signed, ...]

    def __post_init__(self) -> None:
        if len(self.notes) > _MAX_NOTES:
            raise ValueError("too many notes")


# ---- Anywhere


@dataclass
class Remark:
    """A line of chat and its author. It travels signed, in a `Chat`."""

    key: bytes
    name: str  # shown only if the author has no seat
    # Random bytes, so that the same text said twice is not dropped as a duplicate.
    nonce: bytes
    text: str

    def __post_init__(self) -> None:
        if len(self.text) > MAX_CHAT_LENGTH:
            raise ValueError(f"a chat line has {MAX_CHAT_LENGTH} characters at most")
        if len(self.name) > MAX_NAME_LENGTH:
            raise ValueError(f"a name has {MAX_NAME_LENGTH} characters at most")


@dataclass
class Chat:
    """A signed `Remark`, from its author or passed on by another node."""

    remark: Signed


Message = (
    Hello
    | Welcome
    | PasswordChallenge
    | Proof
    | Admitted
    | Bye
    | Ping
    | Seating
    | AskCommit
    | Commit
    | Propose
    | Pledge
    | Header
    | Have
    | Entries
    | Notes
    | Chat
)
codec.set_tags(
    {
        Hello: "Hello",
        Welcome: "Welcome",
        PasswordChallenge: "Knock",
        Proof: "Proof",
        Admitted: "Admitted",
        Bye: "Bye",
        Ping: "Ping",
        Seating: "Seating",
        AskCommit: "Draw",  # a released tag never changes
        Commit: "Commit",
        Propose: "Propose",
        Pledge: "Pledge",
        Header: "Header",
        Have: "Have",
        Entries: "Entries",
        Notes: "Notes",
        Chat: "Chat",
    }
)
