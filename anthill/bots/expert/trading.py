"""A trade is judged by what both sides gain. The rival's hand is hidden, so it is imagined."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from math import fsum
from random import Random
from typing import NamedTuple

from anthill.actions import Accept, Action, Ask, Offer, Pass
from anthill.bots.expert.features import cards_of
from anthill.bots.expert.search import Judge
from anthill.bots.judgement import by_worth, hand_worth, swapped
from anthill.cards import HAND_LIMIT, Card, Kind
from anthill.insight import unseen
from anthill.view import View

_HANDS_IMAGINED = 10
_LEVELS_ASKED = (1, 5)
_OFFERS_WEIGHED = 5
_WORTH_ASKING, _WORTH_TAKING = 0.015, 0.01  # in score

Hand = Sequence[Card]


class _Terms(NamedTuple):
    cards: tuple[Card, ...]
    kind: Kind
    level: int


def decide(judge: Judge, rng: Random) -> Action | None:
    """An offer, or the answer to one. None if there is no trading to do."""
    view = judge.view
    if view.ask is Ask.TRADE and view.offer:
        return _answer(judge, view.offer, rng)
    if view.ask is not Ask.WORK or not (view.offers_left and view.hand):
        return None
    rivals = [r for r in view.rivals() if view.colonies[r].hand_size and _may_ask(view, r)]
    if not rivals:
        return None
    return _best_offer(judge, max(rivals, key=lambda rival: view.colonies[rival].hand_size), rng)


def _may_ask(view: View, rival: int) -> bool:
    """After refusals in a row it waits 1, 1, 2, 4 and so on rounds."""
    refusals = (r for r in view.refusals if (r.seat, r.rival) == (view.seat, rival))
    return all(view.round >= r.round + 2 ** max(0, r.times - 2) for r in refusals)


def _imagined(view: View, rival: int, rng: Random, known: Hand = ()) -> list[Hand]:
    hidden = [card for card in unseen(view) if card not in known]
    number = view.colonies[rival].hand_size - len(known)
    return [sorted([*known, *rng.sample(hidden, number)]) for _ in range(_HANDS_IMAGINED)]


def _scores(judge: Judge, hands: Sequence[Hand]) -> list[float]:
    """Whoever's turn it is must still discard."""
    if judge.view.turn == judge.view.seat:
        hands = [by_worth(hand)[-HAND_LIMIT:] if len(hand) > HAND_LIMIT else hand for hand in hands]
    return judge.expected([[judge.holding(cards_of(hand))] for hand in hands])


def _gains(judge: Judge, changes: Sequence[tuple[Hand, Hand]]) -> list[float]:
    scores = _scores(judge, [hand for change in changes for hand in change])
    return [after - before for before, after in zip(scores[::2], scores[1::2], strict=True)]


def _as_rival(judge: Judge, rival: int, hand: Hand) -> Judge:
    return Judge(judge.view._replace(seat=rival, hand=tuple(hand)), judge.network)


def _answer(judge: Judge, offer: Offer, rng: Random) -> Action:
    view = judge.view
    if offer.kind is None:
        return Accept()
    hands = _imagined(view, view.turn, rng, offer.cards)
    theirs, best, most = _as_rival(judge, view.turn, hands[0]), None, _WORTH_TAKING
    for payment in view.payments():
        # Whoever asks for a kind is likely to be short of it.
        short = sorted(hands, key=lambda hand: sum(c.level for c in hand if c.kind is offer.kind))
        changes = [(hand, swapped(hand, offer.cards, [payment])) for hand in short[:4]]
        their_gain = fsum(_gains(theirs, changes)) / len(changes)
        (gain,) = _gains(judge, [(view.hand, swapped(view.hand, [payment], offer.cards))])
        if (net := gain - max(0, their_gain) / len(view.rivals())) > most:
            best, most = payment, net
    return Pass() if best is None else Accept(best)


def _best_offer(judge: Judge, rival: int, rng: Random) -> Offer | None:
    view, hands = judge.view, _imagined(judge.view, rival, rng)
    singles = _scores(judge, [swapped(view.hand, [card]) for card in view.hand])
    spare = [card for _, card in sorted(zip(singles, view.hand, strict=True), reverse=True)][:3]
    deals = _likely_deals([*combinations(spare, 1), *combinations(spare, 2)], hands)
    if not deals:
        return None

    swaps = list(dict.fromkeys((t.cards, paid) for t, each in deals.items() for _, paid in each))
    now, *after = _scores(judge, [view.hand, *(swapped(view.hand, c, [p]) for c, p in swaps)])
    gain = {swap: score - now for swap, score in zip(swaps, after, strict=True)}
    ours = {t: fsum([gain[t.cards, paid] for _, paid in each]) for t, each in deals.items()}

    theirs, best, most = _as_rival(judge, rival, hands[0]), None, _WORTH_ASKING * len(hands)
    for terms in sorted(ours, key=ours.__getitem__, reverse=True)[:_OFFERS_WEIGHED]:
        changes = [(hand, swapped(hand, [paid], terms.cards)) for hand, paid in deals[terms]]
        if (net := ours[terms] - fsum(_gains(theirs, changes)) / len(view.rivals())) > most:
            best, most = terms, net
    return best and Offer(rival, tuple(sorted(best.cards)), best.kind, best.level)


def _likely_deals(
    lots: Sequence[tuple[Card, ...]], hands: Sequence[Hand]
) -> dict[_Terms, list[tuple[Hand, Card]]]:
    """Who would accept what, and pay with which card, if they take whatever improves a hand."""
    deals: dict[_Terms, list[tuple[Hand, Card]]] = defaultdict(list)
    for hand in hands:
        worth = hand_worth(hand)
        for payment in hand:
            cheaper = [card.level for card in hand if card.kind is payment.kind and card < payment]
            levels = [n for n in _LEVELS_ASKED if max(cheaper, default=0) < n <= payment.level]
            rest = swapped(hand, [payment])
            for cards in lots if levels else ():
                if hand_worth([*rest, *cards]) > worth:
                    for level in levels:
                        deals[_Terms(cards, payment.kind, level)].append((hand, payment))
    return deals
