"""Our part in agreeing to a stand-in. `takeover.py` says what a vote promises, and why."""

from net.protocol.lockstep import roster, waiting
from net.protocol.lockstep.peer import Peer
from net.protocol.record.notes import Vote


def voters(peer: Peer) -> set[int]:
    """Who must agree to a stand-in for the awaited player; nobody, if there can be none."""
    return roster.keepers(peer.record, peer.gossip).voters(peer.awaited)


def votes(peer: Peer) -> list[int]:
    """Who has agreed so far."""
    head, awaited = peer.record.heads[-1], peer.awaited
    cast = peer.gossip.claims(Vote).items()
    return [player for player, vote in cast if (vote.head, vote.absent) == (head, awaited)]


def is_needed(peer: Peer) -> bool:
    """Whether the awaited player is away, and a stand-in lacks our vote."""
    return (
        peer.seated
        and not peer.catching_up
        and peer.awaited in peer.presence.away
        and peer.me in voters(peer)
        and peer.me not in votes(peer)
    )


def can_carry(peer: Peer) -> bool:
    needed = voters(peer)
    able = peer.presence.here - waiting.bound_by_vote(peer).keys()
    return bool(needed) and needed <= able


def may_vote(peer: Peer) -> bool:
    """Only while every voter is here. A vote that cannot carry would still bind us to refuse
    the absent player's move, and so stall the game when they return."""
    return is_needed(peer) and can_carry(peer)


def vote(peer: Peer) -> None:
    if may_vote(peer) and peer.awaited is not None:
        peer.gossip.post(Vote(peer.record.heads[-1], peer.awaited))


def seconds_waited(peer: Peer) -> float:
    """For how long the awaited player has been away."""
    away, awaited = peer.presence.away, peer.awaited
    return peer.node.now - away[awaited] if awaited is not None and awaited in away else 0
