"""A takeover: a bot stands in for a player who is away.

The danger is a fork. The absent player may have made a move that nobody has received yet, at the
very index where the others take over. So a vote is a promise, saved before it is sent, to refuse
that move. If all the others have promised, the move reached nobody and can be dropped. If anyone
took it first, they never vote, and there is no takeover.

`absence.py` casts our vote. `handover_due` decides that the votes are in, and `Keepers.hand_over`
is how every peer checks the entry that follows.
"""

from net.protocol.lockstep.gossip import Gossip
from net.protocol.record.chain import Handover, Record, SignedEntry
from net.protocol.record.notes import Back, Check, Epochs, Leave, Vote


def handover_due(record: Record, gossip: Gossip) -> Handover | None:
    """The `Handover` that we should write now, if there is one.

    It holds any new `Leave` notes. If we keep the awaited seat, it also lets back in whoever has
    returned. If someone else keeps it, we may write only once every voter has voted them absent.
    """
    keepers, seat, head = gossip.keepers(record), record.state.asked, record.heads[-1]
    keeper, notes = keepers.keeper(seat), gossip.leavers(record)
    if keeper is None:
        return None
    if keeper == gossip.me:
        notes += [
            gossip.latest(player, Back)
            for player, back in gossip.claims(Back).items()
            if keepers.absent.get(player) == back.takeover
        ]
    else:
        voters, votes = keepers.voters(keeper), gossip.claims(Vote)
        if not voters or any(votes.get(voter) != Vote(head, keeper) for voter in voters):
            return None
        notes += [gossip.latest(voter, Vote) for voter in sorted(voters)]
    if not notes:
        return None
    writer, _, _ = record.keepers.hand_over([n for n, _ in notes], seat, record.length, head)
    return Handover(tuple(signed for _, signed in notes)) if writer == gossip.me else None


def must_refuse(record: Record, gossip: Gossip, signed_entry: SignedEntry) -> bool:
    """Whether we voted to refuse this entry, the next one, and are still bound by that.

    A voter is released once it is certain that the takeover can never be written.
    """
    author, index = signed_entry.entry.author, record.length
    if Vote(record.heads[-1], author) not in gossip.my_votes or gossip.me in gossip.claims(Leave):
        return False
    others = set(gossip.keepers(record).succession) - {author, gossip.me}
    if not others:
        return False  # only we could write the takeover, and we have not
    past = record.epoch_names[:-1]
    for player, leave in gossip.claims(Leave).items():
        if player in others and _epoch_at(leave.epochs, leave.length) in past:
            return False  # their vote is needed, and they left before they could know this head
    _, ousted, _ = record.writer_of(signed_entry.entry.payload)
    epoch = record.epoch if ousted is None else signed_entry.signed.digest()
    progress: list[tuple[int, Check | Leave]] = [
        *gossip.claims(Check).items(),
        *gossip.claims(Leave).items(),
    ]
    # We are released if another voter has gone past this index by taking this very entry.
    return not any(
        player in others and said.length > index and _epoch_at(said.epochs, index + 1) == epoch
        for player, said in progress
    )


def _epoch_at(epochs: Epochs, length: int) -> bytes | None:
    """The name of the epoch that a record was in at that length."""
    return next((name for start, name in reversed(epochs) if start <= length), None)


def overrules(record: Record, signed_entry: SignedEntry) -> Record | None:
    """We already hold an entry at this one's index. Does this one replace it?

    Only a takeover from the author of ours does. Returns the record as it was before both.
    """
    entry = signed_entry.entry
    undone = set(record.authors[entry.index :])
    # Only one player's entries can ever go, or an old vote could undo a whole evening.
    if not isinstance(entry.payload, Handover) or len(undone) > 1 or entry.author in undone:
        return None
    earlier = record.replayed(entry.index)
    writer, ousted, _ = earlier.writer_of(entry.payload)
    return earlier if (writer, ousted) == (entry.author, record.authors[entry.index]) else None
