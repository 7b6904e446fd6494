"""Which tables are live. A killed host stays in mDNS for many minutes, so each one is asked."""

import asyncio
import errno
import socket
import sys
from dataclasses import replace
from typing import NamedTuple, Self

from net.errors import ProtocolError, TableError, describe_socket_error
from net.lan.tcp import connect
from net.lan.tls import Tunnel
from net.observable import Observable
from net.protocol.links.link import Link, VersionError
from net.protocol.links.messages import Bye, Hello, Purpose, TableInfo, Welcome
from net.protocol.wire.address import Address
from net.text import printable

_MOST_LEADS = 256
_MOST_MISSES = 20  # then a lead is forgotten, until it is announced again
LOCAL_NETWORK_PERMISSION = (
    "Is this terminal allowed under System Settings, Privacy & Security, Local Network?"
)


class Listing(NamedTuple):
    info: TableInfo
    address: Address


class OtherVersionError(TableError):
    pass


async def ask_table(address: Address, bind: str | None, seconds: float = 4) -> Listing:
    """The table at an address, or a TableError that says what to try."""
    link = Link(address, True, 0)
    tunnel = Tunnel(link)
    link.send(Hello("", bytes(32), b"", Purpose.ASK, False))
    try:
        async with asyncio.timeout(seconds):
            reader = asyncio.StreamReader()
            writer = await connect(lambda: asyncio.StreamReaderProtocol(reader), address, bind)
            try:
                writer.write(tunnel.seal())
                while data := await reader.read(4096):
                    plain = tunnel.open(data)
                    writer.write(tunnel.seal(link.drain(0) if tunnel.ready else b""))
                    for message in link.receive(plain, 0):
                        if isinstance(message, Welcome):
                            host = printable(message.info.host)
                            return Listing(replace(message.info, host=host), address)
                        if isinstance(message, Bye):
                            raise ProtocolError("a player is there, but not a table's host")
            finally:
                writer.close()
        why = "it hung up. If that is an `ssh -L` tunnel, no table is open at its far end"
    except VersionError as error:
        raise OtherVersionError(str(error)) from None
    except TimeoutError:
        why = "no answer. A firewall may block the port, or the Wi-Fi may keep its guests apart"
    except ConnectionRefusedError:
        why = "nothing listens there. Is the table open, and is that the port in its lobby?"
    except (socket.gaierror, ValueError):
        why = "that name is unknown here. Try the address that the host's lobby shows"
    except OSError as error:
        reason = describe_socket_error(error)
        why = f"{reason}. Are you on the same network{f' (with --bind {bind})' if bind else ''}?"
        if sys.platform == "darwin" and error.errno == errno.EHOSTUNREACH:
            why = f"{reason}. {LOCAL_NETWORK_PERMISSION}"
    except ProtocolError as error:
        why = str(error)
    raise TableError(f"No table at {address}: {why}{'' if why.endswith('?') else '.'}")


class Browser(Observable):
    """Keeps the list of live tables up to date while it is open."""

    def __init__(self, bind: str | None) -> None:
        super().__init__()
        self._bind = bind
        self._polling: dict[Address, asyncio.Task[None]] = {}
        self._unanswered: dict[Address, str] = {}  # each new lead's game
        self._live: dict[Address, Listing] = {}
        self._problems: dict[Address, tuple[str, TableError]] = {}

    async def __aenter__(self) -> Self:
        from net.lan.mdns import Discovery  # zeroconf: a local game does without it

        self._discovery = Discovery(self._bind, self._found, looking=lambda: True)
        return self

    async def __aexit__(self, *_: object) -> None:
        for task in self._polling.values():
            task.cancel()
        await self._discovery.close()

    @property
    def tables(self) -> list[Listing]:
        """One for each game, at the address that answered first; open lobbies come first."""
        games = {listing.info.game: listing for listing in reversed(self._live.values())}
        return sorted(games.values(), key=lambda listing: (listing.info.started, listing.info.game))

    @property
    def all_answered(self) -> bool:
        """Every game that was announced has either answered, or failed to."""
        return set(self._unanswered.values()) <= {listing.info.game for listing in self.tables}

    @property
    def troubles(self) -> list[str]:
        """Why a table that a player expects may be missing."""
        live = {listing.info.game for listing in self._live.values()}
        problems = {game: str(error) for game, error in self._problems.values() if game not in live}
        return [trouble for trouble in (self._discovery.trouble, *problems.values()) if trouble]

    @property
    def other_version(self) -> TableError | None:
        errors = (error for _, error in self._problems.values())
        return next((error for error in errors if isinstance(error, OtherVersionError)), None)

    def _found(self, game: str, addresses: list[Address]) -> None:
        for address in addresses:
            if address not in self._polling and len(self._polling) < _MOST_LEADS:
                self._unanswered[address] = game
                self._polling[address] = asyncio.create_task(self._poll(game, address))

    async def _poll(self, game: str, address: Address) -> None:
        misses = 0
        while misses < _MOST_MISSES:
            before = self.tables, self.troubles
            try:
                self._live[address] = await ask_table(address, self._bind, 2)
                self._problems.pop(address, None)
                misses = 0
            except TableError as error:
                misses += 1
                # One that answered before has simply closed.
                if self._live.pop(address, None):
                    game = ""
                if game:
                    self._problems[address] = (game, error)
            first = self._unanswered.pop(address, None) is not None
            if first or (self.tables, self.troubles) != before:
                self.notify()
            await asyncio.sleep(1)
        del self._polling[address]
        self._problems.pop(address, None)
