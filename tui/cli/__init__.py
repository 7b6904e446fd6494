"""The command line: its grammar, and the code for each command."""

import gc

from tui.cli.main import main

# Collect garbage less often. Importing libraries creates many objects, and scanning them repeatedly
# would slow every launch.
gc.set_threshold(20_000)

__all__ = ["main"]
