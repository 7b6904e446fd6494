"""Players at real tables on loopback, all in the test's own process."""

import asyncio
from dataclasses import replace

from anthill import Options
from net.session import AutoplayConfig, Home, LanConfig, Launcher, TableConfig, ask_table

LOOPBACK = "127.0.0.1"
SHORT_GAME = Options(rounds=2, grace=True)
MAX_WAIT_SECONDS = 30


class Friends:
    """Makes launchers, each with a data folder of its own, and closes their tables at the end."""

    def __init__(self, folder):
        self._folder = folder
        self._tables = []

    @property
    def last_opened(self):
        return self._tables[-1]

    def launcher(self, name, *, password="", port=0, **autoplay):
        """Return a launcher for this player. Other keywords go to its `AutoplayConfig`."""
        return Launcher(
            name=name,
            home=Home(self._folder / name),
            autoplay=AutoplayConfig(**autoplay),
            lan=LanConfig(LOOPBACK, port),
            password=password,
            opened=self._tables.append,
        )

    async def seat(self, *names, first=None, **config):
        """Start a game of five rounds, and return a table for each name once all are in sync."""
        launchers = [self.launcher(name) for name in names]
        first = first or names[0]
        # Without grace, an early event may wipe out a colony that the test needs.
        extras = Options(rounds=5, grace=True)
        return await start_game(*launchers, extras=extras, first=first, **config)

    async def step_out(self, table):
        """Close a table, once its folder has the others' addresses."""
        await wait_until(table, table.runtime.folder.candidate_addresses)
        await table.close()

    async def close(self):
        # All at once, since each spends a quarter of a second on withdrawing from mDNS.
        await asyncio.gather(*(table.close() for table in self._tables))


async def wait_until(observable, ready):
    """Wait for `ready()` to be true, and fail the test if that takes too long."""
    assert await observable.until(ready, MAX_WAIT_SECONDS)


async def until_game(table, ready):
    """Wait for the game to have begun, and for `ready` to be true of its status."""
    await wait_until(table, lambda: table.status.game and ready(table.status.game))


async def until_admitted(table):
    """Wait for a guest to be let into the host's lobby."""
    await wait_until(table, lambda: table.status.lobby.rules)


async def until_failure(table):
    """Wait for an error to stop the table, and raise it."""
    await table.until(lambda: False, MAX_WAIT_SECONDS)


async def until_over(*tables):
    """Wait for the game to be over at each table, and check that all have the same record."""
    for table in tables:
        await until_game(table, lambda game: game.over)
    assert len({table.runtime.peer.record.heads[-1] for table in tables}) == 1


def address_of(table):
    return table.status.network.listening[0]


async def join(launcher, table, *, watch=False, via=None):
    """Join the game at `table`, by its own address or by the address `via`."""
    listing = await ask_table(address_of(table), LOOPBACK)
    if via:
        listing = listing._replace(address=via)
    return await launcher.join(listing, watch)


async def start_game(host, *guests, **config):
    """Start a game among these launchers, and return their tables once all are in sync.

    The game is short and the host goes first, unless keywords for `TableConfig` say otherwise.
    """
    default_config = TableConfig(extras=SHORT_GAME, first=host.name)
    host_table = await host.host(replace(default_config, **config))
    tables = [host_table]
    for guest in guests:
        guest_table = await join(guest, host_table)
        await until_admitted(guest_table)
        tables.append(guest_table)
    host_table.start()
    for table in tables:
        await until_game(table, lambda game: game.in_sync == len(tables))
    return tables


async def resume(launcher, near=None):
    """Resume a player's latest game, looking for the others first at the table `near`."""
    folder = launcher.home.seats("*")[0].folder
    return await launcher.resume(folder, address_of(near) if near else None)
