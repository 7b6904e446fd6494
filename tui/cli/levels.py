"""Bots named on our own command line: the one place where a name becomes an import."""

import importlib
import sys
from collections.abc import Iterable
from pathlib import Path

from anthill.bots import LEVELS, Bot
from tui.errors import UsageError
from tui.text import words


def load_levels(levels: Iterable[str]) -> dict[str, type[Bot]]:
    return LEVELS | {level: _load(level) for level in levels if level not in LEVELS}


def _load(level: str) -> type[Bot]:
    module, _, name = level.rpartition(":")
    if not module or len(level) > 200:
        choices = words.listed([*LEVELS, "your own module:Class"], "or")
        raise UsageError(f"There is no bot {level!r}: choose {choices}.")
    if (here := str(Path.cwd())) not in sys.path:
        sys.path.append(here)
    try:
        found = getattr(importlib.import_module(module.removesuffix(".py")), name)
    except Exception as error:
        raise UsageError(f"Cannot load {level}: {type(error).__name__}: {error}") from None
    if not (isinstance(found, type) and issubclass(found, Bot)) or found.__abstractmethods__:
        raise UsageError(f"{level} is not a subclass of anthill.Bot with a choose(view) method.")
    return found
