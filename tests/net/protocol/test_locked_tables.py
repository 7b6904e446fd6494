"""One case each of what `false_peers.py` tries at random."""

from dataclasses import replace

import pytest

from net.errors import NoPasswordError, ProtocolError
from net.protocol.links.link import frame
from net.protocol.links.messages import Entries, Message, Ping, Purpose
from net.protocol.links.states import ACCEPTED, LinkState, Role, accepts
from net.protocol.lobby.host import HostLobby
from net.protocol.record.entry import Handover
from net.protocol.record.header import Pledge
from net.protocol.record.notes import Vote
from net.protocol.wire.keys import Lock
from tests.net.protocol.false_peers import (
    NEXT_GAME,
    Eavesdropper,
    FalseEvening,
    false_table,
    quick_passwords,
    rematch_guest,
)
from tests.net.protocol.test_junk import note
from tests.net.protocol.test_lobby import seated
from tests.support.world import GAME


@pytest.fixture
def world():
    with quick_passwords():
        world = FalseEvening(0)
        world.lag = 0
        yield world


def finished(world, players=2, **table):
    machines = world.seat(players, **table)
    world.until(lambda: all(machine.peer.settled for machine in machines), 120, play=1)
    return machines


def host_a_rematch(host, game=NEXT_GAME):
    plan = replace(host.peer.plan, game=game)
    host.boot(lambda node: HostLobby(node, plan, len(plan.seats)))
    return host.node.stage


def impostor(world, host):
    plan, host.node = host.node.stage.plan, None
    liar = world.arrive("liar", Eavesdropper)
    false_table(liar, plan)
    return liar


def test_a_password_is_never_dropped_at_a_table_that_asks_for_none(world):
    host = world.host()
    assert isinstance(seated(world, "sam", password="sesame").node.failure, NoPasswordError)
    assert host.node.stage.plan.names == ["host"]


@pytest.mark.parametrize("purpose", [Purpose.PLAY, Purpose.WATCH])
def test_a_lock_that_was_not_opened_is_not_shown(world, purpose):
    impostor(world, world.host(password="sesame"))
    guest = seated(world, "sam", purpose=purpose)
    assert "claims a password" in str(guest.node.failure) and not guest.node.stage.plan


def test_a_lock_that_our_host_sets_later_is_shown(world):
    lobby, guest = world.host().node.stage, seated(world, "sam")
    lobby.change(replace(lobby.plan, lock=Lock.of("new")))
    world.until(lambda: guest.node.stage.plan.lock)
    assert not guest.node.failure


@pytest.mark.parametrize("password", ["", "sesame"])
def test_after_a_drop_only_the_hosts_key_will_do(world, password):
    host, guest = world.host(password=password), seated(world, "annabel", password=password)
    liar = impostor(world, host)
    world.wait(10)
    assert liar.heard and not liar.has_heard("annabel")
    assert guest.node.stage.link_lost and not guest.node.failure


def test_so_it_is_at_a_rematch(world):
    host, guest = finished(world, password="sesame")
    host_a_rematch(host)
    liar = impostor(world, host)
    rematch_guest(guest, host.key.public)
    world.wait(10)
    assert liar.heard and not liar.has_heard("guest1") and not guest.node.stage.plan


@pytest.mark.parametrize("lost_record", [False, True])
def test_a_returning_player_gives_a_stranger_no_name(world, lost_record):
    host, guest = world.seat(2)
    liar = impostor(world, host)
    guest.disk.data = b"" if lost_record else guest.disk.data
    guest.boot()
    world.wait(5)
    assert liar.heard and not liar.has_heard("guest1")


@pytest.mark.parametrize("game", [GAME, NEXT_GAME])
def test_an_old_header_starts_no_game_and_harms_no_record(world, game):
    host, guest = finished(world)
    header, before = host.peer.record.header, guest.disk.data
    host_a_rematch(host, game)
    rematch_guest(guest, host.key.public, game)
    world.until(lambda: guest.node.stage.plan)
    world.link(host, guest).send(header)
    world.wait(1)
    assert guest.disks[GAME].data == before and not guest.peer


def test_two_cheats_cannot_vote_away_the_end_of_a_game(world):
    victim, *cheats = world.seat(3, first="host")
    while not victim.peer.record.state.winners:
        world.step(1)
    world.wait(1)
    record = victim.peer.record
    (last,) = (m for m in (victim, *cheats) if m.peer.me == record.authors[-1])
    cheats = [machine for machine in (victim, *cheats) if machine is not last]
    earlier = record.replayed(record.length - 1)
    votes = Handover(tuple(note(m, Vote(earlier.heads[-1], last.peer.me)) for m in cheats))
    (writer,) = (m for m in cheats if m.peer.me == earlier.authorise(votes).writer)
    before = last.disk.data
    last.receive(
        world.link(last, writer), frame(Entries((earlier.sign(writer.key, votes).signed,)))
    )
    assert last.peer.settled and last.disk.data == before


def test_a_pledge_out_of_its_turn_cannot_spoil_a_start(world):
    host, early, slow = world.host(), seated(world, "eve"), seated(world, "sam")
    slow.frozen = True
    host.act(host.node.stage.start)
    world.step()
    pledge = Pledge.make(early.key, early.node.stage._share, b"")
    host.receive(world.link(host, early), frame(pledge))
    slow.frozen = False
    world.until(lambda: host.peer and early.peer and slow.peer)
    assert host.peer.record.digest == slow.peer.record.digest


@pytest.mark.parametrize("old", ["", "old"])
def test_locking_puts_out_watchers_and_those_who_had_left(world, old):
    lobby = world.host(password=old).node.stage
    watcher = seated(world, "eve", purpose=Purpose.WATCH, password=old)
    gone = seated(world, "sam", password=old)
    gone.node = None
    world.until(lambda: lobby.plan.names == ["host"])
    lobby.change(replace(lobby.plan, lock=Lock.of("new")))
    gone.boot()
    world.until(lambda: watcher.node.failure and gone.node.failure)
    assert "locked the table" in str(watcher.node.failure) and lobby.plan.names == ["host"]
    assert "password" in str(gone.node.failure)


def test_the_host_can_put_out_a_watcher(world):
    host, watcher = world.host(), seated(world, "eve", purpose=Purpose.WATCH)
    host.node.stage.remove_watcher("Eve")
    world.until(lambda: watcher.node.failure)
    assert "removed you" in str(watcher.node.failure) and not host.node.watchers()


def test_a_key_takes_its_seat_back_from_a_namesake(world):
    host, guest = finished(world)
    lobby, guest.node = host_a_rematch(host), None
    namesake = world.arrive("guest1")
    rematch_guest(namesake, b"")
    world.until(lambda: not lobby.absent)
    rematch_guest(guest, host.key.public)
    world.until(lambda: namesake.node.failure or guest.node.failure)
    assert "full" in str(namesake.node.failure) and lobby.plan.seats[1].key == guest.key.public


def test_guesses_from_one_address_keep_out_nobody_at_another(world):
    host, guesser = world.host(password="sesame"), world.arrive("eve")
    guesser.node = None
    friend = world.arrive("sam", password="sesame")
    for _ in range(16):
        world.keep_guessing(host, guesser)
        world.step()
    assert friend.node.stage.plan


def test_the_table_of_messages_covers_every_step_and_every_kind():
    assert set(ACCEPTED) == set(LinkState)
    listed = {kind.__name__ for row in ACCEPTED.values() for kind in row}
    assert listed | {"Bye"} == {kind.__name__ for kind in Message.__args__}
    with pytest.raises(ProtocolError, match="before the handshake"):
        accepts(LinkState.PLAYING, Role.STRANGER, Ping())
