"""Playing a long series of games among bots, in batches, on one process or several."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ProcessPoolExecutor, wait
from dataclasses import dataclass

from anthill.match import Result, play
from anthill.options import Options
from tui.cli.levels import load_levels
from tui.errors import CommandError

MAX_WINDOWS_JOBS = 61  # Windows cannot wait for more processes at once
# A batch is long enough that sending it to a worker costs little in comparison, and short enough
# that Ctrl+C and the progress bar respond promptly.
_BATCH_SECONDS = 0.1
_BATCHES_PER_JOB = 2  # one being played and one queued, so that no worker waits


@dataclass(frozen=True)
class Series:
    """Numbered games among the same bots, who move round one seat for each game.

    A game depends on the seed and its own number alone, and never on which process plays it.
    """

    levels: Sequence[str]
    options: Options
    seed: int

    def play(self, numbers: range) -> list[Result]:
        """Play these games. Each result's winners are indexes into `levels`, and not seats."""
        classes = load_levels(self.levels)
        seats = len(self.levels)
        results = []
        for number in numbers:
            index_by_seat = [(seat + number) % seats for seat in range(seats)]
            bots = [classes[self.levels[index]] for index in index_by_seat]
            seed = self.seed << 32 | number
            try:
                result = play(bots, self.options, seed)
            except Exception as error:
                message = f"A bot failed in the game with seed {seed}: {error!r}"
                raise CommandError(message) from None
            winners = tuple(index_by_seat[seat] for seat in result.winners)
            results.append(result._replace(winners=winners))
        return results


class _Schedule:
    """Hands out the numbers of the games, in batches that each take about `_BATCH_SECONDS`."""

    def __init__(self, games: int, jobs: int) -> None:
        self.finished = 0  # games finished; the caller updates it, and batch sizes depend on it
        self._games = games
        self._jobs = jobs
        self._handed_out = 0
        self._start_time = time.perf_counter()

    @property
    def remaining(self) -> int:
        """How many games have not been handed out."""
        return self._games - self._handed_out

    def next_batch(self) -> range:
        """Return the numbers of the next games to play."""
        elapsed = time.perf_counter() - self._start_time
        games_per_second = self.finished / self._jobs / elapsed
        size = int(games_per_second * _BATCH_SECONDS)
        # Batches shrink near the end, so that all the workers finish together.
        fair_share = self.remaining // (_BATCHES_PER_JOB * self._jobs)
        size = max(1, min(size, fair_share))
        first = self._handed_out
        self._handed_out += size
        return range(first, self._handed_out)


def play_in_batches(series: Series, games: int, jobs: int) -> Iterator[list[Result]]:
    """Play so many games on `jobs` processes, and yield each batch's results as it ends."""
    if sys.platform == "win32":
        jobs = min(jobs, MAX_WINDOWS_JOBS)
    schedule = _Schedule(games, jobs)
    if jobs == 1:
        return _play_in_this_process(series, schedule)
    return _play_in_workers(series, schedule, jobs)


def _play_in_this_process(series: Series, schedule: _Schedule) -> Iterator[list[Result]]:
    while schedule.remaining:
        results = series.play(schedule.next_batch())
        schedule.finished += len(results)
        yield results


def _play_in_workers(series: Series, schedule: _Schedule, jobs: int) -> Iterator[list[Result]]:
    # On macOS and Windows a worker starts as `python -c`, which looks in the current folder first.
    # A bot there in `signal.py`, say, would hide the standard library's module.
    os.environ.setdefault("PYTHONSAFEPATH", "1")
    pool = ProcessPoolExecutor(jobs, initializer=_prepare_worker)
    running: set[Future[list[Result]]] = set()
    try:
        while schedule.remaining or running:
            while schedule.remaining and len(running) < _BATCHES_PER_JOB * jobs:
                running.add(pool.submit(series.play, schedule.next_batch()))
            finished, running = wait(running, return_when=FIRST_COMPLETED)
            for future in finished:
                results = future.result()
                schedule.finished += len(results)
                yield results
    except BrokenExecutor:
        raise CommandError(
            "A process was killed, perhaps for lack of memory. Try fewer --jobs."
        ) from None
    finally:
        for worker in multiprocessing.active_children():  # a slow game must not delay Ctrl+C
            worker.terminate()
        pool.shutdown(cancel_futures=True)


def _prepare_worker() -> None:
    """Leave Ctrl+C to the parent process, and exit if that process is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    if parent:
        parent.join()
        os._exit(1)
