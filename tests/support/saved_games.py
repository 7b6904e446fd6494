"""Saved games of one person against bots, for the tests of the list, replays and reviews."""

import json

from anthill import Meld, Options, advise
from anthill.chance import seed_from
from net.session import AutoplayConfig, Home, Launcher, TableConfig
from tests.support.commands import ROOT
from tests.support.playing import skip_to_round

SAMPLES = ROOT / "tests/samples"


async def saved(name="sam", until=None, bots=("normal",), last=None, seed=2):
    """Save a game of six rounds, and return its table's status.

    It is played to the end, or until round `until` begins. `last` is a move to make at that point,
    or else as the last round begins.
    """
    config = TableConfig("fair", Options(rounds=6), bots=bots, first=name, seed=seed_from(seed))
    table = await Launcher(name, Home(), AutoplayConfig()).play(config)
    skip_to_round(table, until or 6)
    if last:
        table.play(last)
    game = table.runtime.peer.record.game
    while not until and game.asked is not None:
        table.play(advise(game.view(game.asked)))
    await table.close()
    return table.status


def stacking(view):
    """Play like a learner who hatches every brood at home."""
    move = advise(view)
    if not isinstance(move, Meld):
        return move
    home = view.squares(view.seat)[0]
    brood = view.brood(move.cards, move.tokens)
    return Meld(move.cards, move.tokens, ((home, brood),))


async def played(habit=stacking, seed=2, rounds=5, name="sam", home=None):
    """Save a finished game in which `habit` chose the person's moves. Return its record's path."""
    config = TableConfig("blitz", Options(rounds=rounds), first=name, seed=seed_from(seed))
    table = await Launcher(name, home or Home(), AutoplayConfig()).play(config)
    game = table.runtime.peer.record.game
    while game.asked is not None:
        choose = habit if game.asked == 0 else advise
        table.play(choose(game.view(game.asked)))
    await table.close()
    return table.status.record_path


def lines(done):
    """Return the JSON objects that a command printed, having checked that it succeeded."""
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]
