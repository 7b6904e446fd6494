"""A resumed seat may hold an old backup, so it signs nothing until it has heard from a player."""

from anthill.actions import Concede, Discard
from net.protocol.lockstep import absence


def test_a_restored_seat_waits_for_as_long_as_its_rival_is_away(world):
    host, guest = world.seat(2, first="host")
    backup = host.disk.data
    host.act(lambda: host.peer.play(Discard()))
    world.step()
    guest.node = None
    host.restore(backup)
    host.boot()
    world.wait(120, play=1)
    assert host.peer.record.length == 0
    assert absence.missing_players(host.peer) == {guest.number - 1}


def test_a_restored_seat_gets_its_own_moves_back_from_its_rival(world):
    host, guest = world.seat(2, first="host")
    backup = host.disk.data
    world.wait(2, play=1)
    played = list(guest.peer.record.heads)
    guest.node = None
    host.restore(backup)
    host.boot()
    world.wait(10, play=1)
    guest.boot()
    world.until(lambda: not host.peer.catching_up)
    assert host.peer.record.heads[: len(played)] == played


def test_one_other_player_is_enough(world):
    host, _, two = world.seat(3, first="host")
    two.node = None
    host.boot()
    world.until(lambda: host.peer.may_write)


def test_a_seat_does_not_wait_for_a_player_who_has_left(world):
    host, guest = world.seat(2, first="host")
    guest.leave(concede=False)
    world.step()
    guest.node = None
    host.boot()
    host.tick()
    assert host.peer.may_write


def test_a_seat_does_not_wait_for_a_player_whose_colony_is_out(world):
    host, guest = world.seat(2, bots=1, first="guest1")
    guest.act(lambda: guest.peer.play(Concede()))
    world.step()
    guest.node = None
    host.boot()
    host.tick()
    assert host.peer.may_write
