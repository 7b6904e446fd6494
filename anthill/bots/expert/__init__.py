"""The `expert` bot, which tries its moves and has a small neural network score the results.

    features.py   encodes a position as a row of numbers, from one seat's view
    network.py    turns a row into a score, and into a chance of winning
    search.py     chooses which moves to try, and scores them
    trading.py    makes offers, and answers them

The rest of this folder, and numpy, are loaded only when they are first needed.
"""

from functools import cache

from anthill.actions import Action
from anthill.bots.base import Bot
from anthill.view import View


@cache
def unavailable_reason() -> str:
    """Return why `expert` cannot run on this machine and what to do, or "" if it can run."""
    try:
        from anthill.bots.expert import network  # noqa: F401
    except (ImportError, RuntimeError):  # numpy raises RuntimeError on an old processor
        return (
            "Expert, hints and reviews need numpy, which does not load here. "
            'Install "numpy<2.4" beside Anthill: later ones need a newer processor.'
        )
    return ""


class ExpertBot(Bot):
    """The strongest player. It raises ImportError if numpy does not load."""

    def choose(self, view: View) -> Action:
        if unavailable_reason():
            raise ImportError(unavailable_reason())
        from anthill.bots.expert import network, search, trading

        scorer = search.MoveScorer(view, network.default_network())
        return trading.choose_trade(scorer, self.rng) or search.best_move(scorer)
