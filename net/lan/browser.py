"""Listing the live tables on the LAN.

A host that was killed stays in mDNS for many minutes, so each announced table is asked directly.
"""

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
from net.protocol.wire.keys import KEY_BYTES
from net.text import make_printable

_MAX_POLLED_ADDRESSES = 256
# After this many failures in a row, an address is forgotten until it is announced again.
_MAX_FAILED_POLLS = 20
_POLL_INTERVAL_SECONDS = 1
_POLL_TIMEOUT_SECONDS = 2
_READ_BYTES = 4096
LOCAL_NETWORK_PERMISSION = (
    "Is this terminal allowed under System Settings, Privacy & Security, Local Network?"
)


class Listing(NamedTuple):
    """A table that has answered: what it says about itself, and where it is."""

    info: TableInfo
    address: Address


class OtherVersionError(TableError):
    """The table runs a version of Anthill that cannot play with this one."""


class UnreachableError(TableError):
    """The system cannot reach an address. `bind` is the local address that was called from."""

    def __init__(self, address: Address, reason: str, bind: str | None) -> None:
        self.bind = bind
        self._question = f"No table at {address}: {reason}. Are you on the same network"
        super().__init__(self.with_aside(f"as {bind}" if bind else ""))

    def with_aside(self, aside: str) -> str:
        """Return the message with this remark in brackets, so that a front end can name a flag."""
        if aside:
            return f"{self._question} ({aside})?"
        return f"{self._question}?"


async def ask_table(address: Address, bind: str | None, seconds: float = 4) -> Listing:
    """Ask the table at an address to describe itself, or raise a TableError that gives advice."""
    try:
        async with asyncio.timeout(seconds):
            info = await _request_table_info(address, bind)
        return Listing(replace(info, host=make_printable(info.host)), address)
    except VersionError as error:
        raise OtherVersionError(str(error)) from None
    except EOFError:
        reason = "it hung up. If that is an `ssh -L` tunnel, no table is open at its far end"
    except TimeoutError:
        reason = "no answer. A firewall may block the port, or the Wi-Fi may keep its guests apart"
    except ConnectionRefusedError:
        reason = "nothing listens there. Is the table open, and is that the port in its lobby?"
    except (socket.gaierror, ValueError):
        reason = "that name is unknown here. Try the address that the host's lobby shows"
    except OSError as error:
        if sys.platform == "darwin" and error.errno == errno.EHOSTUNREACH:
            reason = f"{describe_socket_error(error)}. {LOCAL_NETWORK_PERMISSION}"
        else:
            raise UnreachableError(address, describe_socket_error(error), bind) from None
    except ProtocolError as error:
        reason = str(error)
    if not reason.endswith("?"):
        reason += "."
    raise TableError(f"No table at {address}: {reason}")


async def _request_table_info(address: Address, bind: str | None) -> TableInfo:
    """Connect, say hello, and return what the table answers. Raises EOFError if it hangs up."""
    now = 0  # this link is too short-lived to need a clock
    link = Link(address, dialled=True, now=now)
    tunnel = Tunnel(link)
    # A caller who only asks never proves a key, so a key of zeros will do.
    link.send(
        Hello(game="", key=bytes(KEY_BYTES), nonce=b"", purpose=Purpose.ASK, has_record=False)
    )
    reader = asyncio.StreamReader()
    writer = await connect(lambda: asyncio.StreamReaderProtocol(reader), address, bind)
    try:
        writer.write(tunnel.seal())
        while True:
            data = await reader.read(_READ_BYTES)
            if not data:
                raise EOFError
            received = tunnel.open(data)
            to_send = link.drain(now) if tunnel.ready else b""
            writer.write(tunnel.seal(to_send))
            for message in link.receive(received, now):
                if isinstance(message, Welcome):
                    return message.info
                if isinstance(message, Bye):
                    raise ProtocolError("a player is there, but not a table's host")
    finally:
        writer.close()


class _FailedPoll(NamedTuple):
    """Why an address that was announced for a game does not answer."""

    game: str
    error: TableError


class Browser(Observable):
    """An up-to-date list of the live tables on the LAN. Use it with `async with`."""

    def __init__(self, bind: str | None) -> None:
        super().__init__()
        self._bind = bind
        self._polling: dict[Address, asyncio.Task[None]] = {}
        # Maps each address whose first poll has not finished to the game announced there.
        self._awaiting_first_poll: dict[Address, str] = {}
        self._live: dict[Address, Listing] = {}
        self._failures: dict[Address, _FailedPoll] = {}

    async def __aenter__(self) -> Self:
        from net.lan.mdns import Discovery  # zeroconf is slow to import, and often not needed

        self._discovery = Discovery(self._bind, self._start_polling, is_looking=lambda: True)
        return self

    async def __aexit__(self, *_: object) -> None:
        for task in self._polling.values():
            task.cancel()
        await self._discovery.close()

    @property
    def tables(self) -> list[Listing]:
        """One listing for each game, at the address that answered first, with lobbies first."""
        by_game: dict[str, Listing] = {}
        for listing in self._live.values():
            by_game.setdefault(listing.info.game, listing)
        return sorted(by_game.values(), key=lambda table: (table.info.started, table.info.game))

    @property
    def _live_games(self) -> set[str]:
        return {listing.info.game for listing in self._live.values()}

    @property
    def all_answered(self) -> bool:
        """Whether every game that was announced has either answered, or failed to."""
        return set(self._awaiting_first_poll.values()) <= self._live_games

    @property
    def errors(self) -> list[TableError]:
        """The reasons why a table that a player expects may be missing, one for each game."""
        errors = []
        if self._discovery.failure:
            errors.append(TableError(self._discovery.failure))
        live_games = self._live_games
        by_game = {game: error for game, error in self._failures.values() if game not in live_games}
        errors.extend(by_game.values())
        return errors

    @property
    def other_version(self) -> TableError | None:
        """The error from a table that runs an incompatible version, if one has been found."""
        for failure in self._failures.values():
            if isinstance(failure.error, OtherVersionError):
                return failure.error
        return None

    def _visible_state(self) -> tuple[list[Listing], list[str]]:
        """Return what a front end shows, so that listeners are called only when that changes."""
        return self.tables, [str(error) for error in self.errors]

    def _start_polling(self, game: str, addresses: list[Address]) -> None:
        for address in addresses:
            if address not in self._polling and len(self._polling) < _MAX_POLLED_ADDRESSES:
                self._awaiting_first_poll[address] = game
                self._polling[address] = asyncio.create_task(self._poll(game, address))

    async def _poll(self, game: str, address: Address) -> None:
        """Ask one address every second, until it has failed too many times in a row."""
        failures_in_a_row = 0
        has_answered = False
        while failures_in_a_row < _MAX_FAILED_POLLS:
            shown_before = self._visible_state()
            try:
                self._live[address] = await ask_table(address, self._bind, _POLL_TIMEOUT_SECONDS)
            except TableError as error:
                failures_in_a_row += 1
                self._live.pop(address, None)
                # A table that answered before has simply closed, which needs no explanation.
                if game and not has_answered:
                    self._failures[address] = _FailedPoll(game, error)
            else:
                failures_in_a_row = 0
                has_answered = True
                self._failures.pop(address, None)
            was_first_poll = self._awaiting_first_poll.pop(address, None) is not None
            if was_first_poll or self._visible_state() != shown_before:
                self.notify()
            await asyncio.sleep(_POLL_INTERVAL_SECONDS)
        del self._polling[address]
        self._failures.pop(address, None)
