"""A bot that makes every kind of move but conceding and calling the game, for no reason."""

from collections.abc import Sequence
from typing import TypeVar

from anthill.actions import Accept, Action, Ask, Defend, Discard, March, Meld, Offer, Pass
from anthill.bots.base import Bot
from anthill.cards import Kind
from anthill.phases.nest import MELD_KINDS
from anthill.view import View

T = TypeVar("T")
_WANTS = (None, *Kind)
_PASS = Pass()


class RandomBot(Bot):
    def choose(self, view: View) -> Action:
        ask = view.ask
        if ask is Ask.WORK:
            return self._work(view)
        if ask is Ask.CALL:
            return Accept()
        if self.rng.random() < 0.2:
            return _PASS
        if ask is Ask.NEST:
            return self._meld(view)
        if ask is Ask.FIGHT and view.options.march and self.rng.random() < 0.5:
            return self._march(view)
        return self._pick(self._replies(view) or [_PASS])

    def _pick(self, items: Sequence[T]) -> T:
        return items[int(self.rng.random() * len(items))]  # a third of the cost of rng.choice

    def _replies(self, view: View) -> Sequence[Action]:
        if view.ask is Ask.FIGHT or view.ask is Ask.PRESS:
            return view.attacks()
        if view.ask is Ask.DEFEND and view.attack:
            return [Defend(card) for card in view.fighters(view.attack.target)]
        if view.offer and view.offer.kind is not None:
            return [Accept(card) for card in view.payments()]
        return [Accept()]

    def _work(self, view: View) -> Action:
        hand = list(view.hand)
        if hand and view.offers_left and self.rng.random() < 0.1:
            cards = tuple(self.rng.sample(hand, min(len(hand), self._pick((1, 2)))))
            rival, level = self._pick(view.rivals()), self._pick(range(1, 11))
            return Offer(rival, cards, self._pick(_WANTS), level)
        return Discard(tuple([hand.pop(self._pick(range(len(hand)))) for _ in range(view.excess)]))

    def _march(self, view: View) -> Action:
        cards, possible = view.cards(Kind.FIGHT), view.steps()
        if not cards or not possible:
            return _PASS
        card, ants, steps = self._pick(cards), list(view.ants), []
        for _ in range(self._pick(range(1, card.level + 1))):
            source, target = self._pick(possible)
            if ants[source]:
                ants[source] -= 1
                steps.append((source, target))
        return March(card, tuple(steps))

    def _meld(self, view: View) -> Action:
        forage, dig, breed = [view.cards(kind) for kind in MELD_KINDS]
        if not (forage and dig and breed):
            return _PASS
        cards = (self._pick(forage), self._pick(dig), self._pick(breed))
        first, second, third = [self._pick(range(owned + 1)) for owned in view.tokens]
        tokens = (first, second, third)
        left, sites, places = view.brood(cards, tokens), view.sites(), []
        while left:
            ants = self._pick(range(1, left + 1))
            places.append((self._pick(sites), ants))
            left -= ants
        return Meld(cards, tokens, tuple(places))
