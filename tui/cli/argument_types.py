"""Converters for the values of flags, as argparse's `type=` takes them.

Each raises `ArgumentTypeError` for a bad value, which argparse reports as wrong usage.
"""

import ipaddress
import math
from argparse import ArgumentTypeError
from collections.abc import Callable

from net.limits import MAX_NAME_LENGTH
from net.text import clean_name, is_name_too_long

MAX_SECONDS = 86_400


def whole_number(minimum: int, maximum: int) -> Callable[[str], int]:
    """Return a converter for whole numbers from `minimum` to `maximum`, inclusive."""

    def convert(text: str) -> int:
        complaint = f"{text!r} is not a whole number from {minimum} to {maximum}"
        try:
            number = int(text)
        except ValueError:
            raise ArgumentTypeError(complaint) from None
        if not minimum <= number <= maximum:
            raise ArgumentTypeError(complaint)
        return number

    return convert


def seconds(minimum: float) -> Callable[[str], float]:
    """Return a converter for a number of seconds, from `minimum` up to a day."""

    def convert(text: str) -> float:
        try:
            number = float(text)
        except ValueError:
            number = math.nan
        if not minimum <= number <= MAX_SECONDS:
            raise ArgumentTypeError(f"{text!r} is not from {minimum:g} to {MAX_SECONDS} seconds")
        return number

    return convert


def port(text: str) -> int:
    """Convert a TCP port. 0 asks for any that is free."""
    return whole_number(0, 65535)(text)


def player_name(text: str) -> str:
    """Clean a player's name, and check its length."""
    name = clean_name(text)
    if not name or is_name_too_long(text):
        raise ArgumentTypeError(f"a name has 1 to {MAX_NAME_LENGTH} characters")
    return name


def player_names(text: str) -> list[str]:
    """Convert a list of players' names, separated by commas."""
    return [player_name(name) for name in text.split(",")]


def preset(text: str) -> str:
    """Convert the name of a preset, in any case."""
    return text.strip().lower()


def bot_level(text: str) -> str:
    """Convert a bot's level, in any case, or a `module:Class`, whose case matters."""
    if ":" in text:
        return text.strip()
    return text.strip().lower()


def bot_levels(text: str) -> list[str]:
    """Convert a list of bots' levels, separated by commas."""
    return [bot_level(level) for level in text.split(",") if level.strip()]


def bind_address(text: str) -> str:
    """Convert an IP address to listen on. `0.0.0.0` and `::` mean every address, and give ""."""
    bare = text.strip().strip("[]").replace("localhost", "127.0.0.1")
    try:
        address = ipaddress.ip_address(bare)
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not an IP address") from None
    if address.is_unspecified:
        return ""
    return str(address)
