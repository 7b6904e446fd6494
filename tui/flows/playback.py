"""A recorded game that can be wound back and forth."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from pathlib import Path

from anthill.game import Game
from anthill.view import NOBODY, View, as_seen_by
from net.session import open_replay
from tui.text.narration import Voice, tell

_BOOKMARK_EVERY = 200  # actions; going back replays from the nearest bookmark


class Playback:
    def __init__(self, path: Path, voice: Callable[[Sequence[str]], Voice] = Voice) -> None:
        history, self.open_seats, self._torn = open_replay(path)
        self._actions, self.names = history.actions, history.names
        self.position = 0  # how many actions have been played

        game = history.new_game()
        events = list(game.state.events)
        self._ends = [0, len(events)]
        self._bookmarks: list[Game] = []
        self._stops = {"turn": [0], "round": [0], "game": [0]}
        for position, action in enumerate(self._actions):
            if position % _BOOKMARK_EVERY == 0:
                self._bookmarks.append(game.copy())
            round_, turn = game.state.round, game.state.turn
            events += game.apply(action)
            self._ends.append(len(events))
            if game.state.round != round_:
                self._stops["round"].append(position + 1)
            if (game.state.round, game.state.turn) != (round_, turn):
                self._stops["turn"].append(position + 1)
        self._stops["action"] = list(range(len(self._actions)))
        for stops in self._stops.values():
            stops.append(len(self._actions))
        narrator = voice(self.names)
        self.lines = [tell(as_seen_by(event, self.open_seats), narrator) for event in events]
        self._game = self._bookmarks[0].copy() if self._bookmarks else game

    @property
    def last_lines(self) -> slice:
        """The lines that the last action added."""
        return slice(*self._ends[self.position : self.position + 2])

    def view(self, seat: int = NOBODY) -> View:
        return self._game.view(seat)

    def place(self) -> str:
        torn = " (its tail is torn)" if self._torn else ""
        return f"Move {self.position} of {len(self._actions)}{torn}."

    def step(self, unit: str, direction: int) -> None:
        """By an `action`, a `turn`, a `round` or the whole `game`."""
        stops = self._stops[unit]
        if direction > 0:
            target = stops[min(bisect_right(stops, self.position), len(stops) - 1)]
        else:
            target = stops[max(bisect_left(stops, self.position) - 1, 0)]
        if not 0 <= target - self.position <= _BOOKMARK_EVERY:
            bookmark = min(target // _BOOKMARK_EVERY, len(self._bookmarks) - 1)
            self._game = self._bookmarks[bookmark].copy()
            self.position = bookmark * _BOOKMARK_EVERY
        for action in self._actions[self.position : target]:
            self._game.apply(action)
        self.position = target
