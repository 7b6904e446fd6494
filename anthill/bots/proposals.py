"""The move that a prompt proposes to a person: `normal`'s, less its blunders.

It is kept modest, so that thinking pays. `advise` cannot be mended instead, because seeded games
must stay as they were released.
"""

from anthill.actions import Action, Ask, Attack, Discard, Pass, SeatNumber
from anthill.bots.judgement import by_worth
from anthill.bots.normal import advise
from anthill.cards import Card, Kind
from anthill.insight import enemy_is_near, playable_at_front
from anthill.phases.nest import MELD_KINDS
from anthill.view import View


def propose(view: View) -> Action:
    if view.ask is Ask.WORK:
        return Discard(tuple(sorted(spare_first(view)[: view.excess])))
    if view.ask is Ask.TRADE and view.offer and view.offer.kind is not None:
        return Pass()  # no card is given away unless its owner says so
    if view.ask is Ask.MOVE_IN and view.attack and gives_up_a_spot(view, view.attack):
        return Pass()
    return Pass() if view.ask is Ask.CALL else advise(view)


def needed(view: View) -> list[Card]:
    """The best card of each kind for a meld, and the best that the front can play."""
    piles = [*(view.cards(kind) for kind in MELD_KINDS), playable_at_front(view)]
    return [cards[-1] for cards in piles if cards]


def spare_first(view: View) -> list[Card]:
    spare = by_worth(view.hand)
    if not (enemy_is_near(view) or view.options.march):
        spare.sort(key=lambda card: card.kind is not Kind.FIGHT)
    return sorted(spare, key=needed(view).__contains__)


def gives_up_a_spot(view: View, attack: Attack) -> bool:
    """Whether moving in would swap a square that pays for one that does not."""
    last_ant = view.ants[attack.source] == 1
    return last_ant and bool(view.terrain(attack.source)) and not view.terrain(attack.target)


def lacking(view: View) -> list[Kind]:
    """The kinds that the hand is short of, for a meld."""
    return [kind for kind in MELD_KINDS if not view.cards(kind)]


def could_pay(view: View) -> list[SeatNumber]:
    """The rivals who hold a card, the largest hand first."""
    holding = [rival for rival in view.rivals() if view.colonies[rival].hand_size]
    return sorted(holding, key=lambda rival: -view.colonies[rival].hand_size)
