"""Connecting a `Node`, which does no I/O, to real sockets by way of asyncio.

The `Node` is this process's end of the protocol, and it has one `Link` for each connection.
Throughout, `bind` is the local address to use: None for any, or `unix_sockets.CLUB` for Unix
sockets.
"""

import asyncio
import errno
import signal
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import cast

from net.errors import ProtocolError, TableError, describe_socket_error
from net.lan import tls, unix_sockets
from net.lan.addresses import DEFAULT_PORT, own_addresses
from net.protocol.links.link import Link
from net.protocol.links.node import Node
from net.protocol.wire.address import Address

# How long to wait for an earlier process of the same game to release its port.
PORT_RELEASE_SECONDS = 5.0
_REDIAL_SECONDS = 1.0
_CONNECT_SECONDS = 3.0
# How long our last bytes are given to arrive, before the connection is reset.
_GOODBYE_SECONDS = 0.5
_PORT_RETRY_SECONDS = 0.1


def listening_socket(bind: str | None, port: int) -> socket.socket:
    """Open a listening socket on the address `bind`, or on every address if that is None."""
    if bind == unix_sockets.CLUB:
        return unix_sockets.listening_socket(port)
    if bind is None and socket.has_dualstack_ipv6():
        return socket.create_server(("::", port), family=socket.AF_INET6, dualstack_ipv6=True)
    # This turns the `%eth0` of a link-local address into the number that `socket.bind` wants.
    family, _, _, _, address = socket.getaddrinfo(bind or "0.0.0.0", port)[0]
    return socket.create_server(address, family=family)


async def connect(
    protocol_factory: Callable[[], asyncio.Protocol], address: Address, bind: str | None
) -> asyncio.Transport:
    """Connect to `address`, from our own address `bind` if one is given."""
    loop = asyncio.get_running_loop()
    if bind == unix_sockets.CLUB:
        path = unix_sockets.socket_name(address.port)
        connecting = loop.create_unix_connection(protocol_factory, path)
    else:
        source = (bind, 0) if bind else None
        connecting = loop.create_connection(
            protocol_factory, address.host, address.port, local_addr=source
        )
    transport, _ = await connecting
    return transport


@contextmanager
def runner() -> Iterator[asyncio.Runner]:
    """Provide an `asyncio.Runner` that uses the selector event loop on every platform.

    Windows' default loop closes a listener when a caller resets early (CPython 93821).
    """
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as selector_runner:
        if sys.platform == "win32":
            with _wake_on_signals(selector_runner.get_loop()):
                yield selector_runner
        else:
            yield selector_runner


@contextmanager
def _wake_on_signals(loop: asyncio.AbstractEventLoop) -> Iterator[None]:
    """Make a signal wake the loop. On Windows, a selector loop would sleep through Ctrl+C."""
    reader, writer = socket.socketpair()
    with reader, writer:
        writer.setblocking(False)
        loop.add_reader(reader, reader.recv, 64)
        previous_fd = signal.set_wakeup_fd(writer.fileno())
        try:
            yield
        finally:
            signal.set_wakeup_fd(previous_fd)
            loop.remove_reader(reader)


def listen_error(error: OSError, bind: str | None, port: int | None) -> TableError:
    """Return the error that tells a player why we cannot listen."""
    if error.errno == errno.EADDRNOTAVAIL:
        return TableError(f"Cannot listen on {bind}: it is not one of this machine's addresses.")
    return TableError(
        f"Cannot listen on port {port or DEFAULT_PORT}: {describe_socket_error(error)}."
    )


async def claim_port(
    bind: str | None, port: int | None, wait: float, usual: int = DEFAULT_PORT
) -> socket.socket:
    """Open a listening socket on `port`. If that is None, try the `usual` one, and then any.

    If `port` is in use, keep trying for `wait` seconds. When this process resumes a game that an
    earlier one still has open, that gives the earlier one time to exit and release the port.
    """
    while True:
        try:
            return listening_socket(bind, usual if port is None else port)
        except OSError as error:
            can_try_again = port is None or wait > 0
            if error.errno != errno.EADDRINUSE or not can_try_again:
                raise listen_error(error, bind, port or usual) from None
        if port is None:
            port = 0  # the system picks a free one
        else:
            await asyncio.sleep(_PORT_RETRY_SECONDS)
            wait -= _PORT_RETRY_SECONDS


class Transport:
    """A node's sockets: it accepts connections, dials out, and moves bytes in both directions.

    It calls `on_change` after it has given the node any input.
    """

    def __init__(self, node: Node, bind: str | None, on_change: Callable[[], None]) -> None:
        self.node = node
        self.bind = bind
        self.on_change = on_change
        self.port = 0
        self.connections: set[_Connection] = set()
        self._server: asyncio.Server | None = None
        self._dialling: dict[Address, asyncio.Task[None]] = {}
        # Maps each address that was dialled within `_REDIAL_SECONDS` to the time of that call.
        self._recently_dialled: dict[Address, float] = {}

    async def listen(self, port: int | None, wait: float, usual: int) -> None:
        """Start accepting connections. The arguments are those of `claim_port`."""
        tls.server_identity()  # made now, so that a failure is reported at once
        listener = await claim_port(self.bind, port, wait, usual)
        self.port = port or listener.getsockname()[1]
        self.refresh_addresses()
        loop = asyncio.get_running_loop()
        self._server = await loop.create_server(lambda: _Connection(self, None), sock=listener)

    def refresh_addresses(self) -> None:
        """Tell the node our current addresses, which change as a laptop moves between networks."""
        if self.port:
            self.node.listening = tuple(Address(ip, self.port) for ip in own_addresses(self.bind))

    def dial(self) -> None:
        """Dial each address that the node wants, unless it is connected or was just tried."""
        if self.node.offline:
            return
        now = self.node.now
        self._recently_dialled = {
            address: dialled_at
            for address, dialled_at in self._recently_dialled.items()
            if now - dialled_at < _REDIAL_SECONDS
        }
        connected = {link.address for link in self.node.links if link.dialled}
        for address in self.node.stage.addresses_to_dial():
            is_busy = address in connected or address in self._dialling
            if not is_busy and address not in self._recently_dialled:
                self._recently_dialled[address] = now
                self._start_dialling(address)

    def _start_dialling(self, address: Address) -> None:
        task = asyncio.create_task(self._connect_to(address))
        self._dialling[address] = task
        # Not done in `_connect_to`: an eager task may have ended before it is in the dict.
        task.add_done_callback(lambda _: self._dialling.pop(address))

    async def _connect_to(self, address: Address) -> None:
        with suppress(OSError, ValueError):  # it is dialled again for as long as it is wanted
            async with asyncio.timeout(_CONNECT_SECONDS):
                await connect(lambda: _Connection(self, address), address, self.bind)

    def flush(self) -> None:
        """Send whatever the node has waiting on each of its links."""
        for connection in list(self.connections):
            connection.flush()

    async def close(self) -> None:
        """Stop listening and dialling, send what is left, and close every connection."""
        if self._server:
            self._server.close()
        for task in self._dialling.values():
            task.cancel()
        closing = [connection.closed for connection in self.connections]
        self.flush()
        for connection in list(self.connections):
            connection.hang_up()
        if closing:
            await asyncio.wait(closing, timeout=2 * _GOODBYE_SECONDS)


class _Connection(asyncio.Protocol):
    """One socket, joined by a TLS tunnel to one of the node's links.

    `dialled_address` is None if the other end called us.
    """

    _socket: asyncio.Transport
    _link: Link

    def __init__(self, owner: Transport, dialled_address: Address | None) -> None:
        self._owner = owner
        self._node = owner.node
        self._dialled_address = dialled_address
        self._loop = asyncio.get_running_loop()
        self._paused = False  # the socket's send buffer is full
        self.closed = self._loop.create_future()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._socket = cast(asyncio.Transport, transport)
        # asyncio sets this only on sockets that it made itself. macOS refuses it after a reset.
        with suppress(OSError):
            transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        address = self._dialled_address or _remote_address(transport)
        we_dialled = self._dialled_address is not None
        self._link = self._node.connect(address, we_dialled, self._loop.time())
        self._tunnel = tls.Tunnel(self._link)
        self._owner.connections.add(self)
        self._owner.flush()

    def data_received(self, data: bytes) -> None:
        if self not in self._owner.connections:  # we have hung up
            return
        try:
            plaintext = self._tunnel.open(data)
            if plaintext:
                self._node.receive(self._link, plaintext, self._loop.time())
        except ProtocolError as error:
            self._node.refuse(self._link, error)
        self._owner.on_change()

    def pause_writing(self) -> None:
        self._paused = True

    def resume_writing(self) -> None:
        self._paused = False
        self._loop.call_soon(self._owner.flush)

    def flush(self) -> None:
        """Send what the link has waiting, until the socket is full. Hang up if the link is over."""
        while not self._paused and not self._socket.is_closing():
            plaintext = self._node.outgoing(self._link) if self._tunnel.ready else b""
            data = self._tunnel.seal(plaintext)
            if not data:
                break
            self._socket.write(data)
        if self._link.ending:
            self.hang_up()

    def hang_up(self) -> None:
        """End the connection. Half-close it first, since a reset could overtake our last bytes."""
        if self in self._owner.connections:
            self._detach_from_node()
            try:
                self._socket.write_eof()
            except OSError:
                self._socket.abort()
            self._loop.call_later(_GOODBYE_SECONDS, self._abort_if_open)

    def _abort_if_open(self) -> None:
        if not self.closed.done():
            self._socket.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self.closed.set_result(None)
        if self in self._owner.connections:
            self._detach_from_node()

    def _detach_from_node(self) -> None:
        self._owner.connections.discard(self)
        self._node.disconnect(self._link, self._loop.time())
        self._loop.call_soon(self._owner.on_change)


def _remote_address(transport: asyncio.BaseTransport) -> Address:
    """Return a caller's address. A Unix socket, or one that has been reset, has none."""
    peer_name = transport.get_extra_info("peername")
    if not peer_name:
        return Address("unknown", 1)  # a placeholder; `Address` refuses port 0
    return Address(host=peer_name[0], port=peer_name[1])
