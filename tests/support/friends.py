"""Friends at a real table on loopback, each with a data folder of their own."""

from anthill import Options
from net.session import AutoplayConfig, Home, LanConfig, Launcher, TableConfig, ask_table

LOOPBACK = "127.0.0.1"


class Friends:
    """Opens tables by their players' names, and closes them all at the end."""

    def __init__(self, folder):
        self._folder = folder
        self._tables = []

    @property
    def last_opened(self):
        return self._tables[-1]

    def launcher(self, name):
        home = Home(self._folder / name)
        lan = LanConfig(LOOPBACK, 0)
        return Launcher(name, home, AutoplayConfig(), lan, opened=self._tables.append)

    async def seat(self, *names, first=None, **config):
        """Start a game, and return a table for each name once all are in sync."""
        config = TableConfig(extras=Options(rounds=5), first=first or names[0], **config)
        host = await self.launcher(names[0]).host(config)
        listing = await ask_table(host.status.network.listening[0], LOOPBACK)
        tables = [host]
        for name in names[1:]:
            guest = await self.launcher(name).join(listing)
            tables.append(guest)
            assert await guest.until(lambda: guest.status.lobby.rules, 30)  # noqa: B023
        host.start()
        for table in tables:
            await until_game(table, lambda game: game.in_sync == len(names))
        return tables

    async def step_out(self, table):
        """Close a table, once its folder has the others' addresses."""
        assert await table.until(table.runtime.folder.candidate_addresses, 30)
        await table.close()

    async def close(self):
        for table in self._tables:
            await table.close()


async def until_game(table, ready):
    assert await table.until(lambda: table.status.game and ready(table.status.game), 30)
