"""Deleting an unfinished network game concedes it first, or says that nobody can be told."""

import asyncio
from functools import partial
from unittest.mock import AsyncMock, Mock

import pytest

from net.errors import TableError
from net.session import SeatControl
from tests.support.friends import until_game
from tests.support.screen import screen
from tui.flows.audience import PERSON
from tui.flows.frontend import Frontend
from tui.flows.saved_games.deleting import delete_game
from tui.flows.saved_games.game_list import GameList
from tui.flows.saved_games.my_games import run_my_games

NOT_TOLD = "bob cannot be told"
KEEP = 0
DELETE = 1


async def delete_with_yes(cli, table):
    """Run `games delete --yes` as ann, while the other tables go on running."""
    command = ("games", "delete", table.status.game_id, "--yes")
    return await asyncio.to_thread(cli, *command, home="ann")


async def delete_answering(friends, choose):
    """Delete ann's game, with this function to answer each question."""
    launcher = friends.launcher("ann")
    saved_games = GameList(launcher.home, None).saved_games
    (game,) = saved_games.read_uncached()
    frontend = AsyncMock(Frontend, audience=PERSON, choose=choose)
    await delete_game(frontend, launcher, saved_games, game, ask=True)


@pytest.fixture
async def alone(friends, monkeypatch):
    """ann's closed table, in a game from which bob has gone too, so that no search can find him."""
    monkeypatch.setattr("net.session.withdrawal._MAX_SEARCH_SECONDS", 0)
    ann, bob = await friends.seat("ann", "bob")
    await bob.close()
    await ann.close()
    return ann


@pytest.mark.parametrize("first", ["ann", "bob"])
async def test_a_rival_at_the_table_wins(cli, friends, first):
    ann, bob = await friends.seat("ann", "bob", first=first)
    await friends.step_out(ann)
    done = await delete_with_yes(cli, ann)
    assert "You conceded" in done.stdout
    assert not ann.status.record_path.exists()
    await until_game(bob, lambda game: game.over)
    assert bob.game.history.ending.winners == (1,)


async def test_two_rivals_play_on_without_the_seat(friends):
    ann, bob, _ = await friends.seat("ann", "bob", "cy")
    await friends.step_out(ann)
    choose = AsyncMock(return_value=DELETE)
    await delete_answering(friends, choose)
    question, _ = choose.call_args_list[0].args
    assert "You concede, and bob and cy will be told" in question
    await until_game(bob, lambda game: game.players == 2 and game.deciding is not None)


async def test_the_confirmation_says_that_nobody_can_be_told(friends, alone):
    before = alone.status.record_path.read_bytes()
    choose = AsyncMock(return_value=KEEP)
    await delete_answering(friends, choose)
    question, _ = choose.call_args.args
    assert NOT_TOLD in question
    assert alone.status.record_path.read_bytes() == before


async def test_with_yes_the_output_says_that_nobody_was_told(cli, alone):
    done = await delete_with_yes(cli, alone)
    assert "bob could not be told" in done.stdout
    assert not alone.status.record_path.exists()


@pytest.mark.parametrize("damaged", ["key", "record"])
async def test_a_damaged_seat_is_deleted(cli, alone, damaged):
    record = alone.status.record_path
    file = record.with_name("key") if damaged == "key" else record
    file.write_bytes(b"junk")
    done = await delete_with_yes(cli, alone)
    assert "could not be told" in done.stdout
    assert not record.parent.exists()


@pytest.mark.parametrize(
    ("variable", "address"), [(None, "127.0.0.1"), ("127.0.0.2", "127.0.0.2")], ids=["saved", "set"]
)
async def test_the_seat_opens_on_its_own_address_or_anthill_binds(
    cli, alone, monkeypatch, variable, address
):
    listen = Mock(side_effect=TableError("No socket is opened."))
    monkeypatch.setattr("net.lan.tcp.listening_socket", listen)
    monkeypatch.delenv("ANTHILL_BIND")
    if variable:
        monkeypatch.setenv("ANTHILL_BIND", variable)
    await delete_with_yes(cli, alone)
    assert {call.args[0] for call in listen.call_args_list} == {address}


async def test_no_timer_runs_while_the_player_is_asked(friends):
    ann, _ = await friends.seat("ann", "bob", timer=600)
    await friends.step_out(ann)
    timers = []

    async def decline(*_):
        timers.append(friends.last_opened.game.seconds_left)
        return KEEP

    await delete_answering(friends, decline)
    assert timers == [None]


async def test_keeping_the_game_leaves_a_stand_in_playing(friends):
    ann, bob, cy = await friends.seat("ann", "bob", "cy")
    await friends.step_out(ann)
    for voter in (bob, cy):
        await until_game(voter, lambda game: game.may_vote)
        voter.vote_for_stand_in()
    await until_game(bob, lambda game: game.deciding is not None)
    await delete_answering(friends, AsyncMock(return_value=KEEP))
    await until_game(bob, lambda game: 0 in game.away_seats)
    assert bob.game.seat_controls[0] is SeatControl.STAND_IN


async def test_the_player_is_asked_again_if_the_rival_goes_meanwhile(friends):
    ann, bob = await friends.seat("ann", "bob")
    await friends.step_out(ann)
    questions = []

    async def agree_only_once(question, _):
        questions.append(question)
        await bob.close()
        await until_game(friends.last_opened, lambda game: game.alone)
        return DELETE if len(questions) == 1 else KEEP

    await delete_answering(friends, agree_only_once)
    assert [NOT_TOLD in question for question in questions] == [False, True]
    assert ann.status.record_path.exists()


async def test_my_games_concedes_too(friends):
    ann, bob = await friends.seat("ann", "bob")
    await friends.step_out(ann)
    async with screen(flow=partial(run_my_games, launcher=friends.launcher("ann"))) as seen:
        await seen.see("ann +bob")
        await seen.press("enter")
        await seen.pick("Delete")
        await seen.see("You concede")
        await seen.pick("Yes, delete it")
        await seen.until(lambda: not ann.status.record_path.exists())
    await until_game(bob, lambda game: game.over)
