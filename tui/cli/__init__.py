"""The command line: its grammar, and the code for each command."""

import gc

from tui.cli.main import main

# Collect garbage less often, or every launch would be slowed by searching libraries as they load.
gc.set_threshold(20_000)

__all__ = ["main"]
