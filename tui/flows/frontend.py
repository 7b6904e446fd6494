"""The interfaces through which the flows ask the player questions and show them pages.

`TableFrontend` is enough to find a table and play at it, and is all that `--json` implements.
`Frontend` adds the menus and the pages that a player browses. The full-screen interface and the
line-by-line plain mode both implement `Frontend`.
"""

import asyncio
import re
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from typing import TYPE_CHECKING, Protocol, TypeVar

from anthill.actions import Action, Offer
from anthill.view import View
from net.club import Ladder, Member, News
from net.errors import AnthillError, RefusedError
from net.session import DesyncReport, GameSummary, Listing, Replay, Table
from tui.errors import CancelledByPlayerError, DesyncError
from tui.flows.audience import PERSON
from tui.flows.club.hall_model import Candidate, HallChoice, HallModel
from tui.flows.form import Field, Form
from tui.flows.game.view_model import AfterTable
from tui.flows.lobby.gateway_control import GatewayControl
from tui.flows.permissions import OWNER
from tui.flows.saved_games.game_list import GameList
from tui.prompts.base import Prompt
from tui.settings import Settings

if TYPE_CHECKING:
    from tui.flows.review.session import ReviewSession

TAGLINE = "Rival ant colonies, for 2 to 4 players."

Value = TypeVar("Value")


class Coach(Protocol):
    """A guide who takes a learner through a game."""

    def lessons_for(self, steps: Sequence[Prompt], by_keys: bool) -> tuple[str, ...]:
        """Return what to read at these prompts. With no prompts, the learner is waiting."""

    def pose_puzzle(self, prompt: Prompt) -> Prompt:
        """Return the prompt to show, perhaps with a poor move in it for the learner to improve."""

    def note_move(self, action: Action) -> None:
        """Take note of a move that the learner has made."""

    def trade_to_propose(self, view: View) -> Offer | None:
        """Return the offer to propose, if this decision should be a trade."""


class TableFrontend(ABC):
    """A front end that can find a table and play at it.

    A method that asks a question raises CancelledByPlayerError if the player backs out.
    """

    # The message to print on exit, after the terminal has been restored.
    farewell = ""
    audience = PERSON
    by_keys = True  # moves are made with single keys, not typed as words
    permissions = OWNER
    # Controls the SSH gateway for guests. It is None if this process may not run one.
    guests: GatewayControl | None = None
    settings = Settings()
    # Called with True when the player sits down at a table, and with False when they leave.
    on_seated: Callable[[bool], None] | None = None
    # The server's folder whose paths an SSH visitor must not see. It is empty for a local player.
    hidden_folder = ""

    def hide_paths(self, message: str) -> str:
        """Return an error's message as this player may see it: for a visitor, with no paths."""
        if not self.hidden_folder:
            return message
        path_pattern = re.escape(self.hidden_folder) + r"([\w/.-]*\w)?"
        return re.sub(path_pattern, "your files", message)

    async def run(self, task: Callable[[], Awaitable[None]]) -> None:
        """Set up the terminal, run the task, and put the terminal back."""
        await task()

    def interrupt(self, running: asyncio.Future[None]) -> None:
        """Stop the task that `run` is running, as when a termination signal arrives."""
        running.cancel()

    @abstractmethod
    async def choose(self, question: str, options: Sequence[str], start: int = 0) -> int:
        """Ask for one of the options, and return its index. `start` is the default's index."""

    @abstractmethod
    async def text(self, question: str, secret: bool = False) -> str:
        """Ask for a line of text. A secret one is not shown as it is typed."""

    @abstractmethod
    async def browse(self, bind: str | None) -> Listing:
        """Look for tables on the network, and return the one to join."""

    @abstractmethod
    async def sit(self, table: Table, coach: Coach | None = None) -> AfterTable:
        """Show a table's lobby and its game, until the player leaves or the game desyncs.

        If the table fails, raise its error.
        """

    def desynced(self, report: DesyncReport) -> None:  # noqa: B027
        """Report a desync (the players' games differ), just before the command ends."""


async def choose_value(
    frontend: TableFrontend, question: str, options: Mapping[Value, str]
) -> Value:
    """Ask for one of several values, each shown by its label. The first one is proposed."""
    picked = await frontend.choose(question, list(options.values()))
    return list(options)[picked]


class Frontend(TableFrontend):
    """A front end that also has the menus, the saved games, replays, reviews and a club's hall."""

    # Whether a window that is too small offers to go on in plain mode, and whether that was taken.
    offers_plain_mode = False
    wants_plain_mode = False

    @abstractmethod
    async def replay(self, replay: Replay) -> None:
        """Let the player step through a saved game."""

    @abstractmethod
    async def review(self, reviewing: "ReviewSession") -> bool:
        """Show a review, and return whether to play on from the position at which it was left."""

    @abstractmethod
    async def pick_game(self, games: GameList) -> GameSummary:
        """Show the saved games, and return the one that the player picks."""

    @abstractmethod
    async def hall(self, board: HallModel) -> HallChoice:
        """Show a club's hall (its main menu and open tables), and return what the member picks."""

    @abstractmethod
    async def ladder(self, ladder: Ladder, me: Member) -> str | None:
        """Show a club's ratings to a member, and return the name of anyone that they challenge."""

    @abstractmethod
    async def pick_rivals(self, candidates: Sequence[Candidate]) -> list[str]:
        """Ask whom to challenge, and return their names."""

    @abstractmethod
    def announce(self, news: News) -> None:
        """Bring a club's news to the member's notice, whatever page they are on."""

    async def main_menu(self, entries: Sequence[tuple[str, str]], start: int = 0) -> int:
        """Show the main menu, and return the index picked. An entry is a word and what it does."""
        labels = [f"{word:<9} {description}".strip() for word, description in entries]
        return await self.choose(TAGLINE, labels, start)

    async def acknowledge(self, message: str, back: str) -> None:
        """Show a message, until the player takes the one option, whose label is `back`."""
        with suppress(CancelledByPlayerError):
            await self.choose(message, [back])

    @asynccontextmanager
    async def return_on_error(self, back: str) -> AsyncIterator[None]:
        """Guard a flow that a menu started, so that backing out or an error returns to the menu.

        The error is shown first. A desync is let through, because it ends the command.
        """
        try:
            yield
        except CancelledByPlayerError:
            pass
        except DesyncError:
            raise
        except (AnthillError, RefusedError) as error:
            await self.acknowledge(self.hide_paths(str(error)), back)

    async def edit(self, title: str, form: Form) -> None:
        """Let the player change a form's fields, until they are done."""
        refusal = ""
        picked = 0
        while True:
            fields = form.fields()
            labels = [f"{field.label:<6} {field.value} {field.help}".strip() for field in fields]
            picked = await self.choose(refusal or title, [*labels, "Back"], picked)
            if picked == len(fields):
                return
            refusal = ""
            try:
                await self._change_field(form, fields[picked])
            except RefusedError as error:
                refusal = str(error)
            except CancelledByPlayerError:
                continue

    async def _change_field(self, form: Form, field: Field) -> None:
        if field.choices:
            value = field.stepped(1)
        else:
            value = await self.text(f"New {field.key}:")
        await form.set(field.key, value)
