"""The ladder. The club keeps its own copy of each finished game, which no member can delete.

A copy's name has all that its record lacks: `000012-k3x9pq-4.7.0.anthill` is the twelfth result,
and its seats were members 4 and 7 and a bot. The ratings are only a cache of those files.
"""

import json
import logging
import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import permutations
from typing import NamedTuple

from net.club.members import Club, Member
from net.errors import StorageError
from net.protocol.record.chain import Record
from net.storage.files import write_private
from net.storage.seat import SUFFIX, read_record

_RESULT = re.compile(rf"(\d+)-([a-z0-9]{{6}})-(\d+(?:\.\d+)+)\{SUFFIX}")
_CACHE_FORMAT, _SAVE_EVERY = 1, 200
log = logging.getLogger(__name__)


class Tally(NamedTuple):
    rating: float = 25.0
    doubt: float = 25 / 3
    games: int = 0
    wins: int = 0


class Standing(NamedTuple):
    number: int
    name: str
    games: int
    wins: int
    rating: float | None  # until a game has counted


def _results(club: Club) -> list[re.Match[str]]:
    with suppress(OSError):
        found = filter(None, map(_RESULT.fullmatch, os.listdir(club.results)))  # noqa: PTH208
        return sorted(found, key=lambda result: int(result[1]))
    return []


def has_result(club: Club, game: str) -> bool:
    return any(result[2] == game for result in _results(club))


def enter_result(club: Club, game: str, owners: Sequence[int], record: bytes) -> None:
    """Every player who sees the end calls this, and the first one counts."""
    seats = ".".join(map(str, owners))
    with club.changing():
        results = _results(club)
        if not any(result.group(2, 3) == (game, seats) for result in results):
            place = int(results[-1][1]) + 1 if results else 1
            write_private(club.results / f"{place:06}-{game}-{seats}{SUFFIX}", record)


def places(record: Record) -> list[int]:
    """For each seat, how many did better. One that was left to a bot comes last of all."""
    keepers, winners = record.keepers, record.state.winners or ()

    def score(seat: int) -> tuple[bool, bool, int]:
        colony, owner = record.state.colonies[seat], keepers.owners[seat]
        walked_out = colony.alive and owner is not None and owner not in keepers.succession
        return not walked_out, seat in winners, colony.held.bit_count()

    scores = [score(seat) for seat in range(len(keepers.owners))]
    return [sum(other > own for other in scores) for own in scores]


class Ladder:
    def __init__(self, club: Club) -> None:
        self._club, self._cache = club, club.folder / "ladder-cache.json"
        self._counted, self._tallies = 0, dict[int, Tally]()
        self._ahead: Counter[str] = Counter()  # by "4 7": how often member 4 did better than 7
        with suppress(OSError, ValueError, TypeError, RecursionError):
            version, counted, tallies, ahead = json.loads(self._cache.read_bytes())
            if version == _CACHE_FORMAT:
                read = {
                    int(n): Tally(float(a), float(b), int(c), int(d)) for n, a, b, c, d in tallies
                }
                self._counted, self._tallies, self._ahead = int(counted), read, Counter(dict(ahead))

    def catch_up(self) -> Iterator[None]:
        """Rate the results that are new. It yields after each."""
        results = _results(self._club)
        if self._counted > len(results):
            self._counted, self._tallies, self._ahead = 0, {}, Counter()
        for result in results[self._counted :]:
            try:
                record = read_record(self._club.results / result[0]).record
                self._rate(list(map(int, result[3].split("."))), places(record))
            except StorageError as error:
                log.warning("The ladder passes over a game. %s", error)
            self._counted += 1
            if self._counted % _SAVE_EVERY == 0 or self._counted == len(results):
                self._save()
            yield

    def _rate(self, owners: list[int], seats_places: list[int]) -> None:
        from openskill.models import PlackettLuce  # only when there is a game to rate

        place = {number: at for number, at in zip(owners, seats_places, strict=False) if number}
        if len(place) < 2:
            return
        model, before = PlackettLuce(), [self._tallies.get(number, Tally()) for number in place]
        teams = [[model.rating(tally.rating, tally.doubt)] for tally in before]
        rated = model.rate(teams, ranks=[float(at) for at in place.values()])
        for number, tally, (now,) in zip(place, before, rated, strict=True):
            won = place[number] == 0 and seats_places.count(0) == 1
            self._tallies[number] = Tally(now.mu, now.sigma, tally.games + 1, tally.wins + won)
        self._ahead.update(f"{a} {b}" for a, b in permutations(place, 2) if place[a] < place[b])

    def _save(self) -> None:
        tallies = [(number, *tally) for number, tally in self._tallies.items()]
        with suppress(OSError):
            stored = json.dumps([_CACHE_FORMAT, self._counted, tallies, self._ahead])
            write_private(self._cache, stored.encode())

    def standing(self, member: Member) -> Standing:
        tally = self._tallies.get(member.number, Tally())
        rating = round(tally.rating, 1) if tally.games else None
        return Standing(member.number, member.name, tally.games, tally.wins, rating)

    def standings(self) -> list[Standing]:
        """The best first, and then those who have no rating yet."""
        rows = [self.standing(each) for each in self._club.members() if isinstance(each, Member)]
        return sorted(
            rows, key=lambda row: (not row.games, -(row.rating or 0), row.name.casefold())
        )

    def between(self, one: int, other: int) -> tuple[int, int]:
        """How often each finished ahead of the other."""
        return self._ahead[f"{one} {other}"], self._ahead[f"{other} {one}"]
