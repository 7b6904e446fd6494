"""Turns a typed move into an action. A line counts only if all of it is understood.

The line's first word picks a function in `MOVE_VERBS`, which reads the rest and fills in whatever
the player left unsaid. Whether the action is legal is for the game to decide.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from anthill.actions import (
    Accept,
    Action,
    Ask,
    Attack,
    Defend,
    Discard,
    IllegalActionError,
    March,
    Meld,
    Offer,
    Pass,
)
from anthill.board import parse_square, square_name
from anthill.bots.judgement import best_meld, fill_tokens, place_brood
from anthill.bots.normal import ranked_attacks
from anthill.bots.proposals import propose
from anthill.cards import Kind
from anthill.phases.nest import MELD_KINDS
from anthill.view import View
from tui.plain.phrase import SQUARE_PATTERN, Phrase, find_card, split_verb
from tui.prompts import prompt_for
from tui.prompts.base import Adviser
from tui.prompts.nest import fill_shares
from tui.text import words

# The forms that an answer can take, shown when a line is not understood at all.
USAGE = {
    Ask.WORK: "discard dig 2 forage 1; trade NAME dig 2 for fight 5",
    Ask.TRADE: "yes; yes fight 7; no",
    Ask.CALL: "yes; no",
    Ask.FIGHT: "attack c4; attack c4 from c3 with 5; no",
    Ask.PRESS: "attack with 5; no",
    Ask.DEFEND: "defend 5; no",
    Ask.MOVE_IN: "yes; no",
    Ask.NEST: "meld forage 3 dig 7 breed 8 tokens 2 0 0 on a2 2 b1 3; meld on a2; no",
}
_MARCH_USAGE = "march with 3 a1 a2 a1 b1"
# A square, and perhaps how many ants go on it: "a2", "a2 3" or "a2 x3".
_SQUARE_AND_COUNT = rf"({SQUARE_PATTERN})[ x×*:=]*([0-9]{{0,9}})"
# A cap on the number of ants to place. The typed token counts have not been checked yet, so they
# can imply a huge brood, which would take too long to place.
_MAX_BROOD = 9999


class _Context(NamedTuple):
    """The decision that a line answers."""

    view: View
    names: Sequence[str]
    adviser: Adviser

    def proposed_move(self) -> Action:
        """Return the move that Enter alone would make."""
        prompt = prompt_for(self.view, self.names, self.adviser)
        _, action = prompt.confirm_all_steps()
        return action


def parse_move(line: str, view: View, names: Sequence[str], adviser: Adviser = propose) -> Action:
    """Return the action that a line stands for, or raise IllegalActionError saying what is wrong.

    An empty line, or "ok", stands for the adviser's move.
    """
    verb, rest = split_verb(line)
    phrase = Phrase(rest)
    context = _Context(view, names, adviser)
    if not line.strip() or verb == "ok":
        phrase.finish()
        return context.proposed_move()
    if verb not in MOVE_VERBS:
        raise _usage_error(view)
    parse_rest = MOVE_VERBS[verb]
    return parse_rest(phrase, context)


def take_rival(phrase: Phrase, view: View, names: Sequence[str]) -> int:
    """Take a rival's name or colour from the start of a phrase, and return their seat.

    If there is only one rival, the name may be left out.
    """
    rivals = view.rivals()
    labels = []
    for seat in rivals:
        labels.append((names[seat].casefold(), seat))
        labels.append((words.COLOURS[seat].casefold(), seat))
    # The longest go first, so that "sam 2" is not taken for "sam".
    labels.sort(key=lambda pair: -len(pair[0]))
    for label, seat in labels:
        if phrase.take(rf"^((with|to) )?{re.escape(label)}(?!\w)"):
            return seat
    if len(rivals) != 1:
        choices = words.listed([names[seat] for seat in rivals], "or")
        raise IllegalActionError(f"Name the rival first: {choices}.")
    return rivals[0]


def _usage_error(view: View) -> IllegalActionError:
    usage = USAGE[view.ask or Ask.WORK]
    return IllegalActionError(f"That is not clear. Type help, or a move such as: {usage}")


def _parse_no(phrase: Phrase, context: _Context) -> Action:
    phrase.finish("attack", "defence", "defense", "meld", "trade")
    if context.view.ask is Ask.WORK:
        return Discard()
    return Pass()


def _parse_yes(phrase: Phrase, context: _Context) -> Action:
    view = context.view
    if view.ask is Ask.TRADE and view.offer:
        payment = phrase.take_one_card(view.offer.kind)
        phrase.finish("with", "give")
        if payment is None:
            payment = min(view.payments(), default=None)
        return Accept(payment)
    phrase.finish()
    if view.ask in (Ask.CALL, Ask.MOVE_IN):
        return Accept()
    return context.proposed_move()


def _parse_discard(phrase: Phrase, context: _Context) -> Action:
    cards = phrase.take_cards()
    phrase.finish()
    return Discard(cards)


def _parse_trade(phrase: Phrase, context: _Context) -> Action:
    """Parse "sam dig 2 for fight 5". With no "for", the cards are a gift."""
    rival = take_rival(phrase, context.view, context.names)
    # If there is only one rival, the name may come later, as in "give dig 2 to sam".
    rival_name = re.escape(context.names[rival].casefold())
    phrase.take(rf"\bto {rival_name}(?!\w)")
    wanted = phrase.take_tail(r"\bfor\b")
    cards = phrase.take_cards()
    phrase.finish("with", "as", "gift")
    if wanted is None:
        return Offer(rival, cards)
    kind = wanted.take_kind()
    levels = wanted.take_numbers(limit=1)
    wanted.finish("for", "any", "of", "level", "or", "better", "more")
    if kind is None:
        raise _usage_error(context.view)
    if not levels:
        return Offer(rival, cards, kind)
    return Offer(rival, cards, kind, levels[0])


def _parse_attack(phrase: Phrase, context: _Context) -> Action:
    """Parse "c4 from c3 with 5". Whatever is left unsaid comes from the best attack that fits."""
    view = context.view
    squares = phrase.take_squares(limit=2)
    card = phrase.take_one_card(Kind.FIGHT)
    phrase.finish("from", "with", "using", "on", "at", "to", "again")
    for attack in ranked_attacks(view):
        squares_fit = set(squares) <= {attack.source, attack.target}
        card_fits = card is None or card == attack.card
        if squares_fit and card_fits:
            return attack
    if len(squares) == 2 and card:
        # The attack is illegal but complete, so the game can say exactly what is wrong with it.
        # False sorts first, so the player's own square becomes the source.
        source, target = sorted(squares, key=lambda square: view.owner(square) != view.seat)
        return Attack(source, target, card)
    raise IllegalActionError(
        "No attack fits that. You need a stack next to an enemy, and a Fight card whose level is "
        "at most the number of ants in that stack."
    )


def _parse_defend(phrase: Phrase, context: _Context) -> Action:
    """Parse "with 5". The default is the highest card that can be played."""
    attack = context.view.attack
    if attack:
        phrase.take(square_name(attack.target))  # naming the attacked square adds nothing
    card = phrase.take_one_card(Kind.FIGHT)
    phrase.finish("with", "using")
    if card is None and attack:
        card = max(context.view.fighters(attack.target), default=None)
    if card is None:
        raise IllegalActionError("You have no Fight card to defend with just now.")
    return Defend(card)


def _parse_march(phrase: Phrase, context: _Context) -> Action:
    """Parse "with 3 a1 a2 a1 b1". The default card is the lowest that moves that many ants."""
    squares = phrase.take_squares()
    card = phrase.take_one_card(Kind.FIGHT)
    phrase.finish("with", "using", "from", "to")
    sources = squares[0::2]
    targets = squares[1::2]
    if card is None:
        fight_cards = context.view.cards(Kind.FIGHT)
        high_enough = [held for held in fight_cards if held.level >= len(targets)]
        card = min(high_enough, default=None)
    if card is None or not squares or len(sources) != len(targets):
        raise IllegalActionError(
            f"Name a Fight card, then where each ant starts and ends: {_MARCH_USAGE}"
        )
    return March(card, tuple(zip(sources, targets, strict=True)))


def _parse_meld(phrase: Phrase, context: _Context) -> Action:
    """Parse "3 7 8 tokens 2 0 0 on a2 2 b1 3". Cards, tokens and places are each optional."""
    view = context.view
    places_phrase = phrase.take_tail(SQUARE_PATTERN)
    tokens_phrase = phrase.take_tail("tokens?")
    meld = _parse_meld_cards(phrase, view)
    if tokens_phrase:
        meld = replace(meld, tokens=_parse_tokens(tokens_phrase))
    brood = min(view.brood(meld.cards, meld.tokens), _MAX_BROOD)
    if places_phrase:
        return replace(meld, places=_parse_places(places_phrase, view, brood))
    return replace(meld, places=place_brood(view, brood))


def _parse_meld_cards(phrase: Phrase, view: View) -> Meld:
    """Return a meld of the three cards or levels that are named, or else the hand's best meld."""
    cards = sorted(phrase.take_cards())
    levels = [] if cards else phrase.take_numbers()
    phrase.finish("with", "using", "on", "at")
    if len(levels) == len(MELD_KINDS):
        cards = [find_card(kind, level) for kind, level in zip(MELD_KINDS, levels, strict=True)]
    meld = None
    if len(cards) == len(MELD_KINDS):
        forage, dig, breed = cards
        meld = fill_tokens(view, (forage, dig, breed))
    elif not cards and not levels:
        meld = best_meld(view)
    if meld is None:
        raise IllegalActionError("A meld is one Forage, one Dig and one Breed card.")
    return meld


def _parse_tokens(phrase: Phrase) -> tuple[int, int, int]:
    phrase.take("tokens?|/")
    numbers = phrase.take_numbers()
    if len(numbers) != len(MELD_KINDS):
        raise IllegalActionError("Tokens are three numbers, Food, Dig and Breed: tokens 2 0 0")
    phrase.finish("on", "at", "food", "dig", "breed")
    food, dig, breed = numbers
    return food, dig, breed


def _parse_places(phrase: Phrase, view: View, brood: int) -> tuple[tuple[int, int], ...]:
    """Parse "a2 2 b1 fill" into squares and their numbers of ants.

    A square with no number gets one ant. The word "fill" spreads the rest of the brood. Without it,
    the rest go on the last square that had no number.
    """
    shares: Counter[int] = Counter()
    last_unnumbered = None
    for match in phrase.take(_SQUARE_AND_COUNT):
        name, count = match.groups()
        square = parse_square(name)
        if count:
            shares[square] += int(count)
        else:
            shares[square] += 1
            last_unnumbered = square
    if phrase.take(r"\bfill\b"):
        fill_shares(view, shares, brood)
    elif last_unnumbered is not None:
        shares[last_unnumbered] += max(0, brood - shares.total())
    phrase.finish("on", "at")
    return tuple(sorted(shares.items()))


# Each word that can begin a move, and the function that parses the rest of its line.
MOVE_VERBS: dict[str, Callable[[Phrase, _Context], Action]] = {
    **dict.fromkeys(("n", "no", "pass", "skip", "hold", "decline"), _parse_no),
    **dict.fromkeys(("y", "yes", "accept"), _parse_yes),
    **dict.fromkeys(("trade", "offer", "give"), _parse_trade),
    **dict.fromkeys(("meld", "hatch"), _parse_meld),
    "discard": _parse_discard,
    "attack": _parse_attack,
    "defend": _parse_defend,
    "march": _parse_march,
}
