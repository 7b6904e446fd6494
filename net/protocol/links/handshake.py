"""Opening a link. `LinkState` names each step.

    caller                listener
      | ---- Hello ---------> |    its key, a nonce, and the game that it wants
      | <--- Welcome -------- |    its key, a nonce, and a salt if it wants the password
      | ---- Proof ---------> |
      | <--- Proof ---------- |    sent only if the caller is let in

Each proof is a signature over the Hello and the Welcome, so it is good for this link alone.
"""

import os
from hashlib import sha256

from net import limits
from net.errors import PasswordError, ProtocolError
from net.protocol.links.identity import Identity
from net.protocol.links.link import Link, LinkState
from net.protocol.links.messages import Cause, Hello, Message, Proof, Purpose, Welcome
from net.protocol.links.stage import Stage
from net.protocol.wire.keys import password_key, verify


def _transcript(link: Link) -> bytes:
    return sha256(link.transcript).digest()


def _check_proof(link: Link, public: bytes, proof: Proof, context: bytes) -> None:
    if not verify(public, proof.signature, context + _transcript(link)):
        raise ProtocolError("the proof of your key is wrong")


class Handshake:
    """Takes all of a node's links through those steps."""

    def __init__(self, me: Identity) -> None:
        self._me = me
        self._next_guess = 0.0  # when the next password may be tried, on any link

    def say_hello(self, link: Link, stage: Stage) -> None:
        me = self._me
        link.hello = Hello(
            stage.game, me.key.public, os.urandom(16), me.name, me.purpose, stage.has_record
        )
        link.send(link.hello)

    def handle(self, link: Link, message: Message, stage: Stage, now: float) -> None:
        match link.state, message:
            case LinkState.AWAITING_HELLO, Hello() as hello:
                self._welcome(link, hello, stage)
            case LinkState.AWAITING_WELCOME, Welcome() as welcome:
                self._prove(link, welcome, stage)
            case LinkState.AWAITING_CALLERS_PROOF, Proof() as proof if link.hello:
                _check_proof(link, link.hello.key, proof, b"call")
                link.proof, link.state = proof, LinkState.AWAITING_ADMISSION
                self.admit(link, stage, now)
            case LinkState.AWAITING_LISTENERS_PROOF, Proof() as proof if link.welcome:
                _check_proof(link, link.welcome.key, proof, b"answer")
                link.key, link.state = link.welcome.key, LinkState.OPEN
                stage.linked(link)
            case _:
                raise ProtocolError(f"{type(message).__name__} came before the handshake")

    def _welcome(self, link: Link, hello: Hello, stage: Stage) -> None:
        link.hello, info = hello, stage.table_info()
        if info is None or stage.plan is None or hello.game not in ("", info.game):
            link.close("that table is not here")
            return
        lock = None if stage.has_seat(hello.key) else stage.plan.lock
        link.welcome = Welcome(
            info, self._me.key.public, os.urandom(16), lock.salt if lock else b""
        )
        link.send(link.welcome)
        link.state = LinkState.AWAITING_CALLERS_PROOF
        if hello.purpose is Purpose.ASK:
            link.close("you only asked about the table")

    def _prove(self, link: Link, welcome: Welcome, stage: Stage) -> None:
        me = self._me
        link.welcome = welcome
        # A real table never asks a seated player for the password.
        impostor = bool(welcome.salt) and stage.has_seat(me.key.public)
        if impostor or welcome.key == me.key.public or not stage.trusts(welcome.key):
            link.close("you are not who we were calling")
            return
        transcript, password = _transcript(link), b""
        if welcome.salt:
            if not me.password:
                raise PasswordError("This table has a password: add --password.")
            key = password_key(me.password, welcome.salt)
            password = key.sign(transcript, b"password").signature
        link.send(Proof(me.key.sign(transcript, b"call").signature, password))
        link.state = LinkState.AWAITING_LISTENERS_PROOF

    def admit(self, link: Link, stage: Stage, now: float) -> None:
        """Let in a caller who has proved their key, or say why not.

        After a wrong password nobody's is checked for a while, so this is called again each tick.
        """
        if link.state is not LinkState.AWAITING_ADMISSION or link.ending or stage.plan is None:
            return
        hello, proof = link.hello, link.proof
        assert hello is not None and proof is not None
        transcript, lock = _transcript(link), stage.plan.lock
        if lock and not stage.has_seat(hello.key):
            if now < self._next_guess:
                return
            if not verify(lock.public, proof.password, b"password" + transcript):
                self._next_guess = now + limits.GUESS_SECONDS
                link.close("That is not the table's password.", Cause.PASSWORD)
                return
        if refusal := stage.refusal(hello):
            link.close(refusal.reason, refusal.cause)
            return
        link.key, link.state, link.heard = hello.key, LinkState.OPEN, now
        link.send(Proof(self._me.key.sign(transcript, b"answer").signature))
        stage.linked(link)
