"""How long a player waits to be shown something. Each figure is the worst of five."""

import signal
import time


def _worst(what, measure, target):
    return what, f"{max(measure() for _ in range(5)):.2f} s", "", "", f"{target} s or less"


def waits(anthill):
    def listed():
        anthill.close()
        anthill.robot("host", "--name", "bench", "--port", 0).line("hosting")
        time.sleep(3)  # until its own announcements are over
        terminal = anthill.terminal("join")
        terminal.see("bench's table")
        return terminal.last_read - terminal.started

    def seated():
        anthill.close()
        host = anthill.robot("host", "--players", 2, "--port", 0, "--pace", 1000)
        terminal = anthill.terminal("join", host.line("hosting")["game"], "--port", 0)
        terminal.see("Sync 2/2")
        return host, terminal, time.perf_counter()

    def noticed():
        host, terminal, began = seated()
        host.process.send_signal(signal.SIGSTOP)
        terminal.see("is away")
        return terminal.last_read - began

    def gone():
        _, terminal, began = seated()
        terminal.hang_up()
        terminal.process.wait()
        return time.perf_counter() - began

    yield _worst("`join` started, until it shows a table", listed, 1)
    yield _worst("A player freezes, until another sees them away", noticed, 6)
    yield _worst("A terminal hangs up, until its process is gone", gone, 2)
