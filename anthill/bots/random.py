"""A bot that makes every kind of move but conceding and calling the game, for no reason."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import TypeVar

from anthill.actions import Accept, Action, Ask, Defend, Discard, March, Meld, Offer, Pass
from anthill.bots.base import Bot
from anthill.cards import Kind
from anthill.view import View

T = TypeVar("T")
Chance = Callable[[], float]  # `int(chance() * n)` costs a third of what `randrange(n)` does
_WANTS = (None, *Kind)
_PASS, _ACCEPT, _KEEP_ALL = Pass(), Accept(), Discard()
_WORK, _CALL = Ask.WORK, Ask.CALL  # an enum's members are slow to look up
_PASSES = 0.2  # of the time, where it may


class RandomBot(Bot):
    def choose(self, view: View) -> Action:
        ask, chance = view.ask, self.rng.random
        if ask is _WORK:
            return self._work(view, chance)
        if ask is _CALL:
            return _ACCEPT
        return _PASS if chance() < _PASSES else _MOVES[ask](view, chance)

    def _work(self, view: View, chance: Chance) -> Action:
        hand = view.hand
        if hand and view.offers_left and chance() < 0.1:
            cards = tuple(self.rng.sample(hand, min(len(hand), _pick((1, 2), chance))))
            rival, level = _pick(view.rivals(), chance), 1 + int(chance() * 10)
            return Offer(rival, cards, _pick(_WANTS, chance), level)
        if not (excess := view.excess):
            return _KEEP_ALL
        left, gone = list(hand), []
        for _ in range(excess):
            gone.append(left.pop(int(chance() * len(left))))
        return Discard(tuple(gone))


def _pick(items: Sequence[T], chance: Chance) -> T:
    return items[int(chance() * len(items))]


def _fight(view: View, chance: Chance) -> Action:
    if view.options.march and chance() < 0.5:
        return _march(view, chance)
    return _attack(view, chance)


def _attack(view: View, chance: Chance) -> Action:
    attack = _pick(view.attacks() or [None], chance)
    return _PASS if attack is None else attack


def _defend(view: View, chance: Chance) -> Action:
    assert view.attack is not None
    card = _pick(view.fighters(view.attack.target) or [None], chance)
    return _PASS if card is None else Defend(card)


def _accept(view: View, chance: Chance) -> Action:
    if view.offer and view.offer.kind is not None:
        card = _pick(view.payments() or [None], chance)
        return _PASS if card is None else Accept(card)
    return _pick([_ACCEPT], chance)


def _march(view: View, chance: Chance) -> Action:
    cards, possible = view.cards(Kind.FIGHT), view.steps()
    if not cards or not possible:
        return _PASS
    card, ants, steps = _pick(cards, chance), list(view.ants), []
    for _ in range(1 + int(chance() * card.level)):
        source, target = _pick(possible, chance)
        if ants[source]:
            ants[source] -= 1
            steps.append((source, target))
    return March(card, tuple(steps))


def _meld(view: View, chance: Chance) -> Action:
    hand = view.hand  # it is sorted, so each kind is a slice
    first_dig, first_breed = bisect_left(hand, 10), bisect_left(hand, 20)
    forage, dig = hand[:first_dig], hand[first_dig:first_breed]
    breed = hand[first_breed : bisect_left(hand, 30)]
    if not (forage and dig and breed):
        return _PASS
    cards = (_pick(forage, chance), _pick(dig, chance), _pick(breed, chance))
    food, digging, breeding = view.tokens
    tokens = (
        int(chance() * (food + 1)),
        int(chance() * (digging + 1)),
        int(chance() * (breeding + 1)),
    )
    left, sites, places = view.brood(cards, tokens), view.sites(), []
    while left:
        ants = 1 + int(chance() * left)
        places.append((_pick(sites, chance), ants))
        left -= ants
    return Meld(cards, tokens, tuple(places))


_MOVES: dict[Ask | None, Callable[[View, Chance], Action]] = {
    Ask.TRADE: _accept,
    Ask.FIGHT: _fight,
    Ask.PRESS: _attack,
    Ask.DEFEND: _defend,
    Ask.MOVE_IN: _accept,
    Ask.NEST: _meld,
}
