"""Rematches: who hosts them, whose seats are kept, and offers that lapse."""

import asyncio
import math
from unittest.mock import AsyncMock

import pytest

from anthill.chance import seed_from
from net.errors import RefusedError, TableError
from tests.support.friends import (
    join,
    resume,
    start_game,
    until_admitted,
    until_failure,
    until_game,
    until_over,
    wait_until,
)
from tui.flows.audience import PERSON
from tui.flows.frontend import Frontend
from tui.flows.lobby import joining


@pytest.fixture
def ann(player):
    return player("ann")


@pytest.fixture
def bob(player):
    return player("bob")


async def finished_game(*launchers, **config):
    """Return the tables of a game that the host has conceded."""
    tables = await start_game(*launchers, **config)
    tables[0].concede(0)
    await until_over(*tables)
    return tables


async def test_a_rematch_keeps_the_table_together(player):
    ann = player("ann", level="easy")
    bob = player("bob", level="easy")
    host, guest = await start_game(ann, bob, bots=("easy",), seed=seed_from(1))
    await until_over(host, guest)
    lobby = await bob.rematch(guest)
    await wait_until(host, lambda: not host.runtime.peer.presence.neighbours)
    await ann.rematch(host)
    await wait_until(lobby, lambda: not any(seat.absent for seat in lobby.status.lobby.seats))
    assert [seat.name for seat in lobby.status.lobby.seats] == ["ann", "Formica", "bob"]
    assert sorted(wins for _, wins in lobby.status.wins) == [0, 0, 1]


async def test_a_rematch_keeps_a_seat_for_its_player_alone(player, ann, bob):
    host, guest = await finished_game(ann, bob)
    await guest.close()
    lobby = await ann.rematch(host)
    with pytest.raises(RefusedError, match="bob has not come yet"):
        lobby.start()
    stranger = await join(player("eve"), lobby)
    with pytest.raises(TableError, match="full"):
        await until_failure(stranger)

    returned = await join(player("BOB"), lobby)
    await until_admitted(returned)
    lobby.start()
    await wait_until(returned, lambda: returned.status.game)
    assert returned.game.my_seats == (1,)
    assert returned.status.wins == lobby.status.wins
    assert returned.status.wins == (("ann", 0), ("bob", 1))


async def test_one_who_conceded_out_of_turn_can_join_the_rematch(ann, bob):
    host, guest = await start_game(ann, bob)
    guest.concede(1)
    await until_over(host, guest)
    await ann.rematch(host)
    await until_game(guest, lambda game: game.rematch_host)
    await until_admitted(await bob.rematch(guest))


async def test_two_who_ask_for_a_rematch_at_once_meet_in_one_lobby(ann, bob):
    host, guest = await finished_game(ann, bob)
    _, lobby = await asyncio.gather(ann.rematch(host), bob.rematch(guest))
    await until_admitted(lobby)
    assert [seat.name for seat in lobby.status.lobby.seats] == ["ann", "bob"]


async def test_a_rematch_is_pinned_to_the_last_games_key(ann, bob):
    host, guest = await finished_game(ann, bob)
    await ann.rematch(host)
    await until_game(guest, lambda game: game.rematch_host)
    lobby = await bob.rematch(guest)
    assert lobby.runtime.node.stage.known_host == host.runtime.node.key.public


async def test_an_offer_of_a_rematch_is_withdrawn_with_its_lobby(ann, bob, monkeypatch):
    monkeypatch.setattr("net.session.rematches._MAX_OPENING_SECONDS", math.inf)
    host, guest = await finished_game(ann, bob)
    lobby = await ann.rematch(host)
    await until_game(guest, lambda game: game.rematch_host == "ann")
    await lobby.close()
    offers = guest.runtime.rematches
    for _ in range(5):  # however often it is polled, a lobby has its time to open
        await offers.poll(guest.runtime.peer)
    assert offers.current(guest.runtime.peer)

    monkeypatch.setattr("net.session.rematches._MAX_OPENING_SECONDS", 0)
    await until_game(guest, lambda game: not game.rematch_host)
    own_lobby = await bob.rematch(guest)
    assert own_lobby.status.lobby.hosting


async def count_password_questions(launcher, table):
    """Accept the offer of a rematch, and return how often the player was asked for the password."""
    person = AsyncMock(Frontend, audience=PERSON)
    person.text.return_value = "sesame"
    await until_game(table, lambda game: game.rematch_host)
    lobby = await joining.enter(person, launcher, await launcher.rematch(table))
    assert lobby.status.lobby.rules
    return person.text.call_count


async def test_a_locked_rematch_asks_a_watcher_for_the_password_but_not_a_player(
    player, monkeypatch
):
    monkeypatch.setattr("net.limits.GUESS_SECONDS", 0)
    ann = player("ann", password="sesame")
    host, guest = await finished_game(ann, player("bob", password="sesame"))
    watcher = await join(player("cy", password="sesame"), host, watch=True)
    await until_over(watcher)
    await guest.close()
    guest = await resume(player("bob"), near=host)
    await until_game(guest, lambda game: game.in_sync == 2)

    await ann.rematch(host)
    assert await count_password_questions(player("bob"), guest) == 0
    assert await count_password_questions(player("cy"), watcher) == 1
