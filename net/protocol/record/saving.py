"""Writing a game's record (its move log) to a file, and repairing the file while the game runs."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from net.errors import TableError
from net.protocol.record import file_format
from net.protocol.record.file_format import Item, Opening

# A file's identity, such as its inode, and its size. A stamp that differs from the one after our
# last write shows that something else has deleted, replaced or changed the file.
Stamp = tuple[int, int]


class RecordFile(ABC):
    """A record file that is being added to, with a copy of all its bytes in memory.

    Items are appended only if the file is as we last left it. Otherwise it is written afresh from
    the copy. A subclass supplies the three operations on the disk.
    """

    def __init__(self) -> None:
        self.whole = bytearray()  # what the file should hold
        self._last_stamp: Stamp | None = None  # None until this process has written to the file

    @abstractmethod
    def stamp(self) -> Stamp:
        """Return the file's identity and size, or zeros if there is no file."""

    @abstractmethod
    def extend(self, data: bytes) -> None:
        """Add bytes to the end of the file, and sync it."""

    @abstractmethod
    def replace(self, data: bytes) -> None:
        """Replace the file's contents atomically."""

    def opened(self, whole: bytes) -> None:
        """Start from the contents of a file that has just been read: see `SavedRecord.whole`."""
        self.whole = bytearray(whole)
        self._last_stamp = None

    def append(self, items: Sequence[Item]) -> None:
        """Save items at the end of the file. Raise TableError rather than overwrite another game.

        A process's first save writes the whole file. That drops any item that a crash left
        half-written, and upgrades an older format before the file gains anything new.
        """
        data = file_format.frames(items)
        if isinstance(items[0], Opening):
            _, existing_size = self.stamp()
            if existing_size:
                raise TableError("That game is saved already. No new game may replace it.")
            self.opened(b"")
        if self._last_stamp is not None and self._last_stamp == self.stamp():
            self.extend(data)
            identity, size = self._last_stamp
            self._last_stamp = (identity, size + len(data))
        else:
            self._rewrite(bytes(self.whole) + data)
        self.whole += data

    def rewrite_if_changed(self) -> None:
        """Write the file again if it was deleted, or if an older copy was put in its place."""
        stamp = self.stamp()
        _, size = stamp
        has_changed = self._last_stamp is not None and stamp != self._last_stamp
        if has_changed or size < len(self.whole):
            self._rewrite(bytes(self.whole))

    def _rewrite(self, data: bytes) -> None:
        self.replace(data)
        self._last_stamp = self.stamp()
