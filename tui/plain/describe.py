"""The board, the hands and some moves to try, in sentences that read well aloud."""

from collections.abc import Iterable, Sequence

from anthill.actions import Ask, Discard, Meld
from anthill.board import SQUARES, square_name
from anthill.bots.normal import ranked_attacks
from anthill.bots.proposals import could_pay, lacking, propose, spare_first
from anthill.cards import Card, Kind
from anthill.view import View
from tui.text import words


def board(view: View, names: Sequence[str]) -> str:
    limit = f" of {view.options.rounds}" if view.options.rounds else ""
    rain = " It is raining." if view.rain else ""
    lines = [f"Round {view.round}{limit}.{rain}"]
    for seat, colony in enumerate(view.colonies):
        stacks = ", ".join(f"{view.ants[s]} on {square_name(s)}" for s in view.squares(seat))
        has = f"{words.count(colony.hand_size, 'card')}; tokens: {words.tokens(colony.tokens)}"
        score = f"{words.count(colony.held.bit_count(), 'square')}: {stacks}. {has}"
        lines.append(f"{names[seat]} ({words.COLOURS[seat]}): {score if colony.alive else 'out'}.")
    for terrain, (name, effect) in words.TERRAIN.items():
        squares = words.squares(s for s in SQUARES if view.terrain(s) is terrain)
        lines.append(f"{name.capitalize()}s ({effect}): {squares}.")
    food = ", ".join(f"{view.food[s]} on {square_name(s)}" for s in SQUARES if view.food[s])
    return "\n".join([*lines, f"Food: {food or 'none'}."])


def hand(view: View, whose: str = "Your") -> str:
    cards = "; ".join(words.by_kind(view.hand))
    return f"{whose} hand: {cards}. Tokens: {words.tokens(view.tokens)}."


def _cards(cards: Iterable[Card]) -> str:
    return " ".join(words.card(card).lower() for card in cards)


def examples(view: View, names: Sequence[str]) -> str:
    """Made from the player's own position, so that each works as typed."""
    found, proposal = [], propose(view)
    if isinstance(proposal, Discard):
        if view.excess:
            found.append(f"discard {_cards(proposal.cards)}")
        if view.hand and view.offers_left:
            spare = _cards(spare_first(view)[:1])
            rival, wish = [*could_pay(view), *view.rivals()][0], [*lacking(view), "fight 5"][0]
            found.append(f"trade {names[rival]} {spare} for {str(wish).lower()}")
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
