"""Whatever a peer or a stranger sends costs them their link at most, and the game goes on."""

from dataclasses import replace

import msgpack
import pytest
from hypothesis import given
from hypothesis import strategies as st

from anthill.actions import Action, Discard, Meld, Pass
from anthill.cards import DECK
from anthill.options import Options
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
    Message,
    Notes,
    Ping,
    Proof,
    Purpose,
    Remark,
)
from net.protocol.record.entry import Handover
from net.protocol.record.header import Plan, Seat
from net.protocol.record.notes import Leave, Note, Vote
from net.protocol.wire import codec
from net.protocol.wire.address import Address
from net.protocol.wire.keys import Key
from tests.support.world import GAME, World
from tests.tools import fuzz


@pytest.fixture
def table():
    world = World()
    machines = world.seat(3, first="host")
    world.wait(2)  # for the guests to link up
    return world, *machines


def goes_on(world):
    peers = [machine.peer for machine in world.machines]
    world.until(lambda: all(peer.record.state.winners for peer in peers), 120, play=1)
    return not any(peer.desync_detector.desync or peer.node.failure for peer in peers)


def sized(body):
    return len(body).to_bytes(4) + body


def entry(machine, payload, key=None, **changes):
    record = machine.peer.record
    body = codec.pack(replace(record.sign(machine.key, payload).entry, **changes))
    return frame(Entries(((key or machine.key).sign(body, b"entry" + record.digest),)))


def note(machine, claim, **changes):
    body = codec.pack(replace(Note(machine.peer.me, (9, 9), claim), **changes))
    return machine.key.sign(body, b"note" + machine.peer.record.digest)


def lone_takeover(machine):
    vote = note(machine, Vote(machine.peer.record.heads[-1], 0))
    return entry(machine, Handover((vote,)))


def chat(machine, key):
    return frame(
        Chat(machine.key.sign(codec.pack(Remark(key, "x", b"", "hi")), b"chat" + b"k3x9pq"))
    )


FROM_A_PLAYER = {
    "over the limit": lambda m: (limits.MAX_FRAME_BYTES + 1).to_bytes(4),
    "nested too deeply": lambda m: sized(b"\x91" * 5000 + b"\x01"),
    "unknown kind": lambda m: sized(msgpack.packb(["Cheat", []])),
    "whole number": lambda m: sized(msgpack.packb(["Have", [-1, b""]])),
    "messages a second": lambda m: frame(Ping()) * (limits.MAX_MESSAGE_BURST + 1),
    "an entry is forged": lambda m: entry(m, Discard(), author=0),
    "out of turn": lambda m: entry(m, Discard()),
    "lacks the votes": lone_takeover,
    "a note is forged": lambda m: frame(Notes((note(m, Leave(0, (), True), player=0),))),
    "a chat line is forged": lambda m: chat(m, m.peer.record.terms.keys[0]),
    "200 characters": lambda m: frame(
        Chat(m.key.sign(msgpack.packb([m.key.public, "x", b"", "x" * 201]), b""))
    ),
    "no place here": lambda m: frame(m.peer.record.header),
}


@pytest.mark.parametrize("reason", FROM_A_PLAYER)
def test_from_a_player(table, reason):
    world, _, one, two = table
    link = world.link(two, one)
    two.receive(link, FROM_A_PLAYER[reason](one))
    assert reason in link.ending.reason
    assert two.peer.record.length == 0 and goes_on(world)


def test_an_illegal_move_is_refused_with_the_rule(table):
    world, host, one, _ = table
    link = world.link(one, host)
    one.receive(link, entry(host, Pass()))
    assert "illegal" in link.ending.reason and goes_on(world)


def test_a_replayed_entry_is_played_once(table):
    world, host, one, _ = table
    host.act(lambda: host.peer.play(Discard()))
    again = frame(Entries(tuple(host.peer.record.entries)))
    one.receive(world.link(one, host), again * 3)
    assert one.peer.record.length == 1 and goes_on(world)


def test_a_forgery_cannot_hide_behind_a_later_signature(table):
    _, host, one, _ = table
    record = one.peer.record.replayed(0)
    good = record.sign(host.key, Discard())
    forged = good._replace(signed=Key().sign(good.signed.body, b"entry" + record.digest))
    assert record.first_forged([forged, good]) == 0


def test_a_signature_is_good_for_one_game_only(table):
    _, host, _, _ = table
    line = host.peer.record.sign(host.key, Discard())
    other = host.peer.record.replayed(0)
    assert other.is_signed(line)
    other.digest = bytes(32)
    assert not other.is_signed(line)


def hello(key):
    return frame(Greeting()) + frame(Hello(GAME, key, b"", Purpose.PLAY, True))


FROM_A_STRANGER = {
    "does not speak Anthill": lambda key: b"GET / HTTP/1.1\r\n\r\n",
    "over the limit of 2048": lambda key: frame(Greeting()) + (4096).to_bytes(4),
    "before the handshake": lambda key: frame(Greeting()) + frame(Have(0, b"")),
    "20 characters": lambda key: hello(key) + sized(msgpack.packb(["Proof", [b"", b"", "x" * 21]])),
    "proof of your key is wrong": lambda key: hello(key) + frame(Proof(bytes(64))),
}


@pytest.mark.parametrize("reason", FROM_A_STRANGER)
def test_from_a_stranger(table, reason):
    world, host, one, _ = table
    link = host.connect(Address("10.9.9.9", 1), False)
    host.receive(link, FROM_A_STRANGER[reason](one.key.public))
    assert reason in link.ending.reason and not link.key
    assert host.peer.record.header.terms not in host.node.outgoing(link)
    assert goes_on(world)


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


@pytest.mark.parametrize("addresses", [1, 200])
def test_idle_callers_cannot_lock_a_player_out(table, addresses):
    world, host, one, _ = table
    for n in range(200):
        host.connect(Address(f"10.9.9.{n % addresses}", 1), False)
    most = limits.MAX_CONNECTIONS if addresses > 1 else limits.MAX_STRANGERS_PER_ADDRESS + 2
    assert len(host.node.links) == most
    one.boot()
    assert goes_on(world)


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
    assert "stopped reading" in link.ending.reason and len(link.drain(0)) < 100


def test_a_record_has_a_longest_length(table, monkeypatch):
    _, host, *_ = table
    monkeypatch.setattr("net.protocol.record.chain.MAX_RECORD_ENTRIES", 0)
    with pytest.raises(ProtocolError, match="too long"):
        host.peer.record.add(host.peer.record.sign(host.key, Discard()))


ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 70) | st.floats() | st.binary() | st.text(),
    st.lists,
    max_leaves=8,
)
TAGS = [codec._TAGS[kind] for kind in (*Message.__args__, *Action.__args__)]


@given(st.sampled_from(TAGS), st.lists(ANYTHING, max_size=6), st.sampled_from([Message, Action]))
def test_any_shape_is_typed_or_refused(tag, fields, shape):
    try:
        value = codec.unpack(msgpack.packb([tag, fields]), shape)
    except ProtocolError as error:
        assert str(error).isprintable()
    else:
        assert codec.unpack(codec.pack(value, shape), shape) == value


def test_tuples_and_cards_come_back_as_they_went():
    meld = Meld((DECK[0], DECK[10], DECK[20]), (1, 0, 0), ((3, 1),))
    back = codec.unpack(codec.pack(meld, Action), Action)
    assert back == meld and back.cards[0] is DECK[0]


def test_text_from_outside_is_kept_as_it_came_and_is_printable_where_it_is_shown(table):
    world, host, one, _ = table
    raw, shown = "a\x1b]2;\u202eb\n", "a?]2;?b "
    sent = Proof(b"", b"", raw)
    assert codec.unpack(codec.pack(sent), Proof) == sent
    assert Plan(GAME, (Seat(raw),)).names == [shown] and str(Address(raw, 1)) == f"{shown}:1"
    assert shown in str(Greeting(release=raw))
    link, eve = world.link(host, one), Key()
    remark = eve.sign(codec.pack(Remark(eve.public, raw, b"", raw)), b"chat" + GAME.encode())
    host.receive(link, frame(Chat(remark)) + frame(Bye(raw)))
    assert host.node.chat.lines[-1][2:4] == (f"{shown} (watching)", shown)
    assert link.ending.reason == shown


def test_what_was_stored_before_a_field_was_added_still_reads():
    assert codec.unpack(msgpack.packb([9, True]), Options) == Options(rounds=9, march=True)
    for fields in ([], [1, b"", 2]):
        with pytest.raises(ProtocolError, match="2 fields of Have"):
            codec.unpack(msgpack.packb(fields), Have)


@pytest.mark.parametrize("name", fuzz.TARGETS)
def test_the_fuzzers_seeds_cut_short_are_taken_or_refused(name):
    target, seeds = fuzz.TARGETS[name]
    tried = [target(seed[:end]) for seed in list(seeds())[::9] for end in (None, -2)]
    assert len(tried) >= 2
