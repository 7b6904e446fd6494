"""A calendar month, in the local time of the club's machine."""

import calendar
import re
from datetime import datetime
from typing import NamedTuple, Self

_PATTERN = re.compile(r"(2\d{3})-(0?[1-9]|1[0-2])")


class Month(NamedTuple):
    """A year, and a month from 1 to 12."""

    year: int
    number: int

    @classmethod
    def current(cls) -> Self:
        today = datetime.now().astimezone()
        return cls(today.year, today.month)

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read a month such as "2027-01", or raise ValueError."""
        match = _PATTERN.fullmatch(text.strip())
        if match is None:
            raise ValueError(f"{text!r} is not a month, such as 2027-01")
        return cls(int(match[1]), int(match[2]))

    @property
    def start(self) -> float:
        """The month's first moment, in seconds since 1970."""
        return datetime(self.year, self.number, 1).astimezone().timestamp()

    def plus(self, months: int) -> "Month":
        """Return the month that is this many later."""
        years, index = divmod(self.number - 1 + months, 12)
        return Month(self.year + years, index + 1)

    def __str__(self) -> str:
        return f"{calendar.month_name[self.number]} {self.year}"
