"""What has been played: the part of a record that front ends may read."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Self

from anthill.actions import Action
from anthill.events import Ended, Event
from anthill.game import Game
from anthill.state import State
from net.protocol.record.chain import PhaseEnd, Record
from net.storage.seat import read_record


@dataclass(frozen=True)
class History:
    """A record up to one length. Records only grow, so this never changes, and copies nothing."""

    _record: Record = field(repr=False)
    length: int  # in entries
    action_count: int
    round: int

    @classmethod
    def of(cls, record: Record) -> Self:
        return cls(record, record.length, len(record.actions), record.state.round)

    @property
    def game(self) -> str:
        return self._record.plan.game

    @property
    def names(self) -> list[str]:
        return self._record.plan.names

    @property
    def actions(self) -> list[Action]:
        return self._record.actions[: self.action_count]

    @property
    def event_count(self) -> int:
        return self._record.event_counts[self.length]

    @property
    def ending(self) -> Ended | None:
        last = self._record.events[self.event_count - 1]
        return last if isinstance(last, Ended) else None

    def events(self, start: int = 0, stop: int | None = None) -> list[Event]:
        """With every seat's cards. Pass each through `as_seen_by` before showing it."""
        return self._record.events[start : self.event_count if stop is None else stop]

    def phases(self, start: int = 0) -> list[PhaseEnd]:
        return [end for end in self._record.phases[start:] if end.length <= self.length]

    def events_until_last_move_of(self, seats: Sequence[int]) -> int:
        """How many events there had been when the player of these seats last moved."""
        record = self._record
        players = {record.keepers.owners[seat] for seat in seats}
        theirs = (n for n in range(self.length, 0, -1) if record.authors[n - 1] in players)
        return next((record.event_counts[length] for length in theirs), 0)

    def continues(self, earlier: "History") -> bool:
        """False if the record was replaced in between, as when a takeover undid a move."""
        return self._record is earlier._record

    def new_game(self, on_phase: Callable[[State], None] | None = None) -> Game:
        """This game before its first action, to replay `actions` on."""
        return self._record.new_game(on_phase)


class Replay(NamedTuple):
    """A record file that has passed every check."""

    history: History
    open_seats: list[int]  # whose hands may be shown
    torn: bool


def open_replay(path: Path) -> Replay:
    saved = read_record(path)
    return Replay(History.of(saved.record), saved.open_seats, saved.torn)
