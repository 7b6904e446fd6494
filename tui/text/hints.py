"""Moves in words, and `expert`'s move as a hint."""

from collections.abc import Sequence
from random import Random

from anthill.actions import Accept, Action, Ask, Attack, Defend, Discard, March, Meld, Offer, Pass
from anthill.board import square_name
from anthill.bots.expert import ExpertBot
from anthill.bots.proposals import propose
from anthill.view import View
from tui.text import reasons, words
from tui.text.narration import terms_of

_CALLING = "If all agree, most squares wins now. Agree if you lead, or want to stop."


def best_move(view: View) -> Action:
    """It takes a moment, so call it in a thread. A hand that must discard is told what to."""
    return ExpertBot(Random(0)).choose(view._replace(offers_left=0) if view.excess else view)


def advice(view: View, action: Action, names: Sequence[str] = words.COLOURS) -> str:
    """The reason sets it beside the proposed move; or, if it is that move, beside passing."""
    if view.ask is Ask.CALL:
        return _CALLING
    if action == Discard():
        return "Go on: your hand is within the limit, so you keep every card."
    move, other = to_do(view, action, names), propose(view)
    if isinstance(action, Offer) and action.kind is not None:
        held = view.cards(action.kind)
        why = f"your best is {words.card(held[-1])}" if held else f"you have no {action.kind} card"
        return words.sentence(f"{move}: {why}")
    if other == action and (action == Pass() or view.ask is Ask.WORK):
        return words.sentence(f"{move}, as proposed")
    beside = ", as proposed. Beside passing" if other == action else ". Beside the proposed move"
    found = reasons.differences(view, action, Pass() if other == action else other)
    return words.sentence(f"{move}{beside}, {reasons.reason(found)}")


_PASSING: dict[Ask | None, str] = {
    Ask.TRADE: "decline",
    Ask.CALL: "play on",
    Ask.FIGHT: "hold",
    Ask.PRESS: "stop attacking",
    Ask.DEFEND: "take the blow",
    Ask.MOVE_IN: "stay put",
    Ask.NEST: "hatch nothing",
}


def to_do(view: View, action: Action, names: Sequence[str] = words.COLOURS) -> str:
    """Such as `attack c4 from c3 with Fight 5`."""
    match action:
        case Discard(cards):
            return f"discard {words.cards(cards)}"
        case Offer(rival):
            return f"offer {names[rival]} {terms_of(action)}"
        case Attack(source, target, card):
            return (
                f"attack {square_name(target)} from {square_name(source)} with {words.card(card)}"
            )
        case Defend(card):
            return f"defend with {words.card(card)}"
        case March(card, steps):
            return f"march to {words.squares(b for _, b in steps)} with {words.card(card)}"
        case Meld(cards, tokens, places):
            spent = f" and {words.count(sum(tokens), 'token')}" if any(tokens) else ""
            paid = ", ".join(map(words.card, cards)) + spent
            where = words.places(places) if places else "no square"
            return f"hatch {view.brood(cards, tokens)} on {where} with {paid}"
        case Accept(card) if view.offer:
            taken = f"accept {words.cards(view.offer.cards)}"
            return taken if card is None else f"{taken} for {words.card(card)}"
        case Accept():
            return "move in" if view.ask is Ask.MOVE_IN else "stop and score"
    return _PASSING.get(view.ask, "give up")
