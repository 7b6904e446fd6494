"""Waiting for a player who is away: whom the game needs, and voting for a bot to replace them.

A player is *away* if no chain of connections reaches them. The *awaited* player is the one who must
write the next entry of the record (the game's move log). If they are away, all of the others may
vote for a *stand-in*, a bot that plays their seats until they return. "We" are this process's
player.

`takeover.py` says what a vote promises, and why.
"""

from net.protocol.lockstep.peer import Peer
from net.protocol.record.notes import Check, Vote


def missing_players(peer: Peer) -> set[int]:
    """Return the players who are away, and without whom the game cannot go on as it stands."""
    if peer.settled:
        return set()
    others_away = peer.others & peer.presence.away.keys()
    if peer.record.state.winners or peer.catching_up:
        # We need another player to confirm the game's end, or to send what we missed. Any one of
        # them could do that, so all who are away are listed.
        return others_away
    awaited = peer.awaited
    if awaited is None or peer.may_write:
        return set()
    is_awaited_away = awaited in peer.presence.away
    stuck = stuck_voters(peer)
    if peer.me in stuck or awaited in stuck or is_awaited_away:
        # A stuck voter can go on only once it has heard from the other voters.
        needed_voters = set()
        for absent in stuck.values():
            needed_voters |= peer.keepers.voters(absent)
        missing_voters = needed_voters & others_away
        if missing_voters:
            return missing_voters
    if is_awaited_away:
        return {awaited}
    return set()


def stuck_voters(peer: Peer) -> dict[int, int]:
    """Map each stuck voter who is connected to the player whom they voted absent.

    A voter is *stuck* if the player whom they voted absent has since returned and moved. The vote
    obliges them to refuse that move until they learn what became of the other votes.
    """
    record = peer.record
    checks = peer.gossip.claims_by_player(Check)
    stuck = {}
    for voter, vote in peer.gossip.claims_by_player(Vote).items():
        check = checks.get(voter)
        if check is None or check.head != vote.head:
            # The voter's latest `Check` note does not show their record at the entry where they
            # voted.
            continue
        absent_check = checks.get(vote.absent)
        absent_has_moved = absent_check is not None and absent_check.length > check.length
        we_hold_the_move = record.has(check.length, check.head) and record.length > check.length
        if voter in peer.presence.here and (absent_has_moved or we_hold_the_move):
            stuck[voter] = vote.absent
    return stuck


def seconds_waited(peer: Peer) -> float:
    """Return how long the awaited player has been away, or 0 if they are not."""
    awaited = peer.awaited
    if awaited is None or awaited not in peer.presence.away:
        return 0
    return peer.node.now - peer.presence.away[awaited]


def required_voters(peer: Peer) -> set[int]:
    """Return the players whose votes a stand-in needs; empty if they are too few to vote."""
    return peer.keepers.voters(peer.awaited)


def players_who_voted(peer: Peer) -> list[int]:
    """Return the players who have voted so far for a stand-in for the awaited player."""
    head = peer.record.heads[-1]
    awaited = peer.awaited
    return [
        player
        for player, vote in peer.gossip.claims_by_player(Vote).items()
        if vote.head == head and vote.absent == awaited
    ]


def lacks_our_vote(peer: Peer) -> bool:
    """Tell whether the awaited player is away, and a stand-in still needs our vote."""
    return (
        peer.seated
        and not peer.catching_up
        and peer.awaited in peer.presence.away
        and peer.me in required_voters(peer)
        and peer.me not in players_who_voted(peer)
    )


def vote_can_carry(peer: Peer) -> bool:
    """Tell whether a vote could succeed now: every voter is connected, and none is stuck."""
    needed = required_voters(peer)
    able = peer.presence.here - stuck_voters(peer).keys()
    return bool(needed) and needed <= able


def may_vote(peer: Peer) -> bool:
    """Tell whether we may vote now for a stand-in.

    A vote that cannot pass would still bind us to refuse the absent player's move, and so stall
    the game when they return.
    """
    return lacks_our_vote(peer) and vote_can_carry(peer)


def cast_vote(peer: Peer) -> None:
    """Vote for a stand-in for the awaited player, if we may. Call it inside `Node.input`."""
    if may_vote(peer) and peer.awaited is not None:
        peer.gossip.post(Vote(peer.record.heads[-1], absent=peer.awaited))
