"""The summary of a game that a member's process reports to the club's referee.

It is made from the game's *record*, the log of signed *entries*, most of which are moves.
"""

from dataclasses import dataclass

from net.protocol.lockstep.peer import Peer
from net.protocol.record.chain import Record


@dataclass(frozen=True, slots=True)
class Position:
    """Whom a game waits for, and who is still in it."""

    progress: tuple[int, ...]  # a sort key, greater for a later position of the same game
    awaited_seat: int | None  # the seat of the player who must write the next entry
    # Identifies one wait; the deadline restarts whenever this changes. A turn has several
    # decisions, and making one does not change it. A new turn does, as does anyone else's entry.
    wait_id: str
    playing: tuple[bool, ...]  # for each seat: its colony is alive, and its player has not left
    has_unentered_leave: bool  # somebody has left, and the record does not say so yet
    ended: bool
    settled: bool  # the game has ended, and no vote to replace an absent player can undo that


def position_of(peer: Peer) -> Position:
    """Describe a game as this peer knows it."""
    record = peer.record
    state = record.state
    leavers = peer.gossip.leavers(record)
    staying = peer.gossip.staying(record)
    awaited = peer.awaited
    awaited_seat = None if awaited is None else record.seats_of(awaited)[0]
    playing = [
        colony.alive and owner in staying
        for colony, owner in zip(state.colonies, record.keepers.owners, strict=True)
    ]
    return Position(
        progress=(len(record.takeovers), record.length, len(leavers)),
        awaited_seat=awaited_seat,
        wait_id=f"{awaited_seat} {_start_of_run(record, awaited)} {state.round} {state.turn}",
        playing=tuple(playing),
        has_unentered_leave=bool(leavers) and not state.winners,
        ended=bool(state.winners),
        settled=peer.settled,
    )


def _start_of_run(record: Record, player: int | None) -> int:
    """Return the index from which this player has written every entry."""
    index = record.length
    while index > 0 and record.authors[index - 1] == player:
        index -= 1
    return index
