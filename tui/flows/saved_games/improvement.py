"""Whether a player is getting better: what their choices cost a round, over many games.

Judging a game takes a second or two, so the figures are cached. Another release may judge
differently, and starts the cache afresh.
"""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from statistics import fmean

from anthill import __version__
from anthill.bots import expert
from net.errors import AnthillError
from net.session import GameSummary, Home, open_replay
from net.storage.files import write_private
from net.text import same_name
from tui.text.games import counted_as

BATCH, FEWEST = 10, 5
# Each level's loss under `fair` and under `blitz`; docs/reviewing.md has the method.
BOTS = {"easy": (1.39, 1.72), "normal": (0.94, 1.20), "hard": (0.55, 0.66), "expert": (0.0, 0.0)}


class ImprovementReport:
    def __init__(self, home: Home, games: Sequence[GameSummary], player: str) -> None:
        self._cache, self._player = home.data / "losses-cache.json", player
        self._seats = [
            (game, seat)
            for game in games
            for seat, outcome in zip(game.seats, game.outcomes, strict=True)
            if game.hands_open and same_name(game.names[seat], player) and counted_as(game, outcome)
        ][: 2 * BATCH]
        self._losses: dict[str, float | None] = {}
        self._trouble = ""
        with suppress(OSError, ValueError, TypeError, KeyError, AttributeError, RecursionError):
            cached = json.loads(self._cache.read_bytes())[__version__]
            self._losses = {name: loss and float(loss) for name, loss in cached.items()}

    def _waiting(self) -> list[tuple[GameSummary, int]]:
        seats = self._seats if len(self._seats) >= FEWEST else []
        return [(game, seat) for game, seat in seats if f"{game.game} {seat}" not in self._losses]

    def work(self) -> Iterator[None]:
        for game, seat in self._waiting():
            if trouble := expert.unavailable_reason():
                self._trouble = trouble
                return
            from tui.flows.review.session import ReviewSession  # it loads numpy

            loss = None
            with suppress(AnthillError):  # the list itself says that it is damaged
                review = ReviewSession(open_replay(game.folder.record)._replace(own_seats=[seat]))
                yield from review.judge()
                loss = review.loss
            self._losses[f"{game.game} {seat}"] = loss
            with suppress(OSError):
                write_private(self._cache, json.dumps({__version__: self._losses}).encode())

    def line(self) -> str:
        if waiting := len(self._waiting()):
            return self._trouble or f"Judging your choices: {waiting} to go."
        judged = [
            (game, loss)
            for game, seat in self._seats
            if (loss := self._losses.get(f"{game.game} {seat}")) is not None
        ]
        latest, earlier = judged[:BATCH], judged[BATCH:]
        if len(latest) < FEWEST:
            return f"After {FEWEST} finished games, this shows what your choices cost a round."
        before = ""
        if len(earlier) >= FEWEST:
            before = f", and {fmean(loss for _, loss in earlier):.2f} in the {len(earlier)} before"
        scale = (
            f"{level} {fmean(losses[game.preset == 'blitz'] for game, _ in latest):.2f}"
            for level, losses in BOTS.items()
        )
        now = fmean(loss for _, loss in latest)
        return (
            f"{self._player}'s choices cost {now:.2f} squares a round "
            f"in the last {len(latest)} games{before}. For scale: {', '.join(scale)}."
        )
