"""Reports whether a player is improving, from the average cost of their choices in many games.

A game's *loss* is what the player's choices cost them, in squares per round, as judged by the
`expert` bot. Judging a game takes a second or two, so the losses are cached. The cache is discarded
when Anthill's version changes, because another version may judge differently.
"""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from statistics import fmean
from typing import NamedTuple

from anthill import __version__
from anthill.bots import expert
from net.errors import AnthillError
from net.session import GameSummary, Home, open_replay
from net.storage.files import write_private
from net.text import is_same_name
from tui.text.games import counted_as

_GAMES_PER_AVERAGE = 10  # this many of the latest games are compared with as many before them
# The fewest games for which an average is shown.
_MIN_GAMES = 5


class _BotLoss(NamedTuple):
    """A bot's average loss under three presets. docs/reference/review.md has the method."""

    fair: float
    blitz: float
    duel: float

    def under(self, preset: str) -> float:
        """Return the loss under a preset. `fair` stands for the other long games."""
        return {"blitz": self.blitz, "duel": self.duel}.get(preset, self.fair)


_BOT_LOSSES = {
    "easy": _BotLoss(fair=1.39, blitz=1.72, duel=2.71),
    "normal": _BotLoss(fair=0.94, blitz=1.20, duel=1.80),
    "hard": _BotLoss(fair=0.55, blitz=0.66, duel=1.12),
    "expert": _BotLoss(fair=0.0, blitz=0.0, duel=0.0),
}


class _PlayedSeat(NamedTuple):
    """The seat that the player had in one game."""

    game: GameSummary
    seat: int

    @property
    def cache_key(self) -> str:
        return f"{self.game.game} {self.seat}"


class ImprovementReport:
    """Compares a player's loss in their latest games with their earlier games, and with bots'."""

    def __init__(self, home: Home, games: Sequence[GameSummary], player: str) -> None:
        self._player = player
        self._seats = _seats_that_count(games, player)[: 2 * _GAMES_PER_AVERAGE]
        self._cache_path = home.data / "losses-cache.json"
        # Maps each seat's `cache_key` to its loss, or to None if the game could not be judged.
        self._losses = self._read_cache()
        self._obstacle = ""  # why no game can be judged on this machine

    def work(self) -> Iterator[None]:
        """Judge the games that are not in the cache, yielding after each piece of work."""
        for played in self._unjudged():
            self._obstacle = expert.unavailable_reason()
            if self._obstacle:
                return
            from tui.flows.review.session import ReviewSession  # it loads numpy

            loss = None
            with suppress(AnthillError):  # the list itself says that the game is damaged
                replay = open_replay(played.game.folder.record)
                review = ReviewSession(replay._replace(own_seats=[played.seat]))
                yield from review.judge()
                loss = review.loss
            self._losses[played.cache_key] = loss
            with suppress(OSError):
                write_private(self._cache_path, json.dumps({__version__: self._losses}).encode())

    def line(self) -> str:
        """Return the report in words, or else say what it is waiting for."""
        unjudged = self._unjudged()
        if unjudged:
            return self._obstacle or f"Judging your choices: {len(unjudged)} to go."
        losses = []
        presets = []
        for played in self._seats:
            loss = self._losses.get(played.cache_key)
            if loss is not None:
                losses.append(loss)
                presets.append(played.game.preset)

        latest = losses[:_GAMES_PER_AVERAGE]
        earlier = losses[_GAMES_PER_AVERAGE:]
        if len(latest) < _MIN_GAMES:
            return f"After {_MIN_GAMES} finished games, this shows what your choices cost a round."
        before = ""
        if len(earlier) >= _MIN_GAMES:
            before = f", and {fmean(earlier):.2f} in the {len(earlier)} before"
        scale = _describe_bots(presets[:_GAMES_PER_AVERAGE])
        return (
            f"{self._player}'s choices cost {fmean(latest):.2f} squares a round "
            f"in the last {len(latest)} games{before}. For scale: {scale}."
        )

    def _unjudged(self) -> list[_PlayedSeat]:
        if len(self._seats) < _MIN_GAMES:
            return []
        return [played for played in self._seats if played.cache_key not in self._losses]

    def _read_cache(self) -> dict[str, float | None]:
        try:
            cached = json.loads(self._cache_path.read_bytes())[__version__]
            return {key: None if loss is None else float(loss) for key, loss in cached.items()}
        except (OSError, ValueError, TypeError, KeyError, AttributeError, RecursionError):
            return {}


def _seats_that_count(games: Sequence[GameSummary], player: str) -> list[_PlayedSeat]:
    """Return the player's seats in the reviewable games that count in their wins and losses."""
    seats = []
    for game in games:
        for seat, outcome in zip(game.seats, game.outcomes, strict=True):
            is_theirs = is_same_name(game.names[seat], player)
            if is_theirs and game.hands_open and counted_as(game, outcome):
                seats.append(_PlayedSeat(game, seat))
    return seats


def _describe_bots(presets: Sequence[str]) -> str:
    """List what each level of bot would lose, over games with these presets."""
    parts = []
    for level, bot_loss in _BOT_LOSSES.items():
        average = fmean(bot_loss.under(preset) for preset in presets)
        parts.append(f"{level} {average:.2f}")
    return ", ".join(parts)
