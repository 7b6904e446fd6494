"""The rules of a concession, which eliminates a player's seats at once, whoever's turn it is.

Only one player, the *awaited* one, may write the next entry of the record (the game's move log). So
a conceder who is not awaited sends a `Leave` note, a signed statement outside the record, and the
awaited player copies it into a `Concession` entry as soon as it arrives. A conceder who is awaited
writes that entry themselves: see `leaving.leave`.

When several players have left at once, it takes all of their notes to show who is awaited. A
`Handover` entry that quotes those notes then comes first, and the concessions follow it.
"""

from net.protocol.lockstep.gossip import Gossip
from net.protocol.record.chain import Record
from net.protocol.record.entry import Concession
from net.protocol.record.notes import Leave, SignedNote
from net.protocol.wire.keys import Signed


def concession_due(record: Record, gossip: Gossip) -> Concession | None:
    """Return the oldest `Concession` that this process's player should write now, or None."""
    if gossip.awaited(record) != gossip.me:
        return None
    # Maps (the record's length at the concession, the conceder) to the signed `Leave` note. The
    # smallest key is therefore the oldest concession.
    waiting: dict[tuple[int, int], Signed] = {}
    for note, signed in _known_leaves(record, gossip):
        leave = note.claim
        if isinstance(leave, Leave) and leave.concede and record.living_seats_of(note.player):
            waiting.setdefault((leave.length, note.player), signed)
    if not waiting:
        return None
    oldest = min(waiting)
    concession = Concession(waiting[oldest])
    if record.authorise(concession).writer != gossip.me:
        return None
    return concession


def _known_leaves(record: Record, gossip: Gossip) -> list[SignedNote]:
    """Return the `Leave` notes that a `Handover` has quoted, and those not yet in the record."""
    notes = [*record.handed_over_leaves, *gossip.leavers(record)]
    # If everyone has left, the last conceder (the caretaker) finishes the record. Their own note
    # comes last, once the record has removed every other player.
    caretaker = gossip.caretaker(record)
    if caretaker is not None and record.keepers.succession == (caretaker,):
        notes.append(gossip.latest(caretaker, Leave))
    return notes
