"""Who is still in the game, and whose entry comes next.

The record says this up to its last entry. But a player may have left since, so these functions
also count the `Leave` notes that no entry holds yet.
"""

from net.protocol.lockstep.gossip import Gossip
from net.protocol.record.chain import Record
from net.protocol.record.keepers import Keepers
from net.protocol.record.notes import Leave, Note
from net.protocol.wire.keys import Signed


def leavers(record: Record, gossip: Gossip) -> list[tuple[Note, Signed]]:
    """The `Leave` notes that the record does not hold yet, but could."""
    return [
        gossip.latest(player, Leave)
        for player, leave in gossip.claims(Leave).items()
        if player in record.keepers.succession and leave.length <= record.length
    ]


def keepers(record: Record, gossip: Gossip) -> Keepers:
    notes = [note for note, _ in leavers(record, gossip)]
    return record.keepers.without(notes, record.length) if notes else record.keepers


def awaited(record: Record, gossip: Gossip) -> int | None:
    """The player who must write the next entry; None if the game is over or everyone has left."""
    state = record.state
    return None if state.winners else keepers(record, gossip).keeper(state.asked)


def seated(record: Record, gossip: Gossip) -> bool:
    """Whether we are a player who has not left. Nobody else signs entries or hashes."""
    return gossip.me in record.keepers.succession and gossip.me not in gossip.claims(Leave)


def others(record: Record, gossip: Gossip) -> set[int]:
    """The other players who have not left."""
    return set(record.keepers.succession) - gossip.claims(Leave).keys() - {gossip.me}
