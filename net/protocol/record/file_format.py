"""The format of a record file: a preamble, and then a sequence of checksummed items.

A *record* is a game's move log. Its file holds the header and the entries, and also a few facts
that must survive a restart, such as the owner's votes.

The file only ever grows, so a crash can damage nothing but its last item. Such a file is *torn*,
and opens without that item. Damage anywhere else is refused. `old_formats.py` says how earlier
formats differ.
"""

import struct
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from net.errors import BadFileError, ProtocolError
from net.limits import MAX_FRAME_BYTES
from net.protocol.record import old_formats
from net.protocol.record.chain import Record
from net.protocol.record.entry import SignedEntry
from net.protocol.record.header import Header
from net.protocol.record.notes import open_note
from net.protocol.wire import codec
from net.protocol.wire.keys import Signed

FORMAT_VERSION = 4
_MAGIC = b"ANTHILL\n"
PREAMBLE = _MAGIC + FORMAT_VERSION.to_bytes(2)
# Before each item come its size, the size's checksum, and the item's checksum. The size has a
# checksum of its own, or a damaged size would pass for a torn tail.
_ITEM_PREFIX = struct.Struct(">III")


@dataclass(frozen=True, slots=True)
class Opening:
    """The first item of every file: the game's header, and whose file this is."""

    header: Header
    owner: bytes  # a public key


@dataclass(frozen=True, slots=True)
class Written:
    """An item that holds the record's next entry."""

    entry: Signed


@dataclass(frozen=True, slots=True)
class Promised:
    """An item that holds a note which must outlive a crash: the owner's `Vote`, or any `Leave`.

    A note is a statement that a player signs outside the record. These two kinds restrict which
    entries their author may later accept or sign.
    """

    note: Signed


@dataclass(frozen=True, slots=True)
class Rewound:
    """An item that cancels the entries from index `length` on. They reached no other player."""

    length: int


@dataclass(frozen=True, slots=True)
class Settled:
    """An item that marks the game's result as final, because two players hold the last entry.

    Until then, a takeover (a vote to go on without an absent player) could replace that entry.
    """


@dataclass(frozen=True, slots=True)
class Witnessed:
    """An item that says that every hand may be shown, since nobody can still be playing.

    `witness.py` has the rule.
    """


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
    """The contents of a record file, checked and replayed."""

    record: Record
    owner: bytes  # the public key of the player or watcher who saved the file
    promises: list[Signed]  # the notes of its `Promised` items
    whole: bytes  # the file in the current format, without its torn tail if it has one
    torn: bool  # the file's last item was incomplete
    settled: bool  # the result is final: see `Settled`
    witnessed: bool = False  # every hand may be shown: see `Witnessed`

    @property
    def player(self) -> int | None:
        """The owner's player number, or None if the file is a watcher's."""
        keys = self.record.terms.keys
        return keys.index(self.owner) if self.owner in keys else None

    @property
    def hands_open(self) -> bool:
        """Whether every hand may be shown: the game is over, and nobody can still be playing it."""
        return self.witnessed or (self.record.is_local and bool(self.record.state.winners))

    @property
    def open_seats(self) -> list[int]:
        """The seats whose hands a replay shows."""
        if self.hands_open:
            return list(range(len(self.record.plan.seats)))
        return self.record.seats_of(self.player)


def frames(items: Sequence[Item]) -> bytes:
    """Return the bytes that add these items to a file, with the preamble if they begin it."""
    parts = []
    if isinstance(items[0], Opening):
        parts.append(PREAMBLE)
    for item in items:
        body = codec.pack(item, Item)
        parts.append(_ITEM_PREFIX.pack(len(body), _checksum_of_size(len(body)), zlib.crc32(body)))
        parts.append(body)
    return b"".join(parts)


def parse(data: bytes) -> SavedRecord:
    """Read a whole file. Raise BadFileError if a checksum, signature, hash or rule fails."""
    try:
        return _parse(data)
    except ProtocolError as error:  # what a peer may not send, a file may not hold
        raise BadFileError(str(error)) from None


def read_opening(data: bytes) -> Opening:
    """Read only a file's first item, so that games can be listed without being replayed."""
    opening, _ = _take_opening(_read_items(data))
    return opening


def _parse(data: bytes) -> SavedRecord:
    items = _read_items(data)
    opening, intact_size = _take_opening(items)
    record = Record(opening.header)
    signed_entries: list[SignedEntry] = []
    promises = []
    settled = False
    witnessed = False
    for item, end in items:
        intact_size = end
        match item:
            case Written():
                signed_entries.append(SignedEntry.open(item.entry))
            case Rewound():
                del signed_entries[item.length :]
                witnessed = False
            case Promised():
                open_note(item.note, record.terms.keys, record.digest)  # checks its signature
                promises.append(item.note)
            case Settled():
                settled = True
            case Witnessed():
                witnessed = True
            case Opening():
                raise BadFileError("it has two headers")
    _add_entries(record, signed_entries)
    upgraded = PREAMBLE + data[len(PREAMBLE) : intact_size]
    if old_formats.is_witnessed_in_format_3(_read_version(data), record.state):
        witnessed = True
        upgraded += frames([Witnessed()])
    return SavedRecord(
        record=record,
        owner=opening.owner,
        promises=promises,
        whole=upgraded,
        torn=intact_size < len(data),
        settled=settled,
        witnessed=witnessed and bool(record.state.winners),
    )


def _add_entries(record: Record, signed_entries: Sequence[SignedEntry]) -> None:
    """Check a file's entries and play them. The error for a bad one says which it is."""
    forged = record.first_forged(signed_entries)
    if forged is not None:
        raise BadFileError(f"it is altered at entry {forged + 1}: the signature is wrong")
    for signed_entry in signed_entries:
        try:
            record.add(signed_entry)
        except ProtocolError as error:
            place = f"entry {record.length + 1}, in round {record.state.round}"
            raise BadFileError(f"it fails at {place}: {error}") from None


def _take_opening(items: Iterator[tuple[Item, int]]) -> tuple[Opening, int]:
    """Return the `Opening` that `items` must start with, and the offset at which it ends."""
    item, end = next(items, (None, 0))
    if not isinstance(item, Opening):
        raise BadFileError("it has no header")
    return item, end


def _read_items(data: bytes) -> Iterator[tuple[Item, int]]:
    """Yield each item of a file with the offset at which it ends, and stop at a torn tail."""
    _check_preamble(data)
    start = len(PREAMBLE)
    entry_count = 0
    written_size = len(data.rstrip(b"\0"))  # a power cut can leave zeros in place of the last write
    while start + _ITEM_PREFIX.size <= written_size:
        size, size_checksum, body_checksum = _ITEM_PREFIX.unpack_from(data, start)
        body_start = start + _ITEM_PREFIX.size
        end = body_start + size
        altered = f"it is altered at byte {start}, after {entry_count} entries"
        if _checksum_of_size(size) != size_checksum or size > MAX_FRAME_BYTES:
            raise BadFileError(altered)
        body = data[body_start:end]
        if end > len(data) or zlib.crc32(body) != body_checksum:
            if end >= written_size:
                return  # only the last item is bad, so the file is torn
            raise BadFileError(altered)
        try:
            item = codec.unpack(body, Item)
        except ProtocolError as error:
            raise BadFileError(f"{altered}: {error}") from None
        if isinstance(item, Written):
            entry_count += 1
        yield item, end
        start = end


def _check_preamble(data: bytes) -> None:
    version = _read_version(data)
    if not data.startswith(_MAGIC) or len(data) < len(PREAMBLE) or version == 0:
        raise BadFileError("it is not a saved Anthill game")
    if version > FORMAT_VERSION:
        raise BadFileError(
            f"it has format {version}, from a newer version; this one reads format {FORMAT_VERSION}"
        )


def _read_version(data: bytes) -> int:
    return int.from_bytes(data[len(_MAGIC) : len(PREAMBLE)])


def _checksum_of_size(size: int) -> int:
    return zlib.crc32(size.to_bytes(4))
