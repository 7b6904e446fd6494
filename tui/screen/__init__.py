"""The Textual front end. A page turns keys into rows of text, and the app shows the top page."""

import os

# Textual reads these once, as it is imported. The palette decides how many colours to use, and
# the Kitty keyboard protocol would outlive a killed process and garble the shell.
os.environ["TEXTUAL_COLOR_SYSTEM"] = "256"
os.environ["TEXTUAL_DISABLE_KITTY_KEY"] = "1"
# It would also believe these over the terminal, and never follow a resize.
os.environ.pop("COLUMNS", None)
os.environ.pop("LINES", None)
