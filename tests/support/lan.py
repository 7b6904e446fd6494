"""A private LAN of network namespaces. The machine's own network is never touched."""

import os
import shutil
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from tests.support.commands import Process


def program(name):
    return shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin:/sbin")


def eventually(ready, seconds=20):
    deadline = time.monotonic() + seconds
    while not (found := ready()):
        assert time.monotonic() < deadline, "it never came"
        time.sleep(0.05)
    return found


class Lan:
    def __init__(self):
        self._prefix, self._made, self._helpers = f"ant{os.urandom(4).hex()}", [], []
        self._scratch = Path(tempfile.mkdtemp())  # short, for the sake of Unix sockets

    def command(self, host, argv):
        return [program("ip"), "netns", "exec", f"{self._prefix}-{host}", *map(str, argv)]

    def ip(self, host, *lines):
        argv = [program("ip"), "-n", f"{self._prefix}-{host}", "-batch", "-"]
        subprocess.run(argv, input="\n".join(lines), text=True, check=True, capture_output=True)

    def up(self, hosts):
        for host in ("switch", *range(1, hosts + 1)):
            name = f"{self._prefix}-{host}"
            if subprocess.run([program("ip"), "netns", "add", name]).returncode:
                return False
            self._made.append(name)
        for bridge in ("near", "far"):
            self._bridge(bridge)
        for n in range(1, hosts + 1):
            cable = f"link add p{n} type veth peer name eth0 netns {self._prefix}-{n}"
            self.ip("switch", cable, f"link set p{n} master near up")
            self.ip(n, "link set lo up", "link set eth0 up")
            self.readdress(n, f"10.77.0.{n}")
        return True

    def _bridge(self, name):
        self.ip("switch", f"link add {name} up type bridge mcast_snooping 0")

    def down(self):
        for helper in self._helpers:
            helper.close()
        for name in self._made:
            # Whatever is left in a namespace of ours, we started: sshd's children, say.
            left = subprocess.run([program("ip"), "netns", "pids", name], capture_output=True)
            for pid in left.stdout.split():
                subprocess.run(["kill", "-9", pid], capture_output=True)
            subprocess.run([program("ip"), "netns", "del", name], check=True)
        shutil.rmtree(self._scratch)

    def readdress(self, host, address):
        route = "route replace 224.0.0.0/4 dev eth0"
        self.ip(host, "addr flush dev eth0", f"addr add {address}/24 brd + dev eth0", route)

    def plug(self, host, interface, address):
        """A second cable."""
        cable = f"link add w{host} type veth peer name {interface} netns {self._prefix}-{host}"
        self.ip("switch", cable, f"link set w{host} master near up")
        self.ip(host, f"link set {interface} up", f"addr add {address}/24 brd + dev {interface}")

    def cut(self, host):
        """Silently: its frames vanish, and it keeps its carrier."""
        self.ip("switch", f"link set p{host} nomaster")

    def split(self, *hosts):
        self.ip("switch", *(f"link set p{host} master far" for host in hosts))

    def restore(self, *hosts):
        self.ip("switch", *(f"link set p{host} master near" for host in hosts))

    def drop(self, host, match, hook="input"):
        """Lose the packets that an nftables expression matches."""
        rules = (
            f"table inet t {{ chain c {{ type filter hook {hook} priority 0; {match} drop; }}; }}"
        )
        argv = self.command(host, [program("nft"), "-f", "-"])
        subprocess.run(argv, input=rules, text=True, check=True)

    def show(self, host, interface):
        argv = self.command(host, [program("ip"), "link", "show", interface])
        return subprocess.check_output(argv, text=True)

    def has_udp_socket(self, host):
        return (
            subprocess.check_output(self.command(host, ["cat", "/proc/net/udp"])).count(b"\n") > 1
        )

    def delay(self, host, milliseconds):
        """Each way. By VDE in user space, because not every kernel has netem."""
        near, far, socket = f"a{host}", f"b{host}", self._scratch / f"vde{host}"
        self._bridge(f"slow{host}")
        self.ip(
            "switch",
            *(f"tuntap add {tap} mode tap" for tap in (near, far)),
            f"link set {near} master slow{host} up",
            f"link set {far} master near up",
            f"link set p{host} master slow{host}",
        )
        self._help("vde_switch", "--hub", "--tap", near, "--sock", socket)
        eventually((socket / "ctl").exists)
        self._help("wirefilter", "-v", f"{socket}:tap://{far}", "-d", milliseconds)

    def _help(self, *argv):
        self._helpers.append(Process(self.command("switch", argv), None, subprocess.PIPE))

    def processes(self, host, word):
        argv = [program("ip"), "netns", "pids", f"{self._prefix}-{host}"]
        for pid in subprocess.check_output(argv, text=True).split():
            with suppress(OSError):
                if word in Path(f"/proc/{pid}/cmdline").read_text().split("\0"):
                    yield Path(f"/proc/{pid}")

    def running(self, host, word):
        """How many processes on a host have this word among their arguments."""
        return len(list(self.processes(host, word)))
