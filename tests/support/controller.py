"""A game at its controller, with no terminal."""

from contextlib import asynccontextmanager

from anthill import Options
from anthill.chance import seed_from
from net.session import AutoplayConfig, Home, Launcher, TableConfig
from tui.flows.audience import PERSON
from tui.flows.game.controller import GameController
from tui.plain.frontend import PlainFrontend
from tui.settings import Settings

NO_EXTRAS = Options()


class Player(GameController):
    """A controller with shortcuts for pressing keys, and for reading what a screen would show."""

    @property
    def table(self):
        return self._table

    @property
    def history(self):
        return self._table.game.history

    @property
    def asked(self):
        """All the words of the open prompt, or "" if there is none."""
        question = self.view_model.question
        return f"{question.text} {question.detail} {question.keys}" if question else ""

    @property
    def log(self):
        return "\n".join(line.text for line in self.view_model.log.lines)

    def keys(self, *keys):
        for key in keys:
            self.press(key)

    async def next_prompt(self):
        """Wait for the next decision. Return False if the game ends first."""
        assert await self.until(lambda: self.view_model.decision or self.view_model.ending, 30)
        return not self.view_model.ending

    async def enter_until(self, text):
        """Take what is proposed, until a prompt has these words."""
        while await self.next_prompt():
            if text in self.asked:
                return
            self.press("enter")
        raise AssertionError(f"{text!r} was never asked:\n{self.log}")

    async def enter_to_the_end(self):
        while await self.next_prompt():
            self.press("enter")


@asynccontextmanager
async def at(table, coach=None, by_keys=True, **settings):
    """Sit a `Player` at a table, and close the table afterwards."""
    frontend = PlainFrontend(Settings(**settings), False)
    frontend.by_keys = by_keys
    frontend.audience = PERSON
    try:
        async with Player(table, frontend, coach) as player:
            yield player
    finally:
        await table.close()


@asynccontextmanager
async def game(seed=3, names=("sam",), preset="quick", extras=NO_EXTRAS, settings=(), **config):
    """Start a local game, in which sam goes first by default, and yield its `Player`."""
    config.setdefault("first", "sam")
    table_config = TableConfig(preset, extras, seed=seed_from(seed), **config)
    table = await Launcher("sam", Home(), AutoplayConfig()).play(table_config, names)
    async with at(table, **dict(settings)) as player:
        yield player
