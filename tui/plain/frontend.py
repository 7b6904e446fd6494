"""Plain mode, as one of the ways to play."""

import sys
from collections.abc import Awaitable, Callable, Sequence
from contextlib import nullcontext
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from net.club import Ladder, Member
from net.errors import TableError
from net.session import (
    Browser,
    GameSummary,
    Listing,
    Table,
    ask_table,
    open_replay,
    parse_address,
)
from tui.console import output
from tui.console.capabilities import is_terminal
from tui.console.output import BackgroundWriter
from tui.errors import CancelledByPlayerError
from tui.flows.audience import PERSON, SCRIPT
from tui.flows.background import run_in_background
from tui.flows.club.hall_model import HallChoice, HallModel
from tui.flows.frontend import Coach, Frontend
from tui.flows.game.controller import GameController
from tui.flows.game.view_model import AfterTable
from tui.flows.lobby.lobby_form import LobbyForm
from tui.flows.review.playback import Playback
from tui.flows.saved_games.game_list import GameList
from tui.plain import club, describe
from tui.plain.game import PlainGame
from tui.plain.keyboard import Keyboard
from tui.plain.lobby import PlainLobby
from tui.plain.parser import split
from tui.plain.seated import Console
from tui.settings import Settings
from tui.text import games as text
from tui.text.lobby import NO_TABLES, describe_table

if TYPE_CHECKING:
    from tui.flows.review.session import ReviewSession

_QUIT = ("q", "quit", "exit")
_REPLAY_HELP = "Enter for the next action, or: turn, round, end; back, back turn...; board; quit."
_DRAIN_SECONDS = 2
_PAGE = 10  # games


class PlainFrontend(Frontend):
    by_keys = False
    _writer: BackgroundWriter | None = None
    _last_table: Table | None = None

    def __init__(self, settings: Settings, ascii_only: bool) -> None:
        self.settings, self._ascii = settings, ascii_only
        self.audience = PERSON if is_terminal(0) else SCRIPT

    @cached_property
    def _keyboard(self) -> Keyboard:
        return Keyboard()

    async def run(self, task: Callable[[], Awaitable[None]]) -> None:
        if is_terminal(1):
            self._writer = BackgroundWriter(1, encoding=sys.stdout.encoding)
        try:
            await task()
        finally:
            if self._writer and not self._writer.drain(_DRAIN_SECONDS):
                output.silence(1)

    def _write(self, text: str) -> None:
        if self._writer:
            self._writer.write(text)
            self._writer.flush()
        else:
            output.write(text)

    def _say(self, text: str) -> None:
        self._write(output.fit(text, self._ascii) + "\n")

    def _ring(self) -> None:
        if self.settings.bell and not self.audience.types_ahead:
            self._write("\a")

    async def choose(self, question: str, options: Sequence[str], start: int = 0) -> int:
        self._say("\n".join([question, *(f"{n}. {text}" for n, text in enumerate(options, 1))]))
        while True:
            self._say(f"Type a number or a first word; Enter for {start + 1}.")
            typed = (await self._keyboard.next_line()).strip().lower()
            fitting = [
                n
                for n, option in enumerate(options)
                if typed.rstrip(".") == str(n + 1) or option.lower().startswith(typed)
            ]
            if not typed or len(fitting) == 1:
                return fitting[0] if typed else start
            if typed in _QUIT:
                raise CancelledByPlayerError

    async def text(self, question: str, secret: bool = False) -> str:
        with self._keyboard.unechoed() if secret else nullcontext():
            self._say(question)
            if not (answer := await self._keyboard.next_line()):
                raise CancelledByPlayerError
        return answer

    async def browse(self, bind: str | None) -> Listing:
        async with Browser(bind) as browser:
            while True:
                await browser.until(lambda: False, 1)
                tables = browser.tables
                found = "Which table?" if tables else NO_TABLES
                options = [*map(describe_table, tables), "Look again", "Type an address"]
                picked = await self.choose("\n".join([*browser.troubles, found]), options)
                if picked < len(tables):
                    return tables[picked]
                if picked > len(tables):
                    try:
                        return await ask_table(parse_address(await self.text("The address:")), bind)
                    except (ValueError, TableError) as error:
                        self._say(str(error))

    async def sit(self, table: Table, coach: Coach | None = None) -> AfterTable:
        after, console = None, Console(self._keyboard, self._say, self._ring, self.audience)
        if table.status.lobby:
            after = await PlainLobby(LobbyForm(table, self.guests, self.suggestion), console).run()
        if table.status.game and after is None:
            again, self._last_table = table is self._last_table, table
            async with GameController(table, self, coach) as controller:
                after = await PlainGame(controller, console, again).run()
        return after or AfterTable.QUIT

    async def review(self, reviewing: "ReviewSession") -> bool:
        from tui.plain.review import PlainReview  # it loads numpy

        return await PlainReview(
            reviewing, self._keyboard, self._say, self.rights.opens_games
        ).run()

    async def hall(self, board: HallModel) -> HallChoice:
        return await club.hall(self, board, self._say)

    async def ladder(self, ladder: Ladder, me: Member) -> None:
        await club.show_ladder(self, ladder, me, self._say)

    async def pick_game(self, games: GameList) -> GameSummary:
        unread, first = games.saved_games.read_uncached(), 0
        while True:
            while not all(game.known for game in games.rows[first : first + _PAGE]):
                next(unread)
            page, more = games.rows[first : first + _PAGE], games.rows[first + _PAGE :]
            older = ["Older games"] if more else []
            options = [*map(text.line, page), *older, "Your record", "Back"]
            picked = await self.choose("Which game?" if page else text.NO_GAMES, options)
            if picked < len(page):
                return page[picked]
            if options[picked] == "Back":
                raise CancelledByPlayerError
            if options[picked] == "Older games":
                first += _PAGE
            else:
                list(unread)
                self._say("\n".join(games.records()))
                if progress := games.progress():
                    await run_in_background(progress.work())
                    self._say(progress.line())

    async def replay(self, path: Path) -> None:
        playback = Playback(open_replay(path))
        names, told = playback.names, 0
        self._say(_REPLAY_HELP)
        while True:
            for line in playback.lines[
                min(told, playback.last_lines.start) : playback.last_lines.stop
            ]:
                self._say(line.text)
            self._say(playback.place())
            told = playback.last_lines.stop
            verb, rest = split(await self._keyboard.next_line())
            while verb not in ("", "action", "turn", "round", "end", "back"):
                if verb in _QUIT:
                    return
                hands = (
                    describe.hand(playback.view(s), f"{names[s]}'s") for s in playback.open_seats
                )
                board = "\n".join([describe.board(playback.view(), names), *hands])
                self._say(board if verb == "board" else _REPLAY_HELP)
                verb, rest = split(await self._keyboard.next_line())
            unit = rest.lower() if verb == "back" else verb
            unit = {"turn": "turn", "round": "round", "end": "game"}.get(unit, "action")
            playback.step(unit, -1 if verb == "back" else 1)
