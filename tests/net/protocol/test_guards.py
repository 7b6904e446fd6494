"""Checks that only a seated cheat, or a false table, would ever meet."""

from dataclasses import replace

import msgpack
import pytest

from anthill import Call, Concede, Discard, Pass
from anthill.hashing import state_hash
from anthill.state import Phase
from net.errors import ProtocolError
from net.protocol.links.link import frame
from net.protocol.links.messages import (
    AskCommit,
    Entries,
    Greeting,
    Notes,
    Proof,
    Propose,
    Purpose,
    Welcome,
)
from net.protocol.links.states import LinkState
from net.protocol.lobby.host import HostLobby
from net.protocol.lockstep import absence
from net.protocol.record.chain import Record
from net.protocol.record.entry import Handover
from net.protocol.record.header import Header, Pledge
from net.protocol.record.keepers import Keepers
from net.protocol.record.notes import Back, Check, Here, Leave, Note, PhaseTrace, Trace, Vote
from net.protocol.wire import codec
from net.protocol.wire.address import Address
from net.protocol.wire.keys import Key
from tests.net.protocol.test_junk import entry, note
from tests.support.world import World

HEAD = b"head"
THREE = Keepers((0, 1, 2), (0, 1, 2))


@pytest.fixture
def table():
    world = World()
    machines = world.seat(3, first="host")
    world.wait(2)
    return world, *machines


@pytest.mark.parametrize(
    ("claims", "reason"),
    [
        ({1: Vote(HEAD, 0), 2: Vote(b"an older head", 0)}, "lacks the votes"),
        ({1: Vote(HEAD, 0), 2: Vote(HEAD, 1)}, "lacks the votes"),
        ({0: Leave(6, (), False)}, "too early"),
        ({1: Back(2)}, "was not away"),
        ({1: Here((), ())}, "wrong notes"),
    ],
)
def test_a_handover_needs_the_right_notes(claims, reason):
    notes = [Note(player, (1, 1), claim) for player, claim in claims.items()]
    with pytest.raises(ProtocolError, match=reason):
        THREE.hand_over(notes, 0, 5, HEAD)


def test_the_seat_of_one_who_conceded_can_only_concede():
    keepers = THREE.without([Note(0, (1, 1), Leave(0, (), True))], 0)
    assert keepers.forbids(0, None, Pass()) and not keepers.forbids(0, None, Concede())


def test_a_saved_move_is_not_undone_by_just_any_handover(table):
    world, host, one, two = table
    leaving = note(host, Leave(0, (), False))
    heir = min((one, two), key=lambda machine: machine.peer.me)
    late = entry(heir, Handover((leaving,)))
    host.act(lambda: host.peer.play(Discard()))
    world.step()
    other = two if heir is one else one
    before = list(other.peer.record.heads)
    other.receive(world.link(other, heir), late)
    assert other.peer.record.heads == before


def test_an_old_note_does_not_replace_a_newer_one(table):
    world, host, one, _ = table
    notes = [note(one, Here((), (n,)), serial=(9, n)) for n in (2, 1)]
    host.receive(world.link(host, one), frame(Notes(tuple(notes))))
    assert host.peer.gossip.claims(Here)[one.peer.me].neighbours == (2,)


def test_nothing_follows_the_end(table):
    world, host, one, _ = table
    world.until(lambda: host.peer.record.state.winners, play=1)
    record = host.peer.record
    with pytest.raises(ProtocolError, match="game is over"):
        record.add(record.sign(host.key, Handover((note(one, Leave(0, (), False)),))))


def test_the_tally_covers_phases_whose_difference_has_gone_by_the_next_decision(table, monkeypatch):
    record = table[1].peer.record
    monkeypatch.setattr(
        "net.protocol.record.chain.state_hash", lambda s: state_hash(s) if s.ask else bytes(16)
    )
    assert Record(record.header).state_digests[0] != record.state_digests[0]


def test_other_rules_are_not_played_by_ours():
    (host,) = World().seat(1, bots=1)
    record = host.peer.record
    terms = codec.pack(replace(record.terms, rules=2))
    header = Header(terms, (Pledge.make(host.key, record.header.pledges[0].share, terms),))
    with pytest.raises(ProtocolError, match="rules 2"):
        Record(header)


def test_a_watcher_may_send_no_entries(table):
    world, host, one, two = table
    one.node = two.node = None
    watcher = world.arrive("eve", purpose=Purpose.WATCH)
    world.until(lambda: watcher.peer)
    link = world.link(host, watcher)
    host.receive(link, frame(Entries(())))
    assert "no place" in link.ending.reason


def test_a_player_who_is_out_cannot_stop_the_game(table):
    world, host, one, two = table
    host.act(lambda: host.peer.play(Concede()))
    world.step()
    record = host.peer.record
    odd = Trace(record.length, record.heads[-1], (PhaseTrace(1, 0, Phase.NEST, ()),))
    host.act(lambda: host.peer.gossip.post(odd))
    world.step()
    assert one.peer.gossip.claims(Trace) and not (
        one.peer.desync_detector.desync or two.peer.desync_detector.desync
    )


def greet(caller, link, welcome, key):
    caller.receive(link, frame(Greeting()) + frame(welcome))
    caller.receive(link, frame(Proof(key.sign(link.transcript_digest(), b"answer").signature)))


@pytest.mark.parametrize("seated", [False, True])
def test_a_false_table_is_not_believed(table, seated):
    _, host, one, _ = table
    link = one.connect(Address("10.9.9.9", 1), True)
    liar = Key()
    welcome = Welcome(host.peer.table_info(), (host.key if seated else liar).public, b"", b"")
    greet(one, link, welcome, liar)
    assert ("proof of your key" if seated else "not who we were calling") in link.ending.reason


def test_a_share_is_revealed_only_to_terms_that_hold_its_commitment():
    others_terms = World().seat(2)[0].peer.record.header.terms
    world = World()
    host, guest = world.host(), world.arrive("sam")
    world.until(lambda: guest.node.stage.plan)
    link = world.link(guest, host)
    guest.receive(link, frame(AskCommit(1)) + frame(Propose(others_terms)))
    assert "leave out our share" in link.ending.reason


def test_an_old_vote_cannot_undo_what_was_played_since():
    world = World()
    cheat, first, second = world.seat(3, first="guest1", seed=bytes(32))
    record = second.peer.record
    votes = tuple(note(m, Vote(record.heads[-1], first.peer.me)) for m in (cheat, second))
    late = entry(cheat, Handover(votes))
    for _ in range(10):
        world.move(first)
        world.move(second)
        world.step()
    assert set(record.authors) == {first.peer.me, second.peer.me}
    second.receive(world.link(second, cheat), late)
    assert second.peer.record is record


def test_a_leave_too_large_to_enter_is_refused():
    with pytest.raises(ProtocolError, match="bad epochs"):
        codec.unpack(msgpack.packb([0, [[0, b"x" * 16000]], False]), Leave)


def test_a_false_table_cannot_ask_a_seated_player_for_a_password(table):
    _, host, one, _ = table
    link = one.connect(Address("10.9.9.9", 1), True)
    welcome = Welcome(host.peer.table_info(), host.key.public, b"", b"salt")
    greet(one, link, welcome, host.key)
    assert link.ending and not one.node.failure


def test_playing_on_from_an_old_record_stops_the_table_and_the_remedy_works():
    world = World()
    host, guest = world.seat(2, first="host")
    backup = host.disk.data
    host.act(lambda: host.peer.play(Discard()))
    world.step()
    host.disk.data = backup
    host.boot()
    host.act(lambda: None)
    host.peer.catching_up = False  # as after hearing from a player who lacks that move too
    host.act(lambda: host.peer.play(Call()))
    world.until(lambda: guest.node.failure or host.node.failure)
    assert "old copy" in str(guest.node.failure or host.node.failure)
    host.disk.data = b""
    host.boot()
    guest.boot()
    world.until(lambda: host.peer and host.peer.record.state.winners, play=1)


@pytest.mark.parametrize("trick", ["other terms", "drawing again"])
def test_a_host_cannot_change_the_terms_unseen_or_shop_for_a_seed(trick):
    world = World()
    host, guest = world.host(), world.arrive("sam")
    world.until(lambda: guest.node.stage.plan)
    lobby, link = host.node.stage, world.link(guest, host)
    if trick == "other terms":
        lobby.plan = replace(lobby.plan, seed=bytes(32))
    lobby.handle = lambda on, said: isinstance(said, Pledge) or HostLobby.handle(lobby, on, said)
    for _ in range(1 if trick == "other terms" else 4):
        lobby.link_state = LinkState.GATHERING
        host.act(lobby.start)
        world.step()
    assert (
        "lobby showed" in link.ending.reason if link.ending else "seeds" in str(guest.node.failure)
    )


@pytest.mark.parametrize(
    ("change", "refusal"),
    [
        ({"state_digest": bytes(16)}, "differs from ours"),
        ({"previous": bytes(32)}, "does not follow"),
    ],
)
def test_an_entry_is_checked_against_the_chain_and_the_state_before_the_rules(change, refusal):
    (host,) = World().seat(1, bots=1)
    record = host.peer.record
    line = record.sign(host.key, Pass())
    with pytest.raises(ProtocolError, match=refusal):
        record.add(line._replace(entry=replace(line.entry, **change)))


def test_a_voter_who_lacks_the_takeover_still_refuses_the_late_move(table):
    world, host, one, two = table
    writer, voter = sorted((one, two), key=lambda machine: machine.peer.me)
    host.side = 1
    host.act(lambda: host.peer.play(Discard()))
    world.until(lambda: absence.may_vote(writer.peer) and absence.may_vote(voter.peer))
    voter.vote()
    world.step()
    writer.vote()
    link, (_, check) = world.link(voter, writer), writer.peer.gossip.latest(writer.peer.me, Check)
    voter.receive(link, frame(Notes((check,))) + frame(Entries(tuple(host.peer.record.entries))))
    assert writer.peer.record.takeovers and voter.peer.record.length == 0
