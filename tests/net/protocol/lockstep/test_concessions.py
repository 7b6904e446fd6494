"""A concession takes effect at once, whoever is awaited, and nobody can concede for another."""

import pytest

from anthill.actions import Concede, Discard
from anthill.interventions import Forfeit
from net.club.copies import catch_up
from net.errors import ProtocolError, RefusedError
from net.protocol.links.link import Link
from net.protocol.links.messages import Entries, Notes
from net.protocol.lockstep import absence, leaving
from net.protocol.lockstep.desync import trace_of
from net.protocol.record import file_format
from net.protocol.record.entry import Concession, Handover, SignedEntry
from net.protocol.record.notes import Leave, Note, Vote
from net.protocol.wire import codec


def entries(machine):
    """The kind and the author of each entry on a machine's disk."""
    record = file_format.parse(machine.disk.data).record
    opened = [SignedEntry.open(signed).entry for signed in record.entries]
    return [(type(entry.payload), entry.author) for entry in opened]


def play_to_the_end(world, machine):
    world.until(lambda: machine.peer.settled, 120, play=1)


def restart_alone(machine):
    """Restart with no links, and be ready to sign, as a seat at a club is."""
    machine.boot()
    machine.act(lambda: catch_up(machine.peer, []))


def read_file_of(machine, other):
    """Take another seat's saved entries and notes with no link, as a club does."""
    saved = file_format.parse(other.disk.data)
    link = Link(other.address, False, machine.world.now)
    link.key = saved.owner

    def read():
        machine.peer.handle(link, Entries(tuple(saved.record.entries)))
        machine.peer.handle(link, Notes(tuple(saved.promises)))

    machine.act(read)


def test_the_awaited_player_enters_a_rivals_concession_without_moving(world):
    host, one, two = world.seat(3, first="host")
    two.leave(concede=True)
    world.step()
    for machine in (host, one, two):
        assert entries(machine) == [(Concession, 0)]
        assert machine.peer.record.state.living() == [0, 1]
    assert host.peer.may_write
    assert leaving.is_no_longer_needed(two.peer)


def test_an_awaited_conceder_writes_the_entry_with_nobody_there(world):
    host, _ = world.seat(2, first="host")
    restart_alone(host)
    host.leave(concede=True)
    assert entries(host) == [(Concession, 0)]
    assert host.peer.record.state.winners == (1,)
    assert len(file_format.parse(host.disk.data).promises) == 1


def test_a_conceder_who_holds_the_only_copy_of_the_entry_may_not_go(world):
    host, _ = world.seat(2, first="host")
    restart_alone(host)
    host.leave(concede=True)
    assert not leaving.is_no_longer_needed(host.peer)
    world.until(lambda: leaving.is_no_longer_needed(host.peer))


def test_a_concession_is_carried_between_saved_seats_with_no_links(world):
    host, guest = world.seat(2, first="host")
    restart_alone(guest)
    guest.leave(concede=True)
    restart_alone(host)
    read_file_of(host, guest)
    assert entries(host) == [(Concession, 0)]
    assert host.peer.settled


def test_a_concession_waits_for_an_awaited_player_who_is_away(world):
    host, guest = world.seat(2, first="host")
    host.node = None
    guest.leave(concede=True)
    world.wait(10)
    assert not leaving.is_no_longer_needed(guest.peer)
    host.boot()
    world.until(lambda: guest.peer.record.state.winners == (0,))


def test_a_note_that_crosses_a_move_is_entered_after_it(world):
    host, one, two = world.seat(3, first="host")
    one.side = 1
    one.leave(concede=True)
    while host.peer.may_write:
        world.move(host)
    moves = host.peer.record.length
    one.side = 0
    world.until(lambda: two.peer.record.fallen_at)
    assert entries(two)[moves:] == [(Concession, 0)]


def test_the_bots_of_a_keeper_who_concedes_pass_to_the_next(world):
    host, guest = world.seat(2, bots=1, first="host")
    while host.peer.record.state.asked != 2:
        world.move(host if host.peer.may_write else guest)
        world.step()
    host.leave(concede=True)
    world.step()
    assert guest.peer.record.state.living() == [1, 2]
    assert guest.peer.may_write


def test_the_last_player_concedes_and_keeps_the_bots_to_the_end(world):
    host, guest = world.seat(2, bots=1, first="host")
    guest.leave(concede=False)
    world.step()
    host.leave(concede=True)
    assert host.peer.record.state.living() == [1, 2]
    assert not leaving.is_no_longer_needed(host.peer)
    restart_alone(host)
    play_to_the_end(world, host)


def test_when_all_concede_unheard_the_last_of_them_ends_the_game(world):
    host, guest = world.seat(2, first="host")
    guest.side = 1
    guest.leave(concede=True)
    while host.peer.may_write:
        world.move(host)
    host.leave(concede=True)
    guest.side = 0
    world.until(lambda: guest.peer.record.state.winners == (0,))


def test_two_concessions_that_arrive_together_both_count(world):
    host, one, two, three = world.seat(4, first="host")
    for machine in (host, one, three):
        restart_alone(machine)
    one.leave(concede=True)
    three.leave(concede=True)
    read_file_of(three, one)
    read_file_of(host, three)
    assert host.peer.record.fallen_at == {1: 0, 3: 1}
    play_to_the_end(world, two)


def test_a_concession_that_a_takeover_drops_is_entered_again(world):
    host, one, two = world.seat(3, first="host")
    host.side = 1
    host.leave(concede=True)
    world.until(lambda: absence.may_vote(one.peer) and absence.may_vote(two.peer))
    one.vote()
    two.vote()
    world.step()
    host.side = 0
    world.until(lambda: host.peer.record.heads == two.peer.record.heads)
    world.step()
    assert entries(two) == [(Handover, 1), (Concession, 1)]


def test_a_player_who_is_catching_up_is_told_to_wait(world):
    host, _ = world.seat(2)
    host.boot()
    host.tick()
    with pytest.raises(RefusedError, match="caught up"):
        host.leave(concede=True)


def test_a_trace_shows_what_a_concession_did(world):
    host, guest = world.seat(2, first="host")
    guest.leave(concede=True)
    world.step()
    before = dict(trace_of(host.peer.record, 0).steps[-1].fields)
    after = dict(trace_of(host.peer.record, 1).steps[-1].fields)
    assert before["colony 1"] != after["colony 1"]


def test_the_record_notes_the_entry_at_which_each_seat_fell(world):
    host, _, two = world.seat(3, first="host")
    two.leave(concede=True)
    world.step()
    host.act(lambda: host.peer.play(Concede()))
    assert file_format.parse(host.disk.data).record.fallen_at == {2: 0, 0: 1}


# ---- Guards. The host is awaited, at entry 0.

CONCEDE = Leave(0, (), True)


@pytest.fixture
def players(world):
    return world.seat(3, first="host")


def note_of(machine, claim=CONCEDE, key=None, game=None):
    body = codec.pack(Note(machine.peer.me, (9, 9), claim))
    return (key or machine.key).sign(body, b"note" + (game or machine.peer.record.digest))


def write(machine, payload):
    record = machine.peer.record
    record.add(record.sign(machine.key, payload))


def assert_refused(machine, payload, reason):
    record = machine.peer.record
    before = (record.length, record.state.living(), record.keepers)
    with pytest.raises(ProtocolError, match=reason):
        write(machine, payload)
    assert (record.length, record.state.living(), record.keepers) == before


def test_a_forged_concession_is_refused(players):
    host, one, _ = players
    assert_refused(host, Concession(note_of(one, key=host.key)), "forged")


def test_a_concession_from_another_game_is_refused(players):
    host, one, _ = players
    assert_refused(host, Concession(note_of(one, game=bytes(32))), "forged")


def test_a_concession_is_entered_only_once(players):
    host, one, _ = players
    write(host, Concession(note_of(one)))
    assert_refused(host, Concession(note_of(one)), "out already")


@pytest.mark.parametrize("writer", [1, 2], ids=["the conceder", "a bystander"])
def test_only_the_awaited_player_may_write_a_concession(players, writer):
    assert_refused(players[writer], Concession(note_of(players[1])), "out of turn")


def test_an_awaited_player_who_promised_to_sign_nothing_may_not_write_it(players):
    host = players[0]
    assert_refused(host, Concession(note_of(host)), "out of turn")


@pytest.mark.parametrize("writer", [0, 1], ids=["the awaited player", "the conceder"])
def test_a_concession_is_not_entered_before_the_entry_that_its_note_names(players, writer):
    early = note_of(players[1], Leave(1, (), True))
    assert_refused(players[writer], Concession(early), "too early")


@pytest.mark.parametrize("claim", [Leave(0, (), False), Vote(bytes(32), 0)])
def test_no_other_note_passes_for_a_concession(players, claim):
    host, one, _ = players
    assert_refused(host, Concession(note_of(one, claim)), "wrong note")


@pytest.mark.parametrize("seat", [1, 99])
def test_nobody_forfeits_a_seat_that_is_not_theirs(players, seat):
    assert_refused(players[0], Forfeit(seat), "without its player's note")


# ---- Before format 4, a handover held the note, and the seat conceded when it was next asked.


def test_a_concession_that_record_format_3_left_waiting_is_entered(players):
    host, one, _ = players
    write(host, Handover((note_of(one),)))
    write(host, Discard())
    host.tick()
    assert host.peer.record.fallen_at == {1: 2}
