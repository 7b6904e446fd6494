"""Taking seats, starting a game, and getting past a password."""

from dataclasses import replace

import pytest

from net import limits
from net.errors import PasswordError, ProtocolError, RefusedError
from net.protocol.links import link
from net.protocol.links.messages import Greeting, Hello, Purpose
from net.protocol.record.header import Header, Pledge
from net.protocol.wire import codec
from net.protocol.wire.keys import Lock

pytestmark = pytest.mark.usefixtures("fake_password_hashing")


def test_everyone_sees_the_seats_and_the_rules(world):
    host = world.host()
    guest = world.join("sam")
    lobby = host.node.stage
    lobby.add_bot("hard")
    lobby.change(replace(lobby.plan, preset="quick", first="sam"))
    world.step()
    plan = guest.node.stage.plan
    assert (plan.names, plan.preset, plan.first) == (["host", "sam", "Formica"], "quick", "sam")
    host.act(lobby.start)
    world.until(lambda: guest.peer)
    assert guest.peer.record.state.first == 1


def test_a_name_in_use_gets_a_number(world):
    host = world.host()
    for name in ("sam", "SAM", "sam"):
        world.join(name)
    assert host.node.stage.plan.names == ["host", "sam", "SAM 2", "sam 3"]


@pytest.mark.parametrize("silently", [False, True])
def test_leaving_frees_the_seat(world, silently):
    host = world.host()
    guest = world.join("sam")
    guest.node = None
    if silently:
        world.cut(guest)
    world.until(lambda: host.node.stage.plan.names == ["host"], 6)


def test_a_removed_player_is_told_and_stays_out(world):
    host = world.host()
    guest = world.join("sam")
    host.node.stage.remove(1)
    world.step()
    assert "removed you" in str(guest.node.failure)
    guest.boot()
    world.until(lambda: guest.node.failure)
    assert host.node.stage.plan.names == ["host"]


def test_the_host_cannot_remove_their_own_seat(world):
    host = world.host()
    with pytest.raises(RefusedError, match="You are the host"):
        host.node.stage.remove(0)


def test_a_full_table_turns_a_caller_away(world):
    world.host(size=2, bots=1)
    assert "table is full" in str(world.join("late").node.failure)


def test_a_full_table_has_no_room_for_a_bot(world):
    host = world.host(size=2, bots=1)
    with pytest.raises(RefusedError, match="Every seat"):
        host.node.stage.add_bot("easy")


def test_a_started_game_turns_a_new_player_away(world):
    world.seat(1, bots=1)
    assert "has started" in str(world.join("late").node.failure)


def test_a_started_game_lets_a_watcher_in(world):
    world.seat(1, bots=1)
    assert world.join("eve", purpose=Purpose.WATCH).peer.me is None


@pytest.mark.parametrize("theirs", [Greeting(protocol=99, release="9.0"), Greeting(rules=99)])
def test_another_version_is_named_beside_ours(world, theirs):
    host = world.host()
    caller = host.connect(host.address, False)
    host.receive(caller, link.frame(theirs))
    assert str(theirs) in caller.ending.reason
    assert str(Greeting()) in caller.ending.reason


def test_one_colony_cannot_start(world):
    with pytest.raises(RefusedError, match="two colonies"):
        world.host().node.stage.start()


def test_the_seed_depends_on_every_players_share(world):
    header = world.seat(3)[0].peer.record.header
    for n, pledge in enumerate(header.pledges):
        pledges = (*header.pledges[:n], replace(pledge, share=b"mine"), *header.pledges[n + 1 :])
        picked = Header(header.terms, pledges)
        assert picked.digest() != header.digest()
        with pytest.raises(ProtocolError, match="not signed by all"):
            picked.open()


def test_terms_cannot_be_altered_or_left_unsigned(world):
    host, _ = world.seat(2)
    record = host.peer.record
    terms = codec.pack(replace(record.terms, plan=replace(record.plan, timer=30)))
    ours = Pledge.make(host.key, record.header.pledges[0].share, terms)
    for pledges in ((ours, record.header.pledges[1]), (ours,)):
        with pytest.raises(ProtocolError):
            Header(terms, pledges).open()


@pytest.mark.parametrize("purpose", [Purpose.PLAY, Purpose.WATCH])
@pytest.mark.parametrize("guess", ["", "wrong"])
def test_a_stranger_without_the_password_gets_nothing(world, purpose, guess):
    host, guest = world.seat(2, password="sesame")
    host.node = None  # any peer can check it
    stranger = world.join("eve", purpose=purpose, password=guess)
    guest.node.say("psst")
    world.wait(2)
    assert isinstance(stranger.node.failure, PasswordError)
    assert not stranger.node.stage.plan
    assert not stranger.disk
    assert not stranger.node.chat.lines
    assert world.join("pal", purpose=Purpose.WATCH, password="sesame").peer


def test_guesses_take_turns(world):
    world.host(password="sesame")
    guessers = [world.arrive("eve", password=f"guess {n}") for n in range(4)]
    world.until(lambda: all(guesser.node.failure for guesser in guessers))
    assert world.now >= 3 * limits.GUESS_SECONDS


def test_a_seat_needs_its_key_and_not_the_password(world):
    host, guest = world.seat(2, password="sesame")
    guest.password = ""
    guest.boot()
    world.until(lambda: 0 in guest.peer.presence.neighbours and 1 in host.peer.presence.neighbours)
    assert not guest.node.failure


NEWER_THAN_ANY_PYTHON = "\U0001faff"


@pytest.mark.parametrize("name", ["bob🩷", f"bob{NEWER_THAN_ANY_PYTHON}"])
def test_a_name_that_this_python_does_not_know_takes_a_seat_and_goes_first(world, name):
    host = world.host(first=name)
    guest = world.join(name)
    host.act(host.node.stage.start)
    world.until(lambda: guest.peer)
    assert guest.peer.plan.names == ["host", name]
    assert guest.peer.record.state.first == 1


def test_the_handshake_signs_the_bytes_that_travelled(world, monkeypatch):
    """This caller spells a list in msgpack's long form, which we never would."""
    usual = link.frame

    def long_winded(message):
        body = usual(message)[4:]
        if isinstance(message, Hello):
            body = b"\xdc\x00\x02" + body[1:]
        return len(body).to_bytes(4) + body

    monkeypatch.setattr(link, "frame", long_winded)
    host = world.host()
    guest = world.join("sam")
    assert b"\xdc\x00\x02" in world.link(host, guest).transcript
    assert guest.node.stage.plan.names == ["host", "sam"]


def test_changing_the_password_keeps_those_who_are_seated(world):
    host = world.host(password="old")
    guest = world.join("sam", password="old")
    lobby = host.node.stage
    lobby.change(replace(lobby.plan, lock=Lock.of("new")))
    world.cut(guest)
    world.until(lambda: lobby.plan.names == ["host"])
    world.until(lambda: lobby.plan.names == ["host", "sam"])
    assert isinstance(world.join("eve", password="old").node.failure, PasswordError)
    assert world.join("pal", password="new").node.stage.plan


def test_a_table_that_never_answers_is_given_up(world):
    host = world.host()
    guest = world.arrive("sam")
    host.frozen = True
    world.until(lambda: guest.node.failure)
    assert "stopped answering" in str(guest.node.failure)


def test_a_table_that_answers_at_the_last_moment_is_not_given_up(world):
    host = world.host()
    guest = world.arrive("sam")
    host.frozen = True
    world.wait(12)
    host.frozen = False
    # Only the guest's proof is held back, until after the time for a first answer.
    receive = host.receive
    held = []

    def hold_proofs(link, data):
        if link.welcome:
            held.append((link, data))
        else:
            receive(link, data)

    host.receive = hold_proofs
    world.wait(6)
    assert held
    assert not guest.node.failure
    del host.receive
    for link_and_data in held:
        host.receive(*link_and_data)
    world.until(lambda: guest.node.stage.plan)
