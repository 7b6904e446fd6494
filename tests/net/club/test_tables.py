"""Members' launchers and the referee's server together, over their real sockets."""

import pytest

from net.club import GameState
from net.errors import TableError
from tests.support.live_club import live_club
from tests.support.referee import DAY


@pytest.fixture
async def live(tmp_path):
    async with live_club(tmp_path / "club") as opened:
        yield opened


async def test_a_claim_stops_the_table_of_a_member_who_sits_there_and_never_moves(live):
    bob = await live.connect("bob")
    ann = await live.connect("ann")
    bobs_table, anns_table = await live.start(bob, ann)
    live.seconds += 7 * DAY
    await live.server.tick()
    assert await ann.referee.until(lambda: ann.referee.games[0].state is GameState.CLAIMABLE, 30)
    await ann.claim(anns_table.status.game_id)
    assert await anns_table.until(lambda: anns_table.game.over, 30)
    assert anns_table.game.history.ending.winners == (1,)
    with pytest.raises(TableError, match="Your time ran out"):
        await bobs_table.until(lambda: False, 30)


async def test_a_table_that_closes_leaves_its_game_in_the_hall(live):
    bob = await live.connect("bob")
    bobs_table, _ = await live.start(bob, await live.connect("ann"))
    await bobs_table.close()
    await bob.referee.sync()
    table = await bob.open_game(bob.referee.games[0])
    live.stack.push_async_callback(table.close)
    assert table.game.deciding == 0
