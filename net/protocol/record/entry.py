"""The entries of a game's record, and the payloads that they can hold.

A *record* is a game's move log: a signed header, and then a chain of signed entries. Only one
player may write each entry. The others speak through *notes*, which are signed statements outside
the record that an entry can quote.

Four similar names concern giving up. `Concede` is an ordinary action, by which the seat that is
being asked gives up. `Forfeit` is an engine move that eliminates a seat whoever is being asked.
`Leave` is the note in which a player quits, and either concedes or passes their seats to a bot.
`Concession` is the payload that quotes a conceding `Leave`, and so forfeits that player's seats.
"""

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
    """A payload that changes which player writes a seat's moves.

    It quotes the notes that justify the change: `Leave` (a player has quit), `Vote` (a bot should
    play for an absent player) or `Back` (an absent player has returned).
    """

    notes: tuple[Signed, ...]


@dataclass(frozen=True, slots=True)
class Concession:
    """A payload that eliminates all of a player's seats at once. It quotes their `Leave` note."""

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
    # A hash of the game's state before this entry, as the author's engine computed it.
    state_digest: bytes
    author: int  # the writer's index in `Terms.keys`
    payload: Payload
    # The author's randomness for this turn's dice. It comes with each `Discard`, in a game that has
    # dice chains: see `dice.py`.
    reveal: Reveal | None = None
    # Whether a club made this move for its absent author: see `standing_orders.py`.
    is_standing_order: bool = False


class SignedEntry(NamedTuple):
    """An entry in both of its forms: the signed bytes, and what they decode to."""

    signed: Signed
    entry: Entry

    @classmethod
    def open(cls, signed: Signed) -> "SignedEntry":
        """Decode an entry. This does not check its signature: see `Record.is_signed`."""
        return cls(signed, codec.unpack(signed.body, Entry))
