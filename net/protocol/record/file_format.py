"""A record as bytes on disk. The file only ever grows, so a crash can tear nothing but its tail."""

import struct
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from net.errors import BadFileError, ProtocolError
from net.limits import MAX_FRAME_BYTES
from net.protocol.record.chain import Record, SignedEntry
from net.protocol.record.header import Header
from net.protocol.record.notes import open_note
from net.protocol.wire import codec
from net.protocol.wire.keys import Signed

# 2 added `TakeBack` and `Settled`. In 3, a copy names all its originals. 4 added `Concession` and
# `Forfeit`.
FORMAT_VERSION = 4
_FIRST_WITNESSED_FORMAT = 4
_MAGIC = b"ANTHILL\n"
PREAMBLE = _MAGIC + FORMAT_VERSION.to_bytes(2)
# The length has a checksum of its own, or a damaged length would pass for a torn tail.
_FRAME = struct.Struct(">III")


@dataclass(frozen=True, slots=True)
class Opening:
    header: Header
    owner: bytes  # the public key of whoever keeps this file


@dataclass(frozen=True, slots=True)
class Written:
    entry: Signed


@dataclass(frozen=True, slots=True)
class Promised:
    """A note that must outlive a crash: the owner's vote, or anyone's leaving."""

    note: Signed


@dataclass(frozen=True, slots=True)
class Rewound:
    """Forget the entries from this index on: they reached no other player."""

    length: int


@dataclass(frozen=True, slots=True)
class Settled:
    """The game has ended, and two players hold its last entry, so no takeover can undo that."""


@dataclass(frozen=True, slots=True)
class Witnessed:
    """The game has ended for the other players too, so every hand may be shown."""


Item = Opening | Written | Promised | Rewound | Settled | Witnessed
codec.set_tags(
    {
        Opening: "Opening",
        Written: "Written",
        Promised: "Promised",
        Rewound: "Rewound",
        Settled: "Settled",
        Witnessed: "Witnessed",
    }
)


class SavedRecord(NamedTuple):
    record: Record
    owner: bytes
    promises: list[Signed]
    whole: bytes  # the file in today's format, without its torn tail if it has one
    torn: bool
    settled: bool
    witnessed: bool = False  # see `witness.py`

    @property
    def player(self) -> int | None:
        keys = self.record.terms.keys
        return keys.index(self.owner) if self.owner in keys else None

    @property
    def hands_open(self) -> bool:
        """The game has ended, and nobody is playing on who might not know that."""
        return self.witnessed or (self.record.is_local and bool(self.record.state.winners))

    @property
    def open_seats(self) -> list[int]:
        """The seats whose hands a replay shows."""
        if self.hands_open:
            return list(range(len(self.record.plan.seats)))
        return self.record.seats_of(self.player)


def frames(items: Sequence[Item]) -> bytes:
    framed = [PREAMBLE] if isinstance(items[0], Opening) else []
    for item in items:
        body = codec.pack(item, Item)
        size = len(body)
        framed += [_FRAME.pack(size, zlib.crc32(size.to_bytes(4)), zlib.crc32(body)), body]
    return b"".join(framed)


def _version_of(data: bytes) -> int:
    return int.from_bytes(data[len(_MAGIC) : len(PREAMBLE)])


def _items(data: bytes) -> Iterator[tuple[Item, int]]:
    """Each whole item, and the offset after it."""
    if not data.startswith(_MAGIC) or len(data) < len(PREAMBLE):
        raise BadFileError("it is not an Anthill record")
    version = _version_of(data)
    if not 1 <= version <= FORMAT_VERSION:
        raise BadFileError(
            f"it has format {version}, from a newer release; this one reads format {FORMAT_VERSION}"
            if version
            else "it is not an Anthill record"
        )
    start, entries = len(PREAMBLE), 0
    written = len(data.rstrip(b"\0"))  # a power cut can leave zeros where data was promised
    while start + _FRAME.size <= written:
        size, size_sum, body_sum = _FRAME.unpack_from(data, start)
        end = start + _FRAME.size + size
        place = f"it is altered at byte {start}, after {entries} entries"
        if zlib.crc32(size.to_bytes(4)) != size_sum or size > MAX_FRAME_BYTES:
            raise BadFileError(place)
        body = data[start + _FRAME.size : end]
        if end > len(data) or zlib.crc32(body) != body_sum:
            if end >= written:
                return
            raise BadFileError(place)
        try:
            item = codec.unpack(body, Item)
        except ProtocolError as error:
            raise BadFileError(f"{place}: {error}") from None
        if isinstance(item, Written):
            entries += 1
        yield item, end
        start = end


def parse(data: bytes) -> SavedRecord:
    """Check a whole file: checksums, signatures, hashes and rules."""
    try:
        return _parse(data)
    except ProtocolError as error:  # what a peer may not send, a file may not hold
        raise BadFileError(str(error)) from None


def _parse(data: bytes) -> SavedRecord:
    items = _items(data)
    opening, whole = next(items, (None, 0))
    if not isinstance(opening, Opening):
        raise BadFileError("it has no header")
    record = Record(opening.header)
    signed_entries: list[SignedEntry] = []
    promises = []
    settled = False
    witnessed = False
    for item, end in items:
        whole = end
        match item:
            case Written():
                signed_entries.append(SignedEntry.open(item.entry))
            case Rewound():
                del signed_entries[item.length :]
                witnessed = False
            case Promised():
                open_note(item.note, record.terms.keys, record.digest)
                promises.append(item.note)
            case Settled():
                settled = True
            case Witnessed():
                witnessed = True
            case Opening():
                raise BadFileError("it has two headers")
    if (forged := record.first_forged(signed_entries)) is not None:
        raise BadFileError(f"it is altered at entry {forged + 1}: the signature is wrong")
    for signed_entry in signed_entries:
        try:
            record.add(signed_entry)
        except ProtocolError as error:
            place = f"entry {record.length + 1}, in round {record.state.round}"
            raise BadFileError(f"it fails at {place}: {error}") from None
    upgraded = PREAMBLE + data[len(PREAMBLE) : whole]
    if _version_of(data) < _FIRST_WITNESSED_FORMAT and record.state.winners:
        witnessed = True  # its hands have been open since it ended
        upgraded += frames([Witnessed()])
    return SavedRecord(
        record=record,
        owner=opening.owner,
        promises=promises,
        whole=upgraded,
        torn=whole < len(data),
        settled=settled,
        witnessed=witnessed and bool(record.state.winners),
    )


def opening_of(data: bytes) -> Opening:
    """The first item alone, for listing games without replaying them."""
    opening, _ = next(_items(data), (None, 0))
    if not isinstance(opening, Opening):
        raise BadFileError("it has no header")
    return opening
