"""Typed moves into actions. Case, spacing and commas do not matter; the engine judges the rest."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from anthill import actions as do
from anthill.actions import Action, Ask, IllegalActionError
from anthill.board import parse_square
from anthill.bots.judgement import best_meld, fill_tokens, spread
from anthill.bots.normal import ranked_attacks
from anthill.cards import DECK, Card, Kind
from anthill.phases.nest import MELD_KINDS
from anthill.view import View
from tui.prompts import prompt_for
from tui.prompts.base import Prompt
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

_SQUARE = r"(?<![a-z])[a-h][1-8](?![0-9])"
_KINDS = "|".join(kind.name.lower() for kind in Kind)
_BY_TITLE = {card.title.lower(): card for card in DECK}
_CARD = re.compile(rf"\b({_KINDS}) ?([0-9]{{1,3}})|\b({'|'.join(_BY_TITLE)})\b")


def preselected(prompt: Prompt) -> tuple[list[Prompt], Action]:
    """The prompts that Enter would pass through, and the action at their end."""
    steps = [prompt]
    while isinstance(answer := steps[-1].confirm(), Prompt):
        steps.append(answer)
    return steps, answer


def split(line: str) -> tuple[str, str]:
    """The first word, in lower case, and the rest as it was typed."""
    match = re.match(r"\s*([^\W\d]+|\?|)\s*(.*)", line, re.DOTALL)
    assert match is not None
    return match[1].lower(), match[2].strip()


def parse(line: str, view: View, names: Sequence[str]) -> Action:
    verb, rest = split(line)
    rest = " ".join(rest.casefold().split())
    if not line.strip() or verb == "ok":
        return preselected(prompt_for(view, names))[1]
    if verb not in VERBS:
        raise _unclear(view)
    return VERBS[verb](rest, view, names)


def _unclear(view: View) -> IllegalActionError:
    examples = EXAMPLES[view.ask or Ask.WORK]
    return IllegalActionError(f"That is not clear. Type help, or something like: {examples}")


def _card(kind: Kind, level: int) -> Card:
    try:
        return Card.of(kind, level)
    except ValueError as error:
        raise IllegalActionError(str(error)) from None


def _cards(text: str) -> tuple[Card, ...]:
    return tuple(
        _BY_TITLE[title] if title else _card(Kind[kind.upper()], int(level))
        for kind, level, title in _CARD.findall(text)
    )


def _numbers(text: str) -> list[int]:
    return [int(number) for number in re.findall(r"[0-9]{1,9}", re.sub(_SQUARE, "", text))]


def _squares(text: str) -> list[int]:
    return [parse_square(name) for name in re.findall(_SQUARE, text)]


def _card_of(kind: Kind | None, text: str) -> Card | None:
    """A card by its name, or by its level alone where the kind goes without saying."""
    levels = _numbers(text) if kind is not None else []
    return next(iter(_cards(text)), None) or (_card(kind or Kind(0), levels[0]) if levels else None)


def _no(text: str, view: View, names: Sequence[str]) -> Action:
    return do.Discard() if view.ask is Ask.WORK else do.Pass()


def _yes(text: str, view: View, names: Sequence[str]) -> Action:
    if view.ask is Ask.TRADE and (offer := view.offer):
        return do.Accept(_card_of(offer.kind, text) or min(view.payments(), default=None))
    return do.Accept() if view.ask is Ask.CALL else parse("", view, names)


def _discard(text: str, view: View, names: Sequence[str]) -> Action:
    if text and not _cards(text):
        raise _unclear(view)
    return do.Discard(_cards(text))


def _trade(text: str, view: View, names: Sequence[str]) -> Action:
    rivals = view.rivals()
    labels = [(label.casefold(), s) for s in rivals for label in (names[s], words.COLOURS[s])]
    text = re.sub(r"^(with|to) ", "", text)
    for label, seat in sorted(labels, key=lambda pair: -len(pair[0])):
        if re.match(rf"{re.escape(label)}(?!\w)", text):
            rivals, text = [seat], text[len(label) :]
            break
    if len(rivals) > 1:
        choices = words.listed((names[seat] for seat in rivals), "or")
        raise IllegalActionError(f"Name the rival first: {choices}.")
    given, *asked = re.split(r"\bfor\b", text, maxsplit=1)
    if not asked:
        return do.Offer(rivals[0], _cards(given))
    if not (kind := re.search(_KINDS, asked[0])):
        raise _unclear(view)
    return do.Offer(rivals[0], _cards(given), Kind[kind[0].upper()], *_numbers(asked[0])[:1])


def _attack(text: str, view: View, names: Sequence[str]) -> Action:
    """Whatever is left unsaid is taken from the best attack that fits."""
    squares, card = _squares(text), _card_of(Kind.FIGHT, text)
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


def _defend(text: str, view: View, names: Sequence[str]) -> Action:
    able = view.fighters(view.attack.target) if view.attack else []
    if card := _card_of(Kind.FIGHT, text) or max(able, default=None):
        return do.Defend(card)
    raise IllegalActionError("You have no Fight card to defend with just now.")


def _march(text: str, view: View, names: Sequence[str]) -> Action:
    squares = _squares(text)
    steps = tuple(zip(squares[::2], squares[1::2], strict=False))
    enough = (card for card in view.cards(Kind.FIGHT) if card.level >= len(steps))
    card = _card_of(Kind.FIGHT, text) or next(enough, None)
    if not card or not steps or len(squares) % 2:
        raise IllegalActionError(f"Name a Fight card, then each ant's two squares: {MARCHING}")
    return do.March(card, steps)


def _meld(text: str, view: View, names: Sequence[str]) -> Action:
    where = re.search(_SQUARE, text)
    head, tail = (text[: where.start()], text[where.start() :]) if where else (text, "")
    chosen, *spent = re.split(r"tokens?", head, maxsplit=1)
    named, levels = sorted(_cards(chosen)), _numbers(chosen)
    if not named and len(levels) == 3:
        named = [_card(kind, level) for kind, level in zip(MELD_KINDS, levels, strict=True)]
    meld = None if named or levels else best_meld(view)
    if len(named) == 3:
        meld = fill_tokens(view, (named[0], named[1], named[2]))
    if meld is None:
        raise IllegalActionError("A meld is one Forage, one Dig and one Breed card.")
    if spent:
        if len(tokens := _numbers(spent[0])) != 3:
            raise IllegalActionError("Tokens are three numbers, Food, Dig and Breed: tokens 2 0 0")
        meld = replace(meld, tokens=(tokens[0], tokens[1], tokens[2]))
    brood = view.brood(meld.cards, meld.tokens)
    return replace(meld, places=_places(tail, brood) if tail else spread(view, min(brood, 9999)))


def _places(text: str, brood: int) -> tuple[tuple[int, int], ...]:
    """A square with no number gets one ant, and the last such square gets the rest."""
    shares: Counter[int] = Counter()
    last = None
    for name, number in re.findall(rf"({_SQUARE})[ x×*:=]*([0-9]{{0,9}})", text):
        shares[parse_square(name)] += int(number or 1)
        last = last if number else parse_square(name)
    if last is not None:
        shares[last] += max(0, brood - shares.total())
    return tuple(sorted(shares.items()))


VERBS: dict[str, Callable[[str, View, Sequence[str]], Action]] = {
    **dict.fromkeys(("n", "no", "pass", "skip", "hold", "decline"), _no),
    **dict.fromkeys(("y", "yes", "accept"), _yes),
    **dict.fromkeys(("trade", "offer", "give"), _trade),
    **dict.fromkeys(("meld", "hatch"), _meld),
    "discard": _discard,
    "attack": _attack,
    "defend": _defend,
    "march": _march,
}
