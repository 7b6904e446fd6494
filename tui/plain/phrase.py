"""The words of a typed move. Each is used up as it is understood, and none may be left over."""

import re

from anthill.actions import IllegalActionError
from anthill.board import parse_square
from anthill.cards import DECK, Card, Kind

SQUARE = r"(?<![a-z])[a-h][1-8](?![0-9])"
_KINDS = "|".join(kind.name.lower() for kind in Kind)
_LEVEL = r"[0-9]{1,3}(?![0-9])"
_BY_TITLE = {card.title.lower(): card for card in DECK}
_TITLES = "|".join(rf"{title}(?: {card.level}\b)?" for title, card in _BY_TITLE.items())
# As a hand is printed, a kind may be followed by several levels: `dig 4 9`.
_CARDS = rf"\b({_KINDS}) ?({_LEVEL}(?:[ ,]+(?:and )?{_LEVEL})*)|\b({_TITLES})\b"
_FILLERS = r"\b(a|an|and|the|my|your|ants?|cards?|please|thanks)\b|[,;.!+&>-]"


def not_understood(text: str) -> IllegalActionError:
    return IllegalActionError(f'I did not understand "{text[:40]}", so nothing was done.')


def card_of(kind: Kind, level: int) -> Card:
    try:
        return Card.of(kind, level)
    except ValueError as error:
        raise IllegalActionError(str(error)) from None


class Phrase:
    """Case, spacing and commas do not matter."""

    def __init__(self, text: str) -> None:
        self.left = " ".join(text.casefold().split())

    def take(self, pattern: str, most: int | None = None) -> list[re.Match[str]]:
        found = list(re.finditer(pattern, self.left))[:most]
        self.left = re.sub(pattern, " ", self.left, count=most or 0)
        return found

    def split_off(self, pattern: str) -> "Phrase | None":
        """All from the first match on, as a phrase of its own."""
        if not (match := re.search(pattern, self.left)):
            return None
        self.left, rest = self.left[: match.start()], self.left[match.start() :]
        return Phrase(rest)

    def squares(self, most: int | None = None) -> list[int]:
        return [parse_square(match[0]) for match in self.take(SQUARE, most)]

    def numbers(self, most: int | None = None) -> list[int]:
        return [int(match[0]) for match in self.take(r"(?<![a-z0-9])[0-9]{1,9}\b", most)]

    def kind(self) -> Kind | None:
        return next((Kind[m[1].upper()] for m in self.take(rf"\b({_KINDS})s?(?![a-z])", 1)), None)

    def cards(self) -> tuple[Card, ...]:
        cards = []
        for kind, levels, title in (match.groups() for match in self.take(_CARDS)):
            if title:
                cards.append(_BY_TITLE[title.rstrip("0123456789 ")])
            else:
                cards += [card_of(Kind[kind.upper()], int(n)) for n in re.findall(_LEVEL, levels)]
        return tuple(cards)

    def one_card(self, kind: Kind | None) -> Card | None:
        """By its name, or by its level alone where the kind goes without saying."""
        cards = list(self.cards())
        if kind is not None:
            cards += [card_of(kind, level) for level in self.numbers()]
        if len(cards) > 1:
            raise IllegalActionError("Name just one card.")
        return cards[0] if cards else None

    def finish(self, fillers: str = "") -> None:
        """Raise if anything is left but small words, such as these."""
        self.take(_FILLERS)
        if left := [word for word in self.left.split() if word not in fillers.split()]:
            raise not_understood(" ".join(left))
