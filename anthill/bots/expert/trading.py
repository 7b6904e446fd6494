"""How the `expert` bot makes and answers trade offers.

"We" and "our" refer to the bot's seat, and a *score* is `MoveScorer`'s rating of a position.

A trade's value is our gain in score, less the rival's gain divided by the number of rivals. The
rival's hand is hidden, so their gain is averaged over a sample of the hands that they may hold.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from math import fsum
from random import Random
from typing import NamedTuple

from anthill.actions import Accept, Action, Ask, Offer, Pass, SeatNumber
from anthill.bots.expert.features import card_mask
from anthill.bots.expert.search import MoveScorer, rank_by_spareness
from anthill.bots.judgement import hand_worth, sorted_by_worth, swap_cards
from anthill.cards import HAND_LIMIT, Card, Kind
from anthill.insight import unseen_cards
from anthill.view import View

_SAMPLED_HANDS = 10
_LEVELS_TO_ASK_FOR = (1, 5)
_MAX_OFFERS_WEIGHED = 5  # the rival's gain is estimated only for this many of our best offers
_LIKELY_HANDS = 4  # how many of the sampled hands are used in answering an offer
_MAX_SPARE_CARDS = 3  # offers are made up from this many of our least missed cards
# The value, in score, that a trade must exceed.
_MIN_VALUE_TO_OFFER = 0.015
_MIN_VALUE_TO_ACCEPT = 0.01

Hand = Sequence[Card]


class _Terms(NamedTuple):
    """A possible offer: our cards, for one card of `kind` and at least `level`."""

    cards: tuple[Card, ...]
    kind: Kind
    level: int


class _Acceptance(NamedTuple):
    """A sampled hand that would accept an offer, and the card that it would pay with."""

    hand: Hand
    payment: Card


def choose_trade(scorer: MoveScorer, rng: Random) -> Action | None:
    """Return an offer or the answer to one, or None if there is no trading to do."""
    view = scorer.view
    if view.ask is Ask.TRADE and view.offer:
        return _answer_offer(scorer, view.offer, rng)
    if view.ask is not Ask.WORK or not view.offers_left or not view.hand:
        return None
    rivals = [rival for rival in view.rivals() if _may_ask(view, rival)]
    if not rivals:
        return None
    rival = max(rivals, key=lambda seat: view.colonies[seat].hand_size)
    return _best_offer(scorer, rival, rng)


def _may_ask(view: View, rival: SeatNumber) -> bool:
    """Return whether a rival has a card to trade, and has not refused us too recently.

    After each refusal in a row, the wait is 1, 1, 2, 4 and so on rounds.
    """
    if not view.colonies[rival].hand_size:
        return False
    for refusal in view.refusals:
        if refusal.seat == view.seat and refusal.rival == rival:
            wait = 1 << max(0, refusal.times - 2)
            return view.round >= refusal.round + wait
    return True


def _sample_hands(view: View, rival: SeatNumber, rng: Random, known: Hand = ()) -> list[Hand]:
    """Return random hands that a rival may hold, each including the `known` cards."""
    hidden = [card for card in unseen_cards(view) if card not in known]
    count = view.colonies[rival].hand_size - len(known)
    return [sorted([*known, *rng.sample(hidden, count)]) for _ in range(_SAMPLED_HANDS)]


def _rival_scorer(scorer: MoveScorer, rival: SeatNumber, hand: Hand) -> MoveScorer:
    """Return a scorer for the same position, from the seat of a rival who holds `hand`."""
    view = scorer.view._replace(seat=rival, hand=tuple(hand))
    return MoveScorer(view, scorer.network)


def _score_hands(scorer: MoveScorer, hands: Sequence[Hand]) -> list[float]:
    """Score each hand, after the discard that the seat must still make if it is its turn."""
    must_discard = scorer.view.turn == scorer.view.seat
    masks = []
    for hand in hands:
        if must_discard and len(hand) > HAND_LIMIT:
            hand = sorted_by_worth(hand)[-HAND_LIMIT:]
        masks.append(card_mask(hand))
    return scorer.score_hands(masks)


def _total_gain(scorer: MoveScorer, before: Sequence[Hand], after: Sequence[Hand]) -> float:
    """Return the sum of the gains in score from each hand `before` to its hand `after`."""
    scores = _score_hands(scorer, [*before, *after])
    pairs = zip(scores[: len(before)], scores[len(before) :], strict=True)
    return fsum([new - old for old, new in pairs])


def _answer_offer(scorer: MoveScorer, offer: Offer, rng: Random) -> Action:
    """Accept a gift, or a trade with the payment of the best value, or else pass."""
    view = scorer.view
    if offer.kind is None:
        return Accept()

    def strength_in_wanted_kind(hand: Hand) -> int:
        return sum(card.level for card in hand if card.kind is offer.kind)

    hands = _sample_hands(view, view.turn, rng, known=offer.cards)
    their_scorer = _rival_scorer(scorer, view.turn, hands[0])
    # Whoever asks for a kind is likely to be short of it, so keep the hands weakest in that kind.
    likely_hands = sorted(hands, key=strength_in_wanted_kind)[:_LIKELY_HANDS]

    best: Action = Pass()
    best_value = _MIN_VALUE_TO_ACCEPT
    for payment in view.payments():
        theirs_after = [swap_cards(hand, offer.cards, [payment]) for hand in likely_hands]
        their_gain = _total_gain(their_scorer, likely_hands, theirs_after) / len(likely_hands)
        ours_after = swap_cards(view.hand, [payment], offer.cards)
        our_gain = _total_gain(scorer, [view.hand], [ours_after])
        value = our_gain - max(0, their_gain) / len(view.rivals())
        if value > best_value:
            best = Accept(payment)
            best_value = value
    return best


def _best_offer(scorer: MoveScorer, rival: SeatNumber, rng: Random) -> Offer | None:
    """Return the best offer of one or two spare cards, or None if none is worth making."""
    view = scorer.view
    hands = _sample_hands(view, rival, rng)
    scores_without = _score_hands(scorer, [swap_cards(view.hand, [card]) for card in view.hand])
    spare = rank_by_spareness(view.hand, scores_without)[:_MAX_SPARE_CARDS]
    bundles = [*combinations(spare, 1), *combinations(spare, 2)]
    acceptances = _predict_acceptances(bundles, hands)
    if not acceptances:
        return None
    our_gains = _our_gains(scorer, acceptances)
    ranked = sorted(our_gains, key=lambda terms: our_gains[terms], reverse=True)

    their_scorer = _rival_scorer(scorer, rival, hands[0])
    best = None
    best_value = _MIN_VALUE_TO_OFFER * len(hands)  # the gains are sums over the sampled hands
    for terms in ranked[:_MAX_OFFERS_WEIGHED]:
        before = [hand for hand, _ in acceptances[terms]]
        after = [swap_cards(hand, [payment], terms.cards) for hand, payment in acceptances[terms]]
        their_gain = _total_gain(their_scorer, before, after)
        value = our_gains[terms] - their_gain / len(view.rivals())
        if value > best_value:
            best = Offer(rival, tuple(sorted(terms.cards)), terms.kind, terms.level)
            best_value = value
    return best


def _our_gains(
    scorer: MoveScorer, acceptances: dict[_Terms, list[_Acceptance]]
) -> dict[_Terms, float]:
    """Return our gain from each offer, summed over the sampled hands that would accept it."""
    hand = scorer.view.hand
    # Many acceptances make the same swap, so each different swap is scored only once.
    hands_by_swap = {}
    for terms, accepted in acceptances.items():
        for _, payment in accepted:
            if (terms.cards, payment) not in hands_by_swap:
                hands_by_swap[terms.cards, payment] = swap_cards(hand, terms.cards, [payment])
    score_now, *scores_after = _score_hands(scorer, [hand, *hands_by_swap.values()])
    scores = dict(zip(hands_by_swap, scores_after, strict=True))

    gains = {}
    for terms, accepted in acceptances.items():
        gains[terms] = fsum([scores[terms.cards, payment] - score_now for _, payment in accepted])
    return gains


def _predict_acceptances(
    bundles: Sequence[tuple[Card, ...]], hands: Sequence[Hand]
) -> dict[_Terms, list[_Acceptance]]:
    """Return which hands would accept which offers of these bundles of cards.

    The rival is assumed to play as `normal` does: to pay with the lowest card that qualifies, and
    to take any trade that improves the hand.
    """
    acceptances: dict[_Terms, list[_Acceptance]] = defaultdict(list)
    for hand in hands:
        worth = hand_worth(hand)
        for payment in hand:
            levels = _levels_paid_with(payment, hand)
            if not levels:
                continue
            kept = swap_cards(hand, [payment])
            for cards in bundles:
                if hand_worth([*kept, *cards]) <= worth:
                    continue
                for level in levels:
                    terms = _Terms(cards, payment.kind, level)
                    acceptances[terms].append(_Acceptance(hand, payment))
    return acceptances


def _levels_paid_with(payment: Card, hand: Hand) -> list[int]:
    """Return those of `_LEVELS_TO_ASK_FOR` at which a rival with `hand` would pay with `payment`.

    The rival is assumed to pay with their lowest card of that kind that reaches the level.
    """
    lower_levels = [card.level for card in hand if card.kind is payment.kind and card < payment]
    next_lower = max(lower_levels, default=0)
    return [level for level in _LEVELS_TO_ASK_FOR if next_lower < level <= payment.level]
