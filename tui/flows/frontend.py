"""What the flows need from a way of playing: the screen, plain mode or `--json`."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Sequence
from enum import Enum, auto
from pathlib import Path

from net.session import DesyncReport, Listing, Table
from tui.prompts.base import Prompt
from tui.settings import Settings
from tui.text.lobby import GuestAccess


class Next(Enum):
    """What the player chose on leaving a table."""

    QUIT = auto()
    REMATCH = auto()
    COPY = auto()


# Given the prompt at hand, if any, says what a learner should read now.
Coach = Callable[[Prompt | None], str]


class Frontend(ABC):
    farewell = ""  # printed once the terminal is the shell's again
    attended = True  # someone is there to answer questions
    is_guest = False  # on someone else's machine, and so may open no games
    guest_access: GuestAccess | None = None  # set while this process lets in guests
    settings = Settings()

    async def run(self, task: Callable[[], Awaitable[None]]) -> None:
        """Set up the terminal, run the task, and put the terminal back."""
        await task()

    def interrupt(self, running: asyncio.Future[None]) -> None:
        """End the task early, as on a signal."""
        running.cancel()

    @abstractmethod
    async def choose(self, question: str, options: Sequence[str], start: int = 0) -> int:
        """Like the other questions, it raises CancelledByPlayerError if the player backs out."""

    @abstractmethod
    async def text(self, question: str, secret: bool = False) -> str: ...

    @abstractmethod
    async def browse(self, bind: str | None) -> Listing: ...

    @abstractmethod
    async def sit(self, table: Table, coach: Coach | None = None) -> Next:
        """Return when the player leaves or the hashes differ; raise if the table fails."""

    @abstractmethod
    async def replay(self, path: Path) -> None: ...

    def desynced(self, report: DesyncReport) -> None:  # noqa: B027
        """Called just before the command ends with the report's message."""
