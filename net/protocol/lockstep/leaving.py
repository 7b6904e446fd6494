"""Going away: giving up a seat for good, and seeing that nothing is lost when we close."""

from net.protocol.lockstep.peer import Peer
from net.protocol.record.notes import Leave


def has_heir(peer: Peer) -> bool:
    """Whether another player is here to keep our seat if we leave it."""
    return bool(peer.others & peer.presence.here)


def leave(peer: Peer, concede: bool) -> None:
    if peer.seated and not peer.catching_up:
        peer.gossip.post(Leave(peer.record.length, peer.record.epochs, concede))


def may_go(peer: Peer) -> bool:
    """Whether the game will never need this process again.

    That is so for a watcher. For a player who has left, it is so once someone who stays has saved
    the `Leave` note and all of our entries.
    """
    if peer.me is None or peer.me not in peer.record.keepers.succession:
        return True
    note = peer.gossip.claims(Leave).get(peer.me)
    if note is None:
        return False
    keys, others = peer.record.terms.keys, peer.others
    told = [player for player in others if keys[player] in peer.gossip.leave_saved_by]
    return not others or any(peer.agreed.get(player, -1) >= note.length for player in told)


def lacking(peer: Peer) -> set[int]:
    """Who is not known to hold our last entry."""
    return {player for player in peer.others if peer.agreed.get(player, -1) < peer.record.length}


def behind(peer: Peer) -> set[int]:
    """Those of them who are worth waiting for: not a player who is away and has a stand-in."""
    return lacking(peer) - (peer.record.keepers.absent.keys() - peer.presence.here)


def owes_a_watcher(peer: Peer) -> bool:
    """Watchers send no `Check`, so all that we can know is what we have sent them."""
    links = (link for link in peer.node.open_links() if not peer.has_seat(link.key))
    return peer.me is not None and any((link.sent or 0) < peer.record.length for link in links)
