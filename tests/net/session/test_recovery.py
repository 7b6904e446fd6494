"""Files that vanish, players who drop at the worst moment, and ends that someone missed."""

import asyncio
import shutil
from dataclasses import replace
from pathlib import Path
from unittest.mock import AsyncMock

import pytest

from anthill import Options, advise
from net.errors import SeatTakenError
from net.session import (
    AutoplayConfig,
    Home,
    LanConfig,
    Launcher,
    TableConfig,
    ask_table,
    open_replay,
)
from tui.flows.audience import PERSON
from tui.flows.frontend import Frontend
from tui.flows.lobby import joining
from tui.text import status

NAMES = ("ann", "bob", "cy")


@pytest.fixture
async def friends(tmp_path):
    tables, lan = [], LanConfig("127.0.0.1", 0)
    yield [
        Launcher(name, Home(tmp_path / name), AutoplayConfig(), lan, opened=tables.append)
        for name in NAMES
    ]
    for table in tables:
        await table.close()


async def comes(table, ready):
    assert await table.until(lambda: table.status.game and ready(table.status.game), 30)


async def seat(friends, first="ann", rounds=1):
    host = await friends[0].host(
        TableConfig(extras=Options(rounds=rounds, grace=True), first=first)
    )
    listing, tables = await ask_table(host.status.network.listening[0], "127.0.0.1"), [host]
    for friend in friends[1:]:
        tables.append(await friend.join(listing))
        await host.until(lambda: len(host.status.lobby.seats) == len(tables))
    host.start()
    for table in tables:
        await comes(table, lambda game: game.in_sync == len(tables))
    return tables


async def resume(friend, at=None):
    lead = at and at.status.network.listening[0]
    return await friend.resume(friend.home.seats("*")[0].folder, lead)


def autoplay(*friends):
    for friend in friends:
        friend.autoplay.level, friend.autoplay.patience = "normal", 0


@pytest.mark.parametrize("harm", ["older copy", "deleted"])
def test_a_game_outlives_its_files(anthill, harm):
    game = anthill.robot("play", "--rounds", 30, "--grace", "--seed", 1, "--pace", 0.02)
    record = Path(game.line("started")["record"])
    older = record.read_bytes()
    game.line("phase", round=3)
    if harm == "deleted":
        record.parent.rename(anthill.folder / "bin")
    else:
        record.write_bytes(older)
    assert game.exit_code() == 0 and open_replay(record).history.ending
    assert (record.parent / "key").exists()


async def test_a_vote_that_was_cut_short_names_the_voter_who_is_missing(friends):
    ann, bob, cy = await seat(friends, first="cy", rounds=5)
    await cy.close()
    await comes(ann, lambda game: game.may_vote)
    ann.vote_for_stand_in()
    await bob.close()
    cy = await resume(friends[2], ann)
    while await comes(cy, lambda game: game.deciding is not None or game.stuck) or (
        cy.status.game.deciding is not None
    ):
        cy.play(advise(cy.status.game.views[2]))
    for table in (ann, cy):
        await comes(table, lambda game: "Waiting for bob, who dropped" in status.waiting(game))
    await resume(friends[1], ann)
    await comes(ann, lambda game: game.history.length and not game.stuck)


async def test_a_game_that_has_ended_stays_ended_and_reaches_whoever_missed_it(friends):
    ann, bob, cy = await seat(friends, first="bob")
    await bob.close()
    autoplay(friends[0], friends[2])
    for table in (ann, cy):
        await comes(table, lambda game: game.over)
    assert "bob missed the end" in status.missed_the_end(ann.status.game)
    assert "bob may not have seen the end" in status.farewell(ann.status)
    await asyncio.gather(ann.close(), cy.close())

    ann = await resume(friends[0])
    assert ann.status.game.over and not friends[0].home.seats()
    await ann.close()
    autoplay(friends[1])
    friends[1].autoplay.patience = None
    bob = await resume(friends[1])
    await comes(bob, lambda game: game.stuck and "Waiting for ann or cy" in status.waiting(game))
    await resume(friends[0], bob)
    await comes(bob, lambda game: game.over)


async def test_an_offer_of_a_rematch_is_withdrawn_with_its_lobby(friends, monkeypatch):
    autoplay(*friends)
    ann, bob = await seat(friends[:2])
    await comes(ann, lambda game: game.over)
    lobby = await friends[0].rematch(ann)
    await comes(bob, lambda game: game.rematch_host == "ann")
    await lobby.close()
    monkeypatch.setattr("net.session.runtime._OPENING_SECONDS", 600)
    for _ in range(5):  # however often it is called, a lobby has its time to open
        await bob.runtime.rematches.call_each(bob.runtime.peer)
    assert bob.runtime.rematches.open_in(bob.runtime.peer)
    monkeypatch.setattr("net.session.runtime._OPENING_SECONDS", 0)
    await comes(bob, lambda game: not game.rematch_host)
    assert (await friends[1].rematch(bob)).status.lobby.hosting


async def test_at_a_locked_table_a_rematch_gives_a_seat_or_asks(friends):
    autoplay(*friends)
    for friend in friends:
        friend.password = "sesame"
    ann, bob = await seat(friends[:2])
    watcher = await friends[2].join(await ask_table(ann.status.network.listening[0], None), True)
    for table in (ann, bob, watcher):
        await comes(table, lambda game: game.over)
    await bob.close()
    friends[1].password = friends[2].password = ""
    bob = await resume(friends[1], ann)
    await comes(bob, lambda game: game.in_sync == 2)
    await friends[0].rematch(ann)
    person = AsyncMock(Frontend, audience=PERSON, **{"text.return_value": "sesame"})
    for friend, table, questions in ((friends[1], bob, 0), (friends[2], watcher, 1)):
        await comes(table, lambda game: game.rematch_host)
        table = await joining.enter(person, friend, await friend.rematch(table))
        assert table.status.lobby.rules and person.text.call_count == questions


async def test_a_home_that_was_copied_says_so_where_the_seat_is_lost(friends, tmp_path):
    ann, bob = await seat(friends[:2])
    copied = replace(friends[1], home=Home(shutil.copytree(tmp_path / "bob", tmp_path / "copy")))
    elsewhere = await resume(copied, ann)
    with pytest.raises(SeatTakenError, match="in use on another machine"):
        await bob.until(lambda: False, 30)
    await bob.close()
    await comes(elsewhere, lambda game: game.in_sync == 2)
