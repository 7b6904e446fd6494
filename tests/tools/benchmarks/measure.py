from random import Random
from statistics import median
from unittest.mock import patch

from anthill import Options
from net.protocol.record.file_format import Opening, Written
from net.storage.home import Home
from tests.support.playing import peaceful
from tests.support.world import GAME, World


def in_turn(times, *measures):
    """The median of each."""
    rounds = [[measure() for measure in measures] for _ in range(times)]
    return [median(column) for column in zip(*rounds, strict=True)]


def row(what, ours, name, theirs, unit, target=""):
    def shown(value):
        return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f} {unit}".strip()

    return what, shown(ours), f"{name}: {shown(theirs)}", f"{ours / theirs:.2f}", target


def saved_game(homes, rounds, bots=0):
    """Leave a game, stopped as that round begins, in a home for each player."""
    world, options = World(), Options(grace=True)
    # The same game every time, but without a fixed seed, which would turn off the dice chains.
    with patch("os.urandom", Random(0).randbytes):
        machines = world.seat(len(homes), bots=bots, options=options, first="host")
    record = machines[0].peer.record
    while record.state.round < rounds:
        keeper = machines[record.keepers.keeper(record.state.asked)]
        record.add(record.sign(keeper.key, peaceful(record.game.view(record.state.asked))))
    folders = []
    for home, machine in zip(homes, machines, strict=True):
        folders.append(Home(home).new_seat(GAME, machine.key))
        folders[-1].append(
            [Opening(record.header, machine.key.public), *map(Written, record.entries)]
        )
        folders[-1].release()
    return folders
