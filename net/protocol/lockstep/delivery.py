"""How far our record has reached the others."""

from net.protocol.lockstep.peer import Peer


def committed_length(peer: Peer) -> int:
    """How many entries no takeover can undo: those that two players hold."""
    record = peer.record
    if len(record.keepers.succession) < 3:  # too few for a takeover
        return record.length
    lengths = list(peer.agreed.values())
    if peer.seated:
        lengths.append(record.length)
    return sorted([0, 0, *lengths])[-2]


def is_over(peer: Peer) -> bool:
    """Whether the game has ended, in a way that no takeover can undo."""
    return bool(peer.record.state.winners) and committed_length(peer) == peer.record.length


def behind(peer: Peer) -> set[int]:
    """Who is not known to hold our last entry. A player who has a stand-in is not waited for."""
    stood_in_for = peer.record.keepers.absent.keys() - peer.presence.here
    expected = peer.others - stood_in_for
    return {player for player in expected if peer.agreed.get(player, -1) < peer.record.length}


def owes_a_watcher(peer: Peer) -> bool:
    """Watchers send no `Check`, so all that we can know is what we have sent them."""
    links = (link for link in peer.node.open_links() if not peer.has_seat(link.key))
    return peer.me is not None and any((link.sent or 0) < peer.record.length for link in links)
