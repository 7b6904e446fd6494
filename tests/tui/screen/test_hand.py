"""The hand, drawn as a row for each kind of card."""

import pytest

from tests.support.arranged_game import Table
from tui.screen.widgets.hand import Holding, _list_by_kind


@pytest.mark.parametrize("forage_cards", range(1, 7))
def test_the_tokens_being_spent_show_however_long_the_row(forage_cards):
    hand = ",".join(f"forage {level}" for level in range(1, forage_cards + 1))
    table = Table(hands=[hand, ""])
    table.state.colonies[0].tokens = (4, 0, 0)
    rows = _list_by_kind(Holding(table.game.view(0), spent=(3, 0, 0)), width=41)
    assert "spending 3" in rows.plain
