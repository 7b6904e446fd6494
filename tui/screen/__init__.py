"""The Textual front end: `app.py` shows `screens/`, which are made of `widgets/`."""

import os

# Textual reads these environment variables once, as it is imported.
# The Kitty keyboard protocol would stay on after this process was killed, and garble the shell.
os.environ["TEXTUAL_DISABLE_KITTY_KEY"] = "1"
# Textual would prefer COLUMNS and LINES to the terminal's real size, and never follow a resize.
os.environ.pop("COLUMNS", None)
os.environ.pop("LINES", None)
