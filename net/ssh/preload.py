"""Preparing the fork server, before it forks any visitor.

The *operator* is whoever started the SSH server. This module imports no third-party library, since
none may load until the operator's environment variables have been cleared.
"""

import gc
import os
import signal
from collections.abc import Callable

from net.ssh.signals import BACK


def prepare_fork_server(load_modules: Callable[[], None]) -> None:
    """Drop the operator's terminal and environment, and load the modules that visitors share."""
    _detach_from_terminal()
    _clear_environment()
    # A forked process shares each memory page until it writes to it. A collection would leave free
    # gaps in the pages, and each visitor's process would copy those pages by allocating there.
    gc.disable()
    load_modules()
    signal.signal(BACK, signal.SIG_IGN)  # by default it would kill a visitor who is still starting
    gc.freeze()  # or each visitor's collector would write to every page, and so copy it
    gc.enable()


def _detach_from_terminal() -> None:
    """Give up the operator's terminal, whose Ctrl+C and Ctrl+Z are meant for the server alone."""
    os.setsid()
    with open(os.devnull, "r+b") as null_device:  # noqa: PTH123
        for descriptor in (0, 1, 2):
            os.dup2(null_device.fileno(), descriptor)


def _clear_environment() -> None:
    """Drop the operator's password and terminal settings, before a library can read them."""
    home = os.environ.get("HOME")
    os.environ.clear()
    if home:
        os.environ["HOME"] = home
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # or numpy would start a thread on each core
