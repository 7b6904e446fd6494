"""A limit on how often someone may do something."""

import time
from collections import deque
from collections.abc import Callable, Hashable
from typing import NamedTuple

from net.errors import RefusedError


class Use(NamedTuple):
    """One use of an allowance."""

    time: float
    user: Hashable


class Allowance:
    """Allows each user `limit` uses in any period of `seconds`. A restart forgets the uses."""

    def __init__(
        self, limit: int, seconds: float, refusal: str, now: Callable[[], float] = time.monotonic
    ) -> None:
        self._limit = limit
        self._seconds = seconds
        self._refusal = refusal
        self._now = now
        self._uses: deque[Use] = deque()

    def spend(self, user: Hashable) -> Use:
        """Count one use, or raise RefusedError if this user has none left."""
        now = self._now()
        while self._uses and self._uses[0].time < now - self._seconds:
            self._uses.popleft()
        if sum(use.user == user for use in self._uses) >= self._limit:
            raise RefusedError(self._refusal)
        use = Use(now, user)
        self._uses.append(use)
        return use

    def refund(self, use: Use) -> None:
        """Stop counting a use."""
        self._uses.remove(use)
