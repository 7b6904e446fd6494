"""When hashes differ: find the first phase, the fields, and whose engine it is.

Every entry carries its author's tally, so two peers who both hold N entries agreed until the
last of them. The difference is in what that one entry did, and each gives an account of it.
"""

from collections import Counter
from collections.abc import Mapping
from hashlib import sha256
from itertools import zip_longest
from typing import NamedTuple

from anthill.hashing import encode
from anthill.state import Phase, State
from net.notes import Account, Step
from net.record import Handover, Line, Record, place_of


class Desync(NamedTuple):
    round: int
    seat: int | None
    phase: Phase
    fields: list[str]
    odd: list[int | None]  # the players whose game differs from most; None is a watcher
    steps: dict[int | None, Step | None]


def account_of(record: Record, length: int) -> Account:
    steps: list[Step] = []
    closely = not length

    def look(state: State) -> None:
        if closely:
            fields = tuple((name, sha256(v).digest()[:8]) for name, v in encode(state).items())
            steps.append(Step(*place_of(state), fields))

    game = record.new_game(look)
    for number, signed in enumerate(record.entries[:length], 1):
        closely, deed = number == length, Line.open(signed).entry.deed
        if not isinstance(deed, Handover):
            game.apply(deed)
    look(game.state)
    return Account(length, record.heads[length], tuple(steps))


def compare(accounts: Mapping[int | None, Account]) -> Desync | None:
    """The first of `accounts` is our own."""
    for row in zip_longest(*(account.steps for account in accounts.values())):
        if len(set(row)) == 1:
            continue
        steps = dict(zip(accounts, row, strict=True))
        (usual, most), (_, next_most) = Counter(row).most_common(2)
        # With no majority, nobody can say who is wrong: name all sides.
        odd = [player for player, step in steps.items() if step != usual or most == next_most]
        given = [step for step in row if step]
        shared = set.intersection(*(set(step.fields) for step in given))
        fields = {name for step in given for name, _ in set(step.fields) - shared}
        where = usual or given[0]
        return Desync(where.round, where.seat, where.phase, sorted(fields), odd, steps)
    return None
