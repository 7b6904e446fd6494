"""Notes: what a player tells the others when it is not their turn to write an entry.

A note is signed, and every peer passes it on. A newer note replaces the same player's older note
of the same kind. `Leave`, `Vote` and `Back` change nothing by themselves: they take effect when
someone copies them into the record, in a `Handover` or a `Concession` entry.
"""

from dataclasses import dataclass

from anthill.state import Phase
from net.errors import ProtocolError
from net.limits import MAX_ADDRESSES, MAX_NAME_LENGTH, MAX_WATCHERS
from net.protocol.record.header import GAME_ID
from net.protocol.wire import codec
from net.protocol.wire.address import Address
from net.protocol.wire.keys import Signed


def check_watchers(names: tuple[str, ...]) -> None:
    if len(names) > MAX_WATCHERS or any(len(name) > MAX_NAME_LENGTH for name in names):
        raise ValueError("too many watchers, or too long a name")


@dataclass(frozen=True, slots=True)
class Here:
    """Where I listen, which players I have links to, and who watches through me."""

    addresses: tuple[Address, ...]
    neighbours: tuple[int, ...]
    watchers: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        check_watchers(self.watchers)
        if len(self.addresses) > MAX_ADDRESSES:
            raise ValueError("too many addresses")


# An epoch is the stretch of a record between two takeovers. These are a record's latest, oldest
# first: the length at which each began, and the digest of the entry that began it.
Epochs = tuple[tuple[int, bytes], ...]


@dataclass(frozen=True, slots=True)
class Check:
    """I have saved this many entries, and these are my engine's hashes after the last."""

    length: int
    epochs: Epochs
    head: bytes
    state_digest: bytes


@dataclass(frozen=True, slots=True)
class Leave:
    """I sign no entry from index `length` on. A bot plays my seats, or else I concede them.

    The promise lapses for a conceder who turns out to be the last player: see `Gossip.caretaker`.
    """

    length: int
    epochs: Epochs
    concede: bool

    def __post_init__(self) -> None:
        if len(self.epochs) > 3 or any(len(name) != 32 for _, name in self.epochs):
            raise ValueError("bad epochs")  # or it might not fit in the handover


@dataclass(frozen=True, slots=True)
class Vote:
    """Let a bot stand in for `absent`. If their own entry after `head` turns up, I refuse it."""

    head: bytes
    absent: int


@dataclass(frozen=True, slots=True)
class Back:
    """I have returned: give me back the seat that was taken over at this index."""

    takeover: int


@dataclass(frozen=True, slots=True)
class PhaseTrace:
    """One phase as my engine saw it: a short hash of each field of the state."""

    round: int
    seat: int | None
    phase: Phase
    fields: tuple[tuple[str, bytes], ...]


@dataclass(frozen=True, slots=True)
class Trace:
    """Our hashes differ. I have replayed my record, and this is what its last entry did."""

    length: int
    head: bytes
    steps: tuple[PhaseTrace, ...]


@dataclass(frozen=True, slots=True)
class Rematch:
    """I am opening a new lobby where this table listened."""

    game: str

    def __post_init__(self) -> None:
        if not GAME_ID.fullmatch(self.game):
            raise ValueError("bad game id")


Claim = Here | Check | Leave | Vote | Back | Trace | Rematch
codec.set_tags(
    {
        Here: "Here",
        Check: "Check",
        Leave: "Leave",
        Vote: "Vote",
        Back: "Back",
        Trace: "Account",  # as it was released
        Rematch: "Rematch",
    }
)


@dataclass(frozen=True, slots=True)
class Note:
    player: int
    serial: tuple[int, int]  # which is newer: by the author's incarnation, then by its count
    claim: Claim


def open_note(signed: Signed, keys: tuple[bytes, ...], header_digest: bytes) -> Note:
    note: Note = codec.unpack(signed.body, Note)
    if note.player >= len(keys) or not signed.is_by(keys[note.player], b"note" + header_digest):
        raise ProtocolError("a note is forged")
    return note
