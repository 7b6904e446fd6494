"""Bots that are written to test `expert`: `--bots expert,tests.tools.rivals:Hoarder`."""

from dataclasses import replace

from anthill import Ask, Discard, Kind, Meld, Offer, Pass
from anthill.board import beside, squares_in
from anthill.bots import LEVELS
from anthill.bots.judgement import sorted_by_worth

Hard = LEVELS["hard"]


class NoTrades(Hard):
    """`hard`, which neither offers nor accepts. So every trade in its games is refused."""

    def choose(self, view):
        if view.ask is Ask.TRADE:
            return Pass()
        return super().choose(view._replace(offers_left=0))


class JunkSeller(NoTrades):
    """A bot that offers its worst cards for a good one, three times a turn."""

    def choose(self, view):
        if view.ask is not Ask.WORK or not view.offers_left or len(view.hand) < 3:
            return super().choose(view)
        best_level = {card.kind: card.level for card in view.hand}
        weakest_first = sorted(Kind, key=lambda kind: best_level.get(kind, 0))
        kind = weakest_first[3 - view.offers_left]
        level = min(10, max(4, best_level.get(kind, 0)))
        junk = sorted_by_worth(view.hand)[: 2 if view.excess > 0 else 1]
        return Offer(view.rivals()[0], tuple(sorted(junk)), kind, level)


class Hoarder(NoTrades):
    """A bot that keeps the Dig cards out of circulation, and hatches only large broods."""

    def choose(self, view):
        if view.ask is Ask.WORK:
            needed = [view.cards(kind)[-1] for kind in Kind if view.cards(kind)]
            spare = sorted(
                sorted_by_worth(view.hand), key=lambda card: (card in needed, card.kind is Kind.DIG)
            )
            return Discard(tuple(spare[: view.excess]))
        action = super().choose(view)
        small = isinstance(action, Meld) and view.brood(action.cards, action.tokens) < 3
        if small and view.round < (view.options.rounds or 0):
            return Pass()
        return action


class Rusher(NoTrades):
    """A bot that sends one ant of each brood towards each free Covered spot."""

    def choose(self, view):
        action = super().choose(view)
        if not isinstance(action, Meld):
            return action
        ants = [square for square, count in action.places for _ in range(count)]
        wanted = _sites_towards_covered_spots(view)
        # One ant on each distinct square, the wanted ones first; any others go where they were.
        distinct = dict.fromkeys([*wanted, *ants])
        placed = [*distinct, *ants][: len(ants)]
        return replace(action, places=tuple((square, 1) for square in placed))


def _sites_towards_covered_spots(view):
    """For each free Covered spot within a few steps, return the empty site that is nearest."""
    empty_sites = set(view.sites()) - set(view.squares(view.seat))
    nearest = []
    for spot in squares_in(view.yard.covered & ~view.occupied()):
        area = 1 << spot
        for _ in range(6):
            reached = empty_sites.intersection(squares_in(area))
            if reached:
                nearest.append(min(reached))
                break
            area |= beside(area) & ~view.yard.slab & ~view.occupied()
    return nearest
