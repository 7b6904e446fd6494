"""OpenSSH's own client and server, with keys and settings made for one test."""

import getpass
import shlex
import subprocess
from pathlib import Path

from tests.support.commands import Process
from tests.support.lan import program


def new_key(path):
    if not path.exists():
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", path], check=True)
    return path


def client(anthill, key, *arguments, on=None, tool="ssh"):
    """`key` names a key of this test's, or is None for a client that has none."""
    options = [
        f"UserKnownHostsFile={anthill.folder / 'known_hosts'}",
        "StrictHostKeyChecking=accept-new",
        "IdentitiesOnly=yes",
        "IdentityAgent=none",
        "LogLevel=INFO",
        f"IdentityFile={new_key(anthill.folder / key)}" if key else "PubkeyAuthentication=no",
    ]
    argv = [tool, "-F", "/dev/null", *(f"-o{option}" for option in options), *map(str, arguments)]
    return anthill.inside(on, argv)


class Sshd:
    """On a host of the test LAN. It lets in the key called `account`, as whoever runs the tests."""

    def __init__(self, anthill, on):
        self._anthill, self._on, folder = anthill, on, anthill.folder
        new_key(folder / "account")
        Path("/run/sshd").mkdir(exist_ok=True)
        options = [
            f"HostKey={new_key(folder / 'sshd_key')}",
            f"AuthorizedKeysFile={folder / 'account.pub'}",
            f"ListenAddress=10.77.0.{on}",
            *("StrictModes=no", "UsePAM=no", "PidFile=none", "PasswordAuthentication=no"),
        ]
        argv = [program("sshd"), "-D", "-e", "-f", "/dev/null", *(f"-o{o}" for o in options)]
        anthill.keep(Process(anthill.inside(on, argv), None)).see("listening")
        self.login = f"{getpass.getuser()}@10.77.0.{on}"

    def terminal(self, *args, source, home):
        """`ssh -t box anthill ...`, typed on another host."""
        anthill = self._anthill
        env = anthill.env(home=home)
        kept = [f"{name}={env[name]}" for name in ("ANTHILL_HOME", "PYTHONPATH", "LANG")]
        remote = shlex.join(["exec", "env", *kept, *anthill.argv(args)])
        argv = client(anthill, "account", "-t", self.login, remote, on=source)
        return anthill.in_terminal(argv, env)
