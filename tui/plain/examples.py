"""Moves to show a person, made from their own position, so that each works as typed."""

from collections.abc import Iterable, Sequence

from anthill.actions import Ask, Discard, Meld
from anthill.board import square_name
from anthill.bots.normal import ranked_attacks
from anthill.bots.proposals import propose, spare_first
from anthill.cards import Card, Kind
from anthill.view import View
from tui.text import words


def _cards(cards: Iterable[Card]) -> str:
    return " ".join(words.card(card).lower() for card in cards)


def examples(view: View, names: Sequence[str]) -> str:
    found, proposal = [], propose(view)
    if isinstance(proposal, Discard):
        if view.excess:
            found.append(f"discard {_cards(proposal.cards)}")
        if view.hand and view.offers_left:
            spare = _cards(spare_first(view)[:1])
            found.append(f"trade {names[view.rivals()[0]]} {spare} for fight 5")
        return "; ".join(found) or "ok"
    if view.ask is Ask.TRADE:
        found = [*(f"yes {_cards([card])}" for card in view.payments()[-1:]), "mute"]
    elif view.ask in (Ask.FIGHT, Ask.PRESS):
        for attack in ranked_attacks(view)[:1]:
            source, target = square_name(attack.source), square_name(attack.target)
            found = [f"attack {target} from {source} with {attack.card.level}", f"odds {target}"]
        if view.options.march and view.ask is Ask.FIGHT and view.cards(Kind.FIGHT):
            found += [f"march {square_name(a)} {square_name(b)}" for a, b in view.steps()[:1]]
    elif view.ask is Ask.DEFEND and view.attack:
        found = [f"defend {card.level}" for card in view.fighters(view.attack.target)[:1]]
    elif isinstance(proposal, Meld):
        levels = " ".join(str(card.level) for card in proposal.cards)
        tokens, square = " ".join(map(str, proposal.tokens)), square_name(proposal.places[0][0])
        found = [f"meld {levels} tokens {tokens} on {square}", f"meld on {square} 1 fill"]
    elif view.ask in (Ask.CALL, Ask.MOVE_IN):
        found = ["yes"]
    return "; ".join([*found, "no"])
