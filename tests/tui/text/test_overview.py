"""What a player is told while others play."""

import pytest

from anthill import Game, Options
from tui.text import overview

GAME = overview.GameInfo("k3x9pq", ("ann", "bob"), ("", ""), rules=None, shared_keyboard=False)


def waiting_view(round_, first):
    """Return seat 0's view during seat 1's turn, in a game of three rounds."""
    view = Game(2, Options(rounds=3), seed=1, first=first).view(0)
    return view._replace(round=round_, turn=1)


def test_no_outlook_is_given_after_the_players_last_turn():
    assert overview.describe_outlook(waiting_view(3, first=0)) == "You have had your last turn."


def test_a_hint_promises_no_cards_after_the_players_last_turn():
    assert "draw" not in overview.hint_while_waiting(GAME, waiting_view(3, first=0))


@pytest.mark.parametrize(("round_", "first"), [(2, 0), (3, 1)])
def test_a_player_with_a_turn_to_come_is_told_of_it(round_, first):
    view = waiting_view(round_, first)
    assert "for a meld" in overview.describe_outlook(view)
    assert "You will draw 3 cards" in overview.hint_while_waiting(GAME, view)
