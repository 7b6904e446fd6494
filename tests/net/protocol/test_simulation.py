from collections import Counter

import pytest

from net.protocol.lockstep import takeover, waiting
from net.protocol.record.file_format import Settled
from net.protocol.record.keepers import Keepers
from tests.net.protocol.simulation import simulate
from tests.support.world import Disk


@pytest.mark.parametrize("first", range(0, 60, 20))
def test_no_fork_no_loss_and_every_game_ends(first):
    seen = sum(map(simulate, range(first, first + 20)), Counter())
    assert all(seen[kind] for kind in ("takeovers", "rewound", "torn", "split", "put back", "left"))


def test_a_seed_repeats_exactly():
    assert simulate(5) == simulate(5) != simulate(6)


def take_a_late_move_after_voting(patch):
    patch.setattr(takeover, "must_refuse", lambda *_: False)


def let_one_player_take_over_alone(patch):
    patch.setattr(Keepers, "voters", lambda self, absent: {min(set(self.succession) - {absent})})


@pytest.mark.parametrize("plant", [take_a_late_move_after_voting, let_one_player_take_over_alone])
def test_it_catches_a_planted_bug(plant, monkeypatch):
    plant(monkeypatch)
    with pytest.raises(
        AssertionError, match=r"seed \d+: .*(fork|lost|different moves|did not end|wait)"
    ):
        for seed in range(200):
            simulate(seed)


def wait_for_whoever_moves_next(patch):
    patch.setattr(waiting, "bound_by_vote", lambda peer: {})


def forget_the_end(patch):
    append = Disk.append
    patch.setattr(Disk, "append", lambda disk, items: items == [Settled()] or append(disk, items))


def add_to_whatever_file_is_there(patch):
    patch.setattr(Disk, "stamp", lambda disk: (0, len(disk.whole)))


@pytest.mark.parametrize(
    ("plant", "complaint"),
    [
        (wait_for_whoever_moves_next, "wait for each other|cannot come"),
        (forget_the_end, "unfinished again"),
        (add_to_whatever_file_is_there, "BadFileError|disk differs"),
    ],
)
def test_it_catches_a_false_wait_a_lost_end_and_a_harmed_record(plant, complaint, monkeypatch):
    plant(monkeypatch)
    with pytest.raises(AssertionError, match=complaint):
        for seed in range(200):
            simulate(seed)
