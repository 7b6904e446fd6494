"""The default move that the game proposes to a human player at each decision.

It is the `normal` bot's move, which `advise` returns, with that bot's worst blunders removed.

The proposals are deliberately modest, so that thinking pays. The blunders cannot be fixed in
`advise` itself, because `normal`'s seeded games must never change.
"""

from anthill.actions import Action, Ask, Attack, Discard, Pass, SeatNumber
from anthill.bots.judgement import sorted_by_worth
from anthill.bots.normal import advise
from anthill.cards import Card, Kind
from anthill.insight import enemy_is_near, playable_at_front
from anthill.phases.nest import MELD_KINDS
from anthill.view import View


def propose(view: View) -> Action:
    """Return the move to propose for the decision in `view.ask`."""
    if view.ask is Ask.WORK:
        discards = discard_order(view)[: view.excess]
        return Discard(tuple(sorted(discards)))
    if view.ask is Ask.TRADE and view.offer and view.offer.kind is not None:
        return Pass()  # no card is given away unless its owner says so
    if view.ask is Ask.MOVE_IN and view.attack and _gives_up_a_spot(view, view.attack):
        return Pass()
    if view.ask is Ask.CALL:
        return Pass()
    return advise(view)


def cards_to_keep(view: View) -> list[Card]:
    """Return the cards to keep: the best of each meld kind, and the best playable Fight card."""
    groups = [view.cards(kind) for kind in MELD_KINDS]
    groups.append(playable_at_front(view))
    return [cards[-1] for cards in groups if cards]


def discard_order(view: View) -> list[Card]:
    """Return the hand in the order in which to give it up, the most dispensable card first."""
    cards = sorted_by_worth(view.hand)
    if not enemy_is_near(view) and not view.options.march:
        cards.sort(key=lambda card: card.kind is not Kind.FIGHT)  # Fight cards first: no use yet
    to_keep = cards_to_keep(view)
    # This moves the cards to keep to the end. The sort is stable, so the rest stay in order.
    cards.sort(key=lambda card: card in to_keep)
    return cards


def _gives_up_a_spot(view: View, attack: Attack) -> bool:
    """Return whether moving in would swap a square that pays income for one that does not."""
    is_last_ant = view.ants[attack.source] == 1
    leaves_a_spot = view.terrain(attack.source) is not None
    enters_a_spot = view.terrain(attack.target) is not None
    return is_last_ant and leaves_a_spot and not enters_a_spot


def missing_meld_kinds(view: View) -> list[Kind]:
    """Return the kinds of card that the hand is missing for a meld."""
    return [kind for kind in MELD_KINDS if not view.cards(kind)]


def rivals_with_cards(view: View) -> list[SeatNumber]:
    """Return the rivals who hold any card, the largest hand first."""
    holding = [rival for rival in view.rivals() if view.colonies[rival].hand_size]
    return sorted(holding, key=lambda rival: -view.colonies[rival].hand_size)
