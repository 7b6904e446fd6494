"""Keeping a record's file whole, whatever else is done to it while the game runs."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from net.errors import TableError
from net.protocol.record import file_format
from net.protocol.record.file_format import Item, Opening

Stamp = tuple[int, int]  # which file it is, and its size


class RecordFile(ABC):
    """Holds all of the file in memory too. A subclass supplies the disk."""

    def __init__(self) -> None:
        self.whole = bytearray()
        self._stamp: Stamp | None = None  # of the file when we last wrote to it

    @abstractmethod
    def stamp(self) -> Stamp:
        """Zeros if there is no file."""

    @abstractmethod
    def extend(self, data: bytes) -> None:
        """Add to the end, and sync."""

    @abstractmethod
    def replace(self, data: bytes) -> None:
        """All of it or none."""

    def opened(self, whole: bytes) -> None:
        self.whole, self._stamp = bytearray(whole), None

    def append(self, items: Sequence[Item]) -> None:
        """The first save of a process writes the whole file. That cuts off a torn tail, and
        upgrades an older format before it gains anything new."""
        data = file_format.frames(items)
        if isinstance(items[0], Opening):
            if self.stamp()[1]:
                raise TableError("That game is saved already. No new game may replace it.")
            self.opened(b"")
        if self._stamp and self._stamp == self.stamp():
            self.extend(data)
            self._stamp = self._stamp[0], self._stamp[1] + len(data)
        else:
            self.replace(bytes(self.whole) + data)
            self._stamp = self.stamp()
        self.whole += data

    def mend(self) -> None:
        """Write it again if it was deleted, or an older copy was put in its place."""
        found = self.stamp()
        if self._stamp not in (None, found) or found[1] < len(self.whole):
            self.replace(bytes(self.whole))
            self._stamp = self.stamp()
