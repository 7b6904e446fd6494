"""What the flows need from a way of playing: the screen, plain mode or `--json`."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from anthill.actions import Action
from anthill.cards import Kind
from anthill.view import View
from net.club import Ladder, Member
from net.errors import AnthillError, RefusedError
from net.session import DesyncReport, GameSummary, Listing, Table
from tui.errors import CancelledByPlayerError, DesyncError
from tui.flows.audience import PERSON
from tui.flows.club.hall_model import HallChoice, HallModel
from tui.flows.form import Form
from tui.flows.game.view_model import AfterTable
from tui.flows.lobby.gateway_control import GatewayControl
from tui.flows.permissions import OWNER
from tui.flows.saved_games.game_list import GameList
from tui.prompts.base import Prompt
from tui.settings import Settings

if TYPE_CHECKING:
    from tui.flows.review.session import ReviewSession

TAGLINE = "Rival ant colonies, for 2 to 4 players."


class Coach(Protocol):
    """Guides a learner through a game."""

    def lessons(self, steps: Sequence[Prompt], by_keys: bool) -> tuple[str, ...]:
        """What to read at these prompts, or with none, while waiting."""

    def pose(self, prompt: Prompt) -> Prompt:
        """The prompt, perhaps with a poor move in it for the learner to better."""

    def mark(self, action: Action) -> None:
        """Told of each move that the learner makes."""

    def trade_for(self, view: View) -> Kind | None:
        """The kind of card to ask for, if this decision should be a trade."""


class Frontend(ABC):
    farewell = ""  # printed once the terminal is the shell's again
    suggestion = ""  # for the next lobby to show
    audience = PERSON
    by_keys = True  # moves are made with single keys, not typed as words
    rights = OWNER
    guests: GatewayControl | None = None  # None where this process may let nobody in
    settings = Settings()
    on_seated: Callable[[bool], None] | None = None  # told of sitting at a table, and of leaving

    async def run(self, task: Callable[[], Awaitable[None]]) -> None:
        """Set up the terminal, run the task, and put the terminal back."""
        await task()

    def interrupt(self, running: asyncio.Future[None]) -> None:
        """End the task early, as on a signal."""
        running.cancel()

    @abstractmethod
    async def choose(self, question: str, options: Sequence[str], start: int = 0) -> int:
        """Like the other questions, it raises CancelledByPlayerError if the player backs out."""

    async def acknowledge(self, message: str, back: str) -> None:
        with suppress(CancelledByPlayerError):
            await self.choose(message, [back])

    @asynccontextmanager
    async def return_on_error(self, back: str) -> AsyncIterator[None]:
        """From a list, to which the player returns if they back out or something fails."""
        try:
            yield
        except CancelledByPlayerError:
            pass
        except DesyncError:
            raise
        except (AnthillError, RefusedError) as error:
            await self.acknowledge(str(error), back)

    async def main_menu(self, entries: Sequence[tuple[str, str]], start: int = 0) -> int:
        """Each entry is a word and what it does."""
        return await self.choose(
            TAGLINE, [f"{word:<9} {does}".strip() for word, does in entries], start
        )

    async def edit(self, title: str, form: Form) -> None:
        """Let the player change a form's fields, until they are done."""
        note, picked = "", 0
        while True:
            fields = form.fields()
            labels = [f"{field.label:<6} {field.value} {field.help}".strip() for field in fields]
            picked = await self.choose(note or title, [*labels, "Back"], picked)
            if picked == len(fields):
                return
            field, note = fields[picked], ""
            try:
                value = field.stepped(1) if field.choices else await self.text(f"New {field.key}:")
                await form.set(field.key, value)
            except RefusedError as error:
                note = str(error)
            except CancelledByPlayerError:
                continue

    @abstractmethod
    async def text(self, question: str, secret: bool = False) -> str: ...

    @abstractmethod
    async def browse(self, bind: str | None) -> Listing: ...

    @abstractmethod
    async def sit(self, table: Table, coach: Coach | None = None) -> AfterTable:
        """Return when the player leaves or the hashes differ; raise if the table fails."""

    @abstractmethod
    async def replay(self, path: Path) -> None: ...

    async def review(self, reviewing: "ReviewSession") -> bool:
        """Whether the player wants to play on, from the position at which they leave it."""
        raise NotImplementedError

    async def pick_game(self, games: GameList) -> GameSummary:
        raise NotImplementedError

    async def hall(self, board: HallModel) -> HallChoice:
        raise NotImplementedError

    async def ladder(self, ladder: Ladder, me: Member) -> None:
        raise NotImplementedError

    def desynced(self, report: DesyncReport) -> None:  # noqa: B027
        """Called just before the command ends with the report's message."""
