"""Going away: giving up a seat for good, and seeing that nothing is lost when we close."""

from net.errors import RefusedError
from net.protocol.lockstep.peer import Peer
from net.protocol.record.chain import Concession
from net.protocol.record.notes import Leave


def can_hand_over(peer: Peer) -> bool:
    """Whether another player is here to keep our seat if we leave it."""
    return bool(peer.others & peer.presence.here)


def leave(peer: Peer, concede: bool) -> None:
    """Give up our seats for good: to a bot, or by conceding. Call it inside `Node.input`.

    Our note is saved whether or not anyone is here to be told. If we concede while we are awaited,
    the `Concession` is written too. Raises RefusedError while we are catching up, when we cannot
    know which entry was our last.
    """
    if not peer.seated or peer.me in peer.gossip.claims(Leave):
        return
    if peer.catching_up:
        raise RefusedError("Wait until you have caught up with the others.")
    record = peer.record
    peer.write_due_entries()
    if concede and peer.may_write and record.living_seats_of(peer.me):
        note, signed = peer.gossip.sign(Leave(record.length + 1, record.epochs, concede))
        # The entry is saved first. After a crash, the note alone would leave it with no writer.
        peer.write(Concession(signed))
        peer.gossip.publish(note, signed)
    else:
        peer.gossip.post(Leave(record.length, record.epochs, concede))


def is_no_longer_needed(peer: Peer) -> bool:
    """Whether the game will never need this process again.

    That is so for a watcher. For a player who has left, it is so once someone who stays has saved
    the `Leave` note and all of our entries.
    """
    record = peer.record
    if peer.me is None:
        return True
    if peer.seated:
        return False
    if peer.me not in record.keepers.succession:
        # If we wrote our own concession, we may hold the only copy of it.
        wrote_last = record.authors[-1] == peer.me
        return not (wrote_last and peer.others and players_lacking_last_entry(peer) == peer.others)
    note = peer.gossip.claims(Leave)[peer.me]
    keys, others = peer.record.terms.keys, peer.others
    told = [player for player in others if keys[player] in peer.gossip.leave_saved_by]
    return not others or any(peer.agreed.get(player, -1) >= note.length for player in told)


def players_lacking_last_entry(peer: Peer) -> set[int]:
    """Who is not known to hold our last entry."""
    return {player for player in peer.others if peer.agreed.get(player, -1) < peer.record.length}


def players_to_wait_for(peer: Peer) -> set[int]:
    """Those of them who are worth waiting for: not a player who is away and has a stand-in."""
    return players_lacking_last_entry(peer) - (
        peer.record.keepers.absent.keys() - peer.presence.here
    )


def owes_a_watcher(peer: Peer) -> bool:
    """Watchers send no `Check`, so all that we can know is what we have sent them."""
    links = (link for link in peer.node.open_links() if not peer.has_seat(link.key))
    return peer.me is not None and any((link.sent or 0) < peer.record.length for link in links)
