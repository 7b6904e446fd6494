"""Callers at the door of a club or a gateway on loopback, from made-up addresses if need be."""

import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import asyncssh

from tests.support import ssh
from tests.support.club import Member
from tests.support.lan import eventually

CODE = r"\w{4}-\w{4}-\w{4}"
ON_THE_INTERNET = "203.0.113.9"

_REPORT_MADE_UP_ADDRESS = """
import asyncssh, pathlib
real_info = asyncssh.SSHServerConnection.get_extra_info
def made_up_info(connection, name, default=None):
    if name == "peername":
        return pathlib.Path({path!r}).read_text(), 50000
    return real_info(connection, name, default)
asyncssh.SSHServerConnection.get_extra_info = made_up_info
"""


def with_limits(**changes):
    """Return a prelude that changes these limits."""
    return f"from net import limits; vars(limits).update({changes})"


class MadeUpAddress:
    """A server that runs `prelude` takes each caller to come from the address that was last set."""

    def __init__(self, folder):
        self._path = folder / "peer-address"
        self.prelude = _REPORT_MADE_UP_ADDRESS.format(path=str(self._path))
        self.set("127.0.0.1")

    def set(self, address):
        self._path.write_text(address)


@contextmanager
def idle_connections(port, count, spread=False):
    """Hold connections that the server has accepted, and that say nothing.

    With `spread`, each has a loopback address of its own, where the system has that many.
    """
    with ExitStack() as stack:
        for number in range(count):
            source = "127.0.0.1"
            if spread and sys.platform == "linux":
                source = f"127.0.0.{number + 2}"
            idler = socket.create_connection(("127.0.0.1", port), 30, (source, 0))
            stack.enter_context(idler)
            assert idler.recv(4) == b"SSH-"
        yield


def knock(anthill, port, name, keys, typed="", flags=()):
    """Connect in plain mode, offering the keys with these names in order."""
    first, *others = keys or [None]
    more_keys = [f"-oIdentityFile={ssh.new_key(anthill.folder / key)}" for key in others]
    argv = ssh.client(anthill, first, *more_keys, *flags, "-T", "-p", port, "-l", name, "127.0.0.1")
    caller = anthill.keep(Member(argv, None, subprocess.PIPE))
    caller.type(typed)
    return caller


def connect(port, name, key):
    """Connect with asyncssh's client, which offers a key only once, unlike OpenSSH's."""
    return asyncssh.connect(
        "127.0.0.1",
        port,
        username=name,
        client_keys=[key],
        password="",  # without one, it does not try keyboard-interactive
        known_hosts=None,
        config=None,
        agent_path=None,
    )


class OpenGateway:
    """A table for two with a bot as its host, which lets in guests over SSH."""

    def __init__(self, anthill, *flags, **how):
        self._anthill = anthill
        table = ("--players", 2, "--name", "host", "--seed", 1)
        self._start("host", *table, "--ssh", 0, *flags, **how)

    def _start(self, *args, **how):
        self.host = self._anthill.robot(*args, "--port", 0, **how)
        self.port = self.host.line("hosting")["ssh"]

    def resume(self, *flags, **how):
        """Kill the host, once it has noted how it serves the table, and resume its game."""
        eventually(lambda: list(self._anthill.folder.glob("home/games/*/served")))
        self.host.close()
        self._start("resume", *flags, **how)

    def knock(self, name, *keys, typed=""):
        return knock(self._anthill, self.port, name, keys, typed)

    def seat(self, name):
        """Start the game with this guest, whose link then drops."""
        guest = self.knock(name, f"{name}.key")
        guest.see(f"You are {name}")
        guest.close()
        self.host.line("away", seat=1)
