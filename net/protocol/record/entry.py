"""The entries of a record, and what they can hold."""

from dataclasses import dataclass
from typing import NamedTuple

from anthill import actions
from anthill.interventions import Forfeit, Move
from net.protocol.record.dice import Reveal
from net.protocol.record.undo import TakeBack
from net.protocol.wire import codec
from net.protocol.wire.keys import Signed


@dataclass(frozen=True, slots=True)
class Handover:
    """A payload that changes who keeps a seat. It holds `Leave`, `Vote` or `Back` notes."""

    notes: tuple[Signed, ...]


@dataclass(frozen=True, slots=True)
class Concession:
    """A payload that puts a player's seats out at once. It holds their `Leave` note."""

    note: Signed


Payload = Move | Handover | Concession | TakeBack

codec.set_tags(
    {
        actions.Pass: "Pass",
        actions.Accept: "Accept",
        actions.Discard: "Discard",
        actions.Offer: "Offer",
        actions.Attack: "Attack",
        actions.Defend: "Defend",
        actions.March: "March",
        actions.Meld: "Meld",
        actions.Call: "Call",
        actions.Concede: "Concede",
        Forfeit: "Forfeit",
        Handover: "Handover",
        Concession: "Concession",
        TakeBack: "TakeBack",
    }
)


@dataclass(frozen=True, slots=True)
class Entry:
    """One step of a game: a payload, who wrote it, and where in the record it belongs."""

    index: int
    previous: bytes  # the digest of the entry before, or of the header
    state_digest: bytes  # of the state in which the author chose the payload
    author: int
    payload: Payload
    reveal: Reveal | None = None  # with each `Discard`, in a game that has dice chains


class SignedEntry(NamedTuple):
    """An entry in both of its forms: the signed bytes, and what they decode to."""

    signed: Signed
    entry: Entry

    @classmethod
    def open(cls, signed: Signed) -> "SignedEntry":
        """Decode an entry. This does not check its signature: see `Record.is_signed`."""
        return cls(signed, codec.unpack(signed.body, Entry))
