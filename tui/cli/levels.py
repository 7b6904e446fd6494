"""Loading the bots that the command line names.

This is the only code that imports a module by a bot's name. It must never be given a name from the
network or from a saved game.

A user's own bot is given as `module:Class`. A module in the current folder is preferred to an
installed module of the same name. But it must not replace the installed one in `sys.modules`, or a
bot in `net.py` or `random.py` would break Anthill. So it is imported as part of a private package.
"""

import importlib
import importlib.util
import inspect
import sys
from collections.abc import Iterable
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType

from anthill.bots import LEVELS, Bot
from tui.errors import UsageError
from tui.text import words

MAX_LEVEL_LENGTH = 200
_PRIVATE_PACKAGE = "_anthill_user_bots"


def load_levels(levels: Iterable[str]) -> dict[str, type[Bot]]:
    """Return the class of every built-in level, and of each `module:Class` among `levels`."""
    classes = dict(LEVELS)
    for level in levels:
        if level not in classes:
            classes[level] = _load_bot(level)
    return classes


def _load_bot(level: str) -> type[Bot]:
    module_name, _, class_name = level.rpartition(":")
    if not module_name or len(level) > MAX_LEVEL_LENGTH:
        choices = words.listed([*LEVELS, "your own module:Class"], "or")
        raise UsageError(f"There is no bot {level!r}: choose {choices}.")
    try:
        module = _import_module(module_name.removesuffix(".py"))
        bot = getattr(module, class_name)
    except Exception as error:
        raise UsageError(f"Cannot load {level}: {type(error).__name__}: {error}") from None
    if not isinstance(bot, type) or not issubclass(bot, Bot) or inspect.isabstract(bot):
        raise UsageError(f"{level} is not a subclass of anthill.Bot with a choose(view) method.")
    return bot


def _import_module(name: str) -> ModuleType:
    """Import a module from the current folder, or else from wherever it is installed."""
    folder = Path.cwd()
    if str(folder) not in sys.path:
        sys.path.append(str(folder))  # last, so that no file of the user's hides a library
    if _has_module(folder, name) and _is_shadowed(folder, name):
        return _import_privately(folder, name)
    return importlib.import_module(name)


def _has_module(folder: Path, name: str) -> bool:
    relative_path = name.replace(".", "/")
    is_file = (folder / f"{relative_path}.py").is_file()
    is_package = (folder / relative_path / "__init__.py").is_file()
    return is_file or is_package


def _is_shadowed(folder: Path, name: str) -> bool:
    """Return whether an ordinary import of `name` would look elsewhere than in `folder`."""
    top_level_name = name.partition(".")[0]
    local = PathFinder.find_spec(top_level_name, [str(folder)])
    try:
        ordinary = importlib.util.find_spec(top_level_name)
    except ValueError:  # a module of this name is loaded, and has no spec, as `__main__` may be
        return True
    if local is None or ordinary is None:
        return False
    return ordinary.origin != local.origin


def _import_privately(folder: Path, name: str) -> ModuleType:
    """Import a module from `folder`, as if that folder were a package of ours."""
    if _PRIVATE_PACKAGE not in sys.modules:
        spec = ModuleSpec(_PRIVATE_PACKAGE, loader=None, is_package=True)
        spec.submodule_search_locations = [str(folder)]
        sys.modules[_PRIVATE_PACKAGE] = importlib.util.module_from_spec(spec)
    return importlib.import_module(f"{_PRIVATE_PACKAGE}.{name}")
