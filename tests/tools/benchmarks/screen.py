import os
import sys
import time
from itertools import cycle

from tests.support.terminal import DOWN, LEFT, RIGHT, UP
from tests.tools.benchmarks.measure import in_turn, row, saved_game

BESIDE = "a one-line Textual app"
ONE_LINE = """
from textual.app import App
from textual.widgets import Static
class OneLine(App):
    def compose(self): yield Static("Your turn")
    def on_key(self, event): self.query_one(Static).update(f"Your turn {event.key}")
OneLine().run()
"""
PLAY = ("play", "--name", "sam", "--first", "sam", "--seed", 3)


def _shown(terminal):
    while b"Your turn" not in terminal.raw and b"Keep 7" not in terminal.raw:
        assert terminal.read(60), terminal.text()
    return terminal


def _one_line(anthill):
    return _shown(anthill.in_terminal([sys.executable, "-c", ONE_LINE], anthill.env()))


def launch(anthill):
    def timed(terminal):
        anthill.close()
        return (terminal.last_read - terminal.started) * 1000

    ours, theirs = in_turn(
        15, lambda: timed(_shown(anthill.terminal(*PLAY))), lambda: timed(_one_line(anthill))
    )
    yield row("Launch to the game screen", ours, BESIDE, theirs, "ms", "2 or less")


def key_timer(terminal, sizes=None, route=(RIGHT, LEFT)):
    """Returns a function that presses a cursor key, and gives the milliseconds to its last byte."""
    arrows = cycle(route)

    def press():
        before, sent = len(terminal.raw), time.perf_counter()
        os.write(terminal.master, next(arrows).encode())
        assert terminal.read(5 if sizes is None else 0.2) or sizes is not None  # or at an edge
        terminal.settle(0.04)
        if sizes is not None:
            sizes.append(len(terminal.raw) - before)
        return (terminal.last_read - sent) * 1000

    terminal.settle(0.5)
    terminal.type(LEFT)  # brings the cursor out
    terminal.settle(0.5)
    return press


def keys(anthill):
    saved_game([anthill.folder / "home"], 10, bots=1)
    game, sizes = _shown(anthill.terminal("resume", COLORTERM="truecolor")), []
    ours, theirs = in_turn(100, key_timer(game), key_timer(_one_line(anthill)))
    tour = key_timer(game, sizes, [RIGHT] * 7 + [UP] * 7 + [LEFT] * 7 + [DOWN] * 7)
    for _ in range(56):
        tour()
    yield row("Cursor key to paint", ours, BESIDE, theirs, "ms", "2 or less")
    before = len(game.raw)
    game.read(5)
    idle = len(game.raw) - before
    yield (
        "Bytes for a cursor key, at most; while idle",
        f"{max(sizes)}; {idle}",
        "",
        "",
        "2,000; none",
    )


def late_keys(anthill):
    timers = []
    for rounds in (1000, 10):
        saved_game([anthill.folder / str(rounds)], rounds, bots=1)
        timers.append(key_timer(_shown(anthill.terminal("resume", home=str(rounds)))))
    late, early = in_turn(150, *timers)
    yield row("A key at round 1,000", late, "round 10", early, "ms", "1.2 or less")


def memory(anthill):
    rules = ("--rules", "quick", "--players", 4, "--port", 0, "--pace", 0)
    host = anthill.terminal("host", *rules, "--autoplay", "normal")
    address = host.see(r"127\.0\.0\.1:\d+")[0]
    for _ in range(3):
        anthill.robot("join", address, "--port", 0)
    host.see("Start with 4")
    host.type("\r")
    host.see("Final score")
    ours, theirs = host.memory_mib(), _one_line(anthill).memory_mib()
    yield row("Memory after a four-player LAN game", ours, BESIDE, theirs, "MiB", "2.25 or less")
