"""Whole games between peers, through absences, takeovers, crashes and desyncs."""

from functools import partial

import pytest

from anthill import game
from anthill.actions import Accept, Ask, Call, Concede, Discard, IllegalActionError, Offer, Pass
from anthill.bots.normal import advise
from anthill.cards import DECK
from anthill.interventions import Forfeit
from anthill.options import Options
from anthill.phases import scout
from anthill.state import Phase
from net import limits
from net.errors import RefusedError, TableError
from net.protocol.links.messages import Purpose
from net.protocol.lockstep import absence, leaving
from net.protocol.lockstep.peer import Peer
from net.protocol.record import file_format
from net.session import DesyncReport
from tests.support.world import Machine
from tui.text.status import explain_desync


def finish(world, *machines):
    world.until(lambda: all(machine.peer.record.state.winners for machine in machines), 120, play=1)
    world.step()
    assert len({tuple(machine.peer.record.phases) for machine in machines}) == 1


def vanish(world, machine):
    machine.node = None
    world.cut(machine)


def stand_in(world, *voters):
    world.until(lambda: all(absence.may_vote(machine.peer) for machine in voters), play=1)
    for machine in voters:
        machine.vote()
    world.until(lambda: all(machine.peer.record.takeovers for machine in voters))


def test_all_agree_on_every_phase(world):
    machines = world.seat(3, bots=1)
    finish(world, *machines)
    peer = machines[0].peer
    assert peer.agreed_lengths == {1: peer.record.length, 2: peer.record.length}


def test_only_the_awaited_player_may_move(world):
    host, guest = world.seat(2, first="host")
    with pytest.raises(IllegalActionError, match="not your decision"):
        guest.peer.play(Discard())
    with pytest.raises(IllegalActionError, match="discard only when"):
        host.peer.play(Discard((DECK[0],)))
    assert host.peer.record.length == 0


@pytest.mark.parametrize("frozen", [False, True])
def test_silence_is_noticed_within_six_seconds_and_heals(world, frozen):
    host, guest = world.seat(2)
    if frozen:
        guest.frozen = True
    else:
        guest.side = 1
    world.until(lambda: 1 in host.peer.presence.away, 5.75)
    guest.frozen = False
    guest.side = 0
    finish(world, host, guest)
    assert not host.peer.presence.away


def test_one_players_return_does_not_bring_back_another(world):
    host, one, two = world.seat(3)
    host.side = 1
    two.side = 2
    world.until(lambda: all(len(machine.peer.presence.away) == 2 for machine in (one, two)))
    presence = one.peer.presence
    since = one.peer.presence.away[0]
    two.side = 0
    world.wait(10)
    assert presence.away == {0: since}


def test_a_chain_of_links_counts_again_after_a_return(world, monkeypatch):
    monkeypatch.setattr(Peer, "addresses_to_dial", lambda _: [])
    host, one, _ = world.seat(3)
    one.side = 1
    world.until(lambda: len(one.peer.presence.away) == 2)
    one.side = 0
    monkeypatch.setattr(
        one.peer, "addresses_to_dial", lambda: [] if one.node.links else [host.address]
    )
    world.until(lambda: not one.peer.presence.away, 5)
    assert one.peer.presence.neighbours == {host.peer.me}


def test_play_goes_on_until_the_absent_seat_must_decide(world):
    host, guest, third = world.seat(3, first="host")
    absent = third.peer.me
    vanish(world, third)
    world.wait(20, play=1)
    assert host.peer.record.length
    assert host.peer.awaited == guest.peer.awaited == absent


def test_entries_are_relayed_when_only_the_host_can_be_reached(world, monkeypatch):
    monkeypatch.setattr(Peer, "addresses_to_dial", lambda _: [])
    host, one, two = world.seat(3)
    assert one.peer.presence.neighbours == {0}
    assert one.peer.presence.here == {0, 1, 2}
    one.node.say("hello [b]two[/b]\x1b[2J")
    finish(world, host, one, two)
    (line,) = two.node.chat.lines
    assert (line.name, line.text) == ("guest1", "hello [b]two[/b]?[2J")


def test_a_stand_in_needs_everyone_else_and_gives_the_seat_back(world):
    host, one, two = world.seat(3, first="host", options=Options(rounds=8, grace=True))
    vanish(world, host)
    world.until(lambda: absence.may_vote(one.peer))
    one.vote()
    world.wait(3, play=1)
    assert one.peer.record.length == 0
    assert absence.players_who_voted(two.peer) == [one.peer.me]
    stand_in(world, two)
    assert one.peer.keepers.keeper(0) != 0
    world.wait(1, play=1)
    host.boot()
    world.until(
        lambda: host.peer.record.length and host.peer.keepers.keeper(0) == 0,
        play=1,
    )
    finish(world, host, one, two)


def test_a_stand_in_gives_nothing_away(world):
    host, one, two = world.seat(3, first="host")
    vanish(world, host)
    stand_in(world, one, two)
    keeper = next(machine.peer for machine in (one, two) if machine.peer.may_write)
    card = keeper.record.state.colonies[0].hand[0]
    for action in (Concede(), Call(), Offer(1, (card,))):
        with pytest.raises(IllegalActionError, match="stand-in"):
            keeper.play(action)
    forbids = keeper.keepers.forbids
    assert forbids(0, Ask.CALL, Accept())
    assert forbids(0, Ask.TRADE, Accept(card))
    assert not forbids(0, Ask.TRADE, Accept())
    assert not forbids(0, Ask.CALL, Pass())


def test_a_vote_that_cannot_carry_is_not_cast_and_so_stalls_nothing(world):
    host, one, two = world.seat(3, first="host")
    vanish(world, two)
    host.side = 1
    world.until(lambda: len(one.peer.presence.away) == 2)
    one.vote()
    host.side = 0
    host.act(lambda: host.peer.play(Discard()))
    world.until(lambda: one.peer.record.length)


def test_two_players_cannot_vote_each_other_out(world):
    host, guest = world.seat(2, first="host")
    vanish(world, host)
    world.until(lambda: guest.peer.presence.away)
    assert not absence.may_vote(guest.peer)


def test_a_move_made_alone_behind_a_split_gives_way_to_the_takeover(world):
    host, one, two = world.seat(3, first="host")
    host.side = 1
    host.act(lambda: host.peer.play(Discard()))
    assert host.peer.committed_length == 0
    stand_in(world, one, two)
    host.side = 0
    finish(world, host, one, two)
    assert file_format.parse(host.disk.data).record.heads == one.peer.record.heads


def test_a_vote_outlives_a_crash(world):
    host, one, two = world.seat(3, first="host")
    host.side = 1
    host.act(lambda: host.peer.play(Discard()))
    world.until(lambda: absence.may_vote(one.peer) and absence.may_vote(two.peer))
    one.vote()
    world.step()
    one.boot()
    one.side = 1
    world.until(lambda: 0 in one.peer.presence.neighbours)
    world.wait(1)
    assert one.peer.record.length == 0


@pytest.mark.parametrize("concede", [False, True])
def test_the_host_leaves_for_good(world, concede):
    host, guest = world.seat(2, bots=1, first="guest1")
    host.leave(concede)
    assert not leaving.is_no_longer_needed(host.peer)
    world.until(lambda: leaving.is_no_longer_needed(host.peer))
    host.node = None
    guest.boot()  # the note was saved
    finish(world, guest)
    assert (Forfeit(0) in guest.peer.record.actions) == concede
    assert guest.peer.table_info().started


def test_a_lost_record_is_fetched_again_with_the_key_alone(world):
    host, guest = world.seat(2)
    world.wait(2, play=1)
    guest.disk.data = b""
    guest.boot()
    world.until(lambda: guest.peer)
    finish(world, host, guest)


def test_after_a_torn_tail_nothing_is_signed_before_catching_up(world):
    host, guest = world.seat(2, first="host")
    host.act(lambda: host.peer.play(Discard()))
    world.step()
    host.disk.data = host.disk.data[:-5]
    host.boot()
    host.act(lambda: None)
    assert host.peer.record.length == 0
    assert not host.peer.may_write
    world.until(lambda: not host.peer.catching_up)
    assert host.peer.record.heads == guest.peer.record.heads


def test_a_move_that_cannot_be_saved_is_never_sent(world):
    host, guest = world.seat(2, first="host")

    def full(_):
        raise TableError("No space left on device.")

    host.disk.append = full
    host.act(lambda: host.peer.play(Discard()))
    world.wait(2)
    assert "No space" in str(host.node.failure)
    assert guest.peer.record.length == 0


def test_a_watcher_catches_up_and_cannot_stop_the_game(world):
    host, guest = world.seat(2)
    world.wait(2, play=1)
    watcher = world.arrive("eve", purpose=Purpose.WATCH)
    world.until(lambda: watcher.peer and watcher.peer.record.length == host.peer.record.length)
    watcher.peer.record.state.food[0] += 1
    finish(world, host, guest)
    assert not host.peer.desync_detector.desync


def test_a_peer_whose_memory_was_damaged_replays_and_plays_on(world):
    machines = world.seat(3)
    world.wait(2, play=1)
    machines[1].peer.record.state.food[9] += 1
    finish(world, *machines)
    assert not any(machine.peer.desync_detector.desync for machine in machines)


def test_another_engine_stops_everyone_at_the_first_differing_phase(world, monkeypatch, tmp_path):
    machines = world.seat(3, first="host")
    odd = machines[2]
    running = []
    run = Machine.run

    def tracked(machine, work):
        running[:] = [machine]
        run(machine, work)

    def greedy_scout(state):
        scout.begin(state)
        if running == [odd] and (state.round, state.turn) == (2, 1):
            state.food[20] += 1

    monkeypatch.setattr(Machine, "run", tracked)
    monkeypatch.setitem(game._NEXT_PHASE, Phase.NEST, (Phase.SCOUT, greedy_scout))
    world.wait(30, play=1)
    for machine in machines:
        desync = machine.peer.desync_detector.desync
        assert (desync.round, desync.seat, desync.phase) == (2, 1, Phase.SCOUT)
        assert desync.fields == ["food"]
        assert desync.odd == [odd.peer.me]
        assert not machine.peer.may_write
        names = desync.report(machine.peer.record)["differs"]
        report = DesyncReport(
            desync.round, desync.seat, desync.phase, desync.fields, names, tmp_path
        )
        assert "guest2 differs from the rest" in explain_desync(report, machine.peer.plan.names)


def test_a_chat_line_has_a_longest_length(world):
    host, _ = world.seat(2)
    with pytest.raises(RefusedError, match="200 characters"):
        host.node.say("x" * (limits.MAX_CHAT_LENGTH + 1))


def test_chat_that_is_too_fast_is_refused_before_it_costs_the_link(world):
    host, guest = world.seat(2)
    with pytest.raises(RefusedError, match="too many lines"):
        for n in range(20):
            host.node.say(str(n))
    world.step()
    assert len(guest.node.chat.lines) == 6
    assert world.link(guest, host)


def test_a_long_game_at_full_speed_is_no_flood(world, monkeypatch):
    # The clock stands still, and the game takes several times as many messages as a burst allows.
    monkeypatch.setattr(limits, "MAX_MESSAGE_BURST", 100)
    host, guest = world.seat(2, options=Options(rounds=30, grace=True))
    link = world.link(host, guest)
    while not host.peer.record.state.winners:
        machine = host if host.peer.may_write else guest
        record = machine.peer.record
        action = advise(record.game.view(record.state.asked))
        machine.act(partial(machine.peer.play, action))
        while world.deliver():
            pass
    assert not link.ending
