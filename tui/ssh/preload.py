"""What the fork server loads before it forks any visitor. Importing this module does the work.

Everything is loaded here, even what most visits never use. Visitors then share that memory, and
an upgrade on disk cannot give one of them parts of two releases.

Nothing that is loaded may start a thread, make a secret or look at the terminal as it is imported:
every visitor would inherit the result.
"""

import gc
import importlib
import os
import pkgutil
import signal
from contextlib import suppress

_PACKAGES = ("anthill", "net", "tui")
_NOT_FOR_VISITORS = ("tui.__main__", "tui.screen.windows_driver", "tui.ssh.")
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
    "tui.ssh.child",
)


def _detach_from_the_server() -> None:
    """Give up the operator's terminal, whose Ctrl+C and Ctrl+Z are meant for the server alone."""
    os.setsid()
    with open(os.devnull, "r+b") as nowhere:  # noqa: PTH123
        for descriptor in (0, 1, 2):
            os.dup2(nowhere.fileno(), descriptor)


def _forget_the_environment() -> None:
    """Drop the operator's password and terminal settings, before a library can read them."""
    home = os.environ.get("HOME")
    os.environ.clear()
    if home:
        os.environ["HOME"] = home
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # or numpy would start a thread on each core


def _load_everything() -> None:
    for package in _PACKAGES:
        folders = importlib.import_module(package).__path__
        for module in pkgutil.walk_packages(folders, f"{package}."):
            if not module.name.startswith(_NOT_FOR_VISITORS):
                _load(module.name)
    for name in _LATE_IMPORTS:
        _load(name)
    importlib.import_module("rich.cells").cell_len("\N{ANT}")  # loads its table of widths

    from anthill.bots import expert

    if not expert.unavailable_reason():
        from anthill.bots.expert import network

        network.default_network()


def _load(name: str) -> None:
    # numpy refuses an old processor. The rest of the game works, and a hint says why it cannot.
    with suppress(ImportError, RuntimeError):
        importlib.import_module(name)


def _prepare() -> None:
    _detach_from_the_server()
    _forget_the_environment()
    gc.disable()  # a collection would leave holes, and each visitor would copy pages to fill them
    _load_everything()

    from tui.ssh.ticket import BACK

    signal.signal(BACK, signal.SIG_IGN)  # by default it would kill a visitor who is still starting
    gc.freeze()  # or each visitor's collector would write to every page, and so copy it
    gc.enable()


_prepare()
