"""Benchmarks of a table on the network: a move, being found, and rejoining."""

import asyncio
import os
import socket
import subprocess
import sys
import tempfile
import time
from functools import partial
from itertools import count
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from typing import NamedTuple

import msgpack

from net.session.autoplay import AutoplayConfig
from net.session.launcher import Launcher
from net.session.runtime import LanConfig
from net.storage.home import Home
from net.storage.seat import SeatFolder
from tests.support.commands import Process
from tests.support.playing import peaceful
from tests.tools.benchmarks.measure import in_turn, lone_row, row, saved_game

HERE = "127.0.0.1"
FORK = get_context("fork")
MOVES = 300
PAUSE = 0.01  # seconds before each move


async def _peer(folder, homes, side, address, results):
    """Play one side of a game, having dialled `address` if there is one.

    It puts two things in `results`: its own address, and at the end, the times at which each of
    its own moves began and each entry was saved.
    """
    player = Launcher("", Home(homes[side]), AutoplayConfig(), LanConfig(HERE, 0))
    table = await player.resume(SeatFolder(folder), address)
    peer = table.runtime.peer
    append = table.runtime.folder.append
    began = {}
    saved = {}
    results.put(table.runtime.node.listening[0])

    def timed(items):
        append(items)
        saved[peer.record.length] = time.perf_counter()

    table.runtime.folder.append = timed
    end = peer.record.length + MOVES
    await table.until(lambda: peer.agreed_lengths)
    while await table.until(
        lambda: table.status.game.deciding is not None or peer.record.length >= end
    ):
        if peer.record.length >= end:
            break
        action = peaceful(peer.record.game.view(table.status.game.deciding))
        await asyncio.sleep(PAUSE)
        began[peer.record.length + 1] = time.perf_counter()
        table.play(action)
    await table.wait_until_delivered()
    await table.close()
    results.put((began, saved))


async def _bare(folder, side, address, results):
    """Do as `_peer` does, with nothing but a socket, msgpack and fsync."""
    file = os.open(folder / f"bare{side}", os.O_WRONLY | os.O_CREAT | os.O_APPEND)
    began = {}
    saved = {}
    accepted = asyncio.Queue()
    server = await asyncio.start_server(lambda *ends: accepted.put_nowait(ends), HERE, 0)
    results.put(server.sockets[0].getsockname())
    if address:
        reader, writer = await asyncio.open_connection(*address)
    else:
        reader, writer = await accepted.get()
    writer.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    for number in range(MOVES):
        if number % 2 == side:
            await asyncio.sleep(PAUSE)
            began[number] = time.perf_counter()
            data = msgpack.packb(["meld", [2, 16, 27], [[9, 3]]])
        else:
            data = await reader.read(4096)
            msgpack.unpackb(data)
        os.write(file, data)
        os.fsync(file)
        saved[number] = time.perf_counter()
        if number in began:
            writer.write(data)
    results.put((began, saved))


def _latency(play_side):
    """Return the median milliseconds from one process's move until the other has saved it.

    `play_side(side, address, results)` is run in each process. They share the machine's clock.
    """

    def run_side(side, address, results):
        asyncio.run(play_side(side, address, results))

    queues = [FORK.Queue(), FORK.Queue()]
    processes = []
    address = None
    for side, queue in enumerate(queues):
        process = FORK.Process(target=run_side, args=(side, address, queue))
        process.start()
        processes.append(process)
        address = queue.get(timeout=60)
    times = [queue.get(timeout=60) for queue in queues]
    for process in processes:
        process.join()

    delays = []
    for side in range(2):
        began, _ = times[side]
        _, saved = times[1 - side]
        delays.extend(saved[number] - began[number] for number in began)
    return 1000 * median(delays)


def _move_at(anthill, rounds):
    homes = [Path(tempfile.mkdtemp(dir=anthill.folder)) for _ in range(2)]
    folders = [folder.path for folder in saved_game(homes, rounds)]
    return _latency(lambda side, *link: _peer(folders[side], homes, side, *link))


def move(anthill):
    """Compare a move with the least that could send and save one."""
    ours, bare = in_turn(
        3, lambda: _move_at(anthill, 10), lambda: _latency(partial(_bare, anthill.folder))
    )
    label = "A move, until another peer has checked and saved it"
    yield row(label, ours, "bare asyncio, msgpack and fsync", bare, "ms", "3 or less")


def late_moves(anthill):
    """Compare a move late in a very long game with one early in it."""
    late, early = in_turn(3, lambda: _move_at(anthill, 1000), lambda: _move_at(anthill, 10))
    yield row(
        "A move at round 1,000, until another peer has saved it",
        late,
        "round 10",
        early,
        "ms",
        "1.2 or less",
    )


PLAIN_ZEROCONF = """
import os, time, zeroconf
kind = "_anthill._tcp.local."
info = zeroconf.ServiceInfo(kind, f"{os.getpid()}.{kind}", 9, parsed_addresses=["127.0.0.1"])
zeroconf.Zeroconf(["127.0.0.1"]).register_service(info)
time.sleep(30)
"""
PLAIN_BROWSER = """
import time, zeroconf
def show(name, **_): print(name, flush=True)
zeroconf.ServiceBrowser(zeroconf.Zeroconf(["127.0.0.1"]), "_anthill._tcp.local.", [show])
print("ready", flush=True)
time.sleep(300)
"""


def found(anthill):
    """Time how soon a new table is listed, beside a plain use of zeroconf."""
    lister = anthill.start("list", "--json", "--wait", 300)
    numbers = count()
    browser = anthill.keep(Process([sys.executable, "-c", PLAIN_BROWSER], None))
    browser.see("ready")
    time.sleep(2)

    def ours():
        name = f"bench{next(numbers)}"
        began = time.perf_counter()
        host = anthill.terminal("host", "--name", name, "--port", 0)
        lister.line("table", host=name)
        host.close()
        return (time.perf_counter() - began) * 1000

    def theirs():
        began = time.perf_counter()
        with subprocess.Popen([sys.executable, "-c", PLAIN_ZEROCONF]) as process:
            browser.see(f"{process.pid}._anthill")
            process.kill()
        return (time.perf_counter() - began) * 1000

    mine, plain = in_turn(7, ours, theirs)
    label = "`host` started, until `list` shows it"
    yield row(label, mine, "plain zeroconf, with probing", plain, "ms", "0.5 or less")


class Rejoining(NamedTuple):
    """The cost of rejoining a game, and the size of its record."""

    seconds: float
    memory_mib: float
    record_bytes: int


def _rejoin(anthill, rounds, lost):
    """Measure `resume` up to its first prompt. If the record is `lost`, the rival sends it."""
    anthill.close()
    homes = [anthill.folder / f"{rounds}{lost}{side}" for side in "ab"]
    mine, _ = saved_game(homes, rounds)
    size = mine.record.stat().st_size
    if lost:
        mine.record.unlink()
    other = anthill.robot("resume", "--port", 0, home=homes[1].name)
    other.line("away")
    terminal = anthill.terminal("resume", mine.game, "--port", 0, home=homes[0].name)
    terminal.see(f"(?s)Round {rounds} .*Online 2/2.*Enter (roll|discard)", 200)
    return Rejoining(terminal.last_read - terminal.started, terminal.memory_mib(), size)


def rejoin(anthill):
    """Measure rejoining very long games."""
    for lost, how in ((False, "Rejoining"), (True, "With the record lost, rejoining")):
        short = _rejoin(anthill, 1000, lost)
        long = _rejoin(anthill, 10_000, lost)
        yield lone_row(f"{how} at round 1,000", f"{short.seconds:.2f} s", "under 3 s")
        target = f"{long.record_bytes / short.record_bytes:.1f} or less, as the record"
        label = f"{how} at round 10,000"
        yield row(label, long.seconds, "round 1,000", short.seconds, "s", target)
        yield row(
            f"{label}: memory", long.memory_mib, "round 1,000", short.memory_mib, "MiB", target
        )
