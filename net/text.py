"""Cleans up players' names and other text so that it is safe to print, and joins lists of them."""

import unicodedata
from collections.abc import Collection, Iterable

from net.limits import MAX_NAME_LENGTH

_JOINERS = "\u200c\u200d"  # invisible, but Persian, Indic scripts and emoji need them
# Controls, invisible formatting, surrogates, private characters, line breaks and odd spaces. A
# character that is newer than this Python has none of these categories, and so is kept.
_UNSAFE_CATEGORIES = {"Cc", "Cf", "Cs", "Co", "Zl", "Zp", "Zs"}


def make_printable(text: str) -> str:
    """Replace each character that could control a terminal or reverse a line's direction."""
    if text.isprintable():
        return text
    return "".join(_replace_if_unsafe(character) for character in text)


def _replace_if_unsafe(character: str) -> str:
    if character in _JOINERS or unicodedata.category(character) not in _UNSAFE_CATEGORIES:
        return character
    return " " if character.isspace() else "?"


def _normalize(name: str) -> str:
    """Compose accents, replace unsafe characters, and collapse runs of spaces."""
    composed = unicodedata.normalize("NFC", name)
    return " ".join(make_printable(composed).split())


def clean_name(name: str) -> str:
    """Return a player's name as it is stored and shown: normalized, and cut to the limit."""
    return _normalize(name)[:MAX_NAME_LENGTH].strip()


def is_name_too_long(name: str) -> bool:
    """Return whether `clean_name` would cut this name short."""
    return len(_normalize(name)) > MAX_NAME_LENGTH


def is_same_name(one: str, other: str) -> bool:
    """Return whether two names are equal once they are cleaned, ignoring case."""
    return clean_name(one).casefold() == clean_name(other).casefold()


def unique_name(name: str, taken: Collection[str]) -> str:
    """Clean a name, and number it if it is taken: `sam`, then `sam 2`, then `sam 3`."""
    candidate = clean_name(name) or "ant"
    stem = candidate[: MAX_NAME_LENGTH - 3]  # leaves room for a space and two digits
    number = 1
    while any(is_same_name(candidate, other) for other in taken):
        number += 1
        candidate = f"{stem} {number}"
    return candidate


def listed(items: Iterable[str], conjunction: str = "and") -> str:
    """Join items as in a sentence: "a, b and c". With no items, return "nothing"."""
    phrases = list(items)
    if not phrases:
        return "nothing"
    if len(phrases) == 1:
        return phrases[0]
    return f"{', '.join(phrases[:-1])} {conjunction} {phrases[-1]}"
