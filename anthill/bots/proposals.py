"""The move that a prompt proposes to a person: `normal`'s, less its blunders.

It is kept modest, so that thinking pays. `advise` cannot be mended instead, because seeded games
must stay as they were released.
"""

from anthill.actions import Action, Ask, Attack, Discard, Offer, Pass
from anthill.bots.judgement import by_worth, trade_gain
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
    payments = view.payments()
    if view.offer and payments and not _is_a_bargain(view, view.offer, payments[0]):
        return Pass()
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


def _is_a_bargain(view: View, offer: Offer, payment: Card) -> bool:
    fair = payment.level - max(card.level for card in offer.cards) <= _MOST_LEVELS_DOWN
    return fair and payment not in needed(view) and trade_gain(view, offer, payment) >= _CLEAR_GAIN
