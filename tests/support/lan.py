"""A private LAN of network namespaces. The machine's own network is never touched."""

import os
import shutil
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from tests.support.commands import Process

# Preludes for `anthill.start`, which spare a test most of the wait for a real timer.
NOTICE_SILENCE_SOON = """
from net import limits
limits.PING_SECONDS = 0.4
limits.SILENCE_SECONDS = 2.0
"""
ASK_MDNS_OFTEN = """
from net.lan import mdns
mdns.ASK_SECONDS = 1
"""


def program(name):
    """Return the path of a program, which may be in a folder that only root has on its PATH."""
    return shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin:/sbin")


def eventually(ready, seconds=20):
    """Poll `ready()` until it is true, and return its value. Fail if that takes too long."""
    deadline = time.monotonic() + seconds
    while True:
        result = ready()
        if result:
            return result
        assert time.monotonic() < deadline, "it never came"
        time.sleep(0.05)


class Lan:
    """Numbered hosts, each a namespace with a cable to the bridge `near` in the namespace `switch`.

    Host N has the address 10.77.0.N on its `eth0`, and its cable ends in the switch's port `pN`.
    """

    def __init__(self):
        self._prefix = f"ant{os.urandom(4).hex()}"
        self._namespaces = []
        self._daemons = []
        self._scratch = Path(tempfile.mkdtemp())  # short, for the sake of Unix sockets

    def command(self, host, argv):
        """Return the command line that runs `argv` on a host."""
        return [program("ip"), "netns", "exec", f"{self._prefix}-{host}", *map(str, argv)]

    def ip(self, host, *lines):
        """Run `ip` commands on a host."""
        argv = [program("ip"), "-n", f"{self._prefix}-{host}", "-batch", "-"]
        subprocess.run(argv, input="\n".join(lines), text=True, check=True, capture_output=True)

    def up(self, hosts):
        """Build the LAN with so many hosts. Return False if namespaces are not allowed."""
        for host in ("switch", *range(1, hosts + 1)):
            name = f"{self._prefix}-{host}"
            if subprocess.run([program("ip"), "netns", "add", name]).returncode:
                return False
            self._namespaces.append(name)
        for bridge in ("near", "far"):
            self._add_bridge(bridge)
        for n in range(1, hosts + 1):
            cable = f"link add p{n} type veth peer name eth0 netns {self._prefix}-{n}"
            self.ip("switch", cable, f"link set p{n} master near up")
            self.ip(n, "link set lo up", "link set eth0 up")
            self.readdress(n, f"10.77.0.{n}")
        return True

    def _add_bridge(self, name):
        self.ip("switch", f"link add {name} up type bridge mcast_snooping 0")

    def down(self):
        """End every process on the LAN, and delete it."""
        for daemon in self._daemons:
            daemon.close()
        for name in self._namespaces:
            # Whatever is left in a namespace of ours, we started: sshd's children, say.
            left = subprocess.run([program("ip"), "netns", "pids", name], capture_output=True)
            for pid in left.stdout.split():
                subprocess.run(["kill", "-9", pid], capture_output=True)
            subprocess.run([program("ip"), "netns", "del", name], check=True)
        shutil.rmtree(self._scratch)

    def readdress(self, host, address):
        """Replace a host's addresses with this one."""
        route = "route replace 224.0.0.0/4 dev eth0"
        self.ip(host, "addr flush dev eth0", f"addr add {address}/24 brd + dev eth0", route)

    def plug(self, host, interface, address):
        """Give a host a second cable."""
        cable = f"link add w{host} type veth peer name {interface} netns {self._prefix}-{host}"
        self.ip("switch", cable, f"link set w{host} master near up")
        self.ip(host, f"link set {interface} up", f"addr add {address}/24 brd + dev {interface}")

    def cut(self, host):
        """Cut a host off silently: its frames vanish, and it keeps its carrier."""
        self.ip("switch", f"link set p{host} nomaster")

    def split(self, *hosts):
        """Move hosts to a second bridge, where they reach only each other."""
        self.ip("switch", *(f"link set p{host} master far" for host in hosts))

    def restore(self, *hosts):
        """Undo `cut` or `split`."""
        self.ip("switch", *(f"link set p{host} master near" for host in hosts))

    def drop(self, host, match, hook="input"):
        """Lose the packets that an nftables expression matches."""
        rules = (
            f"table inet t {{ chain c {{ type filter hook {hook} priority 0; {match} drop; }}; }}"
        )
        argv = self.command(host, [program("nft"), "-f", "-"])
        subprocess.run(argv, input=rules, text=True, check=True)

    def show(self, host, interface):
        """Return what `ip link show` says of an interface."""
        argv = self.command(host, [program("ip"), "link", "show", interface])
        return subprocess.check_output(argv, text=True)

    def has_udp_socket(self, host):
        table = subprocess.check_output(self.command(host, ["cat", "/proc/net/udp"]))
        return len(table.splitlines()) > 1  # the first line is a heading

    def delay(self, host, milliseconds):
        """Delay a host's frames in each direction, by VDE, because not every kernel has netem."""
        host_tap = f"a{host}"
        lan_tap = f"b{host}"
        socket = self._scratch / f"vde{host}"
        self._add_bridge(f"slow{host}")
        self.ip(
            "switch",
            f"tuntap add {host_tap} mode tap",
            f"tuntap add {lan_tap} mode tap",
            f"link set {host_tap} master slow{host} up",
            f"link set {lan_tap} master near up",
            f"link set p{host} master slow{host}",
        )
        self._start_daemon("vde_switch", "--hub", "--tap", host_tap, "--sock", socket)
        eventually((socket / "ctl").exists)
        self._start_daemon("wirefilter", "-v", f"{socket}:tap://{lan_tap}", "-d", milliseconds)

    def _start_daemon(self, *argv):
        self._daemons.append(Process(self.command("switch", argv), None, subprocess.PIPE))

    def processes(self, host, word):
        """Yield the /proc folder of each process on a host that has this word as an argument."""
        argv = [program("ip"), "netns", "pids", f"{self._prefix}-{host}"]
        for pid in subprocess.check_output(argv, text=True).split():
            with suppress(OSError):
                if word in Path(f"/proc/{pid}/cmdline").read_text().split("\0"):
                    yield Path(f"/proc/{pid}")

    def running(self, host, word):
        """Count the processes on a host that have this word among their arguments."""
        return len(list(self.processes(host, word)))
