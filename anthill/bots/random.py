"""A bot that makes every kind of move but conceding and calling the game, at random."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import TypeVar

from anthill.actions import Accept, Action, Ask, Defend, Discard, March, Meld, Offer, Pass
from anthill.bots.base import Bot
from anthill.cards import Kind
from anthill.view import View

T = TypeVar("T")
Uniform = Callable[[], float]  # `int(uniform() * n)` costs a third of what `randrange(n)` does
_WANTS = (None, *Kind)
_PASS, _ACCEPT, _KEEP_ALL = Pass(), Accept(), Discard()
_WORK, _CALL = Ask.WORK, Ask.CALL  # an enum's members are slow to look up
_PASSES = 0.2  # of the time, where it may


class RandomBot(Bot):
    def choose(self, view: View) -> Action:
        ask, uniform = view.ask, self.rng.random
        if ask is _WORK:
            return self._work(view, uniform)
        if ask is _CALL:
            return _ACCEPT
        return _PASS if uniform() < _PASSES else _MOVES[ask](view, uniform)

    def _work(self, view: View, uniform: Uniform) -> Action:
        hand = view.hand
        if hand and view.offers_left and uniform() < 0.1:
            cards = tuple(self.rng.sample(hand, min(len(hand), _pick((1, 2), uniform))))
            rival, level = _pick(view.rivals(), uniform), 1 + int(uniform() * 10)
            return Offer(rival, cards, _pick(_WANTS, uniform), level)
        if not (excess := view.excess):
            return _KEEP_ALL
        left = list(hand)
        return Discard(tuple([left.pop(int(uniform() * len(left))) for _ in range(excess)]))


def _pick(items: Sequence[T], uniform: Uniform) -> T:
    return items[int(uniform() * len(items))]


def _fight(view: View, uniform: Uniform) -> Action:
    if view.options.march and uniform() < 0.5:
        return _march(view, uniform)
    return _attack(view, uniform)


def _attack(view: View, uniform: Uniform) -> Action:
    attacks: Sequence[Action] = view.attacks() or [_PASS]
    return _pick(attacks, uniform)


def _defend(view: View, uniform: Uniform) -> Action:
    assert view.attack is not None
    card = _pick(view.fighters(view.attack.target) or [None], uniform)
    return _PASS if card is None else Defend(card)


def _accept(view: View, uniform: Uniform) -> Action:
    if view.offer and view.offer.kind is not None:
        card = _pick(view.payments() or [None], uniform)
        return _PASS if card is None else Accept(card)
    return _pick([_ACCEPT], uniform)  # uses up a number, as released seeded games do


def _march(view: View, uniform: Uniform) -> Action:
    cards, possible = view.cards(Kind.FIGHT), view.steps()
    if not cards or not possible:
        return _PASS
    card, ants, steps = _pick(cards, uniform), list(view.ants), []
    for _ in range(1 + int(uniform() * card.level)):
        source, target = _pick(possible, uniform)
        if ants[source]:
            ants[source] -= 1
            steps.append((source, target))
    return March(card, tuple(steps))


def _meld(view: View, uniform: Uniform) -> Action:
    hand = view.hand  # it is sorted, so each kind is a slice
    first_dig, first_breed = bisect_left(hand, 10), bisect_left(hand, 20)
    forage, dig = hand[:first_dig], hand[first_dig:first_breed]
    breed = hand[first_breed : bisect_left(hand, 30)]
    if not (forage and dig and breed):
        return _PASS
    cards = (_pick(forage, uniform), _pick(dig, uniform), _pick(breed, uniform))
    food, digging, breeding = [int(uniform() * (owned + 1)) for owned in view.tokens]
    tokens = food, digging, breeding
    left, sites, places = view.brood(cards, tokens), view.sites(), []
    while left:
        ants = 1 + int(uniform() * left)
        places.append((_pick(sites, uniform), ants))
        left -= ants
    return Meld(cards, tokens, tuple(places))


_MOVES: dict[Ask | None, Callable[[View, Uniform], Action]] = {
    Ask.TRADE: _accept,
    Ask.FIGHT: _fight,
    Ask.PRESS: _attack,
    Ask.DEFEND: _defend,
    Ask.MOVE_IN: _accept,
    Ask.NEST: _meld,
}
