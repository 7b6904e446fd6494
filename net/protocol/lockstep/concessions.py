"""The rules of a concession, which puts a player's seats out at once, whoever's turn it is.

Only the awaited player may write the next entry, so a conceder who is not awaited posts a `Leave`
note, and the awaited player copies it into a `Concession` entry as soon as it arrives. A conceder
who is awaited writes that entry themselves: see `leaving.leave`.

When several players have left at once, it takes all of their notes to show who is awaited. A
`Handover` of those notes then comes first, and the concessions follow it.
"""

from net.protocol.lockstep.gossip import Gossip
from net.protocol.record.chain import Record
from net.protocol.record.entry import Concession
from net.protocol.record.notes import Leave, SignedNote
from net.protocol.wire.keys import Signed


def concession_due(record: Record, gossip: Gossip) -> Concession | None:
    """Return the `Concession` that we should write now, if there is one. The oldest goes first."""
    if gossip.awaited(record) != gossip.me:
        return None
    # By the length of the record when the player conceded, and then by player.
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
    """Return the `Leave` notes that a `Handover` holds, and those that the next entry could."""
    notes = [*record.handed_over_leaves, *gossip.leavers(record)]
    caretaker = gossip.caretaker(record)
    if caretaker is not None and record.keepers.succession == (caretaker,):
        notes.append(gossip.latest(caretaker, Leave))
    return notes
