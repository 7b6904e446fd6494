"""Files that vanish, players who drop at the worst moment, and ends that someone missed."""

import asyncio
import shutil
from dataclasses import replace

import pytest

from anthill import advise
from anthill.actions import Concede, Discard
from net.errors import SeatTakenError
from net.session import Home, TableConfig, open_replay
from tests.support.friends import (
    SHORT_GAME,
    resume,
    start_game,
    until_failure,
    until_game,
    until_over,
)
from tui.text import status


@pytest.mark.parametrize("harm", ["older copy", "deleted"])
async def test_a_game_outlives_its_files(player, tmp_path, harm):
    ann = player("ann")
    table = await ann.play(TableConfig(extras=SHORT_GAME, first="ann"))
    record = table.status.record_path
    older = record.read_bytes()
    table.play(Discard())
    if harm == "deleted":
        record.parent.rename(tmp_path / "bin")
    else:
        record.write_bytes(older)

    ann.autoplay.level = "normal"
    table.restart_decision()
    await until_over(table)
    assert open_replay(record).history.ending
    assert (record.parent / "key").exists()


async def test_a_vote_that_was_cut_short_names_the_voter_who_is_missing(player):
    ann, bob, cy = await start_game(player("ann"), player("bob"), player("cy"), first="cy")
    await cy.close()
    await until_game(ann, lambda game: game.may_vote)
    ann.vote_for_stand_in()
    await bob.close()

    cy = await resume(player("cy"), near=ann)
    while True:
        await until_game(cy, lambda game: game.deciding is not None or game.stuck)
        if cy.game.deciding is None:
            break
        cy.play(advise(cy.game.views[2]))
    for table in (ann, cy):
        await until_game(
            table, lambda game: "bob dropped out during a vote" in status.describe_wait(game)
        )

    await resume(player("bob"), near=ann)
    await until_game(ann, lambda game: game.history.length and not game.stuck)


async def test_a_game_that_has_ended_stays_ended_and_reaches_whoever_missed_it(player):
    ann_launcher = player("ann", level="normal", patience=0)
    cy_launcher = player("cy", level="normal", patience=0)
    ann, bob, cy = await start_game(ann_launcher, player("bob"), cy_launcher, first="bob")
    await bob.close()
    await until_over(ann, cy)
    assert "bob missed the end" in status.missed_the_end(ann.game)
    assert "bob may not have seen the end" in status.farewell_message(ann.status)
    await asyncio.gather(ann.close(), cy.close())

    ann = await resume(ann_launcher)
    assert ann.game.over
    assert not ann_launcher.home.seats()
    await ann.close()

    bob = await resume(player("bob", level="normal"))
    await until_game(bob, lambda game: "Waiting for ann or cy" in status.describe_wait(game))
    assert bob.game.stuck
    await resume(ann_launcher, near=bob)
    await until_over(bob)


async def test_a_game_is_offered_again_while_a_rival_lacks_its_end(player):
    ann = player("ann")
    bob = player("bob")
    host, guest = await start_game(ann, bob)
    await guest.close()
    host.play(Concede())
    assert host.game.over
    assert not host.runtime.folder.done
    await host.close()

    await until_over(await resume(ann), await resume(bob))
    assert ann.home.seats() == []
    assert bob.home.seats() == []


async def test_a_home_that_was_copied_says_so_where_the_seat_is_lost(player, tmp_path):
    bob = player("bob")
    host, guest = await start_game(player("ann"), bob)
    copied_home = Home(shutil.copytree(bob.home.data, tmp_path / "copy"))
    elsewhere = await resume(replace(bob, home=copied_home), near=host)
    with pytest.raises(SeatTakenError, match="in use on another machine"):
        await until_failure(guest)
    await guest.close()
    await until_game(elsewhere, lambda game: game.in_sync == 2)
