import pytest

from tests.net.club.model import run_seed


@pytest.mark.parametrize("seed", range(3))
def test_a_random_history_keeps_the_clubs_promises(seed):
    counts = run_seed(seed)
    assert counts["ended in a copy"]
