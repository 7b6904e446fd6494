"""Bots named on our own command line."""

import argparse
from collections.abc import Iterable

from anthill.bots import LEVELS, Bot
from tui import words


def load_levels(levels: Iterable[str], args: argparse.Namespace) -> dict[str, type[Bot]]:
    for level in levels:
        if level not in LEVELS:
            args.usage_error(f"there is no bot {level!r}: choose {words.listed(LEVELS, 'or')}")
    return dict(LEVELS)
