"""Opening a link. `LinkState` names each step.

    caller                listener
      | ---- Hello ---------> |    its key, a nonce, and the game that it wants
      | <--- Welcome -------- |    its key, a nonce, and a salt if it wants the password
      | ---- Knock ---------> |    only for a password: see password.py
      | <--- Knock ---------- |
      | ---- Proof ---------> |
      | <--- Proof ---------- |    sent only if the caller is let in

Each proof is a signature over the tunnel's binding, the Hello and the Welcome, so it is good for
this link alone.
"""

import os
from hashlib import sha256

from net import limits
from net.errors import PasswordError, ProtocolError
from net.protocol.links import password
from net.protocol.links.identity import Identity
from net.protocol.links.link import Link, LinkState
from net.protocol.links.messages import Cause, Hello, Knock, Message, Proof, Purpose, Welcome
from net.protocol.links.stage import Stage
from net.protocol.wire.keys import verify


def _transcript(link: Link) -> bytes:
    return sha256(link.binding + link.transcript).digest()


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
                self._welcomed(link, welcome, stage)
            case LinkState.AWAITING_KNOCK, Knock() as knock:
                link.knock, link.state = knock, LinkState.KNOCK_QUEUED
                self.answer_knock(link, now)
            case LinkState.AWAITING_KNOCKS_ANSWER, Knock() as answer if link.knocker:
                link.knocker.check(answer)
                self._prove(link)
            case LinkState.AWAITING_CALLERS_PROOF, Proof() as proof if link.hello:
                _check_proof(link, link.hello.key, proof, b"call")
                self._admit(link, link.hello, proof, stage, now)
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
        link.lock = lock = None if stage.has_seat(hello.key) else stage.plan.lock
        link.welcome = Welcome(
            info, self._me.key.public, os.urandom(16), lock.salt if lock else b""
        )
        link.send(link.welcome)
        link.state = LinkState.AWAITING_KNOCK if lock else LinkState.AWAITING_CALLERS_PROOF
        if hello.purpose is Purpose.ASK:
            link.close("you only asked about the table")

    def _welcomed(self, link: Link, welcome: Welcome, stage: Stage) -> None:
        me = self._me
        link.welcome = welcome
        # A real table never asks a seated player for the password.
        impostor = bool(welcome.salt) and stage.has_seat(me.key.public)
        if impostor or welcome.key == me.key.public or not stage.trusts(welcome.key):
            link.close("you are not who we were calling")
            return
        if not welcome.salt:
            self._prove(link)
            return
        if not me.password:
            raise PasswordError("This table has a password: add --password.")
        link.knocker = password.Knocker(me.password, welcome.salt, _transcript(link))
        link.send(link.knocker.knock)
        link.state = LinkState.AWAITING_KNOCKS_ANSWER

    def answer_knock(self, link: Link, now: float) -> None:
        """Each answer lets the caller test a guess, so they are spaced out. Called each tick."""
        if link.knock and link.lock and not link.ending and now >= self._next_guess:
            self._next_guess, knock, link.knock = now + limits.GUESS_SECONDS, link.knock, None
            link.send(password.answer(knock, link.lock, _transcript(link)))
            link.state = LinkState.AWAITING_CALLERS_PROOF

    def _prove(self, link: Link) -> None:
        """A record holds enough to knock with, but only the password itself gives its key."""
        transcript = _transcript(link)
        by_password = (
            link.knocker.key.sign(transcript, b"password").signature if link.knocker else b""
        )
        link.send(Proof(self._me.key.sign(transcript, b"call").signature, by_password))
        link.state = LinkState.AWAITING_LISTENERS_PROOF

    def _admit(self, link: Link, hello: Hello, proof: Proof, stage: Stage, now: float) -> None:
        """Let in a caller who has proved their key, or say why not."""
        transcript, lock = _transcript(link), stage.plan.lock if stage.plan else None
        if lock and not stage.has_seat(hello.key):
            if lock != link.lock:
                link.close("the password has just changed")
                return
            if not verify(lock.public, proof.password, b"password" + transcript):
                link.close(password.WRONG_PASSWORD, Cause.PASSWORD)
                return
            self._next_guess = now  # that was no guess, so the next friend need not wait
        if refusal := stage.refusal(hello):
            link.close(refusal.reason, refusal.cause)
            return
        link.key, link.state, link.heard = hello.key, LinkState.OPEN, now
        link.send(Proof(self._me.key.sign(transcript, b"answer").signature))
        stage.linked(link)
