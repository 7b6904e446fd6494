"""Plain mode in this process, with lines fed to its keyboard and its output kept."""

import asyncio
from contextlib import asynccontextmanager

from anthill import Options
from anthill.chance import seed_from
from net.observable import Observable
from net.session import AutoplayConfig, Home, Launcher, TableConfig
from tui.plain.frontend import PlainFrontend
from tui.plain.keyboard import Keyboard
from tui.settings import Settings


class FakeKeyboard(Keyboard):
    """A keyboard that leaves standard input alone."""

    def __init__(self):
        super().__init__()
        self._is_terminal = False

    def _read_until_end(self, loop):
        """Read nothing, since lines come from `type`."""

    def type(self, lines, ended=False):
        self._receive([line.encode() for line in lines], ended)


class PlainPlayer(PlainFrontend):
    """Types lines, and reads what plain mode prints."""

    def __init__(self, audience, **settings):
        super().__init__(Settings(**settings), ascii_only=False)
        self.audience = audience
        self.output = ""
        self._keyboard = FakeKeyboard()
        self._printing = Observable()

    def _write(self, text):
        self.output += text
        self._printing.notify()

    async def see(self, text, start=0):
        """Wait for this text, and return all the output from `start` on."""
        found = await self._printing.until(lambda: text in self.output[start:], 30)
        assert found, f"{text!r} never came:\n{self.output[-2000:]}"
        return self.output[start:]

    async def type(self, *lines, until):
        """Type lines, and return what is printed in reply once it includes `until`."""
        start = len(self.output)
        self._keyboard.type(lines)
        return await self.see(until, start)

    async def pipe(self, table, *lines):
        """Sit at a table with only these lines as input, and return all the output."""
        self._keyboard.type(lines, ended=True)
        async with asyncio.timeout(30):
            await self.sit(table)
        return self.output

    @asynccontextmanager
    async def seated_at(self, table):
        sitting = asyncio.create_task(self.sit(table))
        try:
            yield
        finally:
            self._keyboard.type([], ended=True)
            await sitting


@asynccontextmanager
async def local_table(*, in_lobby=False, bots=("hard",), seed=3):
    """A seeded `quick` game in which sam moves first."""
    launcher = Launcher("sam", Home(), AutoplayConfig())
    config = TableConfig("quick", Options(), bots=bots, first="sam", seed=seed_from(seed))
    if in_lobby:
        table = await launcher.local_lobby(config)
    else:
        table = await launcher.play(config)
    try:
        yield table
    finally:
        await table.close()
