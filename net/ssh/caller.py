"""One SSH connection: which key it has proved, and whether it must make room for another.

A *caller* is an SSH client that has connected. It *proves* a key by signing with it.

SSH authentication refuses nobody. It only finds out which key, if any, the caller holds. The server
(club.py or gateway.py) admits or refuses the caller later, once a session is open, because only
then can it ask questions and give reasons.

A client offers its keys one at a time and stops at the first that succeeds, which may not be the
one that the server has stored for the user name. So, for a name that has stored ("known") keys:

1. A known key succeeds as soon as its signature is checked.
2. The first other key to sign is noted, and answered with "partial success", so that the client
   goes on to its remaining keys. Further unknown keys are refused.
3. A client with no known key ends up with the noted one. OpenSSH offers it a second time, and
   other clients fall back on keyboard-interactive, which succeeds with no prompt.
"""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from enum import Enum, auto
from typing import Any, Protocol

import asyncssh

from net import limits
from net.lan.nearby import address_group, own_subnets
from net.ssh.session import Session, SessionOwner

_ILLEGAL_NAME = (
    "SSH cannot carry that name. Choose one with no emoji or rare characters. A name in a "
    "right-to-left script must begin and end with a letter, and have no Latin letters."
)


class KeyMatch(Enum):
    """How an offered key compares with the keys that the caller's name is known by."""

    KNOWN = auto()
    DIFFERENT = auto()
    NAME_HAS_NO_KEYS = auto()


class CallerOwner(SessionOwner, Protocol):
    """What a connection needs from the server."""

    callers: list["Caller"]
    sessions: list[Session]

    async def match_key(self, name: str, fingerprint: str) -> KeyMatch: ...

    def notify(self) -> None: ...


class Caller(asyncssh.SSHServer):
    """The server's side of one connection. No forwarding is allowed, so asyncssh refuses it all."""

    def __init__(self, server: CallerOwner) -> None:
        self.address_group = ""  # what per-address limits count this caller under
        self.known_key = ""  # the proved key's fingerprint, if it is a member's or a known guest's
        self.session: Session | None = None
        self._server = server
        self._address = ""
        self._proved_key = ""  # the fingerprint of the last key that signed correctly
        # The fingerprint of the key in the current request. Its signature is not yet checked.
        self._offered_key = ""
        self._offered_match = KeyMatch.NAME_HAS_NO_KEYS
        self._silence_timer: asyncio.TimerHandle | None = None

    @property
    def is_waiting(self) -> bool:
        """Whether this caller has no admitted session: either not yet, or not any more."""
        return self.session not in self._server.sessions

    # ---- The connection

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        self._connection = conn
        loop = asyncio.get_running_loop()
        self._login_timer = loop.call_later(limits.SSH_LOGIN_SECONDS, self._login_timed_out)
        peer = conn.get_extra_info("peername")
        if peer is None:  # the client reset the connection before it was accepted
            conn.abort()
            return
        self._address = peer[0].removeprefix("::ffff:")
        self.address_group = address_group(peer[0], own_subnets())
        _make_room(self._server.callers, self.address_group)
        self._server.callers.append(self)

        # asyncssh has no callback for these three, so the connection's own methods are wrapped.
        self._receive = conn.data_received
        self._send_success = conn.send_userauth_success
        self._send_disconnect = conn._send_disconnect
        conn.data_received = self._on_data  # type: ignore[method-assign]
        conn.send_userauth_success = self._on_request_verified  # type: ignore[method-assign]
        conn._send_disconnect = self._on_disconnecting  # type: ignore[method-assign]

    def _on_data(self, data: bytes, datatype: asyncssh.DataType = None) -> None:
        """Pass data on to asyncssh, and restart the timer that marks a silent session as away."""
        if self._silence_timer:
            self._silence_timer.cancel()
        if self.session:
            self.session.set_away(False)
            self._silence_timer = asyncio.get_running_loop().call_later(
                limits.SSH_SILENCE_SECONDS, self.session.set_away, True
            )
        self._receive(data, datatype)

    def _on_disconnecting(self, code: int, reason: str, lang: str) -> None:
        """Replace SASLprep's jargon about a user name with a plain sentence."""
        if code == asyncssh.DISC_ILLEGAL_USER_NAME:
            reason = _ILLEGAL_NAME
        self._send_disconnect(code, reason, lang)

    def _login_timed_out(self) -> None:
        # Once a session has started, the questions that it asks have their own time limit.
        if not (self.session and self.session.has_started):
            self.cut_off("Logging in took too long. Connect again.")

    def cut_off(self, reason: str) -> None:
        """End the connection at once, with a reason that the client prints."""
        self.connection_lost(None)
        # Not `disconnect`, which closes the session first: `ssh` may then exit without the reason.
        self._send_disconnect(asyncssh.DISC_BY_APPLICATION, reason, "en")
        self._connection.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self._login_timer.cancel()
        if self in self._server.callers:
            self._server.callers.remove(self)
            self._server.notify()

    # ---- Logging in

    def public_key_auth_supported(self) -> bool:
        return True

    async def validate_public_key(self, username: str, key: asyncssh.SSHKey) -> bool:
        """Say whether a key may sign. Anyone can offer any public key, so this proves nothing."""
        fingerprint = key.get_fingerprint()
        match = await self._server.match_key(username, fingerprint)
        # No await may follow, or a later request could overwrite these two fields before
        # `_on_request_verified` reads them.
        self._offered_key = fingerprint
        self._offered_match = match
        return match is KeyMatch.KNOWN or self._proved_key in ("", fingerprint)

    def kbdint_auth_supported(self) -> bool:
        return True

    def get_kbdint_challenge(self, username: str, lang: str, submethods: str) -> bool:
        """Succeed with no prompt. A key that was offered but has not signed is forgotten."""
        self._offered_key = ""
        return True

    async def _on_request_verified(self) -> None:
        """Answer a request that asyncssh has accepted. If it had a key, the signature is good."""
        if self._offered_key:
            is_first_to_sign = not self._proved_key
            self._proved_key = self._offered_key
            if self._offered_match is KeyMatch.KNOWN:
                self.known_key = self._proved_key
            elif self._offered_match is KeyMatch.DIFFERENT and is_first_to_sign:
                self._connection.send_userauth_failure(partial_success=True)
                return
        await self._send_success()

    def session_requested(self) -> Any:
        if self.session:
            return False
        name = self._connection.get_extra_info("username")
        self.session = Session(self._server, name, self._proved_key, self._address)
        return self.session


def _make_room(callers: Sequence[Caller], arriving_group: str) -> None:
    """Cut off one waiting caller, if a new one from `arriving_group` would exceed a limit.

    A new caller is never refused, since it may be a member. Instead, waiting callers are grouped
    into *crowds* by address. The oldest caller is cut off from the new caller's crowd if that is
    full, or from the largest crowd if the server is full. Callers who have proved a known key are
    grouped by that key, so strangers at a member's address cannot get the member cut off.
    """
    waiting = [caller for caller in callers if caller.is_waiting]
    crowds: defaultdict[str, list[Caller]] = defaultdict(list)
    for caller in waiting:
        crowds[caller.known_key or caller.address_group].append(caller)

    neighbours = crowds.get(arriving_group, [])
    if len(neighbours) >= limits.MAX_SSH_CALLERS_PER_ADDRESS:
        neighbours[0].cut_off("Too many connections from your address. Try again in a minute.")
    elif len(waiting) >= limits.MAX_SSH_CALLERS:
        largest = max(crowds.values(), key=lambda crowd: (len(crowd), not crowd[0].known_key))
        largest[0].cut_off("Too many people are connecting at once. Try again in a minute.")
