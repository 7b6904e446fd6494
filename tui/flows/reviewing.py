"""A review as its reader meets it: a playback, and an analysis that fills in beside it."""

import asyncio
import time
from bisect import bisect_right
from collections.abc import AsyncIterator, Callable, Iterator, Sequence

from anthill import review
from anthill.review import Chances, Turn, TurningPoint, Verdict
from anthill.view import NOBODY
from net.errors import RefusedError
from net.session import Replay
from tui.flows.frontend import Start
from tui.flows.playback import Playback
from tui.text import review as text
from tui.text import status, words
from tui.text.narration import Voice

_SLICE_SECONDS = 0.1
_MOST_MISTAKES = 3


class Reviewing:
    def __init__(self, replay: Replay, voice: Callable[[Sequence[str]], Voice] = Voice) -> None:
        self._history, self.names = replay.history, replay.history.names
        self._start = fork.after if (fork := replay.history.fork) else 0
        self.playback = Playback(replay, voice, self._start)
        self.timeline = self.playback.timeline
        self.seat = next(iter(replay.own_seats), 0)  # whose decisions are judged
        self.turns: list[Turn] = []
        self.points: list[TurningPoint] = []
        self.progress = 0.0
        self._verdicts: dict[int, Verdict | None] = {}  # by position

    # ---- The analysis

    def chart(self) -> Iterator[None]:
        """The chances and the turning points. Like `judge`, it yields after each piece of work."""
        actions = self.timeline.actions
        if not self.points:
            self.turns = []
            for turn in review.turns(self._history.new_game, actions, self._start):
                self.turns.append(turn)
                self.progress = 0.3 * turn.stop / len(actions)
                yield
            self.points = review.turning_points(self.turns, self.timeline)

    def judge(self) -> Iterator[None]:
        for position in self.decisions:
            self.verdict_at(position)
            self.progress = 0.3 + 0.7 * position / len(self.timeline.actions)
            yield
        self.progress = 1

    async def in_background(self, work: Iterator[None]) -> AsyncIterator[None]:
        """A slice at a time, in a thread, so that keys and heartbeats go on."""

        def work_a_while() -> bool:
            until = time.monotonic() + _SLICE_SECONDS
            return any(time.monotonic() > until for _ in work)

        while await asyncio.to_thread(work_a_while):
            yield
        yield

    @property
    def decisions(self) -> list[int]:
        asked = self.timeline.asked
        return [n for n in range(self._start, len(asked)) if asked[n] == self.seat]

    def verdict_at(self, position: int) -> Verdict | None:
        if (seat := self.timeline.asked[position]) != self.seat:
            return None
        if position not in self._verdicts:
            view = self.timeline.game_at(position).view(seat)
            self._verdicts[position] = review.verdict(view, self.timeline.actions[position])
        return self._verdicts[position]

    @property
    def mistakes(self) -> dict[int, Verdict]:
        """Those found so far, by position."""
        found = ((position, self._verdicts.get(position)) for position in self.decisions)
        return {position: each for position, each in found if each and each.is_mistake}

    # ---- Reading it

    @property
    def turns_played(self) -> int:
        """How many had ended by the playback's position. A turning point counts as ended."""
        if point := self.point_here():
            return self.turns.index(point.turn) + 1
        return bisect_right(self.turns, self.playback.position, key=lambda turn: turn.stop)

    @property
    def course(self) -> list[Chances]:
        """At the start, and after each turn."""
        turns = list(self.turns)
        return [turns[0].before, *(turn.after for turn in turns)] if turns else []

    def chances_here(self) -> str:
        """Empty until the analysis has come this far."""
        turns, played = self.turns, self.turns_played
        if not turns or (played == len(turns) and self.playback.position > turns[-1].stop):
            return ""
        return text.chances(turns[played - 1].after if played else turns[0].before, self.names)

    def place(self) -> str:
        if point := self.point_here():
            return f"Round {point.turn.round}. After this turn: {self.chances_here()}"
        return f"Round {self.playback.view().round}. {self.chances_here()}"

    def go_to_round(self, typed: str) -> None:
        (first, _), (last, _) = self.timeline.turns[self._start], self.timeline.turns[-1]
        if not (typed.isdecimal() and len(typed) < 9 and first <= int(typed) <= last):
            raise RefusedError(f"A round is a number from {first} to {last}.")
        self.playback.go_to_round(int(typed))

    def point_here(self) -> TurningPoint | None:
        return next((p for p in self.points if p.position == self.playback.position), None)

    def opening(self) -> str:
        verdict = status.verdict(self._history)
        if self._history.fork or not self.turns:
            return verdict
        start = self.timeline.game_at(0).view(NOBODY)
        return f"{verdict} {text.yard(start, self.turns[0].before, self.names)}"

    def summary(self) -> list[str]:
        name, mistakes = self.names[self.seat], list(self.mistakes.values())
        worst = sorted(mistakes, key=lambda found: -found.cost)[:_MOST_MISTAKES]
        so_far = "" if self.progress == 1 else " so far"
        counted = words.count(len(mistakes), "clear mistake") if mistakes else "no clear mistake"
        events = [event for turn in self.turns for event in turn.events]
        end = self.timeline.game_at(len(self.timeline.actions)).view(NOBODY)
        return [
            f"{self.opening()} {name} made {counted}{so_far}.",
            "# Over the game",
            *(text.fortunes(seat, events, end, self.names) for seat in range(len(self.names))),
            "# Turning points",
            *(text.turning_point(point, self.names) for point in self.points),
            *([f"# {name}'s costliest choices"] if worst else []),
            *(f"Round {v.view.round}. {text.verdict(v, self.names)}" for v in worst),
        ]

    def start_here(self) -> Start:
        view = self.playback.view()
        if view.ask is None or not view.colonies[self.seat].alive:
            raise RefusedError(f"{self.names[self.seat]}'s game is over here. Go back first.")
        return Start(self.playback.position, self.seat)
