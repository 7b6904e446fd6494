"""The front end for plain mode: it prints lines, and reads lines."""

import sys
from collections.abc import Awaitable, Callable, Sequence
from contextlib import nullcontext
from functools import cached_property
from typing import TYPE_CHECKING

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
from tui.console import output
from tui.console.capabilities import is_terminal
from tui.console.output import BackgroundWriter
from tui.errors import CancelledByPlayerError
from tui.flows.audience import PERSON, SCRIPT
from tui.flows.club.hall_model import Candidate, HallChoice, HallModel
from tui.flows.frontend import Coach, Frontend
from tui.flows.game.controller import GameController
from tui.flows.game.view_model import AfterTable
from tui.flows.lobby.lobby_form import LobbyForm
from tui.flows.review.playback import Playback
from tui.flows.saved_games.game_list import GameList
from tui.plain.console import QUIT_VERBS, Console
from tui.plain.game import PlainGame
from tui.plain.hall import PlainHall
from tui.plain.keyboard import Keyboard
from tui.plain.ladder import show_ladder
from tui.plain.lobby import PlainLobby
from tui.plain.replay import run_replay
from tui.plain.saved_games import choose_saved_game
from tui.settings import Settings
from tui.text.lobby import NO_TABLES, describe_table
from tui.text.network import describe_call_error, describe_search_errors

if TYPE_CHECKING:
    from tui.flows.review.session import ReviewSession

_STDIN = 0
_STDOUT = 1
_MAX_DRAIN_SECONDS = 2  # the longest wait, on exit, for a paused terminal to take the last lines
_SEARCH_SECONDS = 1  # the time allowed for tables on the LAN to be found


def _matching_options(typed: str, options: Sequence[str]) -> list[int]:
    """Return the index of each option that has the typed number, or starts with the typed text."""
    matches = []
    for index, option in enumerate(options):
        has_number = typed.rstrip(".") == str(index + 1)
        if has_number or option.lower().startswith(typed):
            matches.append(index)
    return matches


class PlainFrontend(Frontend):
    """Plays line by line, with no cursor movement, at a terminal or through a pipe."""

    by_keys = False

    def __init__(self, settings: Settings, ascii_only: bool) -> None:
        self.settings = settings
        self.audience = PERSON if is_terminal(_STDIN) else SCRIPT
        self._ascii_only = ascii_only
        self._writer: BackgroundWriter | None = None
        self._last_table: Table | None = None
        self._hall: PlainHall | None = None

    @cached_property
    def _keyboard(self) -> Keyboard:
        """The keyboard, made on first use because it needs the event loop and consumes input."""
        return Keyboard()

    async def run(self, task: Callable[[], Awaitable[None]]) -> None:
        # Writing to a terminal that is paused with Ctrl+S blocks. A thread does the writing, so
        # that the event loop can go on serving the other players.
        if is_terminal(_STDOUT):
            self._writer = BackgroundWriter(_STDOUT, encoding=sys.stdout.encoding, wrap=True)
        try:
            await task()
        finally:
            if self._writer and not self._writer.drain(_MAX_DRAIN_SECONDS):
                output.silence(_STDOUT)

    def _write(self, text: str) -> None:
        if self._writer:
            self._writer.write(text)
            self._writer.flush()
        else:
            output.write(text)

    def _say(self, text: str) -> None:
        self._write(output.fit_to_terminal(text, self._ascii_only) + "\n")

    def _ring(self) -> None:
        if self.settings.bell and not self.audience.types_ahead:
            self._write("\a")

    def _console(self) -> Console:
        return Console(
            keyboard=self._keyboard, say=self._say, ring=self._ring, audience=self.audience
        )

    async def choose(self, question: str, options: Sequence[str], start: int = 0) -> int:
        numbered = [f"{number}. {option}" for number, option in enumerate(options, start=1)]
        self._say("\n".join([question, *numbered]))
        while True:
            self._say(f"Type a number or a first word; Enter for {start + 1}.")
            line = await self._keyboard.next_line()
            typed = line.strip().lower()
            if not typed:
                return start
            matches = _matching_options(typed, options)
            if len(matches) == 1:
                return matches[0]
            if typed in QUIT_VERBS:
                raise CancelledByPlayerError

    async def text(self, question: str, secret: bool = False) -> str:
        echo_setting = self._keyboard.echo_off() if secret else nullcontext()
        with echo_setting:
            self._say(question)
            answer = await self._keyboard.next_line()
        if not answer:
            raise CancelledByPlayerError
        return answer

    async def browse(self, bind: str | None) -> Listing:
        async with Browser(bind) as browser:
            while True:
                await browser.until(lambda: False, _SEARCH_SECONDS)  # it raises if the search fails
                tables = browser.tables
                heading = "Which table?" if tables else NO_TABLES
                question = "\n".join([*describe_search_errors(browser), heading])
                labels = [describe_table(table) for table in tables]
                picked = await self.choose(question, [*labels, "Look again", "Type an address"])
                look_again = len(tables)
                if picked < look_again:
                    return tables[picked]
                if picked == look_again:
                    continue
                try:
                    address = parse_address(await self.text("The address:"))
                    return await ask_table(address, bind)
                except (ValueError, TableError) as error:
                    self._say(describe_call_error(error))

    async def sit(self, table: Table, coach: Coach | None = None) -> AfterTable:
        console = self._console()
        next_step = None
        if table.status.lobby:
            form = LobbyForm(table, self.guests)
            next_step = await PlainLobby(form, console).run()
        if table.status.game and next_step is None:
            is_returning = table is self._last_table
            self._last_table = table
            async with GameController(table, self, coach) as controller:
                next_step = await PlainGame(controller, console, is_returning).run()
        return next_step or AfterTable.QUIT

    async def review(self, reviewing: "ReviewSession") -> bool:
        from tui.plain.review import PlainReview  # it loads numpy, which most games never need

        review = PlainReview(
            reviewing, self._keyboard, self._say, may_play=self.permissions.opens_games
        )
        return await review.run()

    async def hall(self, board: HallModel) -> HallChoice:
        if self._hall is None:
            self._hall = PlainHall(board, self, self._console())
        return await self._hall.choose()

    async def pick_rivals(self, candidates: Sequence[Candidate]) -> list[str]:
        lines = ["You can challenge:"]
        for candidate in candidates:
            notes = [candidate.name, "here now" if candidate.is_here else "", candidate.history]
            lines.append(", ".join(filter(None, notes)))
        self._say("\n".join(lines))
        typed = await self.text("Type one to three names, with commas. Enter goes back.")
        return [name.strip() for name in typed.split(",") if name.strip()]

    def announce(self, news: News) -> None:
        is_in_hall = self._hall is not None and self._hall.is_open
        if not (is_in_hall and news.is_listed):  # the hall prints each of its own changes
            self._say(news.text)
        if news.rings:
            self._ring()

    async def ladder(self, ladder: Ladder, me: Member) -> None:
        await show_ladder(self, ladder, me, self._say)

    async def pick_game(self, games: GameList) -> GameSummary:
        return await choose_saved_game(self, games, self._say)

    async def replay(self, replay: Replay) -> None:
        playback = Playback(replay)
        await run_replay(playback, self._keyboard, self._say)
