"""A recorded game that can be wound back and forth."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence

from anthill.timeline import Timeline
from anthill.view import NOBODY, View, as_seen_by
from net.session import Replay
from tui.text.narration import LogLine, Narrator, narrate


class Playback:
    """A saved game's whole log, and a `position`, which is the number of actions played so far.

    It cannot be wound back past `start`. `narrator` makes a narrator from the players' names.
    """

    def __init__(
        self,
        replay: Replay,
        narrator: Callable[[Sequence[str]], Narrator] = Narrator,
        start: int = 0,
    ) -> None:
        history = replay.history
        self.names = history.names
        self.timeline = Timeline(history.new_game(), history.actions)
        self._replay = replay
        self._start = start
        self._end = len(self.timeline.actions)
        self._stops = self._find_stops()
        self.lines: list[LogLine] = []
        # For each position, the index in `lines` of its first line. A last item marks the end.
        self._first_lines = [0]
        self._narrate(narrator(self.names))
        self.go_to(start)

    def _find_stops(self) -> dict[str, list[int]]:
        """Map each unit of `step` to the positions at which one begins, excluding start and end."""
        stops: dict[str, list[int]] = {"action": [], "turn": [], "round": [], "game": []}
        for position in range(self._start + 1, self._end):
            round_before, seat_before = self.timeline.turns[position - 1]
            round_now, seat_now = self.timeline.turns[position]
            stops["action"].append(position)
            if round_now != round_before or seat_now != seat_before:
                stops["turn"].append(position)
            if round_now != round_before:
                stops["round"].append(position)
        return stops

    def _narrate(self, narrator: Narrator) -> None:
        for position, events in enumerate(self.timeline.events):
            open_seats = self._replay.seats_shown_during(position - 1)
            self.lines += [narrate(as_seen_by(event, open_seats), narrator) for event in events]
            self._first_lines.append(len(self.lines))

    @property
    def open_seats(self) -> Sequence[int]:
        """The seats whose hands may be shown at this position."""
        return self._replay.seats_shown_during(self.position)

    @property
    def last_lines(self) -> slice:
        """The part of `lines` that the last action added."""
        return slice(self._first_lines[self.position], self._first_lines[self.position + 1])

    def view(self, seat: int = NOBODY) -> View:
        """Return this position as a seat saw it."""
        return self._game.view(seat)

    def place(self) -> str:
        """Say how far into the game this position is, and whether the file's end was cut off."""
        torn = " (the end of its file is damaged)" if self._replay.torn else ""
        return f"Move {self.position} of {self._end}{torn}."

    def go_to(self, position: int) -> None:
        """Go to a position, or to the nearest one that there is."""
        self.position = max(self._start, min(self._end, position))
        self._game = self.timeline.game_at(self.position)

    def go_to_round(self, round_: int) -> None:
        """Go to the first position in a round."""
        rounds = [number for number, _ in self.timeline.turns]
        self.go_to(bisect_left(rounds, round_))

    def step(self, unit: str, direction: int) -> None:
        """Go forward (1) or back (-1) by an "action", a "turn", a "round" or the whole "game"."""
        self.step_among([self._start, *self._stops[unit], self._end], direction)

    def step_among(self, stops: Sequence[int], direction: int) -> None:
        """Go to the next or the previous of these sorted positions, or else to the nearest."""
        if not stops:
            return
        if direction > 0:
            index = min(bisect_right(stops, self.position), len(stops) - 1)
        else:
            index = max(bisect_left(stops, self.position) - 1, 0)
        self.go_to(stops[index])
