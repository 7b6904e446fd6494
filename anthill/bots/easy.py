"""A beginner: it knows how to hatch and to fight, but has no plan."""

from collections import Counter

from anthill.actions import Action, Ask, Meld, Pass
from anthill.bots.base import Bot
from anthill.bots.judgement import best_meld
from anthill.bots.normal import advise, plan_march
from anthill.view import View


class EasyBot(Bot):
    def choose(self, view: View) -> Action:
        if view.ask is Ask.NEST:
            return self._hatch(view)
        if view.ask is Ask.FIGHT or view.ask is Ask.PRESS:
            attacks = view.attacks()
            clearing = [a for a in attacks if a.card.level >= view.ants[a.target]]
            return self.rng.choice(clearing or attacks) if attacks else plan_march(view) or Pass()
        return advise(view)

    def _hatch(self, view: View) -> Action:
        meld = best_meld(view)
        if meld is None or not (brood := view.brood(meld.cards, meld.tokens)):
            return Pass()
        sites = view.sites()
        empty = [site for site in sites if not view.ants[site]]
        places = Counter(self.rng.sample(empty, min(brood, len(empty))))
        front = view.front() or sites
        places.update(self.rng.choices(front, k=brood - places.total()))
        return Meld(meld.cards, meld.tokens, tuple(sorted(places.items())))
