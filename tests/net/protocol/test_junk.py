"""Whatever a peer or a stranger sends costs them their link at most, and the game goes on."""

import msgpack
import pytest

from anthill.actions import Discard, Pass
from net import limits
from net.errors import ProtocolError
from net.protocol.links.link import frame
from net.protocol.links.messages import (
    Bye,
    Chat,
    Entries,
    Greeting,
    Have,
    Hello,
    Notes,
    Ping,
    Proof,
    Purpose,
    Remark,
)
from net.protocol.record.entry import Handover
from net.protocol.record.header import Plan, Seat
from net.protocol.record.notes import Leave, Vote
from net.protocol.wire import codec
from net.protocol.wire.address import Address
from net.protocol.wire.keys import Key
from tests.support.forgery import entry_frame, raw_frame, signed_note
from tests.support.world import GAME
from tests.tools import fuzz


def assert_game_goes_on(world):
    peers = [machine.peer for machine in world.machines]
    world.until(lambda: all(peer.record.state.winners for peer in peers), 120, play=1)
    for peer in peers:
        assert not peer.desync_detector.desync
        assert not peer.node.failure


def lone_takeover(machine):
    vote = signed_note(machine, Vote(machine.peer.record.heads[-1], 0))
    return entry_frame(machine, Handover((vote,)))


def chat_as_host(machine):
    remark = Remark(key=machine.peer.record.terms.keys[0], name="x", nonce=b"", text="hi")
    return frame(Chat(machine.key.sign(codec.pack(remark), b"chat" + GAME.encode())))


def overlong_chat(machine):
    remark = msgpack.packb([machine.key.public, "x", b"", "x" * 201])
    return frame(Chat(machine.key.sign(remark, b"")))


def leave_as_host(machine):
    return frame(Notes((signed_note(machine, Leave(0, (), True), player=0),)))


# By the reason that each is refused with, what a seated player sends.
FROM_A_PLAYER = {
    "over the limit": lambda machine: (limits.MAX_FRAME_BYTES + 1).to_bytes(4),
    "nested too deeply": lambda machine: raw_frame(b"\x91" * 5000 + b"\x01"),
    "unknown kind": lambda machine: raw_frame(msgpack.packb(["Cheat", []])),
    "whole number": lambda machine: raw_frame(msgpack.packb(["Have", [-1, b""]])),
    "messages a second": lambda machine: frame(Ping()) * (limits.MAX_MESSAGE_BURST + 1),
    "an entry is forged": lambda machine: entry_frame(machine, Discard(), author=0),
    "out of turn": lambda machine: entry_frame(machine, Discard()),
    "lacks the votes": lone_takeover,
    "a note is forged": leave_as_host,
    "a chat line is forged": chat_as_host,
    "200 characters": overlong_chat,
    "no place here": lambda machine: frame(machine.peer.record.header),
}


@pytest.mark.parametrize("reason", FROM_A_PLAYER)
def test_from_a_player(table, reason):
    world, _, one, two = table
    link = world.link(two, one)
    two.receive(link, FROM_A_PLAYER[reason](one))
    assert reason in link.ending.reason
    assert two.peer.record.length == 0
    assert_game_goes_on(world)


def test_an_illegal_move_is_refused_with_the_rule(table):
    world, host, one, _ = table
    link = world.link(one, host)
    one.receive(link, entry_frame(host, Pass()))
    assert "illegal" in link.ending.reason
    assert_game_goes_on(world)


def test_a_replayed_entry_is_played_once(table):
    world, host, one, _ = table
    host.act(lambda: host.peer.play(Discard()))
    again = frame(Entries(tuple(host.peer.record.entries)))
    one.receive(world.link(one, host), again * 3)
    assert one.peer.record.length == 1
    assert_game_goes_on(world)


def test_a_forgery_cannot_hide_behind_a_later_signature(table):
    _, host, one, _ = table
    record = one.peer.record.replayed(0)
    good = record.sign(host.key, Discard())
    forged = good._replace(signed=Key().sign(good.signed.body, b"entry" + record.digest))
    assert record.first_forged([forged, good]) == 0


def test_a_signature_is_good_for_one_game_only(table):
    _, host, _, _ = table
    signed_entry = host.peer.record.sign(host.key, Discard())
    other = host.peer.record.replayed(0)
    assert other.is_signed(signed_entry)
    other.digest = bytes(32)
    assert not other.is_signed(signed_entry)


def hello(key):
    return frame(Greeting()) + frame(Hello(GAME, key, b"", Purpose.PLAY, True))


# The same for a stranger, who knows a player's public key.
FROM_A_STRANGER = {
    "does not speak Anthill": lambda key: b"GET / HTTP/1.1\r\n\r\n",
    "over the limit of 2048": lambda key: frame(Greeting()) + (4096).to_bytes(4),
    "before the handshake": lambda key: frame(Greeting()) + frame(Have(0, b"")),
    "20 characters": lambda key: (
        hello(key) + raw_frame(msgpack.packb(["Proof", [b"", b"", "x" * 21]]))
    ),
    "proof of your key is wrong": lambda key: hello(key) + frame(Proof(bytes(64))),
}


@pytest.mark.parametrize("reason", FROM_A_STRANGER)
def test_from_a_stranger(table, reason):
    world, host, one, _ = table
    link = host.connect(Address("10.9.9.9", 1), False)
    host.receive(link, FROM_A_STRANGER[reason](one.key.public))
    assert reason in link.ending.reason
    assert not link.key
    assert host.peer.record.header.terms not in host.node.outgoing(link)
    assert_game_goes_on(world)


def test_an_overheard_proof_opens_no_second_link(table):
    world, host, one, _ = table
    first = world.link(host, one)
    overheard = Proof(one.key.sign(first.transcript_digest(), b"call").signature)
    link = host.connect(Address("10.9.9.9", 1), False)
    host.receive(link, frame(Greeting()) + frame(first.hello) + frame(overheard))
    assert "proof of your key is wrong" in link.ending.reason


def test_a_caller_who_says_nothing_is_dropped(table):
    world, host, *_ = table
    link = host.connect(Address("10.9.9.9", 1), False)
    world.wait(limits.HELLO_SECONDS + 0.5)
    assert "no hello" in link.ending.reason


@pytest.mark.parametrize(
    ("addresses", "links_kept"),
    [(1, limits.MAX_STRANGERS_PER_ADDRESS + 2), (200, limits.MAX_CONNECTIONS)],
)
def test_idle_callers_cannot_lock_a_player_out(table, addresses, links_kept):
    world, host, one, _ = table
    for n in range(200):
        host.connect(Address(f"10.9.9.{n % addresses}", 1), False)
    assert len(host.node.links) == links_kept
    one.boot()
    assert_game_goes_on(world)


def test_there_are_only_so_many_watchers(table):
    world, _, one, two = table
    one.node = two.node = None
    crowd = [world.arrive("eve", purpose=Purpose.WATCH) for _ in range(limits.MAX_WATCHERS + 1)]
    world.until(lambda: all(watcher.peer or watcher.node.failure for watcher in crowd))
    assert ["16 watchers" in str(watcher.node.failure) for watcher in crowd].count(True) == 1


def test_a_peer_that_stops_reading_costs_bounded_memory(table):
    world, host, one, _ = table
    link = world.link(host, one)
    for _ in range(10 * limits.MAX_QUEUED_MESSAGES):
        link.send(Ping())
    assert "stopped reading" in link.ending.reason
    assert len(link.drain(0)) < 100


def test_a_record_has_a_longest_length(table, monkeypatch):
    _, host, *_ = table
    monkeypatch.setattr("net.protocol.record.chain.MAX_RECORD_ENTRIES", 0)
    with pytest.raises(ProtocolError, match="too long"):
        host.peer.record.add(host.peer.record.sign(host.key, Discard()))


RAW_TEXT = "a\x1b]2;\u202eb\n"
SHOWN_TEXT = "a?]2;?b "


def test_text_from_outside_is_kept_as_it_came():
    sent = Proof(b"", b"", RAW_TEXT)
    assert codec.unpack(codec.pack(sent), Proof) == sent


def test_names_addresses_and_versions_are_printable():
    assert Plan(GAME, (Seat(RAW_TEXT),)).names == [SHOWN_TEXT]
    assert str(Address(RAW_TEXT, 1)) == f"{SHOWN_TEXT}:1"
    assert SHOWN_TEXT in str(Greeting(release=RAW_TEXT))


def test_a_chat_line_is_printable(table):
    world, host, one, _ = table
    eve = Key()
    remark = Remark(key=eve.public, name=RAW_TEXT, nonce=b"", text=RAW_TEXT)
    signed = eve.sign(codec.pack(remark), b"chat" + GAME.encode())
    host.receive(world.link(host, one), frame(Chat(signed)))
    line = host.node.chat.lines[-1]
    assert line.name == f"{SHOWN_TEXT} (watching)"
    assert line.text == SHOWN_TEXT


def test_the_reason_for_a_bye_is_printable(table):
    world, host, one, _ = table
    link = world.link(host, one)
    host.receive(link, frame(Bye(RAW_TEXT)))
    assert link.ending.reason == SHOWN_TEXT


@pytest.mark.parametrize("name", fuzz.TARGETS)
def test_the_fuzzers_seeds_cut_short_are_taken_or_refused(name):
    target, make_seeds = fuzz.TARGETS[name]
    seeds = list(make_seeds())[::17]
    assert seeds
    for seed in seeds:
        target(seed)
        target(seed[:-2])
