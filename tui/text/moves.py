"""A move, as something to do."""

from collections.abc import Sequence

from anthill.actions import Accept, Action, Ask, Attack, Defend, Discard, March, Meld, Offer
from anthill.board import square_name
from anthill.view import View
from tui.text import words
from tui.text.narration import terms_of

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
