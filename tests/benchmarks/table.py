import asyncio
import os
import subprocess
import sys
import time
from itertools import count
from statistics import median

import msgpack

from net.home import Home
from net.opening import Player
from net.pilot import Habits
from net.table import Lan
from tests.benchmarks.measure import in_turn, peaceful, row, saved_game
from tests.support.commands import Process

HERE = "127.0.0.1"


async def _two_tables(folder, rounds):
    """Returns a function that makes a move, and times it until the other peer has saved it."""
    homes, tables = [folder / f"{rounds}{side}" for side in "ab"], []
    for home, seat in zip(homes, saved_game(homes, rounds), strict=True):
        lead = tables[0].node.listening[0] if tables else None
        tables.append(await Player("", Home(home), Habits(), Lan(HERE, 0)).resume(seat, lead))
    await tables[0].until(lambda: tables[0].peer.agreed)
    await asyncio.sleep(3)  # past the announcements

    async def one_move():
        mover, other = sorted(tables, key=lambda table: table.deciding is None)
        action = peaceful(mover.peer.record.game.view(mover.deciding))
        saved = asyncio.get_running_loop().create_future()
        append = other.folder.append
        other.folder.append = lambda items: (append(items), saved.set_result(time.perf_counter()))
        began = time.perf_counter()
        mover.play(action)
        ended = await saved
        del other.folder.append
        await asyncio.sleep(0.003)
        return (ended - began) * 1000

    return one_move, tables


async def _bare_link(folder):
    arrived = asyncio.Queue()
    files = [os.open(folder / name, os.O_WRONLY | os.O_CREAT | os.O_APPEND) for name in "xy"]

    def save(file, data):
        os.write(file, data)
        os.fsync(file)

    async def serve(reader, writer):
        while data := await reader.read(4096):
            msgpack.unpackb(data)
            save(files[1], data)
            arrived.put_nowait(time.perf_counter())
        writer.close()

    server = await asyncio.start_server(serve, HERE, 0)
    _, writer = await asyncio.open_connection(*server.sockets[0].getsockname())

    async def one_move():
        began, data = time.perf_counter(), msgpack.packb(["meld", [2, 16, 27], [[9, 3]], 12])
        save(files[0], data)
        writer.write(data)
        ended = await arrived.get()
        await asyncio.sleep(0.003)
        return (ended - began) * 1000

    return one_move, writer


async def _compare(folder, rounds, other_rounds):
    ours, tables = await _two_tables(folder, rounds)
    theirs, more = await (_two_tables(folder, other_rounds) if other_rounds else _bare_link(folder))
    times = [(await ours(), await theirs()) for _ in range(200)]
    for table in [*tables, *(more if other_rounds else ())]:
        await table.close()
    if not other_rounds:
        more.close()
        await asyncio.sleep(0.05)
    return [median(column) for column in zip(*times, strict=True)]


def move(anthill):
    ours, bare = asyncio.run(_compare(anthill.folder, 10, None))
    what = "A move, until another peer has checked and saved it"
    yield row(what, ours, "bare asyncio, msgpack and fsync", bare, "ms", "3 or less")


def late_moves(anthill):
    late, early = asyncio.run(_compare(anthill.folder, 1000, 10))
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
