"""Bots that are written to test `expert`: `--bots expert,tests.tools.rivals:Hoarder`."""

from dataclasses import replace

from anthill import Ask, Discard, Kind, Meld, Offer, Pass
from anthill.board import beside, squares_in
from anthill.bots import LEVELS
from anthill.bots.judgement import by_worth

Hard = LEVELS["hard"]


class NoTrades(Hard):
    """`hard`, which neither offers nor accepts. So every trade in its games is refused."""

    def choose(self, view):
        return Pass() if view.ask is Ask.TRADE else super().choose(view._replace(offers_left=0))


class JunkSeller(NoTrades):
    """Three times a turn it offers its worst cards for a good one."""

    def choose(self, view):
        if view.ask is not Ask.WORK or not view.offers_left or len(view.hand) < 3:
            return super().choose(view)
        best = {card.kind: card.level for card in view.hand}
        kind = sorted(Kind, key=lambda kind: best.get(kind, 0))[3 - view.offers_left]
        junk = by_worth(view.hand)[: 1 + (view.excess > 0)]
        return Offer(
            view.rivals()[0], tuple(sorted(junk)), kind, min(10, max(4, best.get(kind, 0)))
        )


class Hoarder(NoTrades):
    """It keeps the Dig cards out of circulation, and hatches only large broods."""

    def choose(self, view):
        if view.ask is Ask.WORK:
            needed = [view.cards(kind)[-1] for kind in Kind if view.cards(kind)]
            spare = sorted(by_worth(view.hand), key=lambda card: (card in needed, card.kind == 1))
            return Discard(tuple(spare[: view.excess]))
        action = super().choose(view)
        small = isinstance(action, Meld) and view.brood(action.cards, action.tokens) < 3
        return Pass() if small and view.round < (view.options.rounds or 0) else action


class Rusher(NoTrades):
    """One ant of each brood goes towards each free Covered spot."""

    def choose(self, view):
        action = super().choose(view)
        if not isinstance(action, Meld):
            return action
        ants, empty = [s for s, n in action.places for _ in range(n)], set(view.sites())
        empty -= set(view.squares(view.seat))
        wanted = []
        for spot in squares_in(view.yard.covered & ~view.occupied()):
            near = 1 << spot
            for _ in range(6):
                if reached := empty.intersection(squares_in(near)):
                    wanted.append(min(reached))
                    break
                near |= beside(near) & ~view.yard.slab & ~view.occupied()
        placed = [*dict.fromkeys([*wanted, *ants]), *ants][: len(ants)]
        return replace(action, places=tuple((square, 1) for square in placed))
