"""Notes: what a player says out of turn.

A note is signed, and passed on by every peer. Of one player's notes of one kind, only the
latest counts. `Leave`, `Vote` and `Back` take effect when a `Handover` brings them into the record.
"""

from dataclasses import dataclass

from anthill.state import Phase
from net.errors import RefusedError
from net.limits import ADDRESSES
from net.protocol.record.header import GAME_ID
from net.protocol.wire import codec as wire
from net.protocol.wire.keys import Signed
from net.text import printable


@dataclass(frozen=True, slots=True)
class Address:
    host: str
    port: int

    def __post_init__(self) -> None:
        if not 0 < self.port < 65536 or not 0 < len(self.host) <= 255:
            raise ValueError("bad address")

    def __str__(self) -> str:
        host = printable(self.host)
        return f"[{host}]:{self.port}" if ":" in host else f"{host}:{self.port}"


@dataclass(frozen=True, slots=True)
class Here:
    """Where I listen, and which players I have links to."""

    addresses: tuple[Address, ...]
    near: tuple[int, ...]

    def __post_init__(self) -> None:
        if len(self.addresses) > ADDRESSES:
            raise ValueError("too many addresses")


# A record's latest eras, oldest first: the length at which each began, and its name.
Eras = tuple[tuple[int, bytes], ...]


@dataclass(frozen=True, slots=True)
class Check:
    """I have saved this many entries, and these are my engine's hashes after the last."""

    length: int
    eras: Eras
    head: bytes
    tally: bytes


@dataclass(frozen=True, slots=True)
class Leave:
    """I sign no entry from index `length` on. A bot plays my seat, or concedes it."""

    length: int
    eras: Eras
    concede: bool

    def __post_init__(self) -> None:
        if len(self.eras) > 3 or any(len(name) != 32 for _, name in self.eras):
            raise ValueError("bad eras")  # or it might not fit in the handover


@dataclass(frozen=True, slots=True)
class Vote:
    """Let a bot stand in for `absent`. I will not take their entry that follows `head`."""

    head: bytes
    absent: int


@dataclass(frozen=True, slots=True)
class Back:
    """Undo the takeover at this index: I am here."""

    takeover: int


@dataclass(frozen=True, slots=True)
class Step:
    """One phase as my engine saw it: a short hash of each field of the state."""

    round: int
    seat: int | None
    phase: Phase
    fields: tuple[tuple[str, bytes], ...]


@dataclass(frozen=True, slots=True)
class Account:
    """Our hashes differ. I have replayed my record, and this is what its last entry did."""

    length: int
    head: bytes
    steps: tuple[Step, ...]


@dataclass(frozen=True, slots=True)
class Rematch:
    """I am opening a new lobby where this table listened."""

    game: str

    def __post_init__(self) -> None:
        if not GAME_ID.fullmatch(self.game):
            raise ValueError("bad game id")


Claim = Here | Check | Leave | Vote | Back | Account | Rematch
wire.set_tags(
    {
        Here: "Here",
        Check: "Check",
        Leave: "Leave",
        Vote: "Vote",
        Back: "Back",
        Account: "Account",
        Rematch: "Rematch",
    }
)


@dataclass(frozen=True, slots=True)
class Note:
    player: int
    serial: tuple[int, int]  # grows with each restart, then with each note
    claim: Claim


def open_note(signed: Signed, keys: tuple[bytes, ...], game: bytes) -> Note:
    note: Note = wire.unpack(signed.body, Note)
    if note.player >= len(keys) or not signed.is_by(keys[note.player], b"note" + game):
        raise RefusedError("a note is forged")
    return note
