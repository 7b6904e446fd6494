"""The strongest level. It tries its moves, and a small network judges where each one leads.

    features.py   a position as numbers, from one seat's view
    network.py    those numbers into a score, and into each seat's chance of winning
    search.py     which moves to try
    trading.py    offers, and answers to them

The rest of this folder, and numpy, are loaded only when an expert first thinks.
"""

from anthill.actions import Action
from anthill.bots.base import Bot
from anthill.view import View


class ExpertBot(Bot):
    def choose(self, view: View) -> Action:
        from anthill.bots.expert import network, search, trading

        judge = search.Judge(view, network.shipped())
        return trading.decide(judge, self.rng) or search.best(judge)
