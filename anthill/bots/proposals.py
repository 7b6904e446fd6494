"""The move that a prompt proposes to a person: `normal`'s, less its blunders.

It is kept modest, so that thinking pays. `advise` cannot be mended instead, because seeded games
must stay as they were released.
"""

from anthill.actions import Accept, Action, Ask, Attack, Discard, Offer, Pass
from anthill.bots.judgement import by_worth, hand_worth
from anthill.bots.normal import advise
from anthill.cards import Card
from anthill.insight import playable_at_front
from anthill.phases.nest import MELD_KINDS
from anthill.view import View

_CLEAR_GAIN = 2  # in `hand_worth`
_MOST_LEVELS_DOWN = 2


def propose(view: View) -> Action:
    if view.ask is Ask.WORK:
        return Discard(tuple(sorted(spare_first(view)[: view.excess])))
    if view.ask is Ask.TRADE and view.offer:
        return _answer_offer(view, view.offer)
    if view.ask is Ask.MOVE_IN and view.attack and gives_up_a_spot(view, view.attack):
        return Pass()
    return Pass() if view.ask is Ask.CALL else advise(view)


def needed(view: View) -> list[Card]:
    """The best card of each kind for a meld, and the best that the front can play."""
    piles = [*(view.cards(kind) for kind in MELD_KINDS), playable_at_front(view)]
    return [cards[-1] for cards in piles if cards]


def spare_first(view: View) -> list[Card]:
    return sorted(by_worth(view.hand), key=needed(view).__contains__)


def gives_up_a_spot(view: View, attack: Attack) -> bool:
    """Whether moving in would swap a square that pays for one that does not."""
    last_ant = view.ants[attack.source] == 1
    return last_ant and bool(view.terrain(attack.source)) and not view.terrain(attack.target)


def _answer_offer(view: View, offer: Offer) -> Action:
    if offer.kind is None:
        return Accept()
    payment = min(view.payments(), default=None)
    if payment is None or payment in needed(view):
        return Pass()
    after = [*(card for card in view.hand if card != payment), *offer.cards]
    gains = hand_worth(after) - hand_worth(view.hand) >= _CLEAR_GAIN
    fair = payment.level - max(card.level for card in offer.cards) <= _MOST_LEVELS_DOWN
    return Accept(payment) if gains and fair else Pass()
