"""Benchmarks of how long a player waits to see something. Each is the worst of five."""

import signal
import time

from tests.tools.benchmarks.measure import lone_row


def _worst(label, measure, target):
    seconds = max(measure() for _ in range(5))
    return lone_row(label, f"{seconds:.2f} s", f"{target} s or less")


def waits(anthill):
    def time_listing():
        anthill.close()
        anthill.robot("host", "--name", "bench", "--port", 0).line("hosting")
        time.sleep(3)  # until its own announcements are over
        terminal = anthill.terminal("join")
        terminal.see("bench's table")
        return terminal.last_read - terminal.started

    def start_game():
        anthill.close()
        host = anthill.robot("host", "--players", 2, "--port", 0, "--pace", 1000)
        terminal = anthill.terminal("join", host.line("hosting")["game"], "--port", 0)
        terminal.see("Online 2/2")
        return host, terminal, time.perf_counter()

    def time_freeze():
        host, terminal, began = start_game()
        host.process.send_signal(signal.SIGSTOP)
        terminal.see("is away")
        return terminal.last_read - began

    def time_hang_up():
        _, terminal, began = start_game()
        terminal.hang_up()
        terminal.process.wait()
        return time.perf_counter() - began

    yield _worst("`join` started, until it shows a table", time_listing, 1)
    yield _worst("A player freezes, until another sees them away", time_freeze, 6)
    yield _worst("A terminal hangs up, until its process is gone", time_hang_up, 2)
