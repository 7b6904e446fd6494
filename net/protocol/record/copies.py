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


def forked(old: Record, actions: Sequence[Action], seats: Sequence[int], key: Key) -> Record:
    """It forks after these actions. One player has these seats, and bots the rest."""
    plan_seats = tuple(
        Seat(seat.name, key.public) if n in seats else Seat(seat.name, bot=seat.bot or "normal")
        for n, seat in enumerate(old.plan.seats)
    )
    plan = replace(old.plan, game=new_game_id(), seats=plan_seats, seed=old.seed, lock=None)
    forks = (*old.terms.forks, Fork(len(actions), os.urandom(32), tuple(seats)))
    committed = (commitment(key.public, b""),)
    terms = codec.pack(Terms(RULES_VERSION, plan, (key.public,), committed, old.plan.game, forks))
    record = Record(Header(terms, (Pledge.make(key, b"", terms),)))
    for action in actions:
        record.add(record.sign(key, action))
    return record
