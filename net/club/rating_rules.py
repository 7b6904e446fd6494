"""Which games are rated, and in what order their colonies finish."""

from collections.abc import Mapping, Sequence
from itertools import combinations

from anthill.board import squares_in
from anthill.options import Options
from net.club.members import Member
from net.protocol.record.chain import Record
from net.protocol.record.header import Plan
from net.protocol.record.notes import Leave

MIN_TIMER_SECONDS = 10


def why_unrated(plan: Plan, members: Sequence[Member]) -> str:
    """Say why a game on these terms would not be rated. Return "" if it would be."""
    if len(members) < 2:
        return "it needs two members"
    for member, other in combinations(members, 2):
        if set(member.keys) & set(other.keys):
            return f"{member.name} and {other.name} share an SSH key"
    preset = Options().with_preset(plan.preset, len(plan.seats))
    if plan.options.rounds != preset.rounds:
        return "the round limit is not the preset's"
    if plan.options != preset:
        return "it has extra house rules"
    if plan.timer is not None and plan.timer < MIN_TIMER_SECONDS:
        return f"the timer is under {MIN_TIMER_SECONDS} seconds"
    return ""


def places(record: Record, pending: Mapping[int, int] | None = None) -> tuple[int, ...]:
    """For each seat, count the seats that did better.

    Survivors are placed by score. Below them come the others, the last to be eliminated first. A
    player who leaves their seat to a bot counts as eliminated then, whatever the bot does later.

    `pending` is for players who have left without an entry in the record that says so. It maps
    each of them to the record's length when they left.
    """
    left_at = dict(pending or {})
    for note, _ in record.handed_over_leaves:
        if isinstance(note.claim, Leave):
            left_at[note.player] = note.claim.length
    scores = [_score(record, seat, left_at) for seat in range(len(record.plan.seats))]
    return tuple(sum(other > score for other in scores) for score in scores)


def _score(record: Record, seat: int, left_at: Mapping[int, int]) -> tuple[float, ...]:
    """Return a sort key that is greater for a seat that did better.

    It is (1, squares, ants) for a survivor, and otherwise (0, the point in the record at which the
    seat was eliminated or its player left).
    """
    falls: list[float] = []
    if seat in record.fallen_at:
        falls.append(record.fallen_at[seat])
    owner = record.keepers.owners[seat]
    if owner is not None and owner in left_at:
        falls.append(left_at[owner] - 0.5)  # a player leaves between two entries, so cannot tie
    if falls:
        return (0, min(falls))
    squares = squares_in(record.state.colonies[seat].held)
    ants = sum(record.state.ants[square] for square in squares)
    return (1, len(squares), ants)
