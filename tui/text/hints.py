"""Describes a move in words, and gives the `expert` bot's move as a hint."""

from collections.abc import Sequence
from random import Random

from anthill.actions import Accept, Action, Ask, Attack, Defend, Discard, March, Meld, Offer, Pass
from anthill.board import square_name
from anthill.bots.expert import ExpertBot
from anthill.bots.proposals import propose
from anthill.game import Game
from anthill.insight import move_in_squares
from anthill.phases.scout import REGROUP_CARDS
from anthill.review.comparison import differing_rows, outcome_of
from anthill.view import View
from tui.text import comparison, words
from tui.text.narration import describe_offer

_MAX_DIFFERENCES = 3  # a hint has room for only the first few

# What `Pass` means in answer to each question.
_PASS_PHRASES: dict[Ask | None, str] = {
    Ask.TRADE: "decline",
    Ask.CALL: "play on",
    Ask.FIGHT: "make no attack",
    Ask.PRESS: "stop attacking",
    Ask.DEFEND: "play no defence",
    Ask.NEST: "hatch nothing",
}


def best_move(view: View) -> Action:
    """Return the move that `expert` would make. It takes a moment, so call it in a thread."""
    if view.excess:
        # A player with too many cards wants to know what to discard, and not what to offer.
        view = view._replace(offers_left=0)
    return ExpertBot(Random(0)).choose(view)


def recommend_move(view: View, action: Action, names: Sequence[str] = words.COLOURS) -> str:
    """Recommend `action`, and say how its result differs from that of the proposed move."""
    if view.ask is Ask.CALL:
        return "If all agree, most squares wins now. Agree if you lead, or want to stop."
    if action == Discard():
        return "Go on: your hand is within the limit, so you keep every card."

    move = describe_move(view, action, names)
    if isinstance(action, Offer) and action.kind is not None:
        held = view.cards(action.kind)
        if held:  # sorted by level, so the last is the best
            return words.sentence(f"{move}: your best is {words.card(held[-1])}")
        return words.sentence(f"{move}: you have no {action.kind} card")

    proposed = propose(view)
    if action == proposed:
        return words.sentence(f"{move}, as proposed")
    if isinstance(action, Offer):
        return words.sentence(move)
    # The facts come from the player's own view, so any deal of the hidden cards gives the same.
    game = Game.from_view(view, Random(0))
    rows = differing_rows([outcome_of(game, [action]), outcome_of(game, [proposed])])
    if not rows:
        return words.sentence(move)
    differences = comparison.in_a_line(rows[:_MAX_DIFFERENCES], view, names)
    heading = "Compared with the proposed move, for better or worse"
    return f"{words.sentence(move)} {heading}: {differences}."


def describe_move(view: View, action: Action, names: Sequence[str] = words.COLOURS) -> str:
    """Describe a move as a phrase that can follow "to": "attack c4 from c3 with Fight 5"."""
    match action:
        case Discard(()):
            return "make no offer, and keep every card"
        case Discard(cards):
            return f"discard {words.cards(cards)}"
        case Offer(rival):
            return f"offer {names[rival]} {describe_offer(action)}"
        case Attack(source, target, card):
            route = f"{square_name(target)} from {square_name(source)}"
            return f"attack {route} with {words.card(card)}"
        case Defend(card):
            return f"defend with {words.card(card)}"
        case March(card, steps):
            targets = words.squares(target for _, target in steps)
            return f"march to {targets} with {words.card(card)}"
        case Meld():
            return _describe_meld(view, action)
        case Accept(payment) if view.offer:
            text = f"accept {words.cards(view.offer.cards)}"
            if payment is not None:
                text += f" for {words.card(payment)}"
            return text
        case Accept() | Pass() if view.ask is Ask.MOVE_IN:
            return _describe_moving_in(view, moves_in=isinstance(action, Accept))
        case Accept():
            return "stop and score"
    if isinstance(action, Pass) and view.ask is Ask.NEST and view.options.regroup:
        return f"hatch nothing, and draw {REGROUP_CARDS} cards"
    return _PASS_PHRASES.get(view.ask, "give up")


def _describe_moving_in(view: View, moves_in: bool) -> str:
    assert view.attack is not None
    source = square_name(view.attack.source)
    if not moves_in:
        return f"stay on {source}"
    text = f"move in to {words.line(move_in_squares(view))}"
    if view.ants[view.attack.source] == 1:
        text += f", leaving {source} empty"
    return text


def _describe_meld(view: View, meld: Meld) -> str:
    cost = [words.card(card) for card in meld.cards]
    if any(meld.tokens):
        cost.append(words.count(sum(meld.tokens), "token"))
    ants = words.count(view.brood(meld.cards, meld.tokens), "ant")
    places = f" ({words.places_in_full(meld.places)})" if meld.places else ""
    text = f"hatch {ants}{places}, using {words.listed(cost)}"
    without_rain = view._replace(rain=False).brood(meld.cards, meld.tokens)
    if view.brood(meld.cards, meld.tokens) < without_rain:
        text += " (Rain weakens the Dig card)"
    return text
