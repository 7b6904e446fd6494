"""Drives a node with real sockets: asyncio TCP."""

import asyncio
import errno
import signal
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import cast

from net.errors import ProtocolError, TableError, describe_socket_error
from net.lan import tls, unix_sockets
from net.lan.addresses import DEFAULT_PORT, own_addresses
from net.protocol.links.link import Link
from net.protocol.links.node import Node
from net.protocol.wire.address import Address

PORT_RELEASE_SECONDS = 5.0  # for a lingering process to let go of its port
_REDIAL_SECONDS = 1.0
_CONNECT_SECONDS = 3.0
_GOODBYE_SECONDS = 0.5


def listening_socket(bind: str | None, port: int) -> socket.socket:
    if bind == unix_sockets.CLUB:
        return unix_sockets.listening_socket(port)
    if bind is None and socket.has_dualstack_ipv6():
        return socket.create_server(("::", port), family=socket.AF_INET6, dualstack_ipv6=True)
    # This turns the `%eth0` of a link-local address into the number that `bind` wants.
    family, _, _, _, address = socket.getaddrinfo(bind or "0.0.0.0", port)[0]
    return socket.create_server(address, family=family)


async def connect(
    protocol: Callable[[], asyncio.Protocol], address: Address, bind: str | None
) -> asyncio.Transport:
    loop, source = asyncio.get_running_loop(), (bind, 0) if bind else None
    if bind == unix_sockets.CLUB:
        calling = loop.create_unix_connection(protocol, unix_sockets.socket_name(address.port))
    else:
        calling = loop.create_connection(protocol, address.host, address.port, local_addr=source)
    transport, _ = await calling
    return transport


@contextmanager
def runner() -> Iterator[asyncio.Runner]:
    """Windows' usual loop closes a listener when a caller resets early (CPython 93821)."""
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as running, ExitStack() as stack:
        if sys.platform == "win32":  # where this loop would sleep through a Ctrl+C
            heard, rung = map(stack.enter_context, socket.socketpair())
            rung.setblocking(False)
            running.get_loop().add_reader(heard, heard.recv, 64)
            stack.callback(running.get_loop().remove_reader, heard)
            stack.callback(signal.set_wakeup_fd, signal.set_wakeup_fd(rung.fileno()))
        yield running


def listen_error(error: OSError, bind: str | None, port: int | None) -> TableError:
    if error.errno == errno.EADDRNOTAVAIL:
        return TableError(f"Cannot listen on {bind}: it is not one of this machine's addresses.")
    return TableError(
        f"Cannot listen on port {port or DEFAULT_PORT}: {describe_socket_error(error)}."
    )


async def claim_port(
    bind: str | None, port: int | None, wait: float, usual: int = DEFAULT_PORT
) -> socket.socket:
    """With no `port`, the `usual` one, or else any that is free.

    `wait` gives a lingering process, whose seat we have just taken, time to let go.
    """
    while True:
        try:
            return listening_socket(bind, usual if port is None else port)
        except OSError as error:
            if error.errno != errno.EADDRINUSE or (port is not None and wait <= 0):
                raise listen_error(error, bind, port or usual) from None
        if port is None:
            port = 0
        else:
            await asyncio.sleep(0.1)
            wait -= 0.1


class Transport:
    def __init__(self, node: Node, bind: str | None, changed: Callable[[], None]) -> None:
        self.node, self.bind, self.changed = node, bind, changed
        self.port = 0
        self.connections: set[_Connection] = set()
        self._server: asyncio.Server | None = None
        self._dialling: dict[Address, asyncio.Task[None]] = {}
        self._dialled_at: dict[Address, float] = {}

    async def listen(self, port: int | None, wait: float, usual: int) -> None:
        tls.listener()  # now, so that any trouble with it is told at once
        listener = await claim_port(self.bind, port, wait, usual)
        self.port = port or listener.getsockname()[1]
        self.refresh_addresses()
        loop = asyncio.get_running_loop()
        self._server = await loop.create_server(lambda: _Connection(self, None), sock=listener)

    def refresh_addresses(self) -> None:
        """A laptop's addresses change as it moves between networks."""
        if self.port:
            self.node.listening = tuple(Address(ip, self.port) for ip in own_addresses(self.bind))

    def dial(self) -> None:
        if self.node.offline:
            return
        now = self.node.now
        self._dialled_at = {a: t for a, t in self._dialled_at.items() if now - t < _REDIAL_SECONDS}
        busy = {link.address for link in self.node.links if link.dialled}
        for address in self.node.stage.addresses_to_dial():
            if not (address in busy or address in self._dialling or address in self._dialled_at):
                self._dialled_at[address] = now
                self._start_dialling(address)

    def _start_dialling(self, address: Address) -> None:
        task = self._dialling[address] = asyncio.create_task(self._dial(address))
        # Not done in `_dial`: an eager task may have ended before it is in the dict.
        task.add_done_callback(lambda _: self._dialling.pop(address))

    async def _dial(self, address: Address) -> None:
        with suppress(OSError, ValueError):  # it is dialled again while it is wanted
            async with asyncio.timeout(_CONNECT_SECONDS):
                await connect(lambda: _Connection(self, address), address, self.bind)

    def flush(self) -> None:
        for connection in list(self.connections):
            connection.flush()

    async def close(self) -> None:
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
    _socket: asyncio.Transport
    _link: Link

    def __init__(self, owner: Transport, dialled: Address | None) -> None:
        self._owner, self._node, self._dialled = owner, owner.node, dialled
        self._loop = asyncio.get_running_loop()
        self._paused = False
        self.closed = self._loop.create_future()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._socket = cast(asyncio.Transport, transport)
        # asyncio sets this only on sockets that it made itself. macOS refuses it after a reset.
        with suppress(OSError):
            transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        caller = transport.get_extra_info("peername") or ("unknown", 1)
        address = self._dialled or Address(*caller[:2])
        self._link = self._node.connect(address, bool(self._dialled), self._loop.time())
        self._tunnel = tls.Tunnel(self._link)
        self._owner.connections.add(self)
        self._owner.flush()

    def data_received(self, data: bytes) -> None:
        if self in self._owner.connections:
            try:
                if plain := self._tunnel.open(data):
                    self._node.receive(self._link, plain, self._loop.time())
            except ProtocolError as error:
                self._node.refuse(self._link, error)
            self._owner.changed()

    def pause_writing(self) -> None:
        self._paused = True

    def resume_writing(self) -> None:
        self._paused = False
        self._loop.call_soon(self._owner.flush)

    def flush(self) -> None:
        while not self._paused and not self._socket.is_closing():
            plain = self._node.outgoing(self._link) if self._tunnel.ready else b""
            if not (data := self._tunnel.seal(plain)):
                break
            self._socket.write(data)
        if self._link.ending:
            self.hang_up()

    def hang_up(self) -> None:
        """Half-close first: a reset could overtake our last words."""
        if self in self._owner.connections:
            self._forget()
            try:
                self._socket.write_eof()
            except OSError:
                self._socket.abort()
            self._loop.call_later(_GOODBYE_SECONDS, self._abort)

    def _abort(self) -> None:
        if not self.closed.done():
            self._socket.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self.closed.set_result(None)
        if self in self._owner.connections:
            self._forget()

    def _forget(self) -> None:
        self._owner.connections.discard(self)
        self._node.disconnect(self._link, self._loop.time())
        self._loop.call_soon(self._owner.changed)
