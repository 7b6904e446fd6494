"""The command line."""

import gc

from tui.cli.main import main

gc.set_threshold(20_000)  # or each launch would search the libraries for garbage as they load

__all__ = ["main"]
