"""How far our record has reached the others."""

from net.protocol.lockstep.peer import Peer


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
