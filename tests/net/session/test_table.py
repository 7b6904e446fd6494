"""Conceding and watching, at running tables on real sockets and files."""

import asyncio
import math
import socket

import pytest

from anthill import Options
from anthill.actions import Concede
from anthill.interventions import Forfeit
from net.errors import RefusedError
from net.session import TableConfig
from tests.support.friends import (
    MAX_WAIT_SECONDS,
    join,
    start_game,
    until_admitted,
    until_game,
    until_over,
    wait_until,
)
from tests.support.playing import peaceful


async def test_conceding_out_of_turn_ends_a_game_of_two_at_once(player):
    host, guest = await start_game(player("ann"), player("bob"))
    guest.concede(1)
    await until_over(host, guest)
    assert host.game.history.actions == [Forfeit(1)]
    assert guest.runtime.folder.done


async def test_one_of_two_at_a_keyboard_cannot_concede_for_both(player):
    host = await player("ann").host(TableConfig(first="bob"))
    with host.edit_lobby() as lobby:
        lobby.add_person()
    await until_admitted(await join(player("bob"), host))
    host.start()
    await wait_until(host, lambda: host.status.game)
    with pytest.raises(RefusedError, match="shared keyboard"):
        host.concede(0)


async def test_a_player_who_is_out_stays_to_watch(player):
    bob = player("bob", level="easy")
    cy = player("cy", level="easy")
    host, *guests = await start_game(player("ann"), bob, cy, bots=("easy",))
    host.concede(0)
    await until_over(host, *guests)
    assert not host.game.seated


async def connect_with_a_tiny_buffer(protocol_factory, address, bind):
    """Stand in for `tcp.connect`. A receive buffer stays small only if it is set beforehand."""
    loop = asyncio.get_running_loop()
    caller = socket.socket()
    caller.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1)
    caller.connect((address.host, address.port))
    await loop.create_connection(protocol_factory, sock=caller)


async def play_peacefully(host, guest):
    """Play a game of two to its end."""
    while not host.game.last_move_played:
        mover = (host, guest)[host.runtime.peer.record.state.asked]
        await until_game(mover, lambda game: game.deciding is not None)
        mover.play(peaceful(mover.game.views[mover.game.deciding]))
        await until_game(host, lambda game: game.history.length >= guest.game.history.length)


async def test_a_watcher_who_stops_reading_costs_little_and_stalls_nobody(player, monkeypatch):
    monkeypatch.setattr("net.limits.SILENCE_SECONDS", math.inf)  # or that would end it first
    long_game = Options(rounds=20, grace=True)
    host, guest = await start_game(player("ann"), player("bob"), extras=long_game)
    monkeypatch.setattr("net.lan.tcp.connect", connect_with_a_tiny_buffer)
    watcher = await join(player("wes"), host, watch=True)
    await wait_until(watcher, lambda: watcher.status.game)
    watchers_key = watcher.runtime.node.key.public
    connections = host.runtime.transport.connections
    (to_watcher,) = [end for end in connections if end._link.key == watchers_key]
    to_watcher._socket.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 1)
    to_watcher._socket.set_write_buffer_limits(1024)
    for connection in watcher.runtime.transport.connections:
        connection._socket.pause_reading()

    await play_peacefully(host, guest)
    assert to_watcher._paused
    assert to_watcher._link.next_entry < host.game.history.length
    assert to_watcher._socket.get_write_buffer_size() < 4096
    assert not to_watcher._link.ending


async def test_the_end_is_not_delivered_until_a_slow_watcher_is_sent_it(player):
    host = await player("ann").host(TableConfig(first="ann", bots=("easy",)))
    watcher = await join(player("wes"), host, watch=True)
    await until_admitted(watcher)
    (connection,) = watcher.runtime.transport.connections
    connection._socket.pause_reading()
    host.start()
    host.play(Concede())
    assert host.game.over
    assert not await host.wait_until_delivered(0)

    connection._socket.resume_reading()
    assert await host.wait_until_delivered(MAX_WAIT_SECONDS)
    await host.close()
    await until_over(watcher)
