"""Benchmarks of the screen's launch, keys and memory, beside the smallest Textual app."""

import os
import sys
import time
from itertools import cycle

from tests.support.terminal import DOWN, LEFT, RIGHT, UP
from tests.tools.benchmarks.measure import in_turn, lone_row, row, saved_game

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


def _wait_until_drawn(terminal):
    while b"Your turn" not in terminal.raw and b"Discard" not in terminal.raw:
        assert terminal.read(60), terminal.text()
    return terminal


def _start_one_line_app(anthill):
    return _wait_until_drawn(anthill.in_terminal([sys.executable, "-c", ONE_LINE], anthill.env()))


def launch(anthill):
    """Time the launch, until the game is on the screen."""

    def milliseconds(terminal):
        anthill.close()
        return (terminal.last_read - terminal.started) * 1000

    def time_anthill():
        return milliseconds(_wait_until_drawn(anthill.terminal(*PLAY)))

    def time_one_line_app():
        return milliseconds(_start_one_line_app(anthill))

    ours, theirs = in_turn(15, time_anthill, time_one_line_app)
    yield row("Launch to the game screen", ours, BESIDE, theirs, "ms", "2 or less")


def key_timer(terminal, sizes=None, route=(RIGHT, LEFT)):
    """Return a function that presses a cursor key, and returns the milliseconds to its last byte.

    If `sizes` is a list, the number of bytes that each key causes is added to it.
    """
    arrows = cycle(route)

    def press():
        before = len(terminal.raw)
        sent = time.perf_counter()
        os.write(terminal.master, next(arrows).encode())
        assert terminal.read(5)
        terminal.settle(0.04)
        if sizes is not None:
            sizes.append(len(terminal.raw) - before)
        return (terminal.last_read - sent) * 1000

    if sizes is None:  # a count of bytes follows a timing, and the cursor is then out already
        terminal.settle(0.5)
        terminal.type(LEFT)  # brings the cursor out
        terminal.settle(0.5)
    return press


def keys(anthill):
    """Time a cursor key, and count the bytes that it causes."""
    saved_game([anthill.folder / "home"], 10, bots=1)
    game = _wait_until_drawn(anthill.terminal("resume", COLORTERM="truecolor"))
    sizes = []
    ours, theirs = in_turn(100, key_timer(game), key_timer(_start_one_line_app(anthill)))
    tour = key_timer(game, sizes, [RIGHT] * 7 + [UP] * 7 + [LEFT] * 7 + [DOWN] * 7)
    for _ in range(56):
        tour()
    yield row("Cursor key to paint", ours, BESIDE, theirs, "ms", "1.5 or less")
    before = len(game.raw)
    game.read(5)
    idle = len(game.raw) - before
    yield lone_row("Most bytes sent for one cursor key", f"{max(sizes):,}", "2,000 or less")
    yield lone_row("Bytes sent by an idle screen in 5 s", f"{idle:,}", "none")


def late_keys(anthill):
    """Compare a cursor key late in a very long game with one early in it."""
    timers = []
    for rounds in (1000, 10):
        saved_game([anthill.folder / str(rounds)], rounds, bots=1)
        timers.append(key_timer(_wait_until_drawn(anthill.terminal("resume", home=str(rounds)))))
    late, early = in_turn(150, *timers)
    yield row("Cursor key to paint, at round 1,000", late, "round 10", early, "ms", "1.2 or less")


def memory(anthill):
    """Measure the host's memory at the end of a four-player game."""
    rules = ("--rules", "quick", "--players", 4, "--port", 0, "--pace", 0)
    host = anthill.terminal("host", *rules, "--autoplay", "normal")
    address = host.see(r"127\.0\.0\.1:\d+")[0]
    for _ in range(3):
        anthill.robot("join", address, "--port", 0)
    host.see("Start with 4")
    host.type("\r")
    host.see("Final score")
    ours = host.memory_mib()
    theirs = _start_one_line_app(anthill).memory_mib()
    yield row("Memory after a four-player LAN game", ours, BESIDE, theirs, "MiB", "2.25 or less")
