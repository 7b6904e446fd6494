"""What lies under every other screen, and shows while a table is being reached."""

from textual.app import ComposeResult
from textual.content import Content

from tui.screen.screens.page import Page
from tui.screen.widgets.text import Text

_NAME = """\
▄▀▀▄ █▄  █ ▀▀█▀▀ █  █ ▀█▀ █    █
█▄▄█ █ ▀▄█   █   █▀▀█  █  █    █
█  █ █   █   █   █  █ ▄█▄ █▄▄▄ █▄▄▄"""
_HILL = (
    "                        .:.                        ",
    "     \\_/             .:::::::.             \\_/     ",
    '   oO(")          .:::::( ):::::.          (")Oo   ',
    "   /|\\         .:::::::::::::::::::.         /|\\   ",
)
_LAWN = ',,",,,,\',,,",,,\',,,,",,,,,\',,,",,,,\',,,,",,,\',,,",,'


def picture() -> Content:
    """Two rivals, and the hill between them."""
    rows = [
        Content.assemble(
            (row[:10], "bold $colony0"), (row[10:-10], "$kind1"), (row[-10:], "bold $colony3")
        )
        for row in _HILL
    ]
    return Content("\n").join([*rows, Content.styled(_LAWN, "$tuft")])


def name_in_blocks() -> Content:
    return Content.styled("\n".join(row.ljust(35) for row in _NAME.splitlines()), "bold $accent")


class Backdrop(Page[None]):
    CSS_PATH = None

    def compose(self) -> ComposeResult:
        yield Text(Content.assemble(picture(), ("\n\nAnthill", "bold $accent")), id="picture")
