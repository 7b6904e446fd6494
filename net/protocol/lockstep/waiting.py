"""Whom the game is really waiting for. That is not always the player whose move it is."""

from net.protocol.lockstep import roster
from net.protocol.lockstep.peer import Peer
from net.protocol.record.notes import Check, Vote


def bound_by_vote(peer: Peer) -> dict[int, int]:
    """Players who agreed to a stand-in for someone who then came back and moved; and that someone.

    They must refuse that move until they hear what became of the other votes: see `takeover.py`.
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


def missing(peer: Peer) -> set[int]:
    """The players who are away, and without whom the game cannot go on as it stands."""
    awaited, away = peer.awaited, peer.others & peer.presence.away.keys()
    if peer.settled:
        return set()
    if peer.record.state.winners or peer.catching_up:
        return away  # any one of them would do
    if awaited is None or peer.may_write:
        return set()
    if bound := bound_by_vote(peer):
        keepers = roster.keepers(peer.record, peer.gossip)
        voters = {voter for absent in bound.values() for voter in keepers.voters(absent)}
        held_up = bound.keys() & {peer.me, awaited} or awaited in peer.presence.away
        if held_up and voters & away:
            return voters & away
    return {awaited} & peer.presence.away.keys()
