"""What travels on a link. Plain dataclasses: frozen ones take twice as long to import."""

from dataclasses import dataclass
from enum import StrEnum

from anthill import __version__
from anthill.hashing import RULES_VERSION
from net.limits import MAX_CHAT_LENGTH, MAX_NAME_LENGTH
from net.protocol.record.dice import LINK_BYTES
from net.protocol.record.header import GAME_ID, Header, Plan, Pledge
from net.protocol.record.notes import check_watchers
from net.protocol.wire import codec
from net.protocol.wire.address import Address
from net.protocol.wire.keys import Signed
from net.text import printable

PROTOCOL_VERSION = 4

# ---- Opening a link


@dataclass
class Greeting:
    """The first frame from both ends. Its shape never changes, so that any release can read it."""

    protocol: int = PROTOCOL_VERSION
    rules: int = RULES_VERSION
    release: str = __version__

    def __str__(self) -> str:
        return (
            f"Anthill {printable(self.release[:20])} (protocol {self.protocol}, rules {self.rules})"
        )


class Purpose(StrEnum):
    ASK = "ask"  # only wants the table's info, for a list
    PLAY = "play"
    WATCH = "watch"


@dataclass
class Hello:
    game: str  # or "" for whichever table is here
    key: bytes
    nonce: bytes
    purpose: Purpose
    has_record: bool

    def __post_init__(self) -> None:
        if len(self.key) != 32:
            raise ValueError("a key has 32 bytes")


@dataclass
class TableInfo:
    """All that a stranger may know of a table."""

    game: str
    host: str
    seats: int
    taken: int
    started: bool
    password: bool

    def __post_init__(self) -> None:
        if not GAME_ID.fullmatch(self.game) or len(self.host) > MAX_NAME_LENGTH:
            raise ValueError("bad game id or name")


@dataclass
class Welcome:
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
    """Signatures over the binding, the Hello and the Welcome: by our key, and the password's."""

    signature: bytes
    password: bytes = b""
    name: str = ""  # the caller's, which waits until the table has proved itself

    def __post_init__(self) -> None:
        if len(self.name) > MAX_NAME_LENGTH:
            raise ValueError(f"a name has {MAX_NAME_LENGTH} characters at most")


@dataclass
class Admitted:
    pass


class ByeKind(StrEnum):
    TEMPORARY = "passing"  # worth dialling again
    FINAL = "final"
    PASSWORD = "password"


@dataclass
class Bye:
    reason: str
    kind: ByeKind = ByeKind.TEMPORARY


@dataclass
class Ping:
    pass


# ---- In the lobby: Seating, then AskCommit, Commit, Propose, Pledge and Header to start


@dataclass(frozen=True)
class GuestAccess:
    """How guests reach the host's machine over SSH."""

    port: int
    fingerprint: str


Wins = tuple[tuple[str, int], ...]  # each name's wins in the games that led to this rematch


@dataclass
class Seating:
    plan: Plan
    size: int
    absent: tuple[int, ...] = ()  # seats that are kept for players of the last game
    wins: Wins = ()
    guests: GuestAccess | None = None
    address: Address | None = None  # the host's likeliest
    watchers: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not len(self.plan.seats) <= self.size <= 4 or len(self.wins) > 4:
            raise ValueError("a table has four seats at most")
        check_watchers(self.watchers)


@dataclass
class AskCommit:
    attempt: int


@dataclass
class Commit:
    """A player's commitments: to a share of the seed, and to their first dice chain."""

    attempt: int
    commitment: bytes
    chain_end: bytes

    def __post_init__(self) -> None:
        if len(self.chain_end) != LINK_BYTES:
            raise ValueError(f"the end of a dice chain has {LINK_BYTES} bytes")


@dataclass
class Propose:
    terms: bytes


# ---- In the game


@dataclass
class Have:
    """Send me what follows. The one way to catch up, for players and watchers alike."""

    length: int
    epoch: bytes


@dataclass
class Entries:
    entries: tuple[Signed, ...]


@dataclass
class Notes:
    notes: tuple[Signed, ...]

    def __post_init__(self) -> None:
        if len(self.notes) > 32:
            raise ValueError("too many notes")


# ---- Anywhere


@dataclass
class Remark:
    key: bytes
    name: str
    nonce: bytes
    text: str

    def __post_init__(self) -> None:
        if len(self.text) > MAX_CHAT_LENGTH:
            raise ValueError(f"a chat line has {MAX_CHAT_LENGTH} characters at most")
        if len(self.name) > MAX_NAME_LENGTH:
            raise ValueError(f"a name has {MAX_NAME_LENGTH} characters at most")


@dataclass
class Chat:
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
        AskCommit: "Draw",  # as it was released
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
