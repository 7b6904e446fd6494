"""The password exchange, with the real scrypt and SPAKE2."""

import pytest

from net import limits
from net.errors import PasswordError
from net.protocol.links import link as links
from net.protocol.links import password
from net.protocol.links.link import frame
from net.protocol.links.messages import Admitted, Greeting, Hello, PasswordChallenge, Proof, Purpose
from net.protocol.wire.address import Address
from net.protocol.wire.keys import Key, password_key
from tests.support.world import GAME, World


def call(host, *messages):
    """Call the host from a new address, and send these messages after the `Hello`."""
    link = host.connect(Address(f"10.9.9.{len(host.node.links)}", 1), False)
    hello = Hello(GAME, Key().public, bytes(16), Purpose.PLAY, False)
    host.receive(link, b"".join(map(frame, (Greeting(), hello, *messages))))
    return link


def test_a_false_table_never_receives_a_proof(monkeypatch):
    sent = []

    def recording_frame(message):
        sent.append(type(message))
        return frame(message)

    monkeypatch.setattr(links, "frame", recording_frame)
    world = World()
    world.host(password="a guess")
    guest = world.arrive("bob", password="sesame")
    world.until(lambda: guest.node.failure)
    assert isinstance(guest.node.failure, PasswordError)
    assert sent.count(PasswordChallenge) == 2
    assert sent.count(Proof) == 1  # the table's own


def test_a_record_is_no_ticket_in(monkeypatch):
    world = World()
    host = world.host(password="sesame")
    thief = Key()
    thief.public = host.node.stage.plan.lock.public  # as any header has it, without its secret
    monkeypatch.setattr(password, "password_key", lambda *_: thief)
    guest = world.arrive("eve", password="anything")
    world.until(lambda: guest.node.failure)
    assert isinstance(guest.node.failure, PasswordError)
    assert len(host.node.stage.plan.seats) == 1


def test_skipping_the_challenge_is_refused_at_both_ends():
    world = World()
    host = world.host(password="sesame")
    guest = world.arrive("bob", password="sesame")
    link = call(host, Proof(bytes(64)))
    assert "before the handshake" in link.ending.reason
    calling = guest.connect(host.address, True)
    guest.receive(calling, b"".join(map(frame, (Greeting(), link.welcome, Admitted()))))
    assert "before the handshake" in calling.ending.reason


@pytest.mark.parametrize("junk", [b"", b"A", b"B" + bytes(32), b"A" + b"\xff" * 32, b"A" * 900])
def test_junk_challenges_are_refused_at_once_or_from_the_queue(junk):
    world = World()
    host = world.host(password="sesame")
    first = call(host, PasswordChallenge(junk))
    queued = call(host, PasswordChallenge(junk))
    assert "not a knock" in first.ending.reason
    assert not queued.ending
    world.wait(limits.GUESS_SECONDS)
    assert "not a knock" in queued.ending.reason
    assert not host.node.failure


def test_password_challenges_are_answered_one_a_second_and_one_a_link():
    world = World()
    host = world.host(password="sesame")
    challenge = password.PasswordChallenger("guess", b"salt", b"").challenge
    callers = [call(host, challenge) for _ in range(5)]
    world.wait(2.5 * limits.GUESS_SECONDS)
    assert sum(b"Knock" in host.node.outgoing(link) for link in callers) == 3
    host.receive(callers[0], frame(challenge))
    assert "before the handshake" in callers[0].ending.reason


def test_the_password_is_neither_sent_nor_stored(world, monkeypatch):
    sent = bytearray()
    drain = links.Link.drain

    def recording_drain(link, now):
        data = drain(link, now)
        sent.extend(data)
        return data

    monkeypatch.setattr(links.Link, "drain", recording_drain)
    host, guest = world.seat(2, password="sesame")
    everything = sent + host.disk.data + guest.disk.data
    assert b"guest1" in everything
    assert b"sesame" not in everything


def test_a_password_means_the_same_to_every_python():
    def key(password):
        return password_key(password, b"salt").public

    assert key("e\u0301🩷") == key("é🩷")
    # Python 3.11 leaves these two marks in this order, and 3.12, which knows U+10EFD, swaps them.
    assert key("a\u0305\U00010efd") != key("a\U00010efd\u0305")
    # Every Python since 3.0 would compose these; they too are newer than Unicode 3.2.
    assert key("\u1b05\u1b35") != key("\u1b06")
