"""The messages between the referee and the club's other processes, sent over a Unix socket.

The referee runs in the club's own process, and tracks every game and connected member. Both ends
always run the same code, so these classes are not a stored or released format.
"""

import asyncio
import socket
import sys
from contextlib import chdir
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Any, get_args

from net.club.position import Position
from net.lan.browser import Listing
from net.lan.unix_sockets import CLUB
from net.protocol.links.messages import TableInfo
from net.protocol.wire import codec
from net.protocol.wire.address import Address
from net.protocol.wire.keys import Signed

_SOCKET_NAME = "referee.socket"
_LENGTH_PREFIX_BYTES = 4


@dataclass(frozen=True, slots=True)
class ClubTable:
    """A table that other members can join or watch."""

    game: str
    names: tuple[str, ...]  # the name in each seat, the host's first
    size: int  # how many seats the table has room for
    preset: str
    round: int  # 0 in the lobby
    locked: bool  # the table has a password
    port: int  # the number of a member at the table, which also names their Unix socket
    kept_for: tuple[str, ...] = ()  # at a rematch, the players who have not come yet

    def has_seat_for(self, name: str) -> bool:
        """Return whether this is a lobby with a free seat, or with one reserved for `name`."""
        return not self.round and (len(self.names) < self.size or name in self.kept_for)

    @property
    def listing(self) -> Listing:
        """This table in the form that `Launcher.join` takes."""
        info = TableInfo(
            game=self.game,
            host=self.names[0],
            seats=self.size,
            taken=len(self.names) - len(self.kept_for),
            started=bool(self.round),
            password=self.locked,
        )
        return Listing(info, Address(CLUB, self.port))


@dataclass(frozen=True, slots=True)
class Visitor:
    """A member who is connected."""

    number: int
    name: str
    doing: str  # a phrase to show, such as "playing" or "watching"
    table: ClubTable | None = None  # their table, if other members can join or watch it
    game: str = ""  # the id of the game or the lobby that they have open, if any


class GameState(Enum):
    """How a game stands for one of its members, the most urgent first."""

    YOUR_MOVE = auto()
    ENDED = auto()
    CLAIMABLE = auto()  # the awaited rival's time is up, so the member may have them conceded
    WAITING = auto()


@dataclass(frozen=True, slots=True)
class MyGame:
    """One of a member's games whose end they have not seen."""

    game: str
    folder: str  # the path of their seat's folder
    rivals: tuple[str, ...]
    state: GameState
    awaited: str  # the name of the member whom it waits for
    minutes_left: int  # the time until the awaited member's deadline
    unread_lines: int = 0  # the lines of chat that wait for the member at its table


@dataclass(frozen=True, slots=True)
class MyChallenge:
    """A challenge that a member has sent or received."""

    game: str  # the id that its game will have
    challenger: str
    rivals: tuple[str, ...]  # the names of the others, the challenger's first
    unanswered: tuple[str, ...]  # the names of those who have yet to accept
    needs_my_answer: bool
    preset: str
    days_per_move: int
    rematch_of: str  # the id of the game that it would repeat, or empty
    minutes_left: int  # the time until it expires


@dataclass(frozen=True, slots=True)
class ListedGame:
    """A game between members, as every member's hall lists it."""

    game: str
    names: tuple[str, ...]
    preset: str
    round: int
    locked: bool  # its table has a password
    # For each seat, how many did better. It is None until the end, and empty if the game is void.
    places: tuple[int, ...] | None


@dataclass(frozen=True, slots=True)
class HallLine:
    """A line of the hall's chat."""

    number: int  # greater for a later line
    name: str  # the speaker's; empty for a line from the club to this member
    text: str
    said_at: float  # in seconds since 1970


@dataclass(frozen=True, slots=True)
class KeptLine:
    """A line of chat that was said at a table while the member was away."""

    seat: int  # the speaker's
    text: str


# ---- To the referee. Each is answered with a `Reply`, in order.


@dataclass(frozen=True, slots=True)
class Show:
    """Tell the other members what this member is doing. It is a member's first message."""

    visitor: Visitor


@dataclass(frozen=True, slots=True)
class SitDown:
    """The member is about to open this game, so the club must stop acting for them in it."""

    game: str


@dataclass(frozen=True, slots=True)
class StandUp:
    """The member has closed this game's table."""

    game: str


@dataclass(frozen=True, slots=True)
class Moved:
    """The member has saved a change to this game, which now stands at `position`."""

    game: str
    position: Position


@dataclass(frozen=True, slots=True)
class Claim:
    """Concede for the member whom this game waits for, if their time is up."""

    game: str


@dataclass(frozen=True, slots=True)
class Resign:
    """Concede this game for the member, who is not at its table."""

    game: str


@dataclass(frozen=True, slots=True)
class SawEnd:
    """The member has seen how this game ended."""

    game: str


@dataclass(frozen=True, slots=True)
class SetKey:
    """Let this SSH key in as the member, or stop doing so."""

    fingerprint: str
    enrolled: bool


@dataclass(frozen=True, slots=True)
class SetStandingOrders:
    """Have the club answer attacks and offers while the member is away, or have them wait."""

    enabled: bool


@dataclass(frozen=True, slots=True)
class SendChallenge:
    """Invite the members who have these names to a slow game."""

    names: tuple[str, ...]
    preset: str
    days_per_move: int


@dataclass(frozen=True, slots=True)
class OfferRematch:
    """Challenge a finished game's members to another, or accept if one of them has done so."""

    game: str


@dataclass(frozen=True, slots=True)
class AcceptChallenge:
    """Accept the challenge whose game would have this id."""

    game: str


@dataclass(frozen=True, slots=True)
class CallOffChallenge:
    """Decline the challenge whose game would have this id, or withdraw from it."""

    game: str


@dataclass(frozen=True, slots=True)
class Say:
    """Add a line to the hall's chat."""

    text: str


@dataclass(frozen=True, slots=True)
class KeepLine:
    """Keep a line that the member said at a table for the players who missed it."""

    game: str
    text: str
    seats: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class MembersChanged:
    """From an operator's command: a member was removed or renamed, or has a new code."""


Request = (
    Show
    | SitDown
    | StandUp
    | Moved
    | Claim
    | Resign
    | SawEnd
    | SetKey
    | SetStandingOrders
    | SendChallenge
    | OfferRematch
    | AcceptChallenge
    | CallOffChallenge
    | Say
    | KeepLine
    | MembersChanged
)


# ---- From the referee


@dataclass(frozen=True, slots=True)
class Reply:
    """The request is done, unless there is a refusal."""

    refusal: str = ""


@dataclass(frozen=True, slots=True)
class Visitors:
    """Everyone who is connected."""

    visitors: tuple[Visitor, ...]


@dataclass(frozen=True, slots=True)
class MyGames:
    """The member's games, the most urgent first, and their challenges."""

    games: tuple[MyGame, ...]
    challenges: tuple[MyChallenge, ...]


@dataclass(frozen=True, slots=True)
class ClubGames:
    """The club's newest games in progress, and then its latest results."""

    games: tuple[ListedGame, ...]


@dataclass(frozen=True, slots=True)
class HallChat:
    """The recent lines of the hall's chat, the oldest first."""

    lines: tuple[HallLine, ...]


@dataclass(frozen=True, slots=True)
class News:
    """A sentence to bring to the member's notice, wherever in the club they are."""

    text: str
    is_listed: bool = False  # the hall shows it too, as an entry or as a line of chat
    rings: bool = False  # it deserves the bell


@dataclass(frozen=True, slots=True)
class KeptChat:
    """The lines that the member missed at a table which they now have open."""

    game: str
    lines: tuple[KeptLine, ...]


@dataclass(frozen=True, slots=True)
class CatchUp:
    """Tells a member's table where to find the moves and votes of the game's absent players."""

    game: str
    records: tuple[str, ...]  # the paths of the players' copies of the game's record
    notes: tuple[Signed, ...]  # statements, such as votes, that the club signed for absent players
    members: tuple[int, ...]  # the members who have seats, to whom the table may connect


@dataclass(frozen=True, slots=True)
class Stopped:
    """The member's table cannot go on, because of what the club has done."""

    game: str
    reason: str


TableUpdate = CatchUp | KeptChat | Stopped
Update = Reply | Visitors | MyGames | ClubGames | HallChat | News | TableUpdate

codec.set_tags({kind: kind.__name__ for kind in get_args(Request) + get_args(Update)})


def frame(message: Request | Update, shape: Any) -> bytes:
    """Encode a message, prefixed by its length. `shape` is `Request` or `Update`."""
    body = codec.pack(message, shape)
    return len(body).to_bytes(_LENGTH_PREFIX_BYTES) + body


async def receive(reader: asyncio.StreamReader, shape: Any) -> Any:
    """Read one message. Raises EOFError or OSError once the other end has gone."""
    size = int.from_bytes(await reader.readexactly(_LENGTH_PREFIX_BYTES))
    return codec.unpack(await reader.readexactly(size), shape)


def referee_socket(folder: Path, *, listen: bool) -> socket.socket:
    """Bind the referee's socket in this folder, or connect to it."""
    if sys.platform == "win32":
        raise OSError("Windows has no clubs")
    unix_socket = socket.socket(socket.AF_UNIX)
    try:
        with chdir(folder):  # a socket's whole path must fit in about 100 bytes
            if listen:
                unix_socket.bind(_SOCKET_NAME)
            else:
                unix_socket.connect(_SOCKET_NAME)
    except OSError:
        unix_socket.close()
        raise
    return unix_socket
