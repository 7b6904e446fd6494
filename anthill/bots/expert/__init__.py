"""The strongest level. It tries its moves, and a small network judges where each one leads.

    features.py   a position as numbers, from one seat's view
    network.py    those numbers into a score, and into each seat's chance of winning
    search.py     which moves to try
    trading.py    offers, and answers to them

The rest of this folder, and numpy, are loaded only when an expert first thinks.
"""

from functools import cache

from anthill.actions import Action
from anthill.bots.base import Bot
from anthill.view import View


@cache
def unavailable_reason() -> str:
    """Why `expert` cannot think on this machine, and what to do. Empty if it can."""
    try:
        from anthill.bots.expert import network  # noqa: F401
    except (ImportError, RuntimeError):  # the second is how it refuses an old processor
        return (
            "Expert, hints and reviews need numpy, which does not load here. "
            'Install "numpy<2.4" beside Anthill: later ones need a newer processor.'
        )
    return ""


class ExpertBot(Bot):
    def choose(self, view: View) -> Action:
        if unavailable_reason():
            raise ImportError(unavailable_reason())
        from anthill.bots.expert import network, search, trading

        judge = search.Judge(view, network.default_network())
        return trading.decide(judge, self.rng) or search.best(judge)
