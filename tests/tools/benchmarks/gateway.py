"""A benchmark of a guest's keys through the SSH gateway, beside OpenSSH's own server."""

import os

from tests.support import ssh as openssh
from tests.support.lan import Lan, program
from tests.tools.benchmarks.measure import in_turn, lone_row, row
from tests.tools.benchmarks.screen import key_timer


def ssh(anthill):
    label = "Key to paint through `--ssh`"
    if os.geteuid() or not (program("sshd") and program("ip")):
        yield lone_row(label, "not run: it needs root, iproute2 and OpenSSH")
        return
    anthill.lan = lan = Lan()
    try:
        assert lan.up(2)
        table = ("host", "--players", 2, "--seed", 3, "--first", "sam")
        anthill.robot(*table, "--ssh", 2222, on=1).line("hosting")
        port = anthill.robot(*table, on=1).line("hosting")["port"]
        call = openssh.client(anthill, "guest", "-p", 2222, "sam@10.77.0.1", on=2)
        guest = anthill.in_terminal(call, anthill.env())
        join = ("join", f"10.77.0.1:{port}", "--name", "sam")
        user = openssh.Sshd(anthill, on=1).terminal(*join, source=2, home="box")
        for terminal in (guest, user):
            terminal.see("Your turn")
        ours, theirs = in_turn(150, key_timer(guest), key_timer(user))
        yield row(label, ours, "OpenSSH's own server", theirs, "ms", "1.5 or less")
    finally:
        anthill.close()
        lan.down()
