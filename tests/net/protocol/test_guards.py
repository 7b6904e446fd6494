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
from net.protocol.lockstep import absence
from net.protocol.record.chain import Record
from net.protocol.record.entry import Handover
from net.protocol.record.header import Header, Pledge
from net.protocol.record.keepers import Keepers
from net.protocol.record.notes import Back, Check, Here, Leave, Note, PhaseTrace, Trace, Vote
from net.protocol.wire import codec
from net.protocol.wire.address import Address
from net.protocol.wire.keys import Key
from tests.support.false_peers import withhold_the_game
from tests.support.forgery import entry_frame, signed_note
from tests.support.world import World

HEAD = b"head"
THREE_KEEPERS = Keepers((0, 1, 2), (0, 1, 2))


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
        THREE_KEEPERS.hand_over(notes, 0, 5, HEAD)


def test_the_seat_of_one_who_conceded_can_only_concede():
    keepers = THREE_KEEPERS.without([Note(0, (1, 1), Leave(0, (), True))], 0)
    assert keepers.forbids(0, None, Pass())
    assert not keepers.forbids(0, None, Concede())


def test_a_saved_move_is_not_undone_by_just_any_handover(table):
    world, host, one, two = table
    leaving = signed_note(host, Leave(0, (), False))
    next_keeper = min((one, two), key=lambda machine: machine.peer.me)
    late = entry_frame(next_keeper, Handover((leaving,)))
    host.act(lambda: host.peer.play(Discard()))
    world.step()
    other = two if next_keeper is one else one
    before = list(other.peer.record.heads)
    other.receive(world.link(other, next_keeper), late)
    assert other.peer.record.heads == before


def test_an_old_note_does_not_replace_a_newer_one(table):
    world, host, one, _ = table
    notes = [signed_note(one, Here((), (n,)), serial=(9, n)) for n in (2, 1)]
    host.receive(world.link(host, one), frame(Notes(tuple(notes))))
    assert host.peer.gossip.claims_by_player(Here)[one.peer.me].neighbours == (2,)


def test_nothing_follows_the_end(table):
    world, host, one, _ = table
    world.until(lambda: host.peer.record.state.winners, play=1)
    record = host.peer.record
    with pytest.raises(ProtocolError, match="game is over"):
        record.add(record.sign(host.key, Handover((signed_note(one, Leave(0, (), False)),))))


def test_the_state_digest_covers_the_phases_between_two_decisions(table, monkeypatch):
    def hash_decisions_only(state):
        return state_hash(state) if state.ask else bytes(16)

    _, host, _, _ = table
    record = host.peer.record
    monkeypatch.setattr("net.protocol.record.chain.state_hash", hash_decisions_only)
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
    assert one.peer.gossip.claims_by_player(Trace)
    assert not one.peer.desync_detector.desync
    assert not two.peer.desync_detector.desync


def greet(caller, link, welcome, key):
    """Answer a caller as a table would, with a proof that is signed by this key."""
    caller.receive(link, frame(Greeting()) + frame(welcome))
    caller.receive(link, frame(Proof(key.sign(link.transcript_digest(), b"answer").signature)))


def test_a_table_with_an_unknown_key_is_not_believed(table):
    _, host, one, _ = table
    link = one.connect(Address("10.9.9.9", 1), True)
    liar = Key()
    greet(one, link, Welcome(host.peer.table_info(), liar.public, b"", b""), liar)
    assert "not who we were calling" in link.ending.reason


def test_a_table_that_claims_a_players_key_is_not_believed(table):
    _, host, one, _ = table
    link = one.connect(Address("10.9.9.9", 1), True)
    greet(one, link, Welcome(host.peer.table_info(), host.key.public, b"", b""), Key())
    assert "proof of your key" in link.ending.reason


def test_a_share_is_revealed_only_to_terms_that_hold_its_commitment():
    others_terms = World().seat(2)[0].peer.record.header.terms
    world = World()
    host = world.host()
    guest = world.arrive("sam")
    world.until(lambda: guest.node.stage.plan)
    link = world.link(guest, host)
    guest.receive(link, frame(AskCommit(1)) + frame(Propose(others_terms)))
    assert "leave out our share" in link.ending.reason


def test_an_old_vote_cannot_undo_what_was_played_since():
    world = World()
    cheat, first, second = world.seat(3, first="guest1", seed=bytes(32))
    record = second.peer.record
    votes = tuple(
        signed_note(machine, Vote(record.heads[-1], first.peer.me)) for machine in (cheat, second)
    )
    late = entry_frame(cheat, Handover(votes))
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
    assert link.ending
    assert not one.node.failure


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


def test_a_host_cannot_change_the_terms_unseen(world):
    host = world.host()
    guest = world.join("sam")
    link = world.link(guest, host)
    lobby = host.node.stage
    lobby.plan = replace(lobby.plan, seed=bytes(32))
    host.act(lobby.start)
    world.step()
    assert "lobby showed" in link.ending.reason


def test_a_host_cannot_shop_for_a_seed(world):
    host = world.host()
    guest = world.join("sam")
    lobby = host.node.stage
    withhold_the_game(lobby)
    for _ in range(4):
        lobby.link_state = LinkState.GATHERING
        host.act(lobby.start)
        world.step()
    assert "reshuffling" in str(guest.node.failure)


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
    honest = record.sign(host.key, Pass())
    with pytest.raises(ProtocolError, match=refusal):
        record.add(honest._replace(entry=replace(honest.entry, **change)))


def test_a_voter_who_lacks_the_takeover_still_refuses_the_late_move(table):
    world, host, one, two = table
    writer, voter = sorted((one, two), key=lambda machine: machine.peer.me)
    host.side = 1
    host.act(lambda: host.peer.play(Discard()))
    world.until(lambda: absence.may_vote(writer.peer) and absence.may_vote(voter.peer))
    voter.vote()
    world.step()
    writer.vote()
    check = writer.peer.gossip.latest(writer.peer.me, Check).signed
    late_move = Entries(tuple(host.peer.record.entries))
    voter.receive(world.link(voter, writer), frame(Notes((check,))) + frame(late_move))
    assert writer.peer.record.takeovers
    assert voter.peer.record.length == 0
