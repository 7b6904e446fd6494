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
    round: int
    awaited_seat: int | None  # the seat of the player who must write the next entry
    awaits_answer: bool  # that player has to answer an attack or a trade offer
    # Identifies one wait; the deadline restarts whenever this changes. A turn has several
    # decisions, and making one does not change it. A new turn does, as does anyone else's entry,
    # unless it is a standing order, which the club writes without a wait.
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
        round=state.round,
        awaited_seat=awaited_seat,
        awaits_answer=record.is_asked_to_answer(awaited),
        wait_id=f"{awaited_seat} {_start_of_run(record, awaited)} {state.round} {state.turn}",
        playing=tuple(playing),
        has_unentered_leave=bool(leavers) and not state.winners,
        ended=bool(state.winners),
        settled=peer.settled,
    )


def _start_of_run(record: Record, player: int | None) -> int:
    """Return the index from which this player has written every entry but standing orders."""
    start = record.length
    for index in reversed(range(record.length)):
        if index in record.standing_orders:
            continue
        if record.authors[index] != player:
            break
        start = index
    return start
