"""What the benchmarks share: taking measurements, writing rows, and making long games."""

from random import Random
from statistics import median
from unittest.mock import patch

from anthill import Options
from net.protocol.record.file_format import Opening, Written
from net.storage.home import Home
from tests.support.playing import peaceful
from tests.support.world import GAME, World


def in_turn(times, *measures):
    """Call the functions in turn, so many times over, and return the median result of each."""
    rounds = [[measure() for measure in measures] for _ in range(times)]
    return medians(rounds)


def medians(rows):
    """Return the median of each column."""
    return [median(column) for column in zip(*rows, strict=True)]


def _format(value, unit):
    if value >= 100:
        decimals = 0
    elif value >= 10:
        decimals = 1
    else:
        decimals = 2
    return f"{value:,.{decimals}f} {unit}".strip()


def row(label, ours, other_name, theirs, unit, target=""):
    """Return the cells of a row that compares Anthill's figure with another."""
    beside = f"{other_name}: {_format(theirs, unit)}"
    return label, _format(ours, unit), beside, f"{ours / theirs:.2f}", target


def lone_row(label, figure, target=""):
    """Return the cells of a row whose figure is compared with nothing."""
    return label, figure, "", "", target


def saved_game(homes, rounds, bots=0):
    """Leave a game, stopped as that round begins, in a home for each player."""
    world = World()
    options = Options(grace=True)
    # The same game every time, but without a fixed seed, which would turn off the dice chains.
    with patch("os.urandom", Random(0).randbytes):
        machines = world.seat(len(homes), bots=bots, options=options, first="host")
    record = machines[0].peer.record
    while record.state.round < rounds:
        keeper = machines[record.keepers.keeper(record.state.asked)]
        record.add(record.sign(keeper.key, peaceful(record.game.view(record.state.asked))))
    folders = []
    for home, machine in zip(homes, machines, strict=True):
        folder = Home(home).new_seat(GAME, machine.key)
        folder.append([Opening(record.header, machine.key.public), *map(Written, record.entries)])
        folder.release()
        folders.append(folder)
    return folders
