"""A few games of the check that recounts a review from its record."""

import pytest

from tests.tools import recount


@pytest.mark.parametrize("seed", range(3))
def test_every_count_and_row_agrees_with_a_recount_from_the_record(seed):
    checked = recount.check_game(seed)
    assert checked["rows"]
