"""Seats changing hands: leaving, standing in and coming back.

The danger is a fork: an absent player's late move at the index where the others took over. So a
vote is a promise, saved before it is sent, not to take that move. If everyone else has promised,
the move reached nobody and can be dropped. If anyone took it first, no takeover is possible.
"""

from net.protocol.lockstep.gossip import Noticeboard
from net.protocol.record.chain import Handover, Line, Record
from net.protocol.record.keepers import Keepers
from net.protocol.record.notes import Back, Check, Eras, Leave, Note, Vote
from net.protocol.wire.keys import Signed


def _leavers(record: Record, board: Noticeboard) -> list[tuple[Note, Signed]]:
    return [
        board.pinned(player, Leave)
        for player, leave in board.claims(Leave).items()
        if player in record.keepers.line and leave.length <= record.length
    ]


def keepers_now(record: Record, board: Noticeboard) -> Keepers:
    """The keepers, counting those who have left since the last entry."""
    leavers = [note for note, _ in _leavers(record, board)]
    return record.keepers.without(leavers, record.length) if leavers else record.keepers


def due(record: Record, board: Noticeboard) -> Handover | None:
    """The handover that we should write now, if there is one."""
    keepers, seat, head = keepers_now(record, board), record.state.asked, record.heads[-1]
    keeper, notes = keepers.keeper(seat), _leavers(record, board)
    if keeper is None:
        return None
    if keeper == board.me:
        notes += [
            board.pinned(player, Back)
            for player, back in board.claims(Back).items()
            if keepers.absent.get(player) == back.takeover
        ]
    else:
        voters, votes = keepers.voters(keeper), board.claims(Vote)
        if not voters or any(votes.get(voter) != Vote(head, keeper) for voter in voters):
            return None
        notes += [board.pinned(voter, Vote) for voter in sorted(voters)]
    if not notes:
        return None
    writer, _, _ = record.keepers.hand_over([n for n, _ in notes], seat, record.length, head)
    return Handover(tuple(signed for _, signed in notes)) if writer == board.me else None


def must_hold(record: Record, board: Noticeboard, line: Line) -> bool:
    """Whether our vote still binds us not to take this entry, the next one."""
    author, index = line.entry.author, record.length
    if Vote(record.heads[-1], author) not in board.my_votes or board.me in board.claims(Leave):
        return False
    others = set(keepers_now(record, board).line) - {author, board.me}
    if not others:
        return False  # only we could write the takeover, and we have not
    past = record.era_names[:-1]
    for player, leave in board.claims(Leave).items():
        if player in others and _era_at(leave.eras, leave.length) in past:
            return False  # their vote is needed, and they left before they could know this head
    _, ousted, _ = record.writer_of(line.entry.deed)
    era = record.era if ousted is None else line.signed.digest()
    words: list[tuple[int, Check | Leave]] = [
        *board.claims(Check).items(),
        *board.claims(Leave).items(),
    ]
    # Someone whose vote is needed has gone past this index, and not by the takeover.
    return not any(
        player in others and word.length > index and _era_at(word.eras, index + 1) == era
        for player, word in words
    )


def _era_at(eras: Eras, length: int) -> bytes | None:
    return next((name for start, name in reversed(eras) if start <= length), None)


def overrules(record: Record, line: Line) -> Record | None:
    """If this entry is a takeover from the author of ours at its index: the record before both."""
    entry = line.entry
    undone = set(record.authors[entry.index :])
    # Only one player's entries can ever go, or an old vote could undo a whole evening.
    if not isinstance(entry.deed, Handover) or len(undone) > 1 or entry.author in undone:
        return None
    earlier = record.replayed(entry.index)
    writer, ousted, _ = earlier.writer_of(entry.deed)
    return earlier if (writer, ousted) == (entry.author, record.authors[entry.index]) else None
