"""The advised move, with its reason."""

from anthill.actions import Accept, Action, Ask, Attack, Defend, Discard, March, Meld
from anthill.board import square_name
from anthill.bots.normal import advise
from anthill.phases.nest import MELD_KINDS, totals
from anthill.view import View
from tui.text import words

_PASSING = {
    Ask.TRADE: "Decline: it would not leave your hand stronger.",
    Ask.FIGHT: "Hold: no stack of yours beside an enemy can play a Fight card that you hold.",
    Ask.PRESS: "Stop: this stack can play none of your Fight cards.",
    Ask.DEFEND: "Take the blow: you have no card that is worth playing here.",
    Ask.NEST: "Wait: your cards hatch nothing now, and they keep until next turn.",
}


def hint(view: View) -> str:
    return reason(view, advise(view))


def _aim(view: View, squares: list[int]) -> str:
    new = [square for square in squares if not view.ants[square]]
    if spots := [square for square in new if view.terrain(square)]:
        return f"Take {square_name(spots[0])}: it pays every turn."
    return "Spread out, to widen your reach." if new else "Larger stacks play larger Fight cards."


def reason(view: View, action: Action) -> str:
    match action:
        case Discard(cards) if cards:
            return f"Discard {words.cards(cards)}: a meld needs just your best of each kind."
        case Discard():
            return "Go on: your hand is within the limit, so you keep every card."
        case Attack(_, target, card) if card.level >= view.ants[target]:
            terrain = view.terrain(target)
            prize = f"the {words.TERRAIN[terrain][0]}" if terrain else "the square"
            return f"Attack {square_name(target)}: {card.title} clears it, so {prize} can be yours."
        case Attack(_, target, card):
            return f"Attack {square_name(target)}: a smaller stack can play only smaller cards."
        case March(_, steps):
            return f"March to {words.squares(b for _, b in steps)}: more squares, more income."
        case Defend(card) if view.attack and card.level >= view.ants[view.attack.source]:
            return f"Defend with {card.title}: it kills every attacker, so none can move in."
        case Defend(card):
            return f"Defend with {card.title}: it saves no ants, but kills {card.level} of theirs."
        case Meld(cards, _, places):
            sums = totals(cards, view.tokens, view.rain)
            lowest = MELD_KINDS[sums.index(min(sums))]
            return (
                f"Hatch {min(sums)}: {lowest} allows no more. {_aim(view, [s for s, _ in places])}"
            )
        case Accept() if view.ask is Ask.MOVE_IN:
            return "Move in: one ant is enough to hold a square, and to hatch next to it."
        case Accept() if view.ask is Ask.TRADE:
            return "Accept: it leaves your hand stronger."
        case Accept():
            return "If all agree, most squares wins now. Agree if you lead, or want to stop."
    return _PASSING[view.ask or Ask.NEST]
