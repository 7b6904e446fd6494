"""`anthill simulate`: many games among bots, on all cores."""

import math
import multiprocessing
import os
import secrets
import signal
import sys
import threading
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ProcessPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass
from statistics import median

from anthill.match import GIVE_UP_AFTER, Result, play
from anthill.options import Options
from tui.cli.arguments import Arguments
from tui.cli.levels import load_levels
from tui.console.capabilities import is_terminal
from tui.console.output import emit, say
from tui.errors import CommandError
from tui.text import words

_BATCH_SECONDS = 0.1  # long enough to hide the hand-over, short enough for Ctrl+C and the bar
_BAR = 30


@dataclass(frozen=True)
class Series:
    levels: Sequence[str]
    options: Options
    seed: int

    def play(self, numbers: range) -> list[Result]:
        """Winners are places in `levels`. A game depends on its number alone, never on its job."""
        bots, results, seats = load_levels(self.levels), [], len(self.levels)
        for number in numbers:
            order = [(seat + number) % seats for seat in range(seats)]
            seed = self.seed << 32 | number
            try:
                result = play([bots[self.levels[place]] for place in order], self.options, seed)
            except Exception as error:
                raise CommandError(
                    f"A bot failed in the game with seed {seed}: {error!r}"
                ) from None
            results.append(result._replace(winners=tuple(order[seat] for seat in result.winners)))
        return results


def run(args: Arguments) -> None:
    if not 2 <= len(args.bots) <= 4:
        args.usage_error("--bots names 2 to 4 bots, such as normal,easy")
    load_levels(args.bots)
    options = args.options.with_preset(args.rules, len(args.bots))
    series = Series(
        args.bots, options, secrets.randbelow(10**9) if args.seed is None else args.seed
    )
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    results: list[Result] = []
    began = time.perf_counter()
    with suppress(KeyboardInterrupt):
        for batch in _batches(series, args.games, min(args.jobs or cores or 1, args.games)):
            results += batch
            _progress(len(results), args.games)
    _progress(0, 0)
    seconds = time.perf_counter() - began
    (_print_json if args.json else _print_report)(series, results, seconds)


def _batches(series: Series, games: int, jobs: int) -> Iterator[list[Result]]:
    jobs = min(jobs, 61) if sys.platform == "win32" else jobs  # all that it can wait for
    began, given, done = time.perf_counter(), 0, 0

    def next_numbers() -> range:
        nonlocal given
        pace = done / jobs / (time.perf_counter() - began)
        size = max(1, min(int(pace * _BATCH_SECONDS), (games - given) // (2 * jobs)))
        given += size
        return range(given - size, given)

    if jobs == 1:
        while done < games:
            yield (batch := series.play(next_numbers()))
            done += len(batch)
        return
    pool = ProcessPoolExecutor(jobs, initializer=_start_job)
    running: set[Future[list[Result]]] = set()
    try:
        while done < games:
            while given < games and len(running) < 2 * jobs:
                running.add(pool.submit(series.play, next_numbers()))
            finished, running = wait(running, return_when=FIRST_COMPLETED)
            for future in finished:
                yield (batch := future.result())
                done += len(batch)
    except BrokenExecutor:
        raise CommandError("A job was killed, perhaps for want of memory.") from None
    finally:
        for child in multiprocessing.active_children():  # a slow game must not delay Ctrl+C
            child.terminate()
        pool.shutdown(cancel_futures=True)


def _start_job() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def die_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=die_with_parent, daemon=True).start()


def _progress(done: int, games: int) -> None:
    if is_terminal(2):
        bar = f"[{'#' * (_BAR * done // games):<{_BAR}}] {done}/{games}" if games else ""
        print(f"\r{bar:<{_BAR + 24}}\r", end="", file=sys.stderr, flush=True)


def interval(wins: int, games: int) -> tuple[float, float]:
    """Wilson's 95% interval."""
    z = 1.96
    middle = (wins + z * z / 2) / (games + z * z)
    half = z / (games + z * z) * math.sqrt(wins * (games - wins) / games + z * z / 4)
    return max(0, middle - half), min(1, middle + half)


def _wins(series: Series, results: Sequence[Result]) -> list[int]:
    outcomes = Counter(result.winners for result in results)
    return [outcomes[place,] for place in range(len(series.levels))]


def _print_json(series: Series, results: Sequence[Result], seconds: float) -> None:
    rounds = median([result.rounds for result in results] or [0])
    emit(
        "summary",
        games=len(results),
        wins=_wins(series, results),
        draws=sum(len(result.winners) > 1 for result in results),
        unfinished=sum(not result.winners for result in results),
        median_rounds=int(rounds) if rounds == int(rounds) else rounds,
        turns=sum(result.turns for result in results),
        seconds=round(seconds, 3),
        seed=series.seed,
    )


def _print_report(series: Series, results: Sequence[Result], seconds: float) -> None:
    games = len(results)
    say(f"{words.count(games, 'game')}, {series.options}; seed {series.seed}; {seconds:.1f} s")
    if not games:
        return
    wide = max(10, *map(len, series.levels))
    say(f"\n{'':<{wide}}    wins   share  95% interval")
    for level, wins in zip(series.levels, _wins(series, results), strict=True):
        low, high = interval(wins, games)
        say(f"{level:<{wide}} {wins:>7} {wins / games:>7.1%}  {low:.1%} to {high:.1%}")
    say(f"{'draws':<{wide}} {sum(len(result.winners) > 1 for result in results):>7}")
    if unfinished := sum(not result.winners for result in results):
        say(f"{'unfinished':<{wide}} {unfinished:>7}  after {GIVE_UP_AFTER} rounds")

    rounds = [result.rounds for result in results]
    turns = median(result.turns for result in results)
    say(f"\nRounds: median {median(rounds):g}. Turns: median {turns:g}.")
    spread = max(rounds) - min(rounds)
    step = next(step for step in (1, 2, 5, 10, 20, 50, 100) if spread < 13 * step)
    bins = Counter((length - 1) // step for length in rounds)
    for n in range(min(bins), max(bins) + 1):
        span = f"{n * step + 1}-{(n + 1) * step}" if step > 1 else str(n + 1)
        say(f"{span:>9} {bins[n]:>7} {'█' * math.ceil(50 * bins[n] / max(bins.values()))}")
