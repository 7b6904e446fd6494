"""A short run of the club's soak."""

from tests.tools.soak import FAULTS, Soak


def test_a_club_and_its_backups_keep_every_game_through_each_kind_of_fault(anthill, needs):
    needs("ssh")
    soak = Soak(anthill, seed=1, faults=len(FAULTS), copies=3, max_moves=20)
    soak.run(reopened=1)
    assert [soak.counts[fault] for fault in FAULTS] == [1] * len(FAULTS)
