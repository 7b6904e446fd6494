"""A concession out of turn, as the table, the log, a replay, a review and a copy meet it."""

import json

import pytest

from anthill import Ask, Options, advise
from anthill.chance import seed_from
from anthill.interventions import Forfeit
from net.errors import RefusedError
from net.session import AutoplayConfig, Home, Launcher, TableConfig
from net.session.history import open_replay
from tests.support.controller import game
from tui.flows.review.session import ReviewSession

NAMES = ("sam", "bob", "cy")
SAM = 0
BOB = 1


def launcher():
    return Launcher("sam", Home(), AutoplayConfig())


def play_until(table, ready):
    """Play every seat as advised, until the game ends or its state is ready."""
    record = table.runtime.peer.record
    while record.game.asked is not None and not ready(record.state):
        table.play(advise(record.game.view(record.game.asked)))


def sam_may_hatch(state):
    return state.round > 1 and state.turn == SAM and state.ask is Ask.NEST


@pytest.fixture
async def record_path():
    """A finished game at one keyboard, in which bob conceded while sam was asked to hatch."""
    config = TableConfig("blitz", Options(rounds=4), first="sam", seed=seed_from(3))
    table = await launcher().play(config, NAMES)
    play_until(table, sam_may_hatch)
    table.concede(BOB)
    play_until(table, lambda _: False)
    await table.close()
    return table.status.record_path


async def test_the_others_at_a_keyboard_play_on(record_path):
    history = open_replay(record_path).history
    assert history.actions.count(Forfeit(BOB)) == 1
    assert history.round == 4


async def test_a_replay_shows_the_colony_go(record_path, cli):
    lines = cli("replay", record_path, "--json").stdout.splitlines()
    phases = [line for line in map(json.loads, lines) if line["type"] == "phase"]
    assert BOB not in {square["owner"] for square in phases[-1]["squares"].values()}


async def test_a_review_names_it_and_does_not_judge_it_as_the_asked_players_move(record_path):
    replay = open_replay(record_path)._replace(own_seats=[SAM])
    review = ReviewSession(replay)
    list(review.analyse())
    assert "bob conceded" in " ".join(review.summary())
    assert replay.history.actions.index(Forfeit(BOB)) not in review.decisions


async def test_a_copy_made_after_it_keeps_the_colony_out(record_path):
    history = open_replay(record_path).history
    after = history.actions.index(Forfeit(BOB)) + 2
    copy = await launcher().fork(history, after, [SAM])
    await copy.close()
    assert open_replay(copy.status.record_path).history.actions[:after] == history.actions[:after]
    assert not copy.game.views[SAM].colonies[BOB].alive


async def test_the_log_and_the_recap_tell_the_player_who_was_deciding():
    async with game(names=NAMES, preset="blitz") as player:
        play_until(player.table, sam_may_hatch)
        await player.next_prompt()
        player.table.concede(BOB)
        await player.until(lambda: "bob concedes" in player.log, 30)
        assert "bob concedes" in player.log
        assert "bob conceded." in str(player.view_model.log.recap)


async def test_a_colony_concedes_only_once():
    async with game(names=NAMES) as player:
        player.table.concede(BOB)
        with pytest.raises(RefusedError, match="no colony"):
            player.table.concede(BOB)


async def test_a_game_against_bots_that_was_conceded_on_their_turn_is_not_offered_again():
    table = await launcher().play(TableConfig("quick", first="sam", bots=("easy", "easy")))
    play_until(table, lambda state: state.asked != SAM)
    table.concede(SAM)
    await table.close()
    assert table.game.history.actions[-1] == Forfeit(SAM)
    assert Home().seats() == []


async def test_taking_back_a_concession_brings_the_colony_back():
    table = await launcher().play(TableConfig("quick", first="sam", bots=("easy", "easy")))
    play_until(table, lambda state: state.asked != SAM)
    table.concede(SAM)
    table.take_back(lambda view, action: True)
    await table.close()
    assert table.game.views[SAM].colonies[SAM].alive
    assert table.runtime.peer.record.fallen_at == {}
