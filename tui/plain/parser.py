"""Typed moves into actions. A line counts only if all of it is understood."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from anthill import actions as do
from anthill.actions import Action, Ask, IllegalActionError
from anthill.board import parse_square, square_name
from anthill.bots.judgement import best_meld, fill_tokens, spread
from anthill.bots.normal import ranked_attacks
from anthill.bots.proposals import propose
from anthill.cards import Kind
from anthill.phases.nest import MELD_KINDS
from anthill.view import View
from tui.plain.phrase import SQUARE, Phrase, card_of
from tui.prompts import prompt_for
from tui.prompts.base import Adviser
from tui.text import words

EXAMPLES = {
    Ask.WORK: "discard dig 2 forage 1; trade NAME dig 2 for fight 5",
    Ask.TRADE: "yes; yes fight 7; no",
    Ask.CALL: "yes; no",
    Ask.FIGHT: "attack c4; attack c4 from c3 with 5; no",
    Ask.PRESS: "attack with 5; no",
    Ask.DEFEND: "defend 5; no",
    Ask.MOVE_IN: "yes; no",
    Ask.NEST: "meld forage 3 dig 7 breed 8 tokens 2 0 0 on a2 2 b1 3; meld on a2; no",
}
MARCHING = "march with 3 a1 a2 a1 b1"


def split(line: str) -> tuple[str, str]:
    """The first word, in lower case, and the rest as it was typed."""
    match = re.match(r"\s*([^\W\d]+|\?|)\s*(.*)", line, re.DOTALL)
    assert match is not None
    return match[1].lower(), match[2].strip()


class Asked(NamedTuple):
    view: View
    names: Sequence[str]
    adviser: Adviser

    def proposed(self) -> Action:
        return prompt_for(*self).to_the_end()[1]


def parse(line: str, view: View, names: Sequence[str], adviser: Adviser = propose) -> Action:
    (verb, rest), asked = split(line), Asked(view, names, adviser)
    if not line.strip() or verb == "ok":
        Phrase(rest).finish()
        return asked.proposed()
    if verb not in VERBS:
        raise _unclear(view)
    return VERBS[verb](Phrase(rest), asked)


def _unclear(view: View) -> IllegalActionError:
    examples = EXAMPLES[view.ask or Ask.WORK]
    return IllegalActionError(f"That is not clear. Type help, or something like: {examples}")


def rival_named(phrase: Phrase, view: View, names: Sequence[str]) -> int:
    """By name or colour, at the start of the phrase. An only rival need not be named."""
    rivals = view.rivals()
    labels = [(label.casefold(), s) for s in rivals for label in (names[s], words.COLOURS[s])]
    for label, seat in sorted(labels, key=lambda pair: -len(pair[0])):
        if phrase.take(rf"^((with|to) )?{re.escape(label)}(?!\w)"):
            return seat
    if len(rivals) != 1:
        choices = words.listed((names[seat] for seat in rivals), "or")
        raise IllegalActionError(f"Name the rival first: {choices}.")
    return rivals[0]


def _no(phrase: Phrase, asked: Asked) -> Action:
    phrase.finish("attack defence defense meld trade")
    return do.Discard() if asked.view.ask is Ask.WORK else do.Pass()


def _yes(phrase: Phrase, asked: Asked) -> Action:
    view = asked.view
    if view.ask is Ask.TRADE and (offer := view.offer):
        card = phrase.one_card(offer.kind)
        phrase.finish("with give")
        return do.Accept(card or min(view.payments(), default=None))
    phrase.finish()
    return do.Accept() if view.ask in (Ask.CALL, Ask.MOVE_IN) else asked.proposed()


def _discard(phrase: Phrase, asked: Asked) -> Action:
    cards = phrase.cards()
    phrase.finish()
    return do.Discard(cards)


def _trade(phrase: Phrase, asked: Asked) -> Action:
    rival = rival_named(phrase, asked.view, asked.names)
    phrase.take(rf"\bto {re.escape(asked.names[rival].casefold())}(?!\w)")
    wish, cards = phrase.split_off(r"\bfor\b"), phrase.cards()
    phrase.finish("with as gift")
    if wish is None:
        return do.Offer(rival, cards)
    kind, level = wish.kind(), wish.numbers(1)
    wish.finish("for any of level or better more")
    if kind is None:
        raise _unclear(asked.view)
    return do.Offer(rival, cards, kind, *level)


def _attack(phrase: Phrase, asked: Asked) -> Action:
    """Whatever is left unsaid is taken from the best attack that fits."""
    view, squares, card = asked.view, phrase.squares(2), phrase.one_card(Kind.FIGHT)
    phrase.finish("from with using on at to again")
    for attack in ranked_attacks(view):
        if set(squares) <= {attack.source, attack.target} and card in (None, attack.card):
            return attack
    if len(squares) == 2 and card:
        source, target = sorted(squares, key=lambda square: view.owner(square) != view.seat)
        return do.Attack(source, target, card)
    raise IllegalActionError(
        "No attack fits that. It takes a stack beside an enemy, and a Fight card no higher than "
        "that stack is large."
    )


def _defend(phrase: Phrase, asked: Asked) -> Action:
    view = asked.view
    if view.attack:
        phrase.take(square_name(view.attack.target))
    named, able = (
        phrase.one_card(Kind.FIGHT),
        view.fighters(view.attack.target) if view.attack else [],
    )
    phrase.finish("with using")
    if card := named or max(able, default=None):
        return do.Defend(card)
    raise IllegalActionError("You have no Fight card to defend with just now.")


def _march(phrase: Phrase, asked: Asked) -> Action:
    squares, named = phrase.squares(), phrase.one_card(Kind.FIGHT)
    phrase.finish("with using from to")
    steps = tuple(zip(squares[::2], squares[1::2], strict=False))
    enough = (card for card in asked.view.cards(Kind.FIGHT) if card.level >= len(steps))
    card = named or next(enough, None)
    if not card or not steps or len(squares) % 2:
        raise IllegalActionError(f"Name a Fight card, then each ant's two squares: {MARCHING}")
    return do.March(card, steps)


def _meld(phrase: Phrase, asked: Asked) -> Action:
    view, where, spent = asked.view, phrase.split_off(SQUARE), phrase.split_off("tokens?")
    named = sorted(phrase.cards())
    levels = [] if named else phrase.numbers()
    phrase.finish("with using on at")
    if len(levels) == 3:
        named = [card_of(kind, level) for kind, level in zip(MELD_KINDS, levels, strict=True)]
    meld = None if named or levels else best_meld(view)
    if len(named) == 3:
        meld = fill_tokens(view, (named[0], named[1], named[2]))
    if meld is None:
        raise IllegalActionError("A meld is one Forage, one Dig and one Breed card.")
    if spent:
        spent.take("tokens?|/")
        if len(tokens := spent.numbers()) != 3:
            raise IllegalActionError("Tokens are three numbers, Food, Dig and Breed: tokens 2 0 0")
        spent.finish("on at food dig breed")
        meld = replace(meld, tokens=(tokens[0], tokens[1], tokens[2]))
    brood = min(view.brood(meld.cards, meld.tokens), 9999)
    return replace(meld, places=_places(where, view, brood) if where else spread(view, brood))


def _places(phrase: Phrase, view: View, brood: int) -> tuple[tuple[int, int], ...]:
    """A square with no number gets one ant. `fill` spreads the rest; or else they go on the last
    square with no number."""
    shares: Counter[int] = Counter()
    last = None
    for name, number in (m.groups() for m in phrase.take(rf"({SQUARE})[ x×*:=]*([0-9]{{0,9}})")):
        shares[parse_square(name)] += int(number or 1)
        last = last if number else parse_square(name)
    left = max(0, brood - shares.total())
    if phrase.take(r"\bfill\b"):
        shares.update(dict(spread(view, left, avoid=shares) or spread(view, left)))
    elif last is not None:
        shares[last] += left
    phrase.finish("on at")
    return tuple(sorted(shares.items()))


VERBS: dict[str, Callable[[Phrase, Asked], Action]] = {
    **dict.fromkeys(("n", "no", "pass", "skip", "hold", "decline"), _no),
    **dict.fromkeys(("y", "yes", "accept"), _yes),
    **dict.fromkeys(("trade", "offer", "give"), _trade),
    **dict.fromkeys(("meld", "hatch"), _meld),
    "discard": _discard,
    "attack": _attack,
    "defend": _defend,
    "march": _march,
}
