"""Notes: the signed statements that players make outside a game's record (its move log).

Only one player may write the record's next entry, but any player may sign a note at any time. A
note holds one *claim*, which is its content: `Here`, `Check`, `Leave` and so on. Every peer passes
notes on, and a newer note replaces the same player's older note of the same kind.

`Leave`, `Vote` and `Back` change nothing by themselves: they take effect when someone copies them
into the record, in a `Handover` or a `Concession` entry. A *takeover* is a `Handover` of votes,
after which a bot plays for an absent player. A record's *head* is the digest of its last entry.
"""

from dataclasses import dataclass
from typing import NamedTuple

from anthill.state import Phase
from net.errors import ProtocolError
from net.limits import MAX_ADDRESSES, MAX_NAME_LENGTH, MAX_WATCHERS
from net.protocol.record.header import GAME_ID
from net.protocol.wire import codec
from net.protocol.wire.address import Address
from net.protocol.wire.keys import Key, Signed

# An epoch is the stretch of a record between two takeovers. This type holds a record's latest ones,
# oldest first: the length at which each began, and its name, which is the head at that length.
Epochs = tuple[tuple[int, bytes], ...]
MAX_EPOCHS = 3  # `Record.epochs` says why that is enough
_EPOCH_NAME_BYTES = 32
_NOTE_CONTEXT = b"note"


def check_watchers(names: tuple[str, ...]) -> None:
    """Raise ValueError if a list of watchers' names is over the limits."""
    if len(names) > MAX_WATCHERS or any(len(name) > MAX_NAME_LENGTH for name in names):
        raise ValueError("too many watchers, or too long a name")


@dataclass(frozen=True, slots=True)
class Here:
    """A claim that gives a player's addresses, and the players and watchers connected to them."""

    addresses: tuple[Address, ...]
    neighbours: tuple[int, ...]
    watchers: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        check_watchers(self.watchers)
        if len(self.addresses) > MAX_ADDRESSES:
            raise ValueError("too many addresses")


@dataclass(frozen=True, slots=True)
class Check:
    """An acknowledgement: how many entries a player has saved, and their hashes after the last."""

    length: int
    epochs: Epochs
    head: bytes
    state_digest: bytes


@dataclass(frozen=True, slots=True)
class Leave:
    """A claim that a player is quitting, and a promise to sign no entry from index `length` on.

    If `concede` is true their seats are eliminated, and otherwise a bot plays them. If every player
    leaves, the last to concede still writes the closing entries: see `Gossip.caretaker`.
    """

    length: int
    epochs: Epochs
    concede: bool

    def __post_init__(self) -> None:
        # A larger note might not fit in the entry that has to hold it.
        has_bad_name = any(len(name) != _EPOCH_NAME_BYTES for _, name in self.epochs)
        if has_bad_name or len(self.epochs) > MAX_EPOCHS:
            raise ValueError("bad epochs")


@dataclass(frozen=True, slots=True)
class Vote:
    """A vote to let a bot play for the player `absent`.

    It is also a promise to refuse that player's own entry after `head`, should one turn up.
    """

    head: bytes
    absent: int


@dataclass(frozen=True, slots=True)
class Back:
    """A returning player's request for the seats that the entry at index `takeover` took over."""

    takeover: int


@dataclass(frozen=True, slots=True)
class PhaseTrace:
    """The end of one phase as one engine saw it: a short hash of each field of the state."""

    round: int
    seat: int | None
    phase: Phase
    fields: tuple[tuple[str, bytes], ...]


@dataclass(frozen=True, slots=True)
class Trace:
    """What the last of `length` entries did on a player's engine. It is sent when hashes differ."""

    length: int
    head: bytes
    steps: tuple[PhaseTrace, ...]


@dataclass(frozen=True, slots=True)
class Rematch:
    """An announcement that a player is opening the lobby of `game`, at their current address."""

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
        Trace: "Account",  # a released tag never changes
        Rematch: "Rematch",
    }
)


@dataclass(frozen=True, slots=True)
class Note:
    """A claim, with the player who makes it."""

    player: int
    # The higher serial is the newer note. Its first number is the author's incarnation, which grows
    # each time that a process takes their seat. The second counts the notes of that process.
    serial: tuple[int, int]
    claim: Claim


class SignedNote(NamedTuple):
    """A note in both of its forms: decoded, and as the bytes that its author signed."""

    note: Note
    signed: Signed


def sign_note(note: Note, key: Key, header_digest: bytes) -> SignedNote:
    """Sign a note for the game whose header has this digest."""
    return SignedNote(note, key.sign(codec.pack(note), _NOTE_CONTEXT + header_digest))


def open_note(signed: Signed, keys: tuple[bytes, ...], header_digest: bytes) -> Note:
    """Decode a note. Raise ProtocolError unless its player signed it for this game."""
    note: Note = codec.unpack(signed.body, Note)
    context = _NOTE_CONTEXT + header_digest
    if note.player >= len(keys) or not signed.is_by(keys[note.player], context):
        raise ProtocolError("a note is forged")
    return note
