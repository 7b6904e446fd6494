"""The handshake that opens a link (a connection), in which each end proves which key it holds.

    caller                       listener
      | ---- Hello ---------------> |    its key, a nonce, and the game that it wants
      | <--- Welcome -------------- |    its key, a nonce, and a salt if it wants the password
      | <--- Proof ---------------- |    first, so that a false table learns nothing more
      | ---- PasswordChallenge ---> |    only for a password: see password.py
      | <--- PasswordChallenge ---- |
      | ---- Proof ---------------> |    with the caller's name
      | <--- Admitted ------------- |

Each proof is a signature over the *transcript*: the hash of the Hello, the Welcome, and the digest
of the listener's TLS certificate. So it is valid for this link alone. `LinkState` names each step.

The *stage* is the lobby or game that this process is in, and it decides whom to trust and admit. A
*lock* is the verifier of a table's password.
"""

import os

from net import limits
from net.errors import NoPasswordError, PasswordNeededError, ProtocolError
from net.protocol.links import password
from net.protocol.links.link import Identity, Link
from net.protocol.links.messages import (
    Admitted,
    ByeKind,
    Hello,
    Message,
    PasswordChallenge,
    Proof,
    Purpose,
    Welcome,
)
from net.protocol.links.stage import Stage
from net.protocol.links.states import LinkState
from net.protocol.wire.keys import verify

_NONCE_BYTES = 16
# Each signature has its own context, so that none can be passed off as another.
_LISTENER_CONTEXT = b"answer"
_CALLER_CONTEXT = b"call"
_PASSWORD_CONTEXT = b"password"
_NEVER = -1.0  # earlier than any time on the clock


class Handshake:
    """Both sides of the handshake, for all of a node's links.

    Each `Link` holds the state of its own handshake. This class holds only what the links share:
    the limit on how fast passwords can be guessed.
    """

    def __init__(self, me: Identity) -> None:
        self._me = me
        self._next_guess_at = 0.0  # when the next password may be tried, on any link
        # Maps each connected IP address to the time at which it last tried a password.
        self._last_guess_at: dict[str, float] = {}

    def handle(self, link: Link, message: Message, stage: Stage, now: float) -> None:
        """Take a link's handshake one step on. The node has checked that this message is due."""
        match message:
            case Hello():
                self._welcome(link, message, stage)
            case Welcome():
                link.welcome = message
                link.state = LinkState.AWAITING_LISTENERS_PROOF
            case Proof() if link.dialled and link.welcome:
                _check_proof(link, link.welcome.key, message, _LISTENER_CONTEXT)
                self._continue_if_trusted(link, link.welcome, stage)
            case PasswordChallenge() if link.challenger:
                link.challenger.check(message)
                self._send_callers_proof(link, stage)
            case PasswordChallenge():
                link.queued_challenge = message
                link.state = LinkState.CHALLENGE_QUEUED
            case Proof() if link.hello:
                _check_proof(link, link.hello.key, message, _CALLER_CONTEXT)
                self._admit(link, link.hello, message, stage, now)
            case Admitted() if link.welcome:
                link.key = link.welcome.key
                stage.on_link_opened(link)

    # ---- The caller

    def say_hello(self, link: Link, stage: Stage) -> None:
        """Begin the handshake on a link that we have dialled."""
        link.hello = Hello(
            game=stage.game,
            key=self._me.key.public,
            nonce=os.urandom(_NONCE_BYTES),
            purpose=self._me.purpose,
            has_record=stage.has_record,
        )
        link.send(link.hello)

    def _continue_if_trusted(self, link: Link, welcome: Welcome, stage: Stage) -> None:
        """Go on with a listener who has proved their key, or hang up if it is not one we want."""
        me = self._me
        wants_password = bool(welcome.salt)
        # A real table never asks a seated player for the password.
        is_impostor = wants_password and stage.has_seat(me.key.public)
        is_ourselves = welcome.key == me.key.public
        if is_impostor or is_ourselves or not stage.trusts(welcome):
            link.close("you are not who we were calling")
            return
        link.trusted = True
        if wants_password:
            self._send_password_challenge(link, welcome.salt)
        elif me.password and not stage.knows_its_table:
            raise NoPasswordError
        else:
            self._send_callers_proof(link, stage)

    def _send_password_challenge(self, link: Link, salt: bytes) -> None:
        if not self._me.password:
            raise PasswordNeededError
        transcript = link.transcript_digest()
        link.challenger = password.PasswordChallenger(self._me.password, salt, transcript)
        link.send(link.challenger.challenge)
        link.state = LinkState.AWAITING_CHALLENGE_ANSWER

    def _send_callers_proof(self, link: Link, stage: Stage) -> None:
        transcript = link.transcript_digest()
        # The challenge needs only the lock, which every saved copy of the game holds. This
        # signature shows that we know the password itself.
        password_signature = b""
        if link.challenger:
            password_signature = link.challenger.key.sign(transcript, _PASSWORD_CONTEXT).signature
        signature = self._me.key.sign(transcript, _CALLER_CONTEXT).signature
        name = stage.introduce(link, self._me.name)
        link.send(Proof(signature, password_signature, name))
        link.state = LinkState.AWAITING_ADMISSION

    # ---- The listener

    def _welcome(self, link: Link, hello: Hello, stage: Stage) -> None:
        """Answer a caller's `Hello` with a `Welcome` and our `Proof`."""
        link.hello = hello
        info = stage.table_info()
        if info is None or stage.plan is None or hello.game not in ("", info.game):
            link.close("that table is not here")
            return
        if not stage.has_seat(hello.key):
            link.lock = stage.plan.lock
        key = self._me.key
        salt = link.lock.salt if link.lock else b""
        link.welcome = Welcome(info=info, key=key.public, nonce=os.urandom(_NONCE_BYTES), salt=salt)
        link.send(link.welcome)
        if hello.purpose is Purpose.ASK:
            link.close("you only asked about the table")
            return
        signed = key.sign(link.transcript_digest(), _LISTENER_CONTEXT)
        link.send(Proof(signed.signature))
        if link.lock:
            link.state = LinkState.AWAITING_CHALLENGE
        else:
            link.state = LinkState.AWAITING_CALLERS_PROOF

    def next_password_challenge(self, links: list[Link], now: float) -> Link | None:
        """Pick the link whose queued challenge is to be answered now, if any.

        Each answer lets a caller test one guess, so answers are spaced out. The IP address that has
        gone longest without one is next, so that a guesser cannot keep out a friend at another.
        """
        queued = [link for link in links if link.queued_challenge and not link.ending]
        if not queued or now < self._next_guess_at:
            return None
        hosts = {link.address.host for link in links}
        self._last_guess_at = {host: self._last_guess_at.get(host, _NEVER) for host in hosts}
        chosen = min(queued, key=lambda link: self._last_guess_at[link.address.host])
        self._last_guess_at[chosen.address.host] = now
        self._next_guess_at = now + limits.GUESS_SECONDS
        return chosen

    def answer_password_challenge(self, link: Link) -> None:
        """Answer a link's queued challenge. Raise ProtocolError if it is malformed."""
        assert link.queued_challenge is not None
        assert link.lock is not None
        link.send(password.answer(link.queued_challenge, link.lock, link.transcript_digest()))
        link.queued_challenge = None
        link.state = LinkState.AWAITING_CALLERS_PROOF

    def _admit(self, link: Link, hello: Hello, proof: Proof, stage: Stage, now: float) -> None:
        """Let in a caller who has proved their key, or close the link with the reason."""
        lock = stage.plan.lock if stage.plan else None
        if lock and not stage.has_seat(hello.key):
            if lock != link.lock:
                link.close("the password has just changed")
                return
            message = _PASSWORD_CONTEXT + link.transcript_digest()
            if not verify(lock.public, proof.password, message):
                link.close(password.WRONG_PASSWORD, ByeKind.PASSWORD)
                return
            # The password was right, so the next caller need not wait.
            self._next_guess_at = now
        refusal = stage.refusal_for(hello, proof.name)
        if refusal:
            link.close(refusal.reason, refusal.kind)
            return
        link.key = hello.key
        link.name = proof.name
        link.last_received_at = now
        link.send(Admitted())
        stage.on_link_opened(link)


def _check_proof(link: Link, public: bytes, proof: Proof, context: bytes) -> None:
    if not verify(public, proof.signature, context + link.transcript_digest()):
        raise ProtocolError("the proof of your key is wrong")
