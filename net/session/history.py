"""What has been played: the part of a record that front ends may read."""

import os
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, Self

from anthill.events import Ended, Event
from anthill.game import Game
from anthill.hashing import RULES_VERSION
from anthill.interventions import Move
from anthill.redeal import Fork
from anthill.state import State
from anthill.view import as_seen_by
from net.protocol.record.chain import PhaseEnd, Record
from net.protocol.record.header import Header, Pledge, Seat, Terms, commitment, new_game_id
from net.protocol.wire import codec
from net.protocol.wire.keys import Key
from net.storage.seat import read_record


@dataclass(frozen=True)
class History:
    """A record up to one length. Its lists only grow, so this never changes, and copies nothing."""

    _record: Record = field(repr=False)
    _actions: list[Move] = field(repr=False, compare=False)
    _events: list[Event] = field(repr=False, compare=False)
    _phases: list[PhaseEnd] = field(repr=False, compare=False)
    length: int  # in entries
    action_count: int
    round: int
    take_backs: int

    @classmethod
    def of(cls, record: Record) -> Self:
        lists = record.actions, record.events, record.phases
        counts = record.length, len(record.actions), record.state.round, record.take_backs
        return cls(record, *lists, *counts)

    @property
    def game(self) -> str:
        return self._record.plan.game

    @property
    def names(self) -> list[str]:
        return self._record.plan.names

    @property
    def fork(self) -> Fork | None:
        """Of a copy. What came before it is the original's, and only the kept seats' to see."""
        return next(reversed(self._record.terms.forks), None)

    @property
    def actions(self) -> list[Move]:
        """Every move so far, to replay with `Game.advance`."""
        return self._actions[: self.action_count]

    def stood_in(self, action: int) -> bool:
        """Whether a bot made this action for a person who was away, or had left."""
        return action in self._record.stood_in

    @property
    def event_count(self) -> int:
        return self._record.event_counts[self.length]

    @property
    def ending(self) -> Ended | None:
        last = self._events[self.event_count - 1]
        return last if isinstance(last, Ended) else None

    def events(self, start: int = 0, stop: int | None = None) -> list[Event]:
        """With every seat's cards. Pass each through `as_seen_by` before showing it."""
        return self._events[start : self.event_count if stop is None else stop]

    def events_seen_by(self, seats: Container[int], start: int, stop: int) -> list[Event]:
        """What these seats may be told. A copy tells nothing that any of its originals hid."""
        counts, seen = self._record.event_counts, list[Event]()
        for fork in self._record.terms.forks:
            if start < (end := min(stop, counts[min(fork.after, self.length)])):
                kept = self.still_open(seats, fork.after - 1)
                seen += [as_seen_by(event, kept) for event in self._events[start:end]]
                start = end
        return seen + [as_seen_by(event, seats) for event in self._events[start:stop]]

    def still_open(self, seats: Container[int], action: int) -> list[int]:
        """Those of these seats whose hands were kept by every fork after this action."""
        later = [fork for fork in self._record.terms.forks if action < fork.after]
        asked = (seat for seat in range(len(self._record.plan.seats)) if seat in seats)
        return [seat for seat in asked if all(seat in fork.kept for fork in later)]

    def phases(self, start: int = 0) -> list[PhaseEnd]:
        return [end for end in self._phases[start:] if end.length <= self.length]

    def events_until_last_move_of(self, seats: Sequence[int]) -> int:
        """How many events there had been when the player of these seats last moved."""
        record = self._record
        players = {record.keepers.owners[seat] for seat in seats}
        theirs = (n for n in range(self.length, 0, -1) if record.authors[n - 1] in players)
        return next((record.event_counts[length] for length in theirs), 0)

    def continues(self, earlier: "History") -> bool:
        """False if a move was undone in between, by a takeover or a take-back."""
        return self._events is earlier._events

    def forked(self, after: int, seats: Sequence[int], key: Key) -> Record:
        """A copy: a new game with these first actions. `key` has these seats, bots the rest."""
        old, actions = self._record, self.actions[:after]
        plan_seats = tuple(
            Seat(seat.name, key.public) if n in seats else Seat(seat.name, bot=seat.bot or "normal")
            for n, seat in enumerate(old.plan.seats)
        )
        plan = replace(old.plan, game=new_game_id(), seats=plan_seats, seed=old.seed, lock=None)
        forks = (*old.terms.forks, Fork(len(actions), os.urandom(32), tuple(seats)))
        committed = (commitment(key.public, b""),)
        copy_of = " ".join([old.plan.game, *old.terms.originals])
        terms = codec.pack(Terms(RULES_VERSION, plan, (key.public,), committed, copy_of, forks))
        record = Record(Header(terms, (Pledge.make(key, b"", terms),)))
        for action in actions:
            link = old.links.get((record.state.round, record.state.turn))
            record.add(record.sign(key, action, inherited_link=link))
        return record

    def new_game(self, on_phase: Callable[[State], None] | None = None) -> Game:
        """This game before its first action, to replay `actions` on."""
        return self._record.new_game(on_phase)


class Replay(NamedTuple):
    """A record file that has passed every check."""

    history: History
    open_seats: list[int]  # whose hands may be shown
    torn: bool
    own_seats: Sequence[int] = ()  # of the player who kept it

    @property
    def can_be_reviewed(self) -> bool:
        """The game has ended, and every hand may be shown."""
        return self.history.ending is not None and len(self.open_seats) == len(self.history.names)

    def open_during(self, action: int) -> Sequence[int]:
        """Whose hands may be shown as the action of this number is played; -1 is the set-up."""
        return self.history.still_open(self.open_seats, action)


def open_replay(path: Path) -> Replay:
    saved = read_record(path)
    own = saved.record.seats_of(saved.player)
    return Replay(History.of(saved.record), saved.open_seats, saved.torn, own)
