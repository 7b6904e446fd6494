"""Running tables, on real sockets and files."""

import asyncio
import math
import socket

import pytest

from anthill.actions import Call, Concede, Discard, Offer, Pass
from anthill.bots import LEVELS, Bot
from anthill.bots.proposals import propose
from anthill.chance import seed_from
from anthill.interventions import Forfeit
from anthill.options import Options
from net.errors import RefusedError, SeatTakenError, TableError
from net.lan.browser import Browser, ask_table
from net.protocol.wire.address import Address
from net.session.autoplay import AutoplayConfig
from net.session.launcher import Launcher, TableConfig
from net.session.runtime import LanConfig
from net.storage.home import Home
from net.storage.seat import SeatFolder
from tests.support.playing import peaceful

HERE = "127.0.0.1"
SHORT = Options(rounds=3, grace=True)


@pytest.fixture
async def player():
    tables = []

    def make(name, bind=HERE, port=0, **autoplay):
        return Launcher(
            name, Home(), AutoplayConfig(**autoplay), LanConfig(bind, port), opened=tables.append
        )

    yield make
    for table in tables:
        await table.close()


async def comes(table, ready):
    assert await table.until(ready, 40)


async def seat(host, *guests, **config):
    tables = [await host.host(TableConfig(**{"extras": SHORT, "first": host.name} | config))]
    for guest in guests:
        tables.append(
            await guest.join(await ask_table(tables[0].runtime.node.listening[0], guest.lan.bind))
        )
        await comes(tables[-1], lambda: tables[-1].status.lobby.rules)
    tables[0].start()
    for table in tables:
        await comes(table, lambda: table.runtime.peer)  # noqa: B023
    return tables


async def ended(*tables):
    for table in tables:
        await comes(table, lambda: table.status.game.over)  # noqa: B023
    return len({table.runtime.peer.record.heads[-1] for table in tables}) == 1


async def test_several_tables_on_one_machine_are_all_listed_and_a_closed_one_is_not(player):
    tables = [await player("[b]é.x", port=None).host(TableConfig()) for _ in range(2)]
    games = [table.status.game_id for table in tables]
    assert tables[0].runtime.transport.port != tables[1].runtime.transport.port
    async with Browser(HERE) as browser:

        def ours():
            return {t.info.game: t.info.host for t in browser.tables if t.info.game in games}

        await comes(browser, lambda: ours() == dict.fromkeys(games, "[b]é.x"))
        await tables[0].runtime.transport.close()  # as if killed: no goodbye by mDNS
        await comes(browser, lambda: list(ours()) == games[1:])


async def test_a_port_that_was_asked_for_and_is_taken_says_so(player):
    with socket.create_server((HERE, 0)) as taken, pytest.raises(TableError, match="in use"):
        await player("a", port=taken.getsockname()[1]).host(TableConfig())


async def test_a_failed_call_explains_itself():
    with socket.socket() as closed:
        closed.bind((HERE, 0))
        with pytest.raises(TableError, match="nothing listens there"):
            await ask_table(Address(*closed.getsockname()), HERE)
        closed.listen()
        with pytest.raises(TableError, match="firewall"):
            await ask_table(Address(*closed.getsockname()), HERE, 0.1)


async def test_the_new_process_takes_the_seat_and_the_old_one_stops(player):
    host, old = await seat(player("a", level="easy"), player("b"))
    await comes(old, lambda: old.status.game.deciding is not None)
    new = await player("b", level="easy").resume(SeatFolder(old.runtime.folder.path))
    with pytest.raises(SeatTakenError):
        await old.until(lambda: False, 20)
    await old.close()
    assert await ended(host, new)


async def test_patience_brings_a_stand_in(player):
    patient = {"level": "easy", "patience": 0}
    host, *others = await seat(player("a"), player("b", **patient), player("c", **patient))
    for table in others:
        await comes(table, lambda: len(table.runtime.peer.presence.neighbours) == 2)  # noqa: B023
    await host.close()
    assert await ended(*others) and others[0].runtime.peer.record.takeovers


async def test_a_copy_goes_on_against_bots_and_the_original_still_resumes(player):
    a, b = player("a"), player("b")
    host, guest = await seat(a, b)
    host.play(Discard())
    await host.delivered()
    await host.close()
    await guest.close()
    a.autoplay.level = b.autoplay.level = "normal"
    copy = await b.copy(guest)
    assert await ended(copy) and copy.runtime.peer.game != guest.runtime.peer.game
    before = guest.runtime.peer.record.phases
    assert copy.runtime.peer.record.phases[: len(before)] == before
    assert await ended(await b.resume(guest.runtime.folder), await a.resume(host.runtime.folder))


async def test_a_rematch_keeps_the_table_together(player):
    a, b = player("a", level="easy"), player("b", level="easy")
    host, guest = await seat(a, b, bots=("easy",))
    assert await ended(host, guest)
    again = await b.rematch(guest)
    await comes(host, lambda: not host.runtime.peer.presence.neighbours)
    await a.rematch(host)
    await comes(again, lambda: not any(seat.absent for seat in again.status.lobby.seats))
    assert again.runtime.node.stage.plan.names == ["a", "Formica", "b"]
    assert sorted(wins for _, wins in again.status.wins) == [0, 0, 1]


async def test_a_rematch_keeps_a_seat_for_its_player_alone(player):
    a = player("a", level="easy")
    host, guest = await seat(a, player("b", level="easy"))
    assert await ended(host, guest)
    await guest.close()
    again = await a.rematch(host)
    with pytest.raises(RefusedError, match="b has not come yet"):
        again.start()
    listing = await ask_table(again.status.network.listening[0], HERE)
    with pytest.raises(TableError, match="full"):
        await (await player("eve").join(listing)).until(lambda: False, 20)
    back = await player("B").join(listing)
    await comes(back, lambda: back.status.lobby.rules)
    again.start()
    await comes(back, lambda: back.status.game)
    assert back.status.game.my_seats == (1,) and back.status.wins == again.status.wins != ()


async def test_the_timer_takes_the_preselected_choice(player):
    config = {"extras": SHORT, "seed": seed_from(1)}
    timed = await player("a").play(TableConfig(timer=0.01, **config))
    bots = {**LEVELS, "enter": type("Enter", (Bot,), {"choose": staticmethod(propose)})}
    pressed = await player("a", level="enter", bots=bots).play(TableConfig(**config))
    await ended(timed, pressed)
    assert timed.runtime.peer.record.actions == pressed.runtime.peer.record.actions


async def test_conceding_out_of_turn_ends_a_game_of_two_at_once(player):
    host, guest = await seat(player("a"), player("b"))
    guest.concede(1)
    assert await ended(host, guest)
    assert host.game.history.actions == [Forfeit(1)]
    assert guest.runtime.folder.done


async def test_one_who_conceded_out_of_turn_can_join_the_rematch(player):
    a = player("a")
    b = player("b")
    host, guest = await seat(a, b)
    guest.concede(1)
    await ended(host, guest)
    await a.rematch(host)
    await comes(guest, lambda: guest.status.game.rematch_host)
    again = await b.rematch(guest)
    await comes(again, lambda: again.status.game or again.status.lobby.rules)


async def test_one_of_two_at_a_keyboard_cannot_concede_for_both(player):
    host = await player("a").host(TableConfig(first="b"))
    with host.arrange() as lobby:
        lobby.add_person()
    await player("b").join(await ask_table(host.runtime.node.listening[0], HERE))
    await comes(host, lambda: len(host.status.lobby.seats) == 3)
    host.start()
    await comes(host, lambda: host.status.game)
    with pytest.raises(RefusedError, match="shared keyboard"):
        host.concede(0)


async def test_a_player_who_is_out_stays_to_watch(player):
    robots = player("b", level="easy"), player("c", level="easy")
    host, *others = await seat(player("a"), *robots, bots=("easy",))
    host.concede(0)
    assert await ended(host, *others) and not host.runtime.peer.seated


async def test_a_bots_name_from_a_peer_is_never_imported(player, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "trap.py").write_text("open(__file__ + '.sprung', 'w')")
    host, guest = await seat(player("a"), player("b", level="easy"), bots=("trap:Bot",))
    host.hand_to_bot()
    assert await ended(guest) and not (tmp_path / "trap.py.sprung").exists()


async def test_a_thinking_bot_does_not_hold_up_the_loop(player):
    loop, thinking, may_answer = asyncio.get_running_loop(), asyncio.Event(), asyncio.Event()

    class Slow(Bot):
        def choose(self, view):
            loop.call_soon_threadsafe(thinking.set)
            asyncio.run_coroutine_threadsafe(may_answer.wait(), loop).result(20)
            return Concede()

    table = await player("a", level="slow", bots={"slow": Slow}).play(TableConfig(first="a"))
    await thinking.wait()
    may_answer.set()
    assert await ended(table)


async def test_a_local_game_opens_no_socket_and_resumes(player, monkeypatch):
    monkeypatch.setattr(socket, "socket", None)
    table = await player("a").play(TableConfig(extras=SHORT, first="a"))
    table.play(Discard())
    await table.close()
    (saved,) = Home().seats()
    assert await ended(await player("a", level="easy").resume(saved.folder))
    assert Home().seats() == []


async def test_guests_are_told_when_the_host_closes_the_lobby(player):
    host = await player("a").host(TableConfig())
    guest = await player("b").join(await ask_table(host.runtime.node.listening[0], HERE))
    await comes(guest, lambda: guest.status.lobby.rules)
    await host.close()
    with pytest.raises(TableError, match="closed the table"):
        await guest.until(lambda: False, 20)


async def test_a_game_is_offered_again_while_a_rival_lacks_its_end(player):
    host, guest = await seat(player("a"), player("b"))
    await guest.close()
    host.play(Concede())
    assert host.status.game.over and not host.runtime.folder.done
    await host.close()
    assert await ended(*[await player("").resume(saved.folder) for saved in Home().seats()])
    assert Home().seats() == []


async def test_two_who_ask_for_a_rematch_at_once_meet_in_one_lobby(player):
    a, b = player("a", level="easy"), player("b", level="easy")
    host, guest = await seat(a, b)
    await ended(host, guest)
    _, again = await asyncio.gather(a.rematch(host), b.rematch(guest))
    await comes(
        again,
        lambda: again.status.lobby.rules and again.runtime.node.stage.plan.names == ["a", "b"],
    )


async def test_a_seat_is_taken_back_in_the_middle_of_a_trade(player):
    host, guest = await seat(player("a"), player("b"))
    offer = Offer(1, host.runtime.peer.record.game.view(0).hand[:1])
    await guest.close()
    host.play(offer)
    back = await player("b").resume(SeatFolder(guest.runtime.folder.path))
    await comes(back, lambda: back.status.game.deciding == 1)
    assert back.runtime.peer.record.game.view(1).offer == offer


async def test_the_timer_never_agrees_to_call_the_game(player):
    table = await player("a").play(
        TableConfig(extras=SHORT, first="a", timer=0.01), names=["a", "b"]
    )
    table.play(Call())
    assert await ended(table) and table.runtime.peer.record.actions[:2] == [Call(), Pass()]


async def test_a_watcher_who_stops_reading_costs_little_and_stalls_nobody(player, monkeypatch):
    monkeypatch.setattr("net.limits.SILENCE_SECONDS", math.inf)  # or that would end it first
    host, guest = await seat(player("a"), player("b"), extras=Options(rounds=100, grace=True))
    watcher = await player("w").join(
        await ask_table(host.runtime.node.listening[0], HERE), watch=True
    )
    await comes(watcher, lambda: watcher.runtime.peer)
    key = watcher.runtime.node.key.public
    (ours,) = (c for c in host.runtime.transport.connections if c._link.key == key)
    ours._socket.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 1)
    ours._socket.set_write_buffer_limits(1024)
    for theirs in watcher.runtime.transport.connections:
        theirs._socket.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1)
        theirs._socket.pause_reading()
    record = host.runtime.peer.record
    while not record.state.winners:
        table = (host, guest)[record.state.asked]
        await comes(table, lambda: table.status.game.deciding is not None)  # noqa: B023
        table.play(peaceful(table.runtime.peer.record.game.view(table.status.game.deciding)))
        await comes(host, lambda: record.length == table.runtime.peer.record.length)  # noqa: B023
    assert ours._paused and ours._link.sent < record.length
    assert ours._socket.get_write_buffer_size() < 4096 and not ours._link.ending


async def test_the_end_is_not_delivered_until_a_slow_watcher_is_sent_it(player):
    host = await player("a").host(TableConfig(first="a", bots=("easy",)))
    watcher = await player("w").join(
        await ask_table(host.runtime.node.listening[0], HERE), watch=True
    )
    await comes(watcher, lambda: watcher.status.lobby.rules)
    (theirs,) = watcher.runtime.transport.connections
    theirs._socket.pause_reading()
    host.start()
    host.play(Concede())
    assert host.status.game.over and not await host.delivered(0)
    theirs._socket.resume_reading()
    assert await host.delivered(40)
    await host.close()
    assert await ended(watcher)


async def test_a_local_game_that_was_conceded_is_not_offered_again(player):
    table = await player("a").play(TableConfig(first="a", bots=("easy", "easy")))
    table.concede(0)
    await table.close()
    assert not table.status.game.over and Home().seats() == []


async def test_a_rematch_is_pinned_to_the_last_games_key(player):
    a, b = player("a", level="easy"), player("b", level="easy")
    host, guest = await seat(a, b)
    await ended(host, guest)
    await a.rematch(host)
    await comes(guest, lambda: guest.status.game.rematch_host)
    again = await b.rematch(guest)
    assert again.runtime.node.stage.known_host == host.runtime.node.key.public
