"""Opening a link. `states.py` names each step.

    caller                listener
      | ---- Hello ---------> |    its key, a nonce, and the game that it wants
      | <--- Welcome -------- |    its key, a nonce, and a salt if it wants the password
      | <--- Proof ---------- |    first, so that a false table learns nothing more
      | ---- Knock ---------> |    only for a password: see password.py
      | <--- Knock ---------- |
      | ---- Proof ---------> |    with the caller's name
      | <--- Admitted ------- |

Each proof is a signature over the tunnel's binding, the Hello and the Welcome, so it is good for
this link alone.
"""

import os
from hashlib import sha256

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
        self._guessed_at: dict[str, float] = {}  # by address, while it has a link to us

    def say_hello(self, link: Link, stage: Stage) -> None:
        me = self._me
        link.hello = Hello(stage.game, me.key.public, os.urandom(16), me.purpose, stage.has_record)
        link.send(link.hello)

    def handle(self, link: Link, message: Message, stage: Stage, now: float) -> None:
        """The message is one that the link's step allows."""
        match message:
            case Hello():
                self._welcome(link, message, stage)
            case Welcome():
                link.welcome, link.step = message, LinkState.AWAITING_LISTENERS_PROOF
            case Proof() if link.dialled and link.welcome:
                _check_proof(link, link.welcome.key, message, b"answer")
                self._judge_table(link, link.welcome, stage)
            case PasswordChallenge() if link.challenger:
                link.challenger.check(message)
                self._prove(link, stage)
            case PasswordChallenge():
                link.knock, link.step = message, LinkState.KNOCK_QUEUED
            case Proof() if link.hello:
                _check_proof(link, link.hello.key, message, b"call")
                self._admit(link, link.hello, message, stage, now)
            case Admitted() if link.welcome:
                link.key = link.welcome.key
                stage.linked(link)

    # ---- The caller

    def _judge_table(self, link: Link, welcome: Welcome, stage: Stage) -> None:
        me = self._me
        # A real table never asks a seated player for the password.
        impostor = bool(welcome.salt) and stage.has_seat(me.key.public)
        if impostor or welcome.key == me.key.public or not stage.trusts(welcome):
            link.close("you are not who we were calling")
            return
        link.trusted = True
        if welcome.salt:
            if not me.password:
                raise PasswordNeededError
            link.challenger = password.PasswordChallenger(
                me.password, welcome.salt, _transcript(link)
            )
            link.send(link.challenger.knock)
            link.step = LinkState.AWAITING_KNOCKS_ANSWER
        elif me.password and not stage.knows_its_table:
            raise NoPasswordError
        else:
            self._prove(link, stage)

    def _prove(self, link: Link, stage: Stage) -> None:
        """A record holds enough to knock with, but only the password itself gives its key."""
        transcript = _transcript(link)
        by_password = (
            link.challenger.key.sign(transcript, b"password").signature if link.challenger else b""
        )
        by_key = self._me.key.sign(transcript, b"call").signature
        link.send(Proof(by_key, by_password, stage.introduce(link, self._me.name)))
        link.step = LinkState.AWAITING_ADMISSION

    # ---- The listener

    def _welcome(self, link: Link, hello: Hello, stage: Stage) -> None:
        link.hello, info, key = hello, stage.table_info(), self._me.key
        if info is None or stage.plan is None or hello.game not in ("", info.game):
            link.close("that table is not here")
            return
        link.lock = lock = None if stage.has_seat(hello.key) else stage.plan.lock
        link.welcome = Welcome(info, key.public, os.urandom(16), lock.salt if lock else b"")
        link.send(link.welcome)
        if hello.purpose is Purpose.ASK:
            link.close("you only asked about the table")
            return
        link.send(Proof(key.sign(_transcript(link), b"answer").signature))
        link.step = LinkState.AWAITING_KNOCK if lock else LinkState.AWAITING_CALLERS_PROOF

    def next_password_challenge(self, links: list[Link], now: float) -> Link | None:
        """Each answer lets a caller test a guess, so they are spaced out. Addresses take turns."""
        queued = [link for link in links if link.knock and not link.ending]
        if not queued or now < self._next_guess:
            return None
        hosts = {link.address.host for link in links}
        self._guessed_at = {host: self._guessed_at.get(host, -1.0) for host in hosts}
        first = min(queued, key=lambda link: self._guessed_at[link.address.host])
        self._guessed_at[first.address.host], self._next_guess = now, now + limits.GUESS_SECONDS
        return first

    def answer_password_challenge(self, link: Link) -> None:
        assert link.knock and link.lock
        link.send(password.answer(link.knock, link.lock, _transcript(link)))
        link.knock, link.step = None, LinkState.AWAITING_CALLERS_PROOF

    def _admit(self, link: Link, hello: Hello, proof: Proof, stage: Stage, now: float) -> None:
        """Let in a caller who has proved their key, or say why not."""
        transcript, lock = _transcript(link), stage.plan.lock if stage.plan else None
        if lock and not stage.has_seat(hello.key):
            if lock != link.lock:
                link.close("the password has just changed")
                return
            if not verify(lock.public, proof.password, b"password" + transcript):
                link.close(password.WRONG_PASSWORD, ByeKind.PASSWORD)
                return
            self._next_guess = now  # that was no guess, so the next friend need not wait
        if refusal := stage.refusal(hello, proof.name):
            link.close(refusal.reason, refusal.kind)
            return
        link.key, link.name, link.heard = hello.key, proof.name, now
        link.send(Admitted())
        stage.linked(link)
