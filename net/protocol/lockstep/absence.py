"""When a player is away: whom the game is really waiting for, and our vote for a stand-in.

`takeover.py` says what a vote promises, and why.
"""

from net.protocol.lockstep.peer import Peer
from net.protocol.record.notes import Check, Vote


def bound_by_vote(peer: Peer) -> dict[int, int]:
    """By voter: the player whom they voted absent, and who then came back and moved.

    Such a voter must refuse that move until it hears what became of the other votes.
    """
    record, checks = peer.record, peer.gossip.claims(Check)
    bound = {}
    for player, vote in peer.gossip.claims(Vote).items():
        if not (check := checks.get(player)) or check.head != vote.head:
            continue
        theirs = checks.get(vote.absent)
        has_moved = theirs is not None and theirs.length > check.length
        we_hold_it = record.has(check.length, check.head) and record.length > check.length
        if player in peer.presence.here and (has_moved or we_hold_it):
            bound[player] = vote.absent
    return bound


def missing_players(peer: Peer) -> set[int]:
    """The players who are away, and without whom the game cannot go on as it stands."""
    awaited, away = peer.awaited, peer.others & peer.presence.away.keys()
    if peer.settled:
        return set()
    if peer.record.state.winners or peer.catching_up:
        return away  # any one of them would do
    if awaited is None or peer.may_write:
        return set()
    if bound := bound_by_vote(peer):
        needed = {voter for absent in bound.values() for voter in peer.keepers.voters(absent)}
        held_up = bound.keys() & {peer.me, awaited} or awaited in peer.presence.away
        if held_up and needed & away:
            return needed & away
    return {awaited} & peer.presence.away.keys()


def voters(peer: Peer) -> set[int]:
    """Who must agree to a stand-in for the awaited player; nobody, if there can be none."""
    return peer.keepers.voters(peer.awaited)


def votes(peer: Peer) -> list[int]:
    """Who has agreed so far."""
    head, awaited = peer.record.heads[-1], peer.awaited
    cast = peer.gossip.claims(Vote).items()
    return [player for player, vote in cast if (vote.head, vote.absent) == (head, awaited)]


def lacks_our_vote(peer: Peer) -> bool:
    """Whether the awaited player is away, and a stand-in lacks our vote."""
    return (
        peer.seated
        and not peer.catching_up
        and peer.awaited in peer.presence.away
        and peer.me in voters(peer)
        and peer.me not in votes(peer)
    )


def vote_can_carry(peer: Peer) -> bool:
    needed = voters(peer)
    able = peer.presence.here - bound_by_vote(peer).keys()
    return bool(needed) and needed <= able


def may_vote(peer: Peer) -> bool:
    """Only while every voter is here. A vote that cannot carry would still bind us to refuse
    the absent player's move, and so stall the game when they return."""
    return lacks_our_vote(peer) and vote_can_carry(peer)


def vote(peer: Peer) -> None:
    if may_vote(peer) and peer.awaited is not None:
        peer.gossip.post(Vote(peer.record.heads[-1], peer.awaited))


def seconds_waited(peer: Peer) -> float:
    """For how long the awaited player has been away."""
    away, awaited = peer.presence.away, peer.awaited
    return peer.node.now - away[awaited] if awaited is not None and awaited in away else 0
