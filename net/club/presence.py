"""Who is at the club. Each member's process keeps one small file, and the hall reads them all."""

import json
import time
from contextlib import suppress
from typing import NamedTuple

from net.club.members import Club
from net.lan.browser import Listing
from net.lan.private import CLUB
from net.protocol.links.messages import TableInfo
from net.protocol.wire.address import Address

_SETTLED_SECONDS = 2  # a folder's time is too coarse to show a second change before this


class ClubTable(NamedTuple):
    game: str
    names: list[str]  # of its seats, the host's first
    size: int
    preset: str
    round: int  # 0 in the lobby
    locked: bool
    port: int  # of a player who is there

    @property
    def is_open(self) -> bool:
        return not self.round and len(self.names) < self.size

    @property
    def listing(self) -> Listing:
        seats = self.size, len(self.names)
        info = TableInfo(self.game, self.names[0], *seats, bool(self.round), self.locked)
        return Listing(info, Address(CLUB, self.port))


class Visitor(NamedTuple):
    number: int
    name: str
    doing: str
    table: ClubTable | None = None  # if others can reach it through them


class Presence:
    def __init__(self, club: Club) -> None:
        self._folder = club.here
        self._shown: Visitor | None = None
        self._read: tuple[float, list[Visitor]] = 0, []

    def show(self, visitor: Visitor) -> None:
        """Unsynced, since it means nothing after a crash."""
        if visitor != self._shown:
            with suppress(OSError):
                draft = self._folder / f"{visitor.number}.new"
                draft.write_text(json.dumps(visitor), encoding="utf-8")
                draft.replace(draft.with_suffix(".json"))
                self._shown = visitor

    def clear(self, number: int | None = None) -> None:
        """After one member's process has ended, or all of them."""
        for path in self._folder.glob(f"{number or '*'}.*"):
            with suppress(OSError):
                path.unlink()

    def visitors(self) -> list[Visitor]:
        with suppress(OSError):
            if self._folder.stat().st_mtime > self._read[0] - _SETTLED_SECONDS:
                self._read = time.time(), sorted(self._each(), key=lambda it: it.name.casefold())
        return self._read[1]

    def _each(self) -> list[Visitor]:
        found = []
        for path in self._folder.glob("*.json"):
            with suppress(OSError, ValueError, TypeError):
                number, name, doing, table = json.loads(path.read_bytes())
                found.append(Visitor(number, name, doing, table and ClubTable(*table)))
        return found
