"""The proposed move, with a reason that is true of the position."""

from collections.abc import Callable

from anthill import insight
from anthill.actions import Accept, Action, Ask, Attack, Defend, Discard, March, Meld
from anthill.board import square_name
from anthill.bots.judgement import best_meld
from anthill.bots.proposals import needed, propose
from anthill.cards import Card, Kind
from anthill.phases.nest import MELD_KINDS, totals
from anthill.view import View
from tui.text import words


def hint(view: View, adviser: Callable[[View], Action] = propose) -> str:
    return reason(view, adviser(view))


def reason(view: View, action: Action) -> str:
    match action:
        case Discard(cards):
            return _discarding(view, cards)
        case Attack():
            return _attacking(view, action)
        case March(_, steps):
            return f"March to {words.squares(b for _, b in steps)}: new squares add to your score."
        case Defend(card) if view.attack and card.level >= view.ants[view.attack.source]:
            return f"Defend with {card.title}: it kills every attacker, so none can move in."
        case Defend(card):
            return f"Defend with {card.title}: it saves no ants, but kills {card.level} of theirs."
        case Meld():
            return _hatching(view, action)
        case _ if view.ask is Ask.CALL:
            return "If all agree, most squares wins now. Agree if you lead, or want to stop."
        case Accept() if view.ask is Ask.MOVE_IN:
            return "Move in: one ant is enough to hold a square, and to hatch next to it."
        case Accept(None):
            return "Accept: a gift costs nothing."
        case Accept():
            return "Accept: it leaves your hand stronger."
    return _passing(view)


def _discarding(view: View, cards: tuple[Card, ...]) -> str:
    if not cards:
        return "Go on: your hand is within the limit, so you keep every card."
    kept = [card for card in needed(view) if card not in cards]
    if any(card in cards for card in needed(view)):
        why = "the least useful that you hold, by kind and level"
    elif all(card.kind is not Kind.FIGHT for card in cards):
        why = "a meld needs just your best of each kind"
    else:
        why = f"you need {words.cards(kept)} more" if kept else "a turn takes only one Fight card"
    return f"Discard {words.cards(cards)}: {why}."


def _attacking(view: View, attack: Attack) -> str:
    target, card, terrain = square_name(attack.target), attack.card, view.terrain(attack.target)
    if (left := view.ants[attack.target] - card.level) > 0:
        return f"Attack {target}: {card.title} cuts that stack to {left}, so it falls more easily."
    prize = f"the {words.TERRAIN[terrain][0]}" if terrain else "the square"
    may_die = insight.risk_of(view, attack).ants_lost >= view.ants[attack.source]
    unless = ", unless their answer kills your stack" if may_die else ""
    return f"Attack {target}: {card.title} clears it, so {prize} can be yours{unless}."


def _hatching(view: View, meld: Meld) -> str:
    best = [view.cards(kind)[-1] for kind in MELD_KINDS]
    most = totals(best, view.tokens, view.rain)
    new = [square for square, _ in meld.places if not view.ants[square]]
    if spots := [square for square in new if view.terrain(square)]:
        aim = f"Take {square_name(spots[0])}: it pays every turn."
    else:
        aim = "Each new square adds to your score." if new else "Larger stacks are harder to clear."
    return f"Hatch {min(most)}: your {MELD_KINDS[most.index(min(most))]} allows no more. {aim}"


def _passing(view: View) -> str:
    match view.ask:
        case Ask.TRADE if not view.payments():
            return "Decline: you hold no such card."
        case Ask.TRADE if view.payments()[0] in needed(view):
            return f"Decline: you have a use for {words.card(view.payments()[0])}."
        case Ask.TRADE:
            return "Decline: it would not leave your hand clearly stronger."
        case Ask.FIGHT:
            return "Hold: no stack of yours beside an enemy can play a Fight card that you hold."
        case Ask.PRESS:
            return "Stop: this stack can play none of your Fight cards."
        case Ask.DEFEND if view.attack and view.fighters(view.attack.target):
            return "Take the blow: your one Fight card would not stop them, and can attack later."
        case Ask.DEFEND:
            return "Take the blow: this stack can play none of your Fight cards."
        case Ask.MOVE_IN:
            return "Stay: your last ant holds a square that pays, and the cleared one does not."
    if best_meld(view):
        return "Wait: in the rain your cards hatch nothing, and they keep until next turn."
    return "Wait: a meld takes a Forage, a Dig and a Breed card, and you lack one."
