"""The club's clock, by which deadlines run. It counts only the time that the club is open."""

import math
import time
from collections.abc import Callable

from net.club.database import Database

SECONDS_PER_DAY = 24 * 3600


class ClubClock:
    """Counts seconds on from where the last run stopped. The machine's date plays no part."""

    def __init__(self, database: Database, monotonic: Callable[[], float] = time.monotonic) -> None:
        self._database = database
        self._monotonic = monotonic
        (saved,) = database.execute("SELECT seconds_open FROM clock")[0]
        self._offset = float(saved) - monotonic()

    def now(self) -> float:
        """Return the total number of seconds for which the club has ever been open."""
        return self._offset + self._monotonic()

    def save(self) -> None:
        """Store the time. If the club is killed, the unsaved time only extends the deadlines."""
        self._database.execute("UPDATE clock SET seconds_open = ?", self.now())


def describe_duration(seconds: float) -> str:
    """Round a time up to whole days, or to hours or minutes when it is short: "7 days"."""
    if seconds > SECONDS_PER_DAY:
        return f"{math.ceil(seconds / SECONDS_PER_DAY)} days"
    if seconds > 3600:
        return f"{math.ceil(seconds / 3600)} hours"
    if seconds > 60:
        return f"{math.ceil(seconds / 60)} minutes"
    return "1 minute"
