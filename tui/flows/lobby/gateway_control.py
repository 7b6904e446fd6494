"""The host's control of the gateway, the SSH server through which guests join a table.

The gateway can stay open after the host has left the table, so that the guests can play on.
"""

import sys
import warnings
from typing import TYPE_CHECKING

from net.errors import RefusedError, TableError
from net.session import Home, Table
from tui.errors import CommandError
from tui.text import words
from tui.text.lobby import NO_GATEWAY, lost_gateway_warning
from tui.visitor_program import VISITOR_PROGRAM

if TYPE_CHECKING:
    from net.ssh.gateway import Gateway


class GatewayControl:
    """Opens and closes the gateway. With `open_to_all`, new guests may come from any address."""

    def __init__(self, home: Home, open_to_all: bool = False) -> None:
        self._home = home
        self._open_to_all = open_to_all
        self._gateway: Gateway | None = None

    @property
    def table(self) -> Table | None:
        """The table to which guests are sent."""
        return self._gateway.table if self._gateway else None

    @property
    def names(self) -> list[str]:
        """The names of the guests who are here, and of those who dropped and may yet return."""
        return self._gateway.guests if self._gateway else []

    async def open(self, table: Table, port: int | None) -> None:
        """Let guests in to this table. With no port, use the usual one, or else any free one."""
        if sys.platform == "win32":
            raise CommandError(NO_GATEWAY)
        # Importing asyncssh raises warnings about old ciphers, which it merely imports.
        with warnings.catch_warnings(action="ignore"):
            from net.ssh.gateway import Gateway  # slow to import, so only when it is wanted

        if self._gateway and port not in (None, self._gateway.port):
            await self.turn_off()
        network = table.status.network
        if network is None:
            return
        if self._gateway is None:
            gateway = Gateway(self._home, network.bind, VISITOR_PROGRAM)
            await gateway.open(port, table.status.resumed)
            self._gateway = gateway
        self._gateway.open_to_all = self._open_to_all or network.open_to_all
        self.send_guests_to(table)

    async def reopen(self, table: Table) -> None:
        """Reopen a resumed game's gateway, on the port that its guests know if that is free."""
        network = table.status.network
        if lost_gateway_warning(table.status):
            return
        if network and network.earlier_ssh_port and self.table is not table:
            try:
                await self.open(table, network.earlier_ssh_port)
            except TableError:
                await self.open(table, None)

    def send_guests_to(self, table: Table) -> None:
        """Send guests to this table from now on: there is a new one after each rematch."""
        if self._gateway and table.status.network:
            self._gateway.table = table
            table.invite_guests(self._gateway.access, self._gateway.open_to_all)

    async def turn_off(self) -> None:
        """Stop inviting guests, and close. Raise RefusedError if there are any guests."""
        if self.names:
            raise RefusedError(f"SSH stays on while there are guests: {words.listed(self.names)}.")
        if self.table:
            self.table.invite_guests(None)
        await self.close()

    async def close_if_idle(self) -> None:
        """Close the gateway unless guests are in a game. Call it once the host has left."""
        guests_are_playing = self.names and self.table and self.table.status.game
        if not guests_are_playing:
            await self.close()

    async def until_empty(self) -> None:
        """Wait until no guest is here, and none is expected back."""
        while self._gateway and self.names:
            # Look again every second, because giving up on a guest who dropped notifies nobody.
            await self._gateway.until(lambda: not self.names, 1)

    async def close(self) -> None:
        """Close the gateway, cutting off any guests."""
        gateway = self._gateway
        self._gateway = None
        if gateway:
            await gateway.close()
