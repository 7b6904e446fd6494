"""The Textual front end: `app.py` shows `screens/`, which are made of `widgets/`."""

import os

# Textual reads these once, as it is imported.
# The Kitty keyboard protocol would outlive a killed process, and garble the shell.
os.environ["TEXTUAL_DISABLE_KITTY_KEY"] = "1"
# Textual would believe these over the terminal, and never follow a resize.
os.environ.pop("COLUMNS", None)
os.environ.pop("LINES", None)
