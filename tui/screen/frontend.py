"""The screen, as one of the ways to play."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path

from net.errors import TableError
from net.observable import Observable
from net.session import Browser, Listing, Table, ask_table, parse_address
from tui.errors import CancelledByPlayerError
from tui.flows.frontend import Coach, Frontend, Next
from tui.flows.presenter import Presenter
from tui.screen.app import AnthillApp
from tui.screen.dialogs import Menu, Notice, Question
from tui.screen.game import GamePage
from tui.screen.lobby import LobbyPage
from tui.screen.page import Page
from tui.screen.tables import TablesPage
from tui.settings import Settings


class ScreenFrontend(Frontend):
    app: AnthillApp

    def __init__(self, settings: Settings, ascii_only: bool) -> None:
        self.settings, self._ascii = settings, ascii_only

    def make_app(self, task: Callable[[], Awaitable[None]]) -> AnthillApp:
        self.app = AnthillApp(task, lambda: self.settings, self._ascii)
        Notice().lay_on(self.app.pile)
        return self.app

    async def run(self, task: Callable[[], Awaitable[None]]) -> None:
        app = self.make_app(task)
        await app.run_async(mouse=False)
        if app.failure:
            raise app.failure
        if app.flow:
            await app.flow

    def interrupt(self, running: asyncio.Future[None]) -> None:
        self.app.leave()

    async def choose(self, question: str, options: Sequence[str], start: int = 0) -> int:
        picked: int | None = await self.app.show(Menu(question, options, start))
        if picked is None:
            raise CancelledByPlayerError
        return picked

    async def text(self, question: str, secret: bool = False) -> str:
        answer: str = await self.app.show(Question(question, secret))
        if not answer:
            raise CancelledByPlayerError
        return answer

    async def _show_live(self, page: Page, watched: Observable) -> object:
        watched.listeners.append(self.app.repaint)
        try:
            return await self.app.show(page)
        finally:
            watched.listeners.remove(self.app.repaint)

    async def browse(self, bind: str | None) -> Listing:
        async with Browser(bind) as browser:
            page = TablesPage(browser)

            def explain() -> None:
                page.searched = True
                browser.notify()

            asyncio.get_running_loop().call_later(1.5, explain)
            while not isinstance(picked := await self._show_live(page, browser), Listing):
                if picked is None:
                    raise CancelledByPlayerError
                if listing := await self._by_address(bind):
                    return listing
            return picked

    async def _by_address(self, bind: str | None) -> Listing | None:
        trouble = ""
        while typed := await self.app.show(Question(f"{trouble}The address in the host's lobby:")):
            try:
                return await ask_table(parse_address(typed), bind)
            except (ValueError, TableError) as error:
                trouble = f"{error}\n\n"
        return None

    async def sit(self, table: Table, coach: Coach | None = None) -> Next:
        after = None
        if table.status.lobby:
            after = await self._show_live(LobbyPage(table, self.guest_access), table)
        if table.status.game and after is None:
            after = await self._show_live(GamePage(Presenter(table, self, coach)), table)
        table.check()
        assert isinstance(after, Next)
        return after

    async def replay(self, path: Path) -> None:
        from tui.flows.playback import Playback
        from tui.screen.replay import ReplayPage

        await self.app.show(ReplayPage(Playback(path)))
