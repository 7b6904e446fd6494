"""A few seeds of the fault simulation, and planted bugs that it must catch."""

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
from net.protocol.record import file_format
from net.protocol.record.file_format import Opening, Settled
from net.protocol.record.header import Header
from net.protocol.record.keepers import Keepers
from tests.net.protocol.simulation import FaultSimulation, simulate
from tests.support.false_peers import FalsePeerSimulation
from tests.support.world import Disk

SEEDS_TO_SEARCH = 200


def test_no_fork_no_loss_and_every_game_ends():
    counts = sum(map(simulate, range(12)), Counter())
    faults = ("torn", "split", "truncate_file", "restored")
    for kind in ("takeovers", "rewound", "left", "concessions", *faults):
        assert counts[kind], kind


def test_a_seed_repeats_exactly():
    counts = simulate(5)
    assert simulate(5) == counts
    assert simulate(6) != counts


def test_false_peers_break_no_promise():
    counts = sum((simulate(seed, FalsePeerSimulation) for seed in range(40)), Counter())
    assert len(counts) == 14  # every attack, and every variation of each


def search(first_seed, simulation):
    """Run seeds until one fails, starting from one that is known to catch the planted bug.

    A change to the protocol can change what a seed does. The test then still passes, but slowly,
    until it is given the seed that the failure now names.
    """
    for seed in range(first_seed, first_seed + SEEDS_TO_SEARCH):
        simulate(seed % SEEDS_TO_SEARCH, simulation)


# ---- Bugs in a game


def take_a_late_move_after_voting(patch):
    patch.setattr(takeover, "must_refuse", lambda *_: False)


def let_one_player_take_over_alone(patch):
    patch.setattr(Keepers, "voters", lambda self, absent: {min(set(self.succession) - {absent})})


def wait_for_whoever_moves_next(patch):
    patch.setattr(absence, "stuck_voters", lambda peer: {})


def forget_the_end(patch):
    append = Disk.append

    def append_unless_settled(disk, items):
        if items != [Settled()]:
            append(disk, items)

    patch.setattr(Disk, "append", append_unless_settled)


def add_to_whatever_file_is_there(patch):
    patch.setattr(Disk, "stamp", lambda disk: (0, len(disk.whole)))


BROKEN_HISTORY = r"seed \d+: .*(fork|lost|different moves|did not end|wait)"


@pytest.mark.parametrize(
    ("plant", "seed", "complaint"),
    [
        (take_a_late_move_after_voting, 100, BROKEN_HISTORY),
        (let_one_player_take_over_alone, 30, BROKEN_HISTORY),
        (wait_for_whoever_moves_next, 63, "wait for each other|cannot come"),
        (forget_the_end, 1, "unfinished again"),
        (add_to_whatever_file_is_there, 31, "BadFileError|disk differs"),
    ],
)
def test_a_planted_bug_in_a_game_is_caught(plant, seed, complaint, monkeypatch):
    plant(monkeypatch)
    with pytest.raises(AssertionError, match=complaint):
        search(seed, FaultSimulation)


# ---- Bugs in a lobby


def pin_attribute(patch, owner, name, make_value):
    """Make an attribute of every instance of a class ignore whatever is assigned to it."""
    pinned = property(fget=lambda _: make_value(), fset=lambda *_: None)
    patch.setattr(owner, name, pinned, raising=False)


def trust_any_key(patch):
    patch.setattr(GuestLobby, "trusts", lambda lobby, _: not lobby._has_trusted_link())


def forget_the_last_games_host(patch):
    init = GuestLobby.__init__
    patch.setattr(GuestLobby, "__init__", lambda *arguments, known_host=b"": init(*arguments))


def drop_the_password(patch):
    pin_attribute(patch, GuestLobby, "knows_its_table", lambda: True)


def give_a_name_before_the_proof(patch):
    check_proof = handshake._check_proof

    def check_only_callers(link, *arguments):
        if not link.dialled:
            check_proof(link, *arguments)

    patch.setattr(handshake, "_check_proof", check_only_callers)


def let_anyone_say_go_away(patch):
    on_link_closed = GuestLobby.on_link_closed

    def believe_any_bye(lobby, link):
        if link.ending and link.ending.kind is not ByeKind.TEMPORARY:
            raise TableError(link.ending.reason)
        on_link_closed(lobby, link)

    patch.setattr(GuestLobby, "on_link_closed", believe_any_bye)


def take_any_header(patch):
    patch.setitem(ACCEPTED[LinkState.SEATED], Header, Role.HOST)
    patch.setattr(GuestLobby, "_is_our_header", lambda *_: True)
    patch.setattr(Disk, "append", lambda disk, items: disk.replace(file_format.frames(items)))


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


def answer_guesses_in_order(patch):
    pin_attribute(patch, Handshake, "_last_guess_at", Counter)


@pytest.mark.parametrize(
    ("plant", "seed", "complaint"),
    [
        (trust_any_key, 7, "false table"),
        (forget_the_last_games_host, 15, "false table"),
        (drop_the_password, 2, "false table"),
        (give_a_name_before_the_proof, 52, "false table"),
        (let_anyone_say_go_away, 61, "sent a guest away"),
        (take_any_header, 4, "record was changed"),
        (open_a_seat_over_a_record, 82, "record was changed"),
        (draw_seeds_for_ever, 13, "more than three seeds"),
        (leave_watchers_in, 37, "stayed in"),
        (answer_guesses_in_order, 1, "kept a friend out"),
    ],
)
def test_a_planted_bug_in_a_lobby_is_caught(plant, seed, complaint, monkeypatch):
    plant(monkeypatch)
    with pytest.raises(AssertionError, match=complaint):
        search(seed, FalsePeerSimulation)
