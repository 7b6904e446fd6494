"""Benchmarks of the list of saved games, and of the review."""

import os
import shutil
import time
from statistics import median

from net.session import Home, SavedGames
from tests.tools.benchmarks.measure import lone_row, medians, row, saved_game

GAMES = 5000
_ALONE = ("--autoplay", "normal", "--pace", 0)


def _seconds_to(terminal, pattern, since=None):
    """Wait for a pattern, and return the seconds since `since`, or since the command began."""
    terminal.see(pattern, 120)
    return time.perf_counter() - (since or terminal.started)


def _seconds_to_finish(terminal):
    """Return the seconds until a review's progress bar has come and gone."""
    terminal.see("━")
    terminal.until(lambda text: "━" not in text, 300)
    return time.perf_counter() - terminal.started


def _play_game(anthill, *flags):
    """Play a `quick` game to its end, and return its folder."""
    done = anthill.robot("play", "--rules", "quick", "--seed", 1, *flags)
    done.exit_code()
    return Home().saved("*")[0].folder


def saved_games(anthill):
    """Time the menu and the list of games, with thousands of games saved."""
    folder = _play_game(anthill, "--rounds", 3)
    for number in range(1, GAMES):
        copy = Home().games / f"{number:06}-00000000"
        shutil.copytree(folder.path, copy, copy_function=os.link)
        (copy / folder.record.name).rename(copy / f"{number:06}.anthill")

    def timed():
        terminal = anthill.terminal()
        menu = _seconds_to(terminal, "My games")
        terminal.type("jjj")
        terminal.see("▸ My games")
        began = time.perf_counter()
        terminal.type("\r")
        listed = _seconds_to(terminal, rf"(?s)My games  {GAMES}.*(won|lost) \d", began)
        anthill.close()
        return menu, listed

    uncached = timed()[1]
    list(SavedGames(Home()).read_uncached())
    menu, listed = medians([timed() for _ in range(5)])
    yield lone_row("With 5,000 games, launch to the menu", f"{menu:.2f} s", "1 s or less")
    label = "With 5,000 games, from the menu to My games"
    yield lone_row(label, f"{listed:.2f} s", "1 s or less")
    yield lone_row(f"{label}, with no cache", f"{uncached:.2f} s", "1 s or less")


def answer(anthill):
    """Time the summary of the review that follows a game's final score."""

    def timed(seed):
        terminal = anthill.terminal("play", "--rules", "duel", "--seed", seed, *_ALONE)
        terminal.see("Final score", 120)
        seconds = _seconds_to(terminal, "cards and dice", time.perf_counter())
        anthill.close()
        return seconds

    times = [timed(seed) for seed in range(5)]
    label = "From a `duel`'s final score to its whole end screen"
    yield lone_row(label, f"{median(times):.2f} s", "2 s or less")
    yield lone_row(f"{label}, worst of 5", f"{max(times):.2f} s", "2 s or less")


def review(anthill):
    """Time `anthill review`, for an ordinary game and for very long ones."""
    _play_game(anthill, "--players", 4)
    terminal = anthill.terminal("review")
    chart = _seconds_to(terminal, r"100% .*\S")
    whole = _seconds_to_finish(terminal)
    label = "`review` of a `quick` game"
    yield lone_row(f"{label}, until its chart is drawn", f"{chart:.2f} s", "2 s or less")
    yield lone_row(f"{label}, until it is complete", f"{whole:.2f} s", "15 s or less")

    seconds = {}
    for rounds in (100, 1000):
        home = anthill.folder / str(rounds)
        saved_game([home], rounds, bots=1)
        anthill.run("resume", "--plain", typed="concede\n", home=home)
        terminal = anthill.terminal("review", home=home)
        usable = _seconds_to(terminal, r"Round 1\. .* \d+%")
        seconds[rounds] = _seconds_to_finish(terminal)
    label = "`review` of 1,000 rounds"
    yield lone_row(f"{label}, until it can be used", f"{usable:.2f} s")
    yield row(
        f"{label}, until it is complete",
        seconds[1000],
        "100 rounds",
        seconds[100],
        "s",
        "10 or less",
    )
