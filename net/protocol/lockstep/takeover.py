"""The rules of a takeover, in which a bot stands in for a player who is away.

The danger is a fork. The absent player may have made a move that nobody has received yet, at the
very index where the others take over. So a vote is a promise, saved before it is sent, to refuse
that move. If all the others have promised, the move reached nobody and can be dropped. If anyone
accepted it first, they never vote, and there is no takeover.

`absence.py` casts our vote. `handover_due` decides that the votes are in, and `Keepers.hand_over`
is how every peer checks the entry that follows.

The *record* is the game's move log, and its *head* is the digest of its last entry. *Notes*, such
as votes, are signed statements outside it. A seat's *keeper* is the player who writes its moves. An
*epoch* is the stretch of a record between two takeovers, and is named by the head at its start.
"We" are this process's player.
"""

from net.protocol.lockstep.gossip import Gossip
from net.protocol.record.chain import Record
from net.protocol.record.entry import Handover, SignedEntry
from net.protocol.record.keepers import Keepers
from net.protocol.record.notes import Back, Check, Epochs, Leave, SignedNote, Vote


def handover_due(record: Record, gossip: Gossip) -> Handover | None:
    """Return the `Handover` entry that we should write now, if there is one.

    It quotes any new `Leave` notes. If we keep the seat that is being asked, it also gives
    returning players their seats back. If another player keeps that seat, we may write only once
    every voter has voted that player absent.
    """
    seat = record.state.asked
    head = record.heads[-1]
    keepers = gossip.keepers(record)
    keeper = keepers.keeper(seat)
    if keeper is None:
        return None
    signed_notes = gossip.leavers(record)
    if keeper == gossip.me:
        signed_notes += _back_notes(gossip, keepers)
    else:
        votes = _unanimous_votes(gossip, keepers, Vote(head, absent=keeper))
        if not votes:
            return None
        signed_notes += votes
    if not signed_notes:
        return None
    notes = [signed_note.note for signed_note in signed_notes]
    if record.keepers.hand_over(notes, seat, record.length, head).writer != gossip.me:
        return None
    return Handover(tuple(signed_note.signed for signed_note in signed_notes))


def _back_notes(gossip: Gossip, keepers: Keepers) -> list[SignedNote]:
    """Return the `Back` notes of the players who have returned, and whom a bot still plays."""
    return [
        gossip.latest(player, Back)
        for player, back in gossip.claims_by_player(Back).items()
        if keepers.absent.get(player) == back.takeover
    ]


def _unanimous_votes(gossip: Gossip, keepers: Keepers, vote: Vote) -> list[SignedNote]:
    """Return the voters' notes if every one of them has cast this vote, and otherwise none."""
    voters = keepers.voters(vote.absent)
    votes = gossip.claims_by_player(Vote)
    if any(votes.get(voter) != vote for voter in voters):
        return []
    return [gossip.latest(voter, Vote) for voter in sorted(voters)]


def must_refuse(record: Record, gossip: Gossip, signed_entry: SignedEntry) -> bool:
    """Tell whether a vote of ours obliges us to refuse this entry, which would be the next.

    A voter is released once it is certain that the takeover can never be written.
    """
    author = signed_entry.entry.author
    if Vote(record.heads[-1], absent=author) not in gossip.my_votes:
        return False
    if gossip.me in gossip.claims_by_player(Leave):
        return False
    other_voters = set(gossip.keepers(record).succession) - {author, gossip.me}
    if not other_voters:
        return False  # only we could write the takeover, and we have not
    if _has_any_left_in_earlier_epoch(other_voters, record, gossip):
        return False  # their vote is needed, and they left before they could know this head
    return not _has_any_taken_entry(other_voters, record, gossip, signed_entry)


def _has_any_left_in_earlier_epoch(voters: set[int], record: Record, gossip: Gossip) -> bool:
    """Tell whether one of these voters left the game before the record's latest takeover."""
    earlier_epochs = record.epoch_names[:-1]
    return any(
        player in voters and _epoch_at(leave.epochs, leave.length) in earlier_epochs
        for player, leave in gossip.claims_by_player(Leave).items()
    )


def _has_any_taken_entry(
    voters: set[int], record: Record, gossip: Gossip, signed_entry: SignedEntry
) -> bool:
    """Tell whether one of these voters has gone past our record's end by taking this very entry.

    A voter who went past it by the takeover instead is in another epoch from there on.
    """
    length_after = record.length + 1
    epoch_after = record.epoch
    if record.authorise(signed_entry.entry.payload).ousted is not None:
        epoch_after = signed_entry.signed.digest()  # the entry is itself a takeover
    reported_lengths: list[tuple[int, Check | Leave]] = [
        *gossip.claims_by_player(Check).items(),
        *gossip.claims_by_player(Leave).items(),
    ]
    for player, claim in reported_lengths:
        is_past = player in voters and claim.length >= length_after
        if is_past and _epoch_at(claim.epochs, length_after) == epoch_after:
            return True
    return False


def _epoch_at(epochs: Epochs, length: int) -> bytes | None:
    """Return the name of a record's epoch at `length`, or None if `epochs` starts later."""
    for start, name in reversed(epochs):
        if start <= length:
            return name
    return None


def record_before_overruled(record: Record, signed_entry: SignedEntry) -> Record | None:
    """Decide between a new entry and the one that we already hold at its index.

    The new one overrules ours only if it is a takeover from the author of ours. If so, return the
    record as it was before both. Otherwise return None.
    """
    entry = signed_entry.entry
    if not isinstance(entry.payload, Handover):
        return None
    # Only one player's entries may be dropped, or an old vote could undo a whole game.
    undone_authors = set(record.authors[entry.index :])
    if len(undone_authors) > 1 or entry.author in undone_authors:
        return None
    earlier = record.replayed(entry.index)
    authorisation = earlier.authorise(entry.payload)
    if authorisation.writer == entry.author and authorisation.ousted == record.authors[entry.index]:
        return earlier
    return None
