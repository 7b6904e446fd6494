"""The Textual front end: `app.py` shows `screens/`, which are made of `widgets/`."""

import os

from tui.console import capabilities

# Textual reads these once, as it is imported.
os.environ["TEXTUAL_COLOR_SYSTEM"] = {capabilities.TRUE_COLOUR: "truecolor", 256: "256"}.get(
    capabilities.colours(), "standard"
)
# The Kitty keyboard protocol would outlive a killed process, and garble the shell.
os.environ["TEXTUAL_DISABLE_KITTY_KEY"] = "1"
# Textual would believe these over the terminal, and never follow a resize.
os.environ.pop("COLUMNS", None)
os.environ.pop("LINES", None)
