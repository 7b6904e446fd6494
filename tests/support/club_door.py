"""A club's real SSH server, run in this process with an empty hall behind it, so it opens fast."""

import asyncio
import threading
from contextlib import contextmanager

from net.club.opening import running_club
from net.club.server import RefereeServer
from net.session import Home
from net.ssh.club import ClubServer
from net.ssh.program import VisitorProgram
from tests.support.club import OpenClub

EMPTY_HALL = VisitorProgram("tests.support.empty_hall", "tests.support.empty_hall")


class ClubDoor(OpenClub):
    """Takes callers as an `OpenClub` does. `club_door` makes one."""

    def __init__(self, anthill, files, port):
        self.anthill = anthill
        self.files = files
        self.port = port


@contextmanager
def event_loop_in_a_thread():
    """Yield a function that runs a coroutine on that loop, and returns its result."""
    loop = asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    try:
        yield lambda coroutine: asyncio.run_coroutine_threadsafe(coroutine, loop).result(60)
    finally:
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()


@contextmanager
def club_door(anthill, host_keys, open_to_all=False):
    """Open a club's door. `host_keys` is a folder that tests share, since RSA keys are slow."""
    with running_club(anthill.folder / "home/club") as files, event_loop_in_a_thread() as run:
        referee = RefereeServer(files)  # never started, so it only reads the database
        server = ClubServer(Home(host_keys), "127.0.0.1", EMPTY_HALL, files, referee, open_to_all)
        run(server.open(0, False))
        try:
            yield ClubDoor(anthill, files, server.port)
        finally:
            run(server.close())
