"""Opening a link: Hello, Welcome, and a Proof from each end.

Each proof signs both nonces, both keys and the game, so it is good for this link alone.
"""

import os
from hashlib import sha256
from typing import TYPE_CHECKING

from net import limits
from net.errors import PasswordError, RefusedError
from net.protocol.links.link import Link
from net.protocol.links.messages import Cause, Hello, Message, Proof, Purpose, Welcome
from net.protocol.wire.keys import password_key, verify

if TYPE_CHECKING:
    from net.protocol.links.node import Node


def _transcript(link: Link) -> bytes:
    return sha256(link.transcript).digest()


class Doorman:
    def __init__(self, node: "Node") -> None:
        self._node = node
        self._next_guess = 0.0

    def call(self, link: Link) -> None:
        node, stage = self._node, self._node.stage
        link.hello = Hello(
            stage.game, node.key.public, os.urandom(16), node.name, node.purpose, stage.has_record
        )
        link.send(link.hello)

    def handle(self, link: Link, message: Message) -> None:
        match message:
            case Hello() if not link.hello:
                self._welcome(link, message)
            case Welcome() if link.dialled and not link.welcome:
                self._prove(link, message)
            case Proof() if link.dialled and link.welcome:
                self._check(link.welcome.key, message, b"answer", link)
                link.key = link.welcome.key
                self._node.stage.linked(link)
            case Proof() if link.hello and link.welcome and not link.proof:
                self._check(link.hello.key, message, b"call", link)
                link.proof = message
                self.admit(link)
            case _:
                raise RefusedError(f"{type(message).__name__} came before the handshake")

    def _welcome(self, link: Link, hello: Hello) -> None:
        node, stage = self._node, self._node.stage
        link.hello, sign = hello, stage.sign()
        if sign is None or stage.plan is None or hello.game not in ("", sign.game):
            link.close("that table is not here")
            return
        lock = None if stage.knows(hello.key) else stage.plan.lock
        link.welcome = Welcome(sign, node.key.public, os.urandom(16), lock.salt if lock else b"")
        link.send(link.welcome)
        if hello.purpose is Purpose.ASK:
            link.close("that is our sign")

    def _prove(self, link: Link, welcome: Welcome) -> None:
        node = self._node
        link.welcome = welcome
        false = welcome.salt and node.stage.knows(node.key.public)  # no seat needs a password
        if false or welcome.key == node.key.public or not node.stage.trusts(welcome.key):
            link.close("you are not who we were calling")
            return
        transcript, password = _transcript(link), b""
        if welcome.salt:
            if not node.password:
                raise PasswordError("This table has a password: add --password.")
            key = password_key(node.password, welcome.salt)
            password = key.sign(transcript, b"password").signature
        link.send(Proof(node.key.sign(transcript, b"call").signature, password))

    def _check(self, public: bytes, proof: Proof, context: bytes, link: Link) -> None:
        if not verify(public, proof.signature, context + _transcript(link)):
            raise RefusedError("the proof of your key is wrong")

    def admit(self, link: Link) -> None:
        """Answer a caller's proof. After a wrong password, the next guess waits its turn."""
        node, stage = self._node, self._node.stage
        hello, proof = link.hello, link.proof
        if hello is None or proof is None or link.key or link.ending or stage.plan is None:
            return
        transcript, lock = _transcript(link), stage.plan.lock
        if lock and not stage.knows(hello.key):
            if node.now < self._next_guess:
                return
            if not verify(lock.public, proof.password, b"password" + transcript):
                self._next_guess = node.now + limits.GUESS_SECONDS
                link.close("That is not the table's password.", Cause.PASSWORD)
                return
        if refusal := stage.refusal(hello):
            link.close(refusal.reason, refusal.cause)
            return
        link.key, link.heard = hello.key, node.now
        link.send(Proof(node.key.sign(transcript, b"answer").signature))
        stage.linked(link)
