"""`expert`'s move, with a reason. The network gives none, so each is a fact of the position."""

from collections.abc import Sequence
from random import Random

from anthill import insight
from anthill.actions import Accept, Action, Ask, Attack, Defend, Discard, March, Meld, Offer
from anthill.board import square_name
from anthill.bots.expert import ExpertBot
from anthill.bots.judgement import best_meld
from anthill.bots.normal import ranked_attacks
from anthill.bots.proposals import gives_up_a_spot, needed
from anthill.cards import Card, Kind
from anthill.phases.scout import REGROUP_CARDS
from anthill.view import View
from tui.text import overview, words
from tui.text.narration import terms_of

_CALLING = "If all agree, most squares wins now. Agree if you lead, or want to stop."


def best_move(view: View) -> Action:
    """It takes a moment, so call it in a thread."""
    return ExpertBot(Random(0)).choose(view)


def advice(view: View, action: Action, names: Sequence[str] = words.COLOURS) -> str:
    if view.ask is Ask.CALL:
        return _CALLING
    if action == Discard():
        return "Go on: your hand is within the limit, so you keep every card."
    return words.sentence(f"{to_do(view, action, names)}: {reason(view, action)}")


def reason(view: View, action: Action) -> str:
    match action:
        case Discard(cards):
            return _discarding(view, cards)
        case Offer(_, _, kind) if kind is not None:
            held = view.cards(kind)
            return f"your best is {words.card(held[-1])}" if held else f"you have no {kind} card"
        case Attack():
            return _attacking(view, action)
        case March(_, steps):
            new = {target for _, target in steps if not view.ants[target]}
            return f"it takes {words.count(len(new), 'new square')}"
        case Defend(card) if view.attack and card.level >= view.ants[view.attack.source]:
            return "it kills every attacker, so none can move in"
        case Defend(card):
            return f"it saves no ants, but kills {card.level} of theirs"
        case Meld():
            return _hatching(view, action)
        case Accept() if view.ask is Ask.MOVE_IN:
            return "one ant is enough to hold a square, and to hatch next to it"
        case Accept(None):
            return "a gift costs nothing"
        case Accept():
            return "you stand to gain more from it than they do"
    return _passing(view)


def _discarding(view: View, cards: tuple[Card, ...]) -> str:
    if not view.front() and all(card.kind is Kind.FIGHT for card in cards):
        return "you touch no enemy yet"
    kept = [card for card in needed(view) if card not in cards]
    return f"you keep {words.cards(kept)}" if kept else "you would miss the others more"


def _attacking(view: View, attack: Attack) -> str:
    terrain = view.terrain(attack.target)
    if (left := view.ants[attack.target] - attack.card.level) > 0:
        return f"it cuts that stack to {left}, so that it can play only smaller cards"
    if len(line := insight.line_of(view, attack)) > 1:
        return f"it overruns, and clears {words.line(line)}"
    prize = f"the {words.TERRAIN[terrain][0]}" if terrain else "the square"
    may_die = insight.risk_of(view, attack).ants_lost >= view.ants[attack.source]
    unless = ", unless their answer kills your stack" if may_die else ""
    return f"it clears it, so {prize} can be yours{unless}"


def _hatching(view: View, meld: Meld) -> str:
    new = [square for square, _ in meld.places if not view.ants[square]]
    gains = [f"takes {words.count(len(new), 'new square')}"] if new else ["adds to your stacks"]
    if spots := [square for square in new if view.terrain(square)]:
        gains.append(f"gets income from {words.squares(spots)}")
    largest = best_meld(view)
    if largest and view.brood(largest.cards, largest.tokens) > view.brood(meld.cards, meld.tokens):
        gains.append("saves cards or tokens for later")
    return f"it {words.listed(gains)}"


def _passing(view: View) -> str:
    attack, meld = view.attack, best_meld(view)
    match view.ask:
        case Ask.TRADE if not view.payments():
            return "you hold no such card"
        case Ask.TRADE:
            return "you do not stand to gain more from it than they do"
        case Ask.FIGHT | Ask.PRESS if attacks := ranked_attacks(view):
            odds = overview.odds(view, attacks[0]).rstrip(".")
            return f"you keep your Fight cards. Against {square_name(attacks[0].target)}: {odds}"
        case Ask.FIGHT | Ask.PRESS:
            return "you have no attack to make"
        case Ask.DEFEND if attack and view.fighters(attack.target):
            return "a defence saves no ants, and you keep your Fight cards"
        case Ask.DEFEND:
            return "this stack can play none of your Fight cards"
        case Ask.MOVE_IN if attack and gives_up_a_spot(view, attack):
            return "your last ant holds a square that pays, and the cleared one does not"
        case Ask.MOVE_IN if attack:
            ants = words.count(view.ants[attack.source], "ant")
            return f"{square_name(attack.source)} keeps its {ants}"
    if meld is None:
        return "a meld takes a Forage, a Dig and a Breed card, and you lack one"
    instead = f"regrouping draws {REGROUP_CARDS}" if view.options.regroup else "they keep"
    return f"your cards hatch {view.brood(meld.cards, meld.tokens)} at most now, and {instead}"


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
