"""What a member is shown and offered on a visit to a club."""

from types import SimpleNamespace

import pytest

from anthill.bots.proposals import propose
from net.club import GameState
from net.errors import RefusedError, TableError
from net.session import TableConfig
from tests.support.live_club import live_club
from tui.flows.audience import SCRIPT
from tui.flows.club.hall_model import HallModel
from tui.flows.game.leaving import what_may_follow
from tui.flows.game.log_builder import LogBuilder
from tui.flows.game.view_model import AfterTable
from tui.flows.lobby import joining
from tui.flows.permissions import Permissions
from tui.flows.settings_form import SettingsForm
from tui.screen.widgets.game_log import game_rows
from tui.settings import Settings


@pytest.fixture
async def live(tmp_path):
    async with live_club(tmp_path / "club") as opened:
        yield opened


async def slow_game(one, other):
    """Begin a game from a challenge. Return its id, and its members in the order that they move."""
    await one.challenge([other.name], "blitz", 3)
    game = one.referee.challenges[-1].game
    await other.accept_challenge(game)
    await one.referee.sync()
    if other.referee.my_game(game).state is GameState.YOUR_MOVE:
        return game, other, one
    return game, one, other


async def open_table(live, member, game):
    table = await member.open_game(member.referee.my_game(game))
    live.stack.push_async_callback(table.close)
    return table


def play_turn(table):
    while table.game.deciding is not None:
        table.play(propose(table.game.views[table.game.deciding]))


async def visit(live, member, game):
    table = await open_table(live, member, game)
    play_turn(table)
    await table.close()
    await member.referee.sync()


async def test_the_rivals_turn_stands_under_since_your_last_move(live):
    game, first, second = await slow_game(await live.connect("ann"), await live.connect("bob"))
    await visit(live, first, game)
    await visit(live, second, game)
    table = await open_table(live, first, game)
    log = LogBuilder(table, table.game.my_seats[0], on_screen=False, coached=False)
    heading, *news = log.introduction.missed
    assert heading == "Since your last move"
    assert news[0] == f"Round 1: {second.name}"
    assert f"Round 2: {first.name}" in news


async def test_on_the_screen_too_the_heading_is_above_the_rivals_turn(live):
    game, first, second = await slow_game(await live.connect("ann"), await live.connect("bob"))
    await visit(live, first, game)
    await visit(live, second, game)
    table = await open_table(live, first, game)
    log = LogBuilder(table, table.game.my_seats[0], on_screen=True, coached=False).log
    shown = "\n".join(row.plain for row in game_rows(log, (), 0, width=60, height=40))
    assert second.name in shown.partition("Since your last move")[2]


async def test_a_member_whose_rival_conceded_meanwhile_is_told_how_the_game_ended(live):
    game, first, second = await slow_game(await live.connect("ann"), await live.connect("bob"))
    await visit(live, first, game)
    await visit(live, second, game)
    await second.resign(game)
    await first.referee.sync()
    table = await open_table(live, first, game)
    log = LogBuilder(table, table.game.my_seats[0], on_screen=False, coached=False)
    missed = log.introduction.missed
    assert missed[:2] == ["Since your last move", f"Round 1: {second.name}"]
    assert f"{first.name} wins" in missed[-1]


async def test_the_next_game_is_offered_once_this_turn_is_played(live):
    ann = await live.connect("ann")
    games = []
    for name in ("bob", "cy"):
        game, first, _ = await slow_game(ann, await live.connect(name))
        if first is not ann:
            await visit(live, first, game)
        games.append(game)
    await ann.referee.sync()
    table = await open_table(live, ann, games[0])
    assert AfterTable.NEXT_GAME not in what_may_follow(table, Permissions(club=ann), False)
    play_turn(table)
    assert AfterTable.NEXT_GAME in what_may_follow(table, Permissions(club=ann), False)
    assert ann.next_move(other_than=games[0]).game == games[1]


async def test_the_replay_of_a_game_in_progress_shows_no_hand(live):
    game, first, _ = await slow_game(await live.connect("ann"), await live.connect("bob"))
    cy = await live.connect("cy")
    assert cy.replay_of(game).open_seats == []
    await first.resign(game)
    assert cy.replay_of(game).open_seats == [0, 1]


async def test_only_its_players_can_replay_a_game_that_had_a_password(live):
    ann = await live.connect("ann")
    bob = await live.connect("bob")
    ann.password = "sesame"
    bob.password = "sesame"
    table, _ = await live.start(ann, bob)
    cy = await live.connect("cy")
    assert bob.replay_of(table.status.game_id).history.names == ["ann", "bob"]
    with pytest.raises(RefusedError, match="has a password"):
        cy.replay_of(table.status.game_id)


async def test_what_needs_the_member_is_at_the_top_of_the_hall(live):
    ann = await live.connect("ann")
    bob = await live.connect("bob")
    await live.connect("cy")
    await ann.challenge(["cy"], "blitz", 3)
    await bob.challenge(["ann"], "blitz", 3)
    await ann.referee.sync()
    hall = HallModel(ann)
    with hall.following_referee():
        assert [entry.label for entry in hall.entries[:2]] == ["Answer", "Pending"]


async def test_the_setting_has_a_member_waited_for(live):
    ann = await live.connect("ann")
    frontend = SimpleNamespace(permissions=Permissions(club=ann), settings=Settings())
    await SettingsForm(frontend, ann).set("auto_answer", "off")
    assert not live.club.has_standing_orders(ann.member.number)


async def test_a_table_that_has_just_filled_gives_advice_that_a_member_can_follow(live):
    ann = await live.connect("ann")
    table = await ann.host(TableConfig("quick", players=2))
    live.stack.push_async_callback(table.close)
    await ann.referee.sync()
    bob = await live.connect("bob")
    listing = bob.referee.visitors[0].table.listing
    with table.edit_lobby() as lobby:
        lobby.add_bot("easy")
    frontend = SimpleNamespace(permissions=Permissions(club=bob), audience=SCRIPT)
    with pytest.raises(TableError, match="You can watch it from the hall"):
        await joining.join_listing(frontend, bob, listing, watch=False, name=None)


async def test_the_list_of_rivals_says_whom_a_member_has_played_this_month(live):
    ann = await live.connect("ann")
    finished, _, _ = await slow_game(ann, await live.connect("bob"))
    await ann.resign(finished)
    await slow_game(ann, await live.connect("cy"))
    await live.connect("di")
    histories = {each.name: each.history for each in HallModel(ann).candidates()}
    assert histories == {"bob": "played you this month", "cy": "playing you", "di": ""}
