"""A recorded game that can be wound back and forth."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence

from anthill.timeline import Timeline
from anthill.view import NOBODY, View, as_seen_by
from net.session import Replay
from tui.text.narration import LogLine, Narrator, narrate


class Playback:
    def __init__(
        self, replay: Replay, voice: Callable[[Sequence[str]], Narrator] = Narrator, start: int = 0
    ) -> None:
        """It cannot be wound back past `start`."""
        self._replay, self._start, self.names = replay, start, replay.history.names
        self.timeline = timeline = Timeline(replay.history.new_game(), replay.history.actions)
        self._last, turns = len(timeline.actions), timeline.turns
        between = range(start + 1, self._last)
        self._stops = {
            "action": list(between),
            "turn": [n for n in between if turns[n] != turns[n - 1]],
            "round": [n for n in between if turns[n][0] != turns[n - 1][0]],
            "game": [],
        }
        narrator, self._ends = voice(self.names), [0]
        self.lines: list[LogLine] = []
        for position, events in enumerate(timeline.events):
            seen_by = replay.open_during(position - 1)
            self.lines += [narrate(as_seen_by(event, seen_by), narrator) for event in events]
            self._ends.append(len(self.lines))
        self.go_to(start)

    def go_to(self, position: int) -> None:
        self.position = max(self._start, min(self._last, position))
        self._game = self.timeline.game_at(self.position)

    def go_to_round(self, round_: int) -> None:
        self.go_to(bisect_left(self.timeline.turns, round_, key=lambda turn: turn[0]))

    @property
    def open_seats(self) -> Sequence[int]:
        return self._replay.open_during(self.position)

    @property
    def last_lines(self) -> slice:
        """The lines that the last action added."""
        return slice(*self._ends[self.position : self.position + 2])

    def view(self, seat: int = NOBODY) -> View:
        return self._game.view(seat)

    def place(self) -> str:
        torn = " (its tail is torn)" if self._replay.torn else ""
        return f"Move {self.position} of {self._last}{torn}."

    def step(self, unit: str, direction: int) -> None:
        """By an `action`, a `turn`, a `round` or the whole `game`."""
        self.step_among([self._start, *self._stops[unit], self._last], direction)

    def step_among(self, stops: Sequence[int], direction: int) -> None:
        """To the next or the previous of these positions, or else to the nearest."""
        if stops and direction > 0:
            self.go_to(stops[min(bisect_right(stops, self.position), len(stops) - 1)])
        elif stops:
            self.go_to(stops[max(bisect_left(stops, self.position) - 1, 0)])
