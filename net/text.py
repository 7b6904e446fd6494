"""Players' text, made safe to show."""

import unicodedata
from collections.abc import Collection
from itertools import count

from net.limits import MAX_NAME_LENGTH

_JOINERS = "\u200c\u200d"  # invisible, but Persian, Indic scripts and emoji need them
# Controls, invisible formatting, half and private characters, and line breaks. A character that is
# newer than this Python has none of these categories, and so is kept.
_UNSAFE_CATEGORIES = {"Cc", "Cf", "Cs", "Co", "Zl", "Zp", "Zs"}


def printable(text: str) -> str:
    """Replace whatever could steer a terminal or turn a line around."""
    return text if text.isprintable() else "".join(map(_safe, text))


def _safe(character: str) -> str:
    if character in _JOINERS or unicodedata.category(character) not in _UNSAFE_CATEGORIES:
        return character
    return " " if character.isspace() else "?"


def _tidy(name: str) -> str:
    return " ".join(printable(unicodedata.normalize("NFC", name)).split())


def clean_name(name: str) -> str:
    return _tidy(name)[:MAX_NAME_LENGTH].strip()


def too_long(name: str) -> bool:
    return len(_tidy(name)) > MAX_NAME_LENGTH


def same_name(one: str, other: str) -> bool:
    return clean_name(one).casefold() == clean_name(other).casefold()


def unique_name(name: str, taken: Collection[str]) -> str:
    """`sam`, or `sam 2` when that is in use."""
    name = clean_name(name) or "ant"
    numbered = (f"{name[: MAX_NAME_LENGTH - 3]} {n}" if n > 1 else name for n in count(1))
    return next(n for n in numbered if not any(same_name(n, other) for other in taken))
