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

import msgpack

from net.session.autoplay import AutoplayConfig
from net.session.launcher import Launcher
from net.session.runtime import LanConfig
from net.storage.home import Home
from net.storage.seat import SeatFolder
from tests.support.commands import Process
from tests.support.playing import peaceful
from tests.tools.benchmarks.measure import in_turn, row, saved_game

HERE, FORK = "127.0.0.1", get_context("fork")
MOVES, PAUSE = 300, 0.01


async def _peer(folder, homes, side, lead, times):
    """Notes when each of its own moves began, and when each entry was saved."""
    player = Launcher("", Home(homes[side]), AutoplayConfig(), LanConfig(HERE, 0))
    table = await player.resume(SeatFolder(folder), lead)
    peer, append, began, saved = table.runtime.peer, table.runtime.folder.append, {}, {}
    times.put(table.runtime.node.listening[0])

    def timed(items):
        append(items)
        saved[peer.record.length] = time.perf_counter()

    table.runtime.folder.append, end = timed, peer.record.length + MOVES
    await table.until(lambda: peer.agreed)
    while await table.until(
        lambda: table.status.game.deciding is not None or peer.record.length >= end
    ):
        if peer.record.length >= end:
            break
        action = peaceful(peer.record.game.view(table.status.game.deciding))
        await asyncio.sleep(PAUSE)
        began[peer.record.length + 1] = time.perf_counter()
        table.play(action)
    await table.delivered()
    await table.close()
    times.put((began, saved))


async def _bare(folder, side, lead, times):
    file = os.open(folder / f"bare{side}", os.O_WRONLY | os.O_CREAT | os.O_APPEND)
    began, saved, accepted = {}, {}, asyncio.Queue()
    server = await asyncio.start_server(lambda *ends: accepted.put_nowait(ends), HERE, 0)
    times.put(server.sockets[0].getsockname())
    reader, writer = await (asyncio.open_connection(*lead) if lead else accepted.get())
    writer.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    for number in range(MOVES):
        if number % 2 == side:
            await asyncio.sleep(PAUSE)
            began[number], data = (
                time.perf_counter(),
                msgpack.packb(["meld", [2, 16, 27], [[9, 3]]]),
            )
        else:
            msgpack.unpackb(data := await reader.read(4096))
        os.write(file, data)
        os.fsync(file)
        saved[number] = time.perf_counter()
        if number in began:
            writer.write(data)
    times.put((began, saved))


def _latency(end_for):
    """The median milliseconds between two processes, whose clock is the machine's."""
    queues, lead, processes = [FORK.Queue(), FORK.Queue()], None, []
    for side, queue in enumerate(queues):
        processes.append(FORK.Process(target=lambda: asyncio.run(end_for(side, lead, queue))))  # noqa: B023
        processes[-1].start()
        lead = queue.get(timeout=60)
    ends = [queue.get(timeout=60) for queue in queues]
    for process in processes:
        process.join()
    pairs = zip(ends, ends[::-1], strict=True)
    return 1000 * median(saved[n] - t for (began, _), (_, saved) in pairs for n, t in began.items())


def _move_at(anthill, rounds):
    homes = [Path(tempfile.mkdtemp(dir=anthill.folder)) for _ in range(2)]
    folders = [folder.path for folder in saved_game(homes, rounds)]
    return _latency(lambda side, *link: _peer(folders[side], homes, side, *link))


def move(anthill):
    ours, bare = in_turn(
        3, lambda: _move_at(anthill, 10), lambda: _latency(partial(_bare, anthill.folder))
    )
    what = "A move, until another peer has checked and saved it"
    yield row(what, ours, "bare asyncio, msgpack and fsync", bare, "ms", "3 or less")


def late_moves(anthill):
    late, early = in_turn(3, lambda: _move_at(anthill, 1000), lambda: _move_at(anthill, 10))
    yield row("A move at round 1,000", late, "round 10", early, "ms", "1.2 or less")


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
    lister, names = anthill.start("list", "--json", "--wait", 300), count()
    browser = anthill.keep(Process([sys.executable, "-c", PLAIN_BROWSER], None))
    browser.see("ready")
    time.sleep(2)

    def ours():
        began, name = time.perf_counter(), f"bench{next(names)}"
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
    what = "`host` started, until `list` shows it"
    yield row(what, mine, "plain zeroconf, with probing", plain, "ms", "0.5 or less")


def _rejoin(anthill, rounds, lost):
    """From the command to the prompt on screen, with the record on disk or sent by the other."""
    anthill.close()
    homes = [anthill.folder / f"{rounds}{lost}{side}" for side in "ab"]
    mine, _ = saved_game(homes, rounds)
    size = mine.record.stat().st_size
    if lost:
        mine.record.unlink()
    other = anthill.robot("resume", "--port", 0, home=homes[1].name)
    other.line("away")
    terminal = anthill.terminal("resume", mine.game, "--port", 0, home=homes[0].name)
    terminal.see(f"(?s)Round {rounds} .*Sync 2/2.*Enter (roll|discard)", 200)
    return terminal.last_read - terminal.started, terminal.memory_mib(), size


def rejoin(anthill):
    for lost, how in ((False, "Rejoining"), (True, "With the record lost, rejoining")):
        short, long = (_rejoin(anthill, rounds, lost) for rounds in (1000, 10_000))
        yield f"{how} at round 1,000", f"{short[0]:.2f} s", "", "", "under 3 s"
        target = f"{long[2] / short[2]:.1f} or less, as the record"
        yield row("The same at round 10,000", long[0], "1,000", short[0], "s", target)
        yield row("Its memory", long[1], "1,000", short[1], "MiB", target)
