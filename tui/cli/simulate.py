"""`anthill simulate`: playing many games among bots, and reporting how each bot did."""

import math
import os
import secrets
import sys
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from statistics import median

from anthill.match import MAX_BOT_GAME_ROUNDS, Result
from tui.cli.arguments import Arguments, options_for
from tui.cli.levels import load_levels
from tui.cli.series import Series, play_in_batches
from tui.console.capabilities import is_terminal
from tui.console.output import emit, say
from tui.text import words

_PROGRESS_BAR_WIDTH = 30
_PROGRESS_LINE_WIDTH = _PROGRESS_BAR_WIDTH + 24
_HISTOGRAM_WIDTH = 50
_HISTOGRAM_ROWS = 13  # the approximate number of rows, which decides how many rounds each covers
_ROUNDS_PER_ROW = (1, 2, 5, 10, 20, 50, 100)


def run(args: Arguments) -> None:
    """Play the games and print the report. After Ctrl+C, it covers the games that have ended."""
    if not 2 <= len(args.bots) <= 4:
        args.usage_error("--bots names 2 to 4 bots, such as normal,easy")
    load_levels(args.bots)  # a bad name is reported before any worker starts
    seed = secrets.randbelow(10**9) if args.seed is None else args.seed
    options = options_for(args, len(args.bots))
    series = Series(args.bots, options, seed)
    jobs = min(args.jobs or _count_cores(), args.games)

    results: list[Result] = []
    start_time = time.perf_counter()
    with suppress(KeyboardInterrupt):
        for batch in play_in_batches(series, args.games, jobs):
            results += batch
            _show_progress(_progress_bar(len(results), args.games))
    _show_progress("")
    seconds = time.perf_counter() - start_time

    if args.json:
        _print_json(series, results, seconds)
    else:
        _print_report(series, results, seconds)


def _count_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _progress_bar(finished: int, games: int) -> str:
    filled = "#" * (_PROGRESS_BAR_WIDTH * finished // games)
    return f"[{filled.ljust(_PROGRESS_BAR_WIDTH)}] {finished}/{games}"


def _show_progress(line: str) -> None:
    """Overwrite the current line of standard error, if that is a terminal."""
    if is_terminal(2):
        print(f"\r{line.ljust(_PROGRESS_LINE_WIDTH)}\r", end="", file=sys.stderr, flush=True)


def wilson_interval(wins: int, games: int) -> tuple[float, float]:
    """Return Wilson's 95% confidence interval for the share of games won."""
    z = 1.96  # 95% of a normal distribution lies within this many standard deviations
    middle = (wins + z * z / 2) / (games + z * z)
    half_width = z / (games + z * z) * math.sqrt(wins * (games - wins) / games + z * z / 4)
    return max(0, middle - half_width), min(1, middle + half_width)


def _count_wins(series: Series, results: Sequence[Result]) -> list[int]:
    """Count the games that each bot won outright, in the order of `series.levels`."""
    wins = Counter(result.winners[0] for result in results if len(result.winners) == 1)
    return [wins[index] for index in range(len(series.levels))]


def _count_draws(results: Sequence[Result]) -> int:
    return sum(len(result.winners) > 1 for result in results)


def _count_unfinished(results: Sequence[Result]) -> int:
    return sum(not result.winners for result in results)


def _print_json(series: Series, results: Sequence[Result], seconds: float) -> None:
    median_rounds = median([result.rounds for result in results] or [0])
    if median_rounds == int(median_rounds):
        median_rounds = int(median_rounds)  # 25, and not 25.0
    emit(
        "summary",
        games=len(results),
        wins=_count_wins(series, results),
        draws=_count_draws(results),
        unfinished=_count_unfinished(results),
        median_rounds=median_rounds,
        turns=sum(result.turns for result in results),
        seconds=round(seconds, 3),
        seed=series.seed,
    )


def _print_report(series: Series, results: Sequence[Result], seconds: float) -> None:
    games = words.count(len(results), "game")
    say(f"{games}, {series.options}; seed {series.seed}; {seconds:.1f} s")
    if not results:
        return
    _print_wins(series, results)
    rounds = [result.rounds for result in results]
    turns = [result.turns for result in results]
    say(f"\nRounds: median {median(rounds):g}. Turns: median {median(turns):g}.")
    _print_histogram(rounds)


def _print_wins(series: Series, results: Sequence[Result]) -> None:
    games = len(results)
    width = max(len(label) for label in ["unfinished", *series.levels])
    say(f"\n{'':<{width}}    wins   share  95% interval")
    for level, wins in zip(series.levels, _count_wins(series, results), strict=True):
        low, high = wilson_interval(wins, games)
        say(f"{level:<{width}} {wins:>7} {wins / games:>7.1%}  {low:.1%} to {high:.1%}")
    say(f"{'draws':<{width}} {_count_draws(results):>7}")
    unfinished = _count_unfinished(results)
    if unfinished:
        say(f"{'unfinished':<{width}} {unfinished:>7}  after {MAX_BOT_GAME_ROUNDS} rounds")


def _print_histogram(lengths: Sequence[int]) -> None:
    """Draw how many games lasted how many rounds."""
    step = _choose_rounds_per_row(max(lengths) - min(lengths))
    games_by_row = Counter((length - 1) // step for length in lengths)
    fullest = max(games_by_row.values())
    for row in range(min(games_by_row), max(games_by_row) + 1):
        first = row * step + 1
        last = first + step - 1
        label = f"{first}-{last}" if step > 1 else str(first)
        games = games_by_row[row]
        bar = "█" * math.ceil(_HISTOGRAM_WIDTH * games / fullest)
        say(f"{label:>9} {games:>7} {bar}")


def _choose_rounds_per_row(spread: int) -> int:
    for step in _ROUNDS_PER_ROW:
        if spread < _HISTOGRAM_ROWS * step:
            return step
    return _ROUNDS_PER_ROW[-1]
