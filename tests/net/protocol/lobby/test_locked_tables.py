"""One case each of what `tests/support/false_peers.py` tries at random."""

from dataclasses import replace

import pytest

from net.errors import NoPasswordError
from net.protocol.links.link import frame
from net.protocol.links.messages import Entries, Purpose
from net.protocol.lobby.host import HostLobby
from net.protocol.record.entry import Handover
from net.protocol.record.header import Pledge
from net.protocol.record.notes import Vote
from net.protocol.wire.keys import Lock
from tests.support.false_peers import (
    NEXT_GAME,
    Eavesdropper,
    false_table,
    keep_guessing,
    rematch_guest,
)
from tests.support.forgery import signed_note
from tests.support.world import GAME

pytestmark = pytest.mark.usefixtures("fake_password_hashing")


def play_a_game(world, players=2, **table):
    machines = world.seat(players, **table)
    world.until(lambda: all(machine.peer.settled for machine in machines), 120, play=1)
    return machines


def host_a_rematch(host, game=NEXT_GAME):
    plan = replace(host.peer.plan, game=game)
    host.boot(lambda node: HostLobby(node, plan, len(plan.seats)))
    return host.node.stage


def replace_with_impostor(world, host):
    plan = host.node.stage.plan
    host.node = None
    liar = world.arrive("liar", Eavesdropper)
    false_table(liar, plan)
    return liar


def test_a_password_is_never_dropped_at_a_table_that_asks_for_none(world):
    host = world.host()
    assert isinstance(world.join("sam", password="sesame").node.failure, NoPasswordError)
    assert host.node.stage.plan.names == ["host"]


@pytest.mark.parametrize("purpose", [Purpose.PLAY, Purpose.WATCH])
def test_a_lock_that_was_not_opened_is_not_shown(world, purpose):
    replace_with_impostor(world, world.host(password="sesame"))
    guest = world.join("sam", purpose=purpose)
    assert "claims a password" in str(guest.node.failure)
    assert not guest.node.stage.plan


def test_a_lock_that_our_host_sets_later_is_shown(world):
    lobby = world.host().node.stage
    guest = world.join("sam")
    lobby.change(replace(lobby.plan, lock=Lock.of("new")))
    world.until(lambda: guest.node.stage.plan.lock)
    assert not guest.node.failure


@pytest.mark.parametrize("password", ["", "sesame"])
def test_after_a_drop_only_the_hosts_key_will_do(world, password):
    host = world.host(password=password)
    guest = world.join("annabel", password=password)
    liar = replace_with_impostor(world, host)
    world.wait(10)
    assert liar.heard
    assert not liar.has_heard("annabel")
    assert guest.node.stage.link_lost
    assert not guest.node.failure


def test_at_a_rematch_only_the_hosts_key_will_do(world):
    host, guest = play_a_game(world, password="sesame")
    host_a_rematch(host)
    liar = replace_with_impostor(world, host)
    rematch_guest(guest, host.key.public)
    world.wait(10)
    assert liar.heard
    assert not liar.has_heard("guest1")
    assert not guest.node.stage.plan


@pytest.mark.parametrize("lost_record", [False, True])
def test_a_returning_player_gives_a_stranger_no_name(world, lost_record):
    host, guest = world.seat(2)
    liar = replace_with_impostor(world, host)
    if lost_record:
        guest.disk.data = b""
    guest.boot()
    world.wait(5)
    assert liar.heard
    assert not liar.has_heard("guest1")


@pytest.mark.parametrize("game", [GAME, NEXT_GAME])
def test_an_old_header_starts_no_game_and_harms_no_record(world, game):
    host, guest = play_a_game(world)
    header = host.peer.record.header
    before = guest.disk.data
    host_a_rematch(host, game)
    rematch_guest(guest, host.key.public, game)
    world.until(lambda: guest.node.stage.plan)
    world.link(host, guest).send(header)
    world.wait(1)
    assert guest.disks[GAME].data == before
    assert not guest.peer


def test_two_cheats_cannot_vote_away_the_end_of_a_game(world):
    machines = play_a_game(world, 3, first="host")
    world.wait(1)
    by_player = {machine.peer.me: machine for machine in machines}
    record = machines[0].peer.record
    victim = by_player[record.authors[-1]]
    earlier = record.replayed(record.length - 1)
    vote = Vote(earlier.heads[-1], victim.peer.me)
    takeover = Handover(
        tuple(signed_note(cheat, vote) for cheat in machines if cheat is not victim)
    )
    writer = by_player[earlier.authorise(takeover).writer]
    signed = earlier.sign(writer.key, takeover).signed
    before = victim.disk.data
    victim.receive(world.link(victim, writer), frame(Entries((signed,))))
    assert victim.peer.settled
    assert victim.disk.data == before


def test_a_pledge_out_of_its_turn_cannot_spoil_a_start(world):
    host = world.host()
    early = world.join("eve")
    slow = world.join("sam")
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
    watcher = world.join("eve", purpose=Purpose.WATCH, password=old)
    gone = world.join("sam", password=old)
    gone.node = None
    world.until(lambda: lobby.plan.names == ["host"])
    lobby.change(replace(lobby.plan, lock=Lock.of("new")))
    gone.boot()
    world.until(lambda: watcher.node.failure and gone.node.failure)
    assert "locked the table" in str(watcher.node.failure)
    assert lobby.plan.names == ["host"]
    assert "password" in str(gone.node.failure)


def test_the_host_can_put_out_a_watcher(world):
    host = world.host()
    watcher = world.join("eve", purpose=Purpose.WATCH)
    host.node.stage.remove_watcher("Eve")
    world.until(lambda: watcher.node.failure)
    assert "removed you" in str(watcher.node.failure)
    assert not host.node.watchers()


def test_a_key_takes_its_seat_back_from_a_namesake(world):
    host, guest = play_a_game(world)
    lobby = host_a_rematch(host)
    guest.node = None
    namesake = world.arrive("guest1")
    rematch_guest(namesake, b"")
    world.until(lambda: not lobby.absent)
    rematch_guest(guest, host.key.public)
    world.until(lambda: namesake.node.failure or guest.node.failure)
    assert "full" in str(namesake.node.failure)
    assert lobby.plan.seats[1].key == guest.key.public


def test_guesses_from_one_address_keep_out_nobody_at_another(world):
    host = world.host(password="sesame")
    guesser = world.arrive("eve")
    guesser.node = None
    friend = world.arrive("sam", password="sesame")
    for _ in range(16):
        keep_guessing(host, guesser)
        world.step()
    assert friend.node.stage.plan
