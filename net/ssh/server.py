"""What the gateway and the club's server share: host keys, listening and closing."""

import asyncio
import socket
import sys
from abc import ABC, abstractmethod
from contextlib import suppress

import asyncssh

from net import limits
from net.errors import BadFileError, RefusedError
from net.lan.tcp import PORT_RELEASE_SECONDS, claim_port
from net.observable import Observable
from net.session import GuestAccess, Home
from net.ssh import fork_server
from net.ssh.caller import Caller, KeyMatch
from net.ssh.program import VisitorProgram
from net.ssh.session import Session
from net.ssh.ticket import Ticket
from net.storage.files import wrap_os_errors, write_private

USUAL_PORT = 2222
_TCP_RTO_MAX_MS = 44  # Linux's socket option, which the `socket` module does not define
_MAX_RESEND_WAIT_MS = 2000
_KEEPALIVE_SECONDS = limits.SSH_SILENCE_SECONDS / 3
_CLOSING_SECONDS = 0.3  # the time allowed for the closing message to reach the clients
# Clients prefer the first, whose fingerprint the lobby shows. The others are for old clients.
_KEY_FILES = {
    "ssh-ed25519": "ssh_host_key",
    "ecdsa-sha2-nistp256": "ssh_host_key_ecdsa",
    "ssh-rsa": "ssh_host_key_rsa",
}


def host_key(home: Home, algorithm: str = "ssh-ed25519") -> asyncssh.SSHKey:
    """Return the server's private key for this algorithm, making one on first use."""
    path = home.data / _KEY_FILES[algorithm]
    with wrap_os_errors("use the SSH host key", path):
        if not path.exists():
            write_private(path, asyncssh.generate_private_key(algorithm).export_private_key())
        try:
            return asyncssh.read_private_key(path)
        except ValueError:
            raise BadFileError("it is damaged; delete it to get a new one") from None


def _resend_promptly(listener: socket.socket) -> None:
    """Make TCP recover soon after an outage, where the system allows it.

    TCP doubles its wait after each retransmission, so after a minute's outage a screen could stay
    frozen for another minute. Linux can cap that wait since 6.15.
    """
    if sys.platform == "linux":
        with suppress(OSError):
            timeout_ms = round(limits.SSH_OUTAGE_SECONDS * 1000)
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, timeout_ms)
            listener.setsockopt(socket.IPPROTO_TCP, _TCP_RTO_MAX_MS, _MAX_RESEND_WAIT_MS)


class Server(Observable, ABC):
    """An SSH server whose subclass decides who is admitted, and to what."""

    closing_message: str  # what visitors are told when the server closes

    def __init__(self, home: Home, bind: str | None, program: VisitorProgram) -> None:
        super().__init__()
        self.program = program
        self.port = 0
        self.callers: list[Caller] = []  # every connection
        self.sessions: list[Session] = []  # the sessions that have been admitted
        self._home = home
        self._bind = bind
        self._keys = [host_key(home, algorithm) for algorithm in _KEY_FILES]

    async def open(self, port: int | None, wait_for_port: bool) -> None:
        """Listen on `port`, or with None, on the usual port or else any that is free.

        With `wait_for_port`, an earlier process is given a moment to release the port.
        """
        wait_seconds = PORT_RELEASE_SECONDS if wait_for_port else 0
        listener = await claim_port(self._bind, port, wait_seconds, USUAL_PORT)
        fork_server.start(self.program)
        self.port = listener.getsockname()[1]
        _resend_promptly(listener)
        self._acceptor = await asyncssh.listen(
            sock=listener,
            config=None,
            server_factory=lambda: Caller(self),
            server_host_keys=self._keys,
            gss_host=None,
            x509_trusted_certs=None,
            compression_algs=None,
            agent_forwarding=False,
            line_editor=False,
            encoding=None,
            window=1 << 16,
            backlog=limits.MAX_SSH_CALLERS,
            max_auth_tries=limits.MAX_SSH_KEY_OFFERS,
            # These two limits are off because `Caller` enforces its own. asyncssh would drop
            # connections at random, members' included, and give no reason.
            max_startups=None,
            login_timeout=0,
            keepalive_interval=_KEEPALIVE_SECONDS,
            keepalive_count_max=round(limits.SSH_OUTAGE_SECONDS / _KEEPALIVE_SECONDS),
        )

    async def close(self) -> None:
        """Stop listening, and end every session and connection."""
        if self.port:
            self._acceptor.close()
        await asyncio.gather(*(session.end(self.closing_message) for session in self.sessions))
        await self.until(lambda: not self.callers, _CLOSING_SECONDS)
        for caller in list(self.callers):
            caller.cut_off(self.closing_message)

    @property
    def access(self) -> GuestAccess:
        """The port and the key's fingerprint, which a visitor needs in order to connect."""
        return GuestAccess(self.port, self._keys[0].get_fingerprint())

    @abstractmethod
    async def match_key(self, name: str, fingerprint: str) -> KeyMatch:
        """Compare a key that a caller offers with the keys that their name is known by."""

    @abstractmethod
    async def admit(self, session: Session) -> Ticket:
        """Return what the caller's process needs to know, or raise RefusedError."""

    async def run_command(self, session: Session, command: str) -> None:
        """Answer a command that was given to `ssh`, or raise RefusedError."""
        raise RefusedError(
            "This is a game of Anthill, and runs no commands. Connect without one.\r\n"
            "For plain mode, use `ssh -t` and end the line with `plain`."
        )

    def session_ended(self, session: Session, dropped: bool) -> None:
        """Forget a session. `dropped` means that its connection was lost."""
        if session in self.sessions:
            self.sessions.remove(session)
            self.notify()
