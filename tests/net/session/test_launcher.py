"""Opening tables: hosting, playing locally, resuming and copying."""

import asyncio
import socket

import pytest

from anthill.actions import Discard, Offer
from net.errors import SeatTakenError, TableError
from net.session import Browser, TableConfig, UnknownFirstPlayerError
from tests.support.friends import (
    LOOPBACK,
    SHORT_GAME,
    join,
    resume,
    start_game,
    until_admitted,
    until_failure,
    until_game,
    until_over,
    wait_until,
)


async def test_several_tables_on_one_machine_are_all_listed_and_a_closed_one_is_not(
    player, monkeypatch
):
    monkeypatch.setattr("net.lan.browser._POLL_INTERVAL_SECONDS", 0.1)
    name = "[b]é.x"
    first = await player(name, port=None).host(TableConfig())
    second = await player(name, port=None).host(TableConfig())
    games = [first.status.game_id, second.status.game_id]
    assert first.status.network.port != second.status.network.port
    async with Browser(LOOPBACK) as browser:

        def hosts_by_game():
            return {info.game: info.host for info, _ in browser.tables if info.game in games}

        await wait_until(browser, lambda: hosts_by_game() == dict.fromkeys(games, name))
        await first.runtime.transport.close()  # as if killed: no goodbye by mDNS
        await wait_until(browser, lambda: list(hosts_by_game()) == [second.status.game_id])


async def test_a_port_that_was_asked_for_and_is_taken_says_so(player):
    with socket.create_server((LOOPBACK, 0)) as taken, pytest.raises(TableError, match="in use"):
        await player("ann", port=taken.getsockname()[1]).host(TableConfig())


async def test_a_first_player_who_is_not_at_the_table_is_refused_with_the_names(player):
    with pytest.raises(UnknownFirstPlayerError) as raised:
        await player("ann").play(TableConfig(first="zed"), names=["ann", "bob"])
    assert raised.value.names == ["ann", "bob"]


async def test_guests_are_told_when_the_host_closes_the_lobby(player):
    host = await player("ann").host(TableConfig())
    guest = await join(player("bob"), host)
    await until_admitted(guest)
    await host.close()
    with pytest.raises(TableError, match="closed the table"):
        await until_failure(guest)


async def test_a_local_game_opens_no_socket_and_resumes(player, monkeypatch):
    monkeypatch.setattr(socket, "socket", None)
    ann = player("ann")
    table = await ann.play(TableConfig(extras=SHORT_GAME, first="ann"))
    table.play(Discard())
    await table.close()
    (saved,) = ann.home.seats()
    await until_over(await player("ann", level="easy").resume(saved.folder))
    assert ann.home.seats() == []


async def test_a_local_game_that_was_conceded_is_not_offered_again(player):
    ann = player("ann")
    table = await ann.play(TableConfig(first="ann", bots=("easy", "easy")))
    table.concede(0)
    await table.close()
    assert not table.game.over
    assert ann.home.seats() == []


async def test_the_new_process_takes_the_seat_and_the_old_one_stops(player):
    host, old = await start_game(player("ann", level="easy"), player("bob"))
    await until_game(old, lambda game: game.deciding is not None)
    new = await resume(player("bob", level="easy"))
    with pytest.raises(SeatTakenError):
        await until_failure(old)
    await old.close()
    await until_over(host, new)


async def test_a_seat_is_taken_back_in_the_middle_of_a_trade(player):
    host, guest = await start_game(player("ann"), player("bob"))
    offer = Offer(1, host.game.views[0].hand[:1])
    await guest.close()
    host.play(offer)
    resumed = await resume(player("bob"))
    await until_game(resumed, lambda game: game.deciding == 1)
    assert resumed.game.views[1].offer == offer


async def test_a_copy_goes_on_against_bots_and_the_original_still_resumes(player):
    ann = player("ann")
    bob = player("bob")
    host, guest = await start_game(ann, bob)
    host.play(Discard())
    await host.wait_until_delivered()
    await asyncio.gather(host.close(), guest.close())

    ann.autoplay.level = "normal"
    bob.autoplay.level = "normal"
    copy = await bob.copy(guest)
    await until_over(copy)
    assert copy.game.id != guest.game.id
    original_phases = guest.game.history.phases()
    assert copy.game.history.phases()[: len(original_phases)] == original_phases

    guest = await bob.resume(guest.runtime.folder)
    host = await ann.resume(host.runtime.folder)
    await until_over(host, guest)
