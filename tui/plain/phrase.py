"""Picks squares, numbers and cards out of a typed line."""

import re

from anthill.actions import IllegalActionError
from anthill.board import parse_square
from anthill.cards import DECK, Card, Kind

SQUARE_PATTERN = r"(?<![a-z])[a-h][1-8](?![0-9])"

_MAX_QUOTED_LENGTH = 40
_CARDS_BY_TITLE = {card.title.lower(): card for card in DECK}

_VERB_AND_REST = re.compile(r"\s*([^\W\d]+|\?|)\s*(.*)", re.DOTALL)
_NUMBER = r"(?<![a-z0-9])[0-9]{1,9}\b"
_KIND = "|".join(kind.name.lower() for kind in Kind)
_LEVEL = r"[0-9]{1,3}(?![0-9])"
# As in a printed hand, a kind may be followed by several levels: "dig 4 9".
_LEVELS = rf"{_LEVEL}(?:[ ,]+(?:and )?{_LEVEL})*"
# A card's title may be followed by its level: "workers" or "workers 7".
_TITLE = "|".join(rf"{title}(?: {card.level}\b)?" for title, card in _CARDS_BY_TITLE.items())
_CARDS = rf"\b(?P<kind>{_KIND}) ?(?P<levels>{_LEVELS})|\b(?P<title>{_TITLE})\b"
_FILLER = r"\b(a|an|and|the|my|your|ants?|cards?|please|thanks)\b|[,;.!+&>-]"


def split_verb(line: str) -> tuple[str, str]:
    """Split a line into its first word, in lower case, and the rest as it was typed.

    The word ends at a digit, so "Defend5" gives ("defend", "5"). It is empty if the line does not
    start with a letter or a question mark.
    """
    match = _VERB_AND_REST.match(line)
    assert match is not None  # every part of the pattern may be empty
    verb, rest = match.groups()
    return verb.lower(), rest.strip()


def not_understood(text: str) -> IllegalActionError:
    """Return the error for a part of a line that means nothing here."""
    quoted = text[:_MAX_QUOTED_LENGTH]
    return IllegalActionError(f'I did not understand "{quoted}", so nothing was done.')


def find_card(kind: Kind, level: int) -> Card:
    """Return the card of this kind and level, or raise IllegalActionError if there is none."""
    try:
        return Card.of(kind, level)
    except ValueError as error:
        raise IllegalActionError(str(error)) from None


class Phrase:
    """The part of a typed line that has not been understood yet.

    Each `take` method finds something anywhere in the text, removes it and returns it. `finish`
    then checks that nothing of substance is left. Case, spacing and commas do not matter.

    >>> phrase = Phrase("c4 with 5")
    >>> phrase.take_numbers()
    [5]
    >>> phrase.take_squares()
    [26]
    >>> phrase.finish("with")
    """

    def __init__(self, text: str) -> None:
        self._text = " ".join(text.casefold().split())

    def take(self, pattern: str, limit: int | None = None) -> list[re.Match[str]]:
        """Take all matches of a regular expression, or only the first `limit` of them."""
        matches = list(re.finditer(pattern, self._text))
        self._text = re.sub(pattern, " ", self._text, count=limit or 0)
        return matches[:limit]

    def take_tail(self, pattern: str) -> "Phrase | None":
        """Take everything from the first match onwards, as a phrase of its own."""
        match = re.search(pattern, self._text)
        if match is None:
            return None
        tail = self._text[match.start() :]
        self._text = self._text[: match.start()]
        return Phrase(tail)

    def take_squares(self, limit: int | None = None) -> list[int]:
        return [parse_square(match[0]) for match in self.take(SQUARE_PATTERN, limit)]

    def take_numbers(self, limit: int | None = None) -> list[int]:
        return [int(match[0]) for match in self.take(_NUMBER, limit)]

    def take_kind(self) -> Kind | None:
        """Take the first kind of card that is named, in the singular or the plural."""
        matches = self.take(rf"\b({_KIND})s?(?![a-z])", limit=1)
        if not matches:
            return None
        name = matches[0].group(1)
        return Kind[name.upper()]

    def take_cards(self) -> tuple[Card, ...]:
        """Take every card that is named, whether by kind and level or by title."""
        cards = []
        for match in self.take(_CARDS):
            if match["title"]:
                title = match["title"].rstrip("0123456789 ")
                cards.append(_CARDS_BY_TITLE[title])
            else:
                kind = Kind[match["kind"].upper()]
                for level in re.findall(_LEVEL, match["levels"]):
                    cards.append(find_card(kind, int(level)))
        return tuple(cards)

    def take_one_card(self, implied_kind: Kind | None) -> Card | None:
        """Take the only card that is named. With an implied kind, a level alone names one."""
        cards = list(self.take_cards())
        if implied_kind is not None:
            cards += [find_card(implied_kind, level) for level in self.take_numbers()]
        if len(cards) > 1:
            raise IllegalActionError("Name just one card.")
        return cards[0] if cards else None

    def finish(self, *allowed_words: str) -> None:
        """Raise if anything is left but these words, punctuation, and filler such as "the"."""
        self.take(_FILLER)
        unknown_words = [word for word in self._text.split() if word not in allowed_words]
        if unknown_words:
            raise not_understood(" ".join(unknown_words))
