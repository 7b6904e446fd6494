"""A copy: a new game that begins as another did."""

import os
from collections.abc import Sequence
from dataclasses import replace

from anthill.actions import Action
from anthill.hashing import RULES_VERSION
from anthill.redeal import Fork
from net.protocol.record.chain import Record
from net.protocol.record.header import Header, Pledge, Seat, Terms, commitment, new_game_id
from net.protocol.wire import codec
from net.protocol.wire.keys import Key
from net.text import printable


def originals(terms: Terms) -> list[str]:
    """The games whose seeds a copy holds: its parent, its parent's parent, and so on.

    Before format 3 a copy named only its parent, so the others are each `?`.
    """
    named = printable(terms.copy_of).split()
    return named + ["?"] * (len(terms.forks) - len(named))


def forked(old: Record, actions: Sequence[Action], seats: Sequence[int], key: Key) -> Record:
    """It forks after these actions. One player has these seats, and bots the rest."""
    plan_seats = tuple(
        Seat(seat.name, key.public) if n in seats else Seat(seat.name, bot=seat.bot or "normal")
        for n, seat in enumerate(old.plan.seats)
    )
    plan = replace(old.plan, game=new_game_id(), seats=plan_seats, seed=old.seed, lock=None)
    forks = (*old.terms.forks, Fork(len(actions), os.urandom(32), tuple(seats)))
    committed = (commitment(key.public, b""),)
    copy_of = " ".join([old.plan.game, *originals(old.terms)])
    terms = codec.pack(Terms(RULES_VERSION, plan, (key.public,), committed, copy_of, forks))
    record = Record(Header(terms, (Pledge.make(key, b"", terms),)))
    for action in actions:
        record.add(record.sign(key, action))
    return record
