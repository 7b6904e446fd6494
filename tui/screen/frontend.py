"""The full-screen front end.

The code in `tui.flows` calls it to ask the player something. It shows a Textual screen, and returns
the answer.
"""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, TypeVar

from net.club import Ladder, Member, News
from net.errors import TableError
from net.session import (
    Browser,
    GameSummary,
    Listing,
    Replay,
    Table,
    ask_table,
    parse_address,
)
from tui.errors import CancelledByPlayerError
from tui.flows.club.hall_model import Candidate, HallChoice, HallModel
from tui.flows.form import Form
from tui.flows.frontend import Coach, Frontend
from tui.flows.game.controller import GameController
from tui.flows.game.view_model import AfterTable
from tui.flows.lobby.lobby_form import LobbyForm
from tui.flows.menu_choice import MenuChoice
from tui.flows.review.playback import Playback
from tui.flows.saved_games.game_list import GameList
from tui.screen.app import AnthillApp
from tui.screen.screens.dialogs import ChoiceDialog, TextDialog
from tui.screen.screens.game import GameScreen
from tui.screen.screens.games import GamesScreen
from tui.screen.screens.lobby import LobbyScreen
from tui.screen.screens.page import RingBell
from tui.screen.screens.replay import ReplayScreen
from tui.screen.screens.settings import SettingsScreen
from tui.screen.screens.tables import TablesAction, TablesScreen
from tui.screen.screens.title import TitleScreen
from tui.settings import Settings
from tui.text.narration import SecondPersonNarrator
from tui.text.network import describe_call_error

if TYPE_CHECKING:
    from tui.flows.review.session import ReviewSession

_NEWS_SECONDS = 8  # how long a club's notice stays on the screen


class ScreenFrontend(Frontend):
    """The `Frontend` that is drawn by Textual."""

    app: AnthillApp

    def __init__(self, settings: Settings, ascii_only: bool) -> None:
        self.settings = settings
        self._ascii_only = ascii_only

    def make_app(self, task: Callable[[], Awaitable[None]]) -> AnthillApp:
        """Create the app that will run `task`, without starting it."""
        self.app = AnthillApp(task, lambda: self.settings, self._ascii_only)
        return self.app

    async def run(self, task: Callable[[], Awaitable[None]]) -> None:
        app = self.make_app(task)
        app.offers_plain_mode = self.offers_plain_mode
        await app.run_async(mouse=False)
        self.wants_plain_mode = app.wants_plain_mode
        if app.failure:
            raise app.failure

    def interrupt(self, running: asyncio.Future[None]) -> None:
        self.app.action_leave()

    async def main_menu(self, entries: Sequence[tuple[str, str]], start: int = 0) -> int:
        return _answer_or_cancel(await self.app.show(TitleScreen(entries, start)))

    async def choose(self, question: str, options: Sequence[str], start: int = 0) -> int:
        return _answer_or_cancel(await self.app.show(ChoiceDialog(question, options, start)))

    async def text(self, question: str, secret: bool = False) -> str:
        return _answer_or_cancel(await self.app.show(TextDialog(question, secret)))

    async def edit(self, title: str, form: Form) -> None:
        await self.app.show(SettingsScreen(title, form))

    async def browse(self, bind: str | None) -> Listing:
        async with Browser(bind) as browser:
            while True:
                picked = await self.app.show(TablesScreen(browser))
                if isinstance(picked, Listing):
                    return picked
                if picked is TablesAction.BACK:
                    raise CancelledByPlayerError
                with suppress(CancelledByPlayerError):
                    return await self._ask_for_address(bind)

    async def _ask_for_address(self, bind: str | None) -> Listing:
        last_error = ""
        while True:
            typed = await self.text(f"{last_error}The address in the host's lobby:")
            try:
                return await ask_table(parse_address(typed), bind)
            except (ValueError, TableError) as error:
                last_error = f"{describe_call_error(error)}\n\n"

    async def sit(self, table: Table, coach: Coach | None = None) -> AfterTable:
        after = None
        if table.status.lobby:
            form = LobbyForm(table, self.guests)
            after = await self.app.show(LobbyScreen(form))
        if table.status.game and after is None:
            async with GameController(table, self, coach) as controller:
                after = await self.app.show(GameScreen(controller))
        table.check()
        return after or AfterTable.QUIT

    async def replay(self, replay: Replay) -> None:
        playback = Playback(replay, SecondPersonNarrator)
        await self.app.show(ReplayScreen[None](playback))

    async def review(self, reviewing: "ReviewSession") -> bool:
        from tui.screen.screens.review import ReviewScreen  # late, because it loads numpy

        return bool(await self.app.show(ReviewScreen(reviewing, self.permissions.opens_games)))

    # A club's screens are imported late, since most launches never show them.

    async def hall(self, board: HallModel) -> HallChoice:
        from tui.screen.screens.hall import HallScreen

        return await self.app.show(HallScreen(board)) or MenuChoice.QUIT

    async def ladder(self, ladder: Ladder, me: Member) -> str | None:
        from tui.screen.screens.ladder import LadderScreen

        return await self.app.show(LadderScreen(ladder, me))

    async def pick_rivals(self, candidates: Sequence[Candidate]) -> list[str]:
        from tui.screen.screens.rivals import RivalsDialog

        return _answer_or_cancel(await self.app.show(RivalsDialog(candidates)))

    def announce(self, news: News) -> None:
        self.app.notify(news.text, timeout=_NEWS_SECONDS, markup=False)
        if news.rings:
            self.app.post_message(RingBell())

    async def pick_game(self, games: GameList) -> GameSummary:
        return _answer_or_cancel(await self.app.show(GamesScreen(games)))


Answer = TypeVar("Answer")


def _answer_or_cancel(answer: Answer | None) -> Answer:
    """Return a screen's result. None means that the player backed out, which cancels the flow."""
    if answer is None:
        raise CancelledByPlayerError
    return answer
