"""The SSH server. It lets anyone in, learns who they are, and offers one thing: Anthill."""

import asyncio
import socket
import sys
from abc import ABC, abstractmethod
from contextlib import suppress
from typing import Any

import asyncssh

from net import limits
from net.errors import BadFileError
from net.lan.tcp import PORT_RELEASE_SECONDS, claim_port
from net.observable import Observable
from net.session import GuestAccess, Home
from net.storage.files import reported, write_private
from tui.ssh import fork_server
from tui.ssh.session import Pass, Session

USUAL_PORT = 2222
_TCP_RTO_MAX_MS = 44  # `socket` has no name for it yet
_KEEPALIVE_SECONDS = limits.SSH_SILENCE_SECONDS / 3
# Clients prefer the first, whose fingerprint the lobby shows. The others are for old clients.
_KEY_FILES = {
    "ssh-ed25519": "ssh_host_key",
    "ecdsa-sha2-nistp256": "ssh_host_key_ecdsa",
    "ssh-rsa": "ssh_host_key_rsa",
}


def host_key(home: Home, algorithm: str = "ssh-ed25519") -> asyncssh.SSHKey:
    path = home.data / _KEY_FILES[algorithm]
    with reported("use the SSH host key", path):
        if not path.exists():
            write_private(path, asyncssh.generate_private_key(algorithm).export_private_key())
        try:
            return asyncssh.read_private_key(path)
        except ValueError:
            raise BadFileError("it is damaged; delete it to get a new one") from None


def _resend_promptly(listener: socket.socket) -> None:
    """TCP doubles its wait at each try, so after a minute's outage a screen could stay frozen for
    another. Linux can cap that wait since 6.15."""
    if sys.platform == "linux":
        with suppress(OSError):
            patience = round(limits.SSH_OUTAGE_SECONDS * 1000)
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, patience)
            listener.setsockopt(socket.IPPROTO_TCP, _TCP_RTO_MAX_MS, 2000)


class Server(Observable, ABC):
    closing_words: str

    def __init__(self, home: Home, bind: str | None) -> None:
        super().__init__()
        self.port = 0
        self.callers: list[_Caller] = []
        self.sessions: list[Session] = []
        self._home, self._bind = home, bind
        self._keys = [host_key(home, algorithm) for algorithm in _KEY_FILES]

    async def open(self, port: int | None, resuming: bool) -> None:
        listener = await claim_port(
            self._bind, port, PORT_RELEASE_SECONDS if resuming else 0, USUAL_PORT
        )
        fork_server.start()
        self.port = listener.getsockname()[1]
        _resend_promptly(listener)
        self._listening = await asyncssh.listen(
            sock=listener,
            config=None,
            server_factory=lambda: _Caller(self),
            server_host_keys=self._keys,
            gss_host=None,
            x509_trusted_certs=None,
            compression_algs=None,
            agent_forwarding=False,
            line_editor=False,
            encoding=None,
            window=1 << 16,
            login_timeout=limits.SSH_LOGIN_SECONDS,
            keepalive_interval=_KEEPALIVE_SECONDS,
            keepalive_count_max=round(limits.SSH_OUTAGE_SECONDS / _KEEPALIVE_SECONDS),
        )

    async def close(self) -> None:
        if self.port:
            self._listening.close()
        await asyncio.gather(*(session.end(self.closing_words) for session in self.sessions))
        await self.until(lambda: not self.callers, 0.3)  # for the last words to arrive
        for caller in list(self.callers):
            caller.connection.abort()

    @property
    def access(self) -> GuestAccess:
        return GuestAccess(self.port, self._keys[0].get_fingerprint())

    @abstractmethod
    async def admit(self, session: Session) -> Pass: ...

    def gone(self, session: Session, dropped: bool) -> None:
        if session in self.sessions:
            self.sessions.remove(session)
            self.notify()


class _Caller(asyncssh.SSHServer):
    """Forwarding of every kind is refused because nothing here allows it."""

    connection: asyncssh.SSHServerConnection

    def __init__(self, server: Server) -> None:
        self._server, self.address = server, ""
        self._fingerprint: str | None = None
        self.session: Session | None = None

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        self.connection = conn
        self.address = conn.get_extra_info("peername", "?")[0].removeprefix("::ffff:")
        callers = self._server.callers
        idle = [caller for caller in callers if not (caller.session and caller.session.ticket)]
        neighbours = [caller for caller in idle if caller.address == self.address]
        callers.append(self)
        # The oldest idler makes room, so idle callers cannot lock a guest out.
        if len(neighbours) >= limits.SSH_STRANGERS_PER_ADDRESS:
            neighbours[0].evict()
        elif len(idle) >= limits.SSH_STRANGERS:
            idle[0].evict()
        self._timer = asyncio.get_running_loop().call_later(limits.SSH_LOGIN_SECONDS, self._idled)
        # asyncssh tells only of a connection that is lost, and not of one that has gone quiet.
        self._silence: asyncio.TimerHandle | None = None
        self._receive = conn.data_received
        conn.data_received = self._heard  # type: ignore[method-assign]

    def _heard(self, data: bytes, datatype: asyncssh.DataType = None) -> None:
        if self._silence:
            self._silence.cancel()
        if self.session:
            self.session.set_away(False)
            loop = asyncio.get_running_loop()
            self._silence = loop.call_later(limits.SSH_SILENCE_SECONDS, self.session.set_away, True)
        self._receive(data, datatype)

    def _idled(self) -> None:
        if not (self.session and self.session.has_started):  # its questions have their own limit
            self.evict()

    def evict(self) -> None:
        self.connection_lost(None)
        self.connection.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        if self in self._server.callers:
            self._server.callers.remove(self)
            self._server.notify()

    def public_key_auth_supported(self) -> bool:
        return True

    def validate_public_key(self, username: str, key: asyncssh.SSHKey) -> bool:
        """This is asked before the signature is checked, and for keys that are only shown. So
        one connection may try one key: if it gets in by key, then that was the one."""
        if self._fingerprint is None:
            self._fingerprint = key.get_fingerprint()
        return self._fingerprint == key.get_fingerprint()

    def kbdint_auth_supported(self) -> bool:
        return True

    def get_kbdint_challenge(self, username: str, lang: str, submethods: str) -> bool:
        self._fingerprint = ""  # in at once, as a guest with no key
        return True

    def session_requested(self) -> Any:
        if self.session or self._fingerprint is None:
            return False
        name = self.connection.get_extra_info("username")
        self.session = Session(self._server, name, self._fingerprint, self.address)
        return self.session
