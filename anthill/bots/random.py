"""The `random` bot, the weakest level, which picks among legal moves with no strategy."""

from collections.abc import Sequence
from typing import TypeVar

from anthill.actions import Accept, Action, Ask, Defend, Discard, March, Meld, Offer, Pass
from anthill.bots.base import Bot
from anthill.cards import Kind
from anthill.phases.nest import MELD_KINDS
from anthill.view import View

T = TypeVar("T")

_PASS_CHANCE = 0.2
_OFFER_CHANCE = 0.1
_MARCH_CHANCE = 0.5


class RandomBot(Bot):
    """A bot that makes random legal moves of every kind, but never concedes or calls the game.

    Its seeded games must never change, so neither may the order or the number of its draws from
    `rng`. That is why it sometimes picks from a list of one.
    """

    def choose(self, view: View) -> Action:
        ask = view.ask
        if ask is Ask.WORK:
            return self._work(view)
        if ask is Ask.CALL:
            return Accept()
        if self.rng.random() < _PASS_CHANCE:
            return Pass()
        match ask:
            case Ask.NEST:
                return self._meld(view)
            case Ask.FIGHT if view.options.march and self.rng.random() < _MARCH_CHANCE:
                return self._march(view)
            case Ask.FIGHT | Ask.PRESS:
                return self._pick_or_pass(view.attacks())
            case Ask.DEFEND:
                assert view.attack is not None
                cards = view.fighters(view.attack.target)
                return self._pick_or_pass([Defend(card) for card in cards])
            case Ask.TRADE if view.offer and view.offer.kind is not None:
                return self._pick_or_pass([Accept(card) for card in view.payments()])
            case _:  # a gift, or moving in
                return self._pick([Accept()])

    def _below(self, bound: int) -> int:
        """Return a random number from 0 to `bound - 1`, with exactly one draw from `rng`."""
        return int(self.rng.random() * bound)

    def _pick(self, items: Sequence[T]) -> T:
        return items[self._below(len(items))]

    def _pick_or_pass(self, actions: Sequence[Action]) -> Action:
        return self._pick(actions or [Pass()])

    def _work(self, view: View) -> Action:
        """Play the Worker phase: sometimes offer a trade, and otherwise discard at random."""
        if view.hand and view.offers_left and self.rng.random() < _OFFER_CHANCE:
            return self._offer(view)
        if not view.excess:
            return Discard()
        hand = list(view.hand)
        discards = []
        for _ in range(view.excess):
            discards.append(hand.pop(self._below(len(hand))))
        return Discard(tuple(discards))

    def _offer(self, view: View) -> Offer:
        count = min(len(view.hand), 1 + self._below(2))
        cards = tuple(self.rng.sample(view.hand, count))
        rival = self._pick(view.rivals())
        level = 1 + self._below(10)
        kind = self._pick([None, *Kind])
        return Offer(rival, cards, kind, level)

    def _march(self, view: View) -> Action:
        cards = view.cards(Kind.FIGHT)
        possible_steps = view.steps()
        if not cards or not possible_steps:
            return Pass()
        card = self._pick(cards)
        unmoved = list(view.ants)
        steps = []
        for _ in range(1 + self._below(card.level)):
            source, target = self._pick(possible_steps)
            if unmoved[source]:
                unmoved[source] -= 1
                steps.append((source, target))
        return March(card, tuple(steps))

    def _meld(self, view: View) -> Action:
        cards_by_kind = [view.cards(kind) for kind in MELD_KINDS]
        if not all(cards_by_kind):
            return Pass()
        forage, dig, breed = [self._pick(cards) for cards in cards_by_kind]
        food_tokens, dig_tokens, breed_tokens = [self._below(owned + 1) for owned in view.tokens]
        cards = (forage, dig, breed)
        tokens = (food_tokens, dig_tokens, breed_tokens)
        sites = view.sites()
        unplaced = view.brood(cards, tokens)
        places = []
        while unplaced:
            ants = 1 + self._below(unplaced)
            places.append((self._pick(sites), ants))
            unplaced -= ants
        return Meld(cards, tokens, tuple(places))
