"""Loads the game into the fork server, which forks a process for each SSH visitor.

Importing this module does the work.

Everything is loaded here, even what most visits never use. Visitors then share that memory, and
an upgrade on disk cannot give one of them parts of two versions.

Nothing that is loaded may start a thread, make a secret or look at the terminal as it is imported:
every visitor would inherit the result.
"""

import importlib
import pkgutil
from contextlib import suppress

from net.ssh.preload import prepare_fork_server

_PACKAGES = ("anthill", "net", "tui")
_SKIPPED_PREFIXES = ("tui.__main__", "tui.screen.windows_driver", "net.ssh.", __name__)
# These are imported only on first use, by us or by another library.
_LATE_IMPORTS = (
    "concurrent.futures.thread",
    "cryptography.hazmat.primitives.serialization",
    "cryptography.x509",
    "encodings.utf_8_sig",
    "numpy",
    "openskill.models",
    "spake2",
    "textual.drivers.headless_driver",
    "textual.layouts.factory",
    "textual.pilot",
    "textual.scrollbar",
)


def _load_everything() -> None:
    for package in _PACKAGES:
        folders = importlib.import_module(package).__path__
        for module in pkgutil.walk_packages(folders, f"{package}."):
            if not module.name.startswith(_SKIPPED_PREFIXES):
                _import_if_possible(module.name)
    for name in _LATE_IMPORTS:
        _import_if_possible(name)
    importlib.import_module("rich.cells").cell_len("\N{ANT}")  # loads its table of widths

    from anthill.bots import expert

    if not expert.unavailable_reason():
        from anthill.bots.expert import network

        network.default_network()


def _import_if_possible(name: str) -> None:
    # numpy fails to import on an old processor. The game still works, except for the features that
    # need numpy, such as hints, and those report the cause when they are used.
    with suppress(ImportError, RuntimeError):
        importlib.import_module(name)


prepare_fork_server(_load_everything)
