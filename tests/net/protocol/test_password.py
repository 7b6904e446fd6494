"""Knocks, on the pretend network."""

import pytest

from net import limits
from net.errors import PasswordError
from net.protocol.links import link as links
from net.protocol.links import password
from net.protocol.links.link import frame
from net.protocol.links.messages import Admitted, Greeting, Hello, PasswordChallenge, Proof, Purpose
from net.protocol.wire.address import Address
from net.protocol.wire.keys import Key
from tests.support.world import GAME, World


def caller(host, *messages):
    link = host.connect(Address(f"10.9.9.{len(host.node.links)}", 1), False)
    hello = Hello(GAME, Key().public, bytes(16), Purpose.PLAY, False)
    host.receive(link, b"".join(map(frame, (Greeting(), hello, *messages))))
    return link


def test_a_false_table_never_receives_a_proof(monkeypatch):
    said = []
    monkeypatch.setattr(
        links, "frame", lambda message: said.append(type(message)) or frame(message)
    )
    world = World()
    world.host(password="a guess")
    guest = world.arrive("bob", password="sesame")
    world.until(lambda: guest.node.failure)
    assert isinstance(guest.node.failure, PasswordError)
    assert said.count(PasswordChallenge) == 2 and said.count(Proof) == 1  # the table's own


def test_a_record_is_no_ticket_in(monkeypatch):
    world = World()
    host, thief = world.host(password="sesame"), Key()
    thief.public = host.node.stage.plan.lock.public  # as any header has it, without its secret
    monkeypatch.setattr(password, "password_key", lambda *_: thief)
    guest = world.arrive("eve", password="anything")
    world.until(lambda: guest.node.failure)
    assert isinstance(guest.node.failure, PasswordError) and len(host.node.stage.plan.seats) == 1


def test_skipping_the_knock_is_refused_at_both_ends():
    world = World()
    host, guest = world.host(password="sesame"), world.arrive("bob", password="sesame")
    link = caller(host, Proof(bytes(64)))
    assert "before the handshake" in link.ending.reason
    calling = guest.connect(host.address, True)
    guest.receive(calling, b"".join(map(frame, (Greeting(), link.welcome, Admitted()))))
    assert "before the handshake" in calling.ending.reason


@pytest.mark.parametrize("junk", [b"", b"A", b"B" + bytes(32), b"A" + b"\xff" * 32, b"A" * 900])
def test_junk_knocks_are_refused_at_once_or_from_the_queue(junk):
    world = World()
    host = world.host(password="sesame")
    first, queued = caller(host, PasswordChallenge(junk)), caller(host, PasswordChallenge(junk))
    assert "not a knock" in first.ending.reason and not queued.ending
    world.wait(limits.GUESS_SECONDS)
    assert "not a knock" in queued.ending.reason and not host.node.failure


def test_knocks_are_answered_one_a_second_and_one_a_link():
    world = World()
    host, knock = (
        world.host(password="sesame"),
        password.PasswordChallenger("guess", b"salt", b"").challenge,
    )
    callers = [caller(host, knock) for _ in range(5)]
    world.wait(2.5 * limits.GUESS_SECONDS)
    assert sum(b"Knock" in host.node.outgoing(link) for link in callers) == 3
    host.receive(callers[0], frame(knock))
    assert "before the handshake" in callers[0].ending.reason
