"""The tip to try `blitz`, which a player gets once."""

import pytest

from net.session import Home, TableConfig
from tests.support.saved_games import saved
from tui.flows.lobby.last_table import suggest_blitz_once


@pytest.fixture
async def lobby(friends):
    """A table that is in its lobby, with the `fair` preset."""
    return await friends.launcher("ann").host(TableConfig("fair"))


async def test_blitz_is_not_suggested_before_a_first_game(lobby):
    assert not Home().games.exists()
    assert suggest_blitz_once(Home(), lobby) == ""
    assert suggest_blitz_once(Home(), lobby) == ""


async def test_blitz_is_suggested_only_once_after_a_first_game(lobby):
    await saved()
    assert Home().games.exists()
    assert "try the blitz" in suggest_blitz_once(Home(), lobby)
    assert suggest_blitz_once(Home(), lobby) == ""
