"""A record as bytes on disk. The file only ever grows, so a crash can tear nothing but its tail."""

import struct
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from net.errors import RefusedError
from net.limits import FRAME_BYTES
from net.protocol.record.chain import Line, Record
from net.protocol.record.header import Header
from net.protocol.record.notes import open_note
from net.protocol.wire import codec as wire
from net.protocol.wire.keys import Signed

FORMAT_VERSION = 1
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


Item = Opening | Written | Promised | Rewound
wire.set_tags(
    {
        Opening: "Opening",
        Written: "Written",
        Promised: "Promised",
        Rewound: "Rewound",
    }
)


class Saved(NamedTuple):
    record: Record
    owner: bytes
    promises: list[Signed]
    whole: int  # bytes before the torn tail, if there is one
    torn: bool

    @property
    def player(self) -> int | None:
        keys = self.record.terms.keys
        return keys.index(self.owner) if self.owner in keys else None

    @property
    def open_seats(self) -> list[int]:
        """Whose hands a replay shows: all once the game is over, and until then its owner's."""
        record = self.record
        everyone = list(range(len(record.plan.seats)))
        return everyone if record.state.winners else record.seats_of(self.player)


def frames(items: Sequence[Item]) -> bytes:
    framed = [PREAMBLE] if isinstance(items[0], Opening) else []
    for item in items:
        body = wire.pack(item, Item)
        size = len(body)
        framed += [_FRAME.pack(size, zlib.crc32(size.to_bytes(4)), zlib.crc32(body)), body]
    return b"".join(framed)


def _items(data: bytes) -> Iterator[tuple[Item, int]]:
    """Each whole item, and the offset after it."""
    if not data.startswith(_MAGIC) or len(data) < len(PREAMBLE):
        raise RefusedError("it is not an Anthill record")
    version = int.from_bytes(data[len(_MAGIC) : len(PREAMBLE)])
    if version != FORMAT_VERSION:
        raise RefusedError(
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
        if zlib.crc32(size.to_bytes(4)) != size_sum or size > FRAME_BYTES:
            raise RefusedError(place)
        body = data[start + _FRAME.size : end]
        if end > len(data) or zlib.crc32(body) != body_sum:
            if end >= written:
                return
            raise RefusedError(place)
        try:
            item = wire.unpack(body, Item)
        except RefusedError as error:
            raise RefusedError(f"{place}: {error}") from None
        entries += isinstance(item, Written)
        yield item, end
        start = end


def parse(data: bytes) -> Saved:
    """Check a whole file: checksums, signatures, hashes and rules."""
    items = _items(data)
    opening, whole = next(items, (None, 0))
    if not isinstance(opening, Opening):
        raise RefusedError("it has no header")
    record = Record(opening.header)
    lines: list[Line] = []
    promises = []
    for item, end in items:
        whole = end
        match item:
            case Written():
                lines.append(Line.open(item.entry))
            case Rewound():
                del lines[item.length :]
            case Promised():
                open_note(item.note, record.terms.keys, record.digest)
                promises.append(item.note)
            case Opening():
                raise RefusedError("it has two headers")
    if (forged := record.first_forged(lines)) is not None:
        raise RefusedError(f"it is altered at entry {forged + 1}: the signature is wrong")
    for line in lines:
        try:
            record.add(line)
        except RefusedError as error:
            place = f"entry {record.length + 1}, in round {record.state.round}"
            raise RefusedError(f"it fails at {place}: {error}") from None
    return Saved(record, opening.owner, promises, whole, whole < len(data))


def opening_of(data: bytes) -> Opening:
    """The first item alone, for listing games without replaying them."""
    opening, _ = next(_items(data), (None, 0))
    if not isinstance(opening, Opening):
        raise RefusedError("it has no header")
    return opening
