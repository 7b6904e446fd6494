"""A read-only view of a record, from which front ends draw logs, replays and reviews.

A *record* is a game's log of signed entries, most of which are moves. A *copy* is a new game that
begins with the moves of an earlier one. Its *fork* is the point at which the two part, and lists
the *kept* seats: those that the player took, whose hands were not dealt again.
"""

import os
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, Self

from anthill.events import Ended, Event, TurnBegan
from anthill.game import Game
from anthill.hashing import RULES_VERSION
from anthill.interventions import Move
from anthill.redeal import Fork
from anthill.state import State
from anthill.view import as_seen_by
from net.protocol.record.chain import PhaseEnd, Record
from net.protocol.record.header import Header, Pledge, Seat, Terms, commitment, new_game_id
from net.protocol.record.standing_orders import StandingOrder
from net.protocol.wire import codec
from net.protocol.wire.keys import Key
from net.storage.seat import read_record


@dataclass(frozen=True)
class History:
    """A record as it stood at one moment.

    It shares the record's lists. They only grow, so this never changes, and nothing is copied.
    """

    _record: Record = field(repr=False)
    _actions: list[Move] = field(repr=False, compare=False)
    _events: list[Event] = field(repr=False, compare=False)
    _phases: list[PhaseEnd] = field(repr=False, compare=False)
    length: int  # the number of entries
    action_count: int
    round: int
    take_backs: int

    @classmethod
    def of(cls, record: Record) -> Self:
        """Return the history of a record as it stands now."""
        return cls(
            _record=record,
            _actions=record.actions,
            _events=record.events,
            _phases=record.phases,
            length=record.length,
            action_count=len(record.actions),
            round=record.state.round,
            take_backs=record.take_backs,
        )

    @property
    def game(self) -> str:
        """The game's id."""
        return self._record.plan.game

    @property
    def names(self) -> list[str]:
        """The name in each seat."""
        return self._record.plan.names

    @property
    def fork(self) -> Fork | None:
        """The point at which this game left the one it was copied from; None if it is no copy.

        What came before that point is the original's, and only the kept seats may see it.
        """
        forks = self._record.terms.forks
        return forks[-1] if forks else None

    @property
    def actions(self) -> list[Move]:
        """Every move so far, to replay with `Game.advance`."""
        return self._actions[: self.action_count]

    def stood_in(self, action: int) -> bool:
        """Return whether a bot or a club made the action at this index for an absent person."""
        if action in self._record.stood_in:
            return True
        return any(order.action_index == action for order in self.standing_orders())

    def standing_orders(self) -> list[StandingOrder]:
        """Return the answers that a club has given for absent members, in order."""
        orders = self._record.standing_orders
        return [order for index, order in orders.items() if index < self.length]

    @property
    def event_count(self) -> int:
        """How many events there have been."""
        return self._record.event_counts[self.length]

    @property
    def ending(self) -> Ended | None:
        """The event that ended the game, or None if it goes on."""
        last = self._events[self.event_count - 1]
        return last if isinstance(last, Ended) else None

    def events(self, start: int = 0, stop: int | None = None) -> list[Event]:
        """Return a slice of the events, with every seat's cards in them.

        Pass each through `as_seen_by` before showing it.
        """
        if stop is None:
            stop = self.event_count
        return self._events[start:stop]

    def events_seen_by(self, seats: Container[int], start: int, stop: int) -> list[Event]:
        """Return a slice of the events, as these seats may see them.

        A copy reveals nothing that any of its originals hid.
        """
        seen: list[Event] = []
        for fork in self._record.terms.forks:
            events_before_fork = self._record.event_counts[min(fork.after, self.length)]
            end = min(stop, events_before_fork)
            if start < end:
                kept = self.seats_kept_after(seats, fork.after - 1)
                seen += [as_seen_by(event, kept) for event in self._events[start:end]]
                start = end
        seen += [as_seen_by(event, seats) for event in self._events[start:stop]]
        return seen

    def seats_kept_after(self, seats: Container[int], action: int) -> list[int]:
        """Return those of `seats` that were kept by every fork after the action at this index."""
        kept = [seat for seat in range(len(self._record.plan.seats)) if seat in seats]
        for fork in self._record.terms.forks:
            if action < fork.after:
                kept = [seat for seat in kept if seat in fork.kept]
        return kept

    def phases(self, start: int = 0) -> list[PhaseEnd]:
        """Return the end of each phase so far, skipping the first `start` of them."""
        return [end for end in self._phases[start:] if end.length <= self.length]

    def events_until_last_move_of(self, seats: Sequence[int]) -> int:
        """Return how many events there had been when the player of these seats last moved.

        A move that ends a turn also begins the next, and that beginning is not counted.
        """
        record = self._record
        players = {record.keepers.owners[seat] for seat in seats}
        for index in reversed(range(self.length)):
            if index in record.standing_orders or index in record.note_entries:
                continue  # a club writes these with an absent member's key
            if record.authors[index] in players:
                return self._end_of_move(index)
        return 0

    def _end_of_move(self, entry: int) -> int:
        start = self._record.event_counts[entry]
        stop = self._record.event_counts[entry + 1]
        for index in range(start, stop):
            if isinstance(self._events[index], TurnBegan):
                return index
        return stop

    def continues(self, earlier: "History") -> bool:
        """Return whether this history only adds to `earlier`, with no move undone since."""
        return self._events is earlier._events  # undoing a move gives the record new lists

    def fork_record(self, after: int, seats: Sequence[int], key: Key) -> Record:
        """Return the record of a new game that begins with the first `after` actions of this one.

        The holder of `key` has `seats`, and bots have the rest.
        """
        actions = self.actions[:after]
        fork = Fork(after=len(actions), seed=os.urandom(32), kept=tuple(seats))
        terms = codec.pack(self._terms_of_copy(fork, key))
        record = Record(Header(terms, (Pledge.make(key, b"", terms),)))
        for action in actions:
            # A link is a value that a player reveals each turn, and that is mixed into the dice's
            # seed. Reusing the original's links makes the dice before the fork fall as they did.
            link = self._record.links.get((record.state.round, record.state.turn))
            record.add(record.sign(key, action, inherited_link=link))
        return record

    def _terms_of_copy(self, fork: Fork, key: Key) -> Terms:
        """Return the terms of a one-player copy, in which `key` has the fork's kept seats."""
        original = self._record
        seats = []
        for number, seat in enumerate(original.plan.seats):
            if number in fork.kept:
                seats.append(Seat(seat.name, key=key.public))
            else:
                seats.append(Seat(seat.name, bot=seat.bot or "normal"))
        plan = replace(
            original.plan, game=new_game_id(), seats=tuple(seats), seed=original.seed, lock=None
        )
        return Terms(
            rules=RULES_VERSION,
            plan=plan,
            keys=(key.public,),
            commitments=(commitment(key.public, b""),),
            copy_of=" ".join([original.plan.game, *original.terms.originals]),
            forks=(*original.terms.forks, fork),
        )

    def new_game(self, on_phase: Callable[[State], None] | None = None) -> Game:
        """Return this game as it was before its first action, to replay `actions` on."""
        return self._record.new_game(on_phase)


class Replay(NamedTuple):
    """The contents of a record file that has passed every check."""

    history: History
    open_seats: list[int]  # the seats whose hands may be shown
    torn: bool  # the file's end was cut off, as by a crash
    own_seats: Sequence[int] = ()  # the seats of the player who saved it

    @property
    def can_be_reviewed(self) -> bool:
        """Whether the game has ended, and every hand may be shown."""
        return self.history.ending is not None and len(self.open_seats) == len(self.history.names)

    def seats_shown_during(self, action: int) -> Sequence[int]:
        """Return the seats whose hands may be shown as this action is played. -1 is the set-up."""
        return self.history.seats_kept_after(self.open_seats, action)


def open_replay(path: Path) -> Replay:
    """Read and check a record file. Raises StorageError if it cannot be used."""
    saved = read_record(path)
    return Replay(
        history=History.of(saved.record),
        open_seats=saved.open_seats,
        torn=saved.torn,
        own_seats=saved.record.seats_of(saved.player),
    )
