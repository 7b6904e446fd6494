from collections import Counter

import pytest

from net.errors import TableError
from net.protocol.links import handshake
from net.protocol.links.handshake import Handshake
from net.protocol.links.messages import ByeKind
from net.protocol.links.states import ACCEPTED, LinkState, Role
from net.protocol.lobby import guest
from net.protocol.lobby.guest import GuestLobby
from net.protocol.lobby.host import HostLobby
from net.protocol.lockstep import absence, takeover
from net.protocol.record.file_format import Opening, Settled, frames
from net.protocol.record.header import Header
from net.protocol.record.keepers import Keepers
from tests.net.protocol.false_peers import FalseEvening
from tests.net.protocol.simulation import Evening, simulate
from tests.support.world import Disk


def test_no_fork_no_loss_and_every_game_ends():
    seen = sum(map(simulate, range(20)), Counter())
    faults = ("torn", "split", "put back", "restored")
    for kind in ("takeovers", "rewound", "left", "concessions", *faults):
        assert seen[kind], kind


def test_a_seed_repeats_exactly():
    assert simulate(5) == simulate(5) != simulate(6)


def search(first, evening=Evening):
    """Seeds 0 to 199, round from `first`, which saves time if it is at or near a catch."""
    for seed in range(first, first + 200):
        simulate(seed % 200, evening)


def take_a_late_move_after_voting(patch):
    patch.setattr(takeover, "must_refuse", lambda *_: False)


def let_one_player_take_over_alone(patch):
    patch.setattr(Keepers, "voters", lambda self, absent: {min(set(self.succession) - {absent})})


@pytest.mark.parametrize(
    ("plant", "seed"), [(take_a_late_move_after_voting, 65), (let_one_player_take_over_alone, 3)]
)
def test_it_catches_a_planted_bug(plant, seed, monkeypatch):
    plant(monkeypatch)
    with pytest.raises(
        AssertionError, match=r"seed \d+: .*(fork|lost|different moves|did not end|wait)"
    ):
        search(seed)


def wait_for_whoever_moves_next(patch):
    patch.setattr(absence, "stuck_voters", lambda peer: {})


def forget_the_end(patch):
    append = Disk.append
    patch.setattr(Disk, "append", lambda disk, items: items == [Settled()] or append(disk, items))


def add_to_whatever_file_is_there(patch):
    patch.setattr(Disk, "stamp", lambda disk: (0, len(disk.whole)))


@pytest.mark.parametrize(
    ("plant", "seed", "complaint"),
    [
        (wait_for_whoever_moves_next, 20, "wait for each other|cannot come"),
        (forget_the_end, 1, "unfinished again"),
        (add_to_whatever_file_is_there, 7, "BadFileError|disk differs"),
    ],
)
def test_it_catches_a_false_wait_a_lost_end_and_a_harmed_record(
    plant, seed, complaint, monkeypatch
):
    plant(monkeypatch)
    with pytest.raises(AssertionError, match=complaint):
        search(seed)


def test_false_peers_break_no_promise():
    seen = sum((simulate(seed, FalseEvening) for seed in range(60)), Counter())
    assert len(seen) == 14  # every scene, and every variation of each


def trust_any_key(patch):
    patch.setattr(GuestLobby, "trusts", lambda lobby, _: not lobby._has_trusted_link())


def forget_the_last_games_host(patch):
    init = GuestLobby.__init__
    patch.setattr(GuestLobby, "__init__", lambda *given, known_host=b"": init(*given))


def drop_the_password(patch):
    patch.setattr(GuestLobby, "knows_its_table", property(lambda _: True, lambda *_: None), False)


def give_a_name_before_the_proof(patch):
    check = handshake._check_proof
    patch.setattr(handshake, "_check_proof", lambda *a: a[-1] == b"answer" or check(*a))


def let_anyone_say_go_away(patch):
    on_link_closed = GuestLobby.on_link_closed

    def heed(lobby, link):
        if link.ending and link.ending.kind is not ByeKind.TEMPORARY:
            raise TableError(link.ending.reason)
        on_link_closed(lobby, link)

    patch.setattr(GuestLobby, "on_link_closed", heed)


def take_any_header(patch):
    patch.setitem(ACCEPTED[LinkState.SEATED], Header, Role.HOST)
    patch.setattr(GuestLobby, "_is_our_header", lambda *_: True)
    patch.setattr(Disk, "append", lambda disk, items: disk.replace(frames(items)))


def open_a_seat_over_a_record(patch):
    append = Disk.append

    def overwrite(disk, items):
        if isinstance(items[0], Opening):
            disk.data = b""
            disk.opened(b"")
        append(disk, items)

    patch.setattr(Disk, "append", overwrite)


def draw_seeds_for_ever(patch):
    patch.setattr(guest, "_MAX_PLEDGES", 99)


def leave_watchers_in(patch):
    patch.setattr(HostLobby, "_shut_out_the_unseated", lambda _: None)


def answer_knocks_in_order(patch):
    patch.setattr(
        Handshake, "_last_guess_at", property(lambda _: Counter(), lambda *_: None), False
    )


@pytest.mark.parametrize(
    ("plant", "seed", "complaint"),
    [
        (trust_any_key, 0, "false table"),
        (forget_the_last_games_host, 15, "false table"),
        (drop_the_password, 0, "false table"),
        (give_a_name_before_the_proof, 19, "false table"),
        (let_anyone_say_go_away, 61, "sent a guest away"),
        (take_any_header, 0, "record was changed"),
        (open_a_seat_over_a_record, 66, "record was changed"),
        (draw_seeds_for_ever, 0, "more than three seeds"),
        (leave_watchers_in, 37, "stayed in"),
        (answer_knocks_in_order, 0, "kept a friend out"),
    ],
)
def test_it_catches_each_fault_of_a_lobby(plant, seed, complaint, monkeypatch):
    plant(monkeypatch)
    with pytest.raises(AssertionError, match=complaint):
        search(seed, FalseEvening)
