"""The palette, as Textual themes. The stylesheet and the widgets refer to these colours by name.

A 256-colour terminal has no dark tints, so rounding the true colours would turn every colony's
squares grey. The palette therefore has separate columns, chosen from those 256 colours.
"""

from rich.segment import Segment
from textual.color import Color
from textual.filter import LineFilter
from textual.theme import BUILTIN_THEMES, Theme

from tui.console.capabilities import TRUE_COLOUR
from tui.text.words import to_ascii

# fmt: off
PALETTE = {
    #               dark       dark, 256  light      light, 256  16 colours
    "background": ("#15150f", "#121212", "#faf7ee", "#ffffff", "default"),
    "surface":    ("#27271d", "#262626", "#ece7d6", "#eeeeee", "default"),
    "foreground": ("#e9e4d2", "#e4e4e4", "#2b2a22", "#262626", "default"),
    "muted":      ("#a6a28e", "#a8a8a8", "#625e4e", "#585858", "default"),
    "line":       ("#4d4b3b", "#585858", "#bdb7a0", "#b2b2b2", "default"),
    "accent":     ("#f2a541", "#ffaf5f", "#984a00", "#875f00", "yellow"),
    "on-accent":  ("#15150f", "#000000", "#ffffff", "#ffffff", "black"),
    "error":      ("#ff8f7d", "#ff8787", "#a82315", "#af0000", "bright_red"),
    "success":    ("#94d17c", "#87d787", "#27661c", "#005f00", "green"),
    "talk":       ("#8fcfd6", "#87d7d7", "#0f5f6b", "#005f5f", "cyan"),
    # The board. As on a chessboard, squares alternate between a colour and its "-shade".
    "grass":       ("#1a2616", "#121212", "#e6efd2", "#d7ffd7", "default"),
    "grass-shade": ("#1e2c19", "#1c1c1c", "#dde9c5", "#d7ffaf", "default"),
    "tuft":        ("#456b35", "#5f875f", "#8fb36b", "#87af5f", "green"),
    "slab":        ("#302f2b", "#303030", "#d5d2c8", "#e4e4e4", "default"),
    "slab-line":   ("#5c5a52", "#626262", "#9c998e", "#8a8a8a", "default"),
    "sweet":       ("#ffaedc", "#ffd7ff", "#8e1560", "#87005f", "magenta"),
    "dry":         ("#efc592", "#ffd7af", "#6e3d08", "#5f0000", "yellow"),
    "covered":     ("#9fe39a", "#afffaf", "#14561b", "#005f00", "green"),
    "food":        ("#fff6d6", "#ffffd7", "#2b2a22", "#000000", "default"),
    "cursor":      ("#f4efdc", "#eeeeee", "#38362c", "#303030", "bright_white"),
    "on-cursor":   ("#15150f", "#000000", "#ffffff", "#ffffff", "black"),
    # The colonies, by seat: Red, Black, Gold and Sky. "ground" is the background of a colony's
    # squares, "ant" is the text on those squares, and "colony" is its name anywhere else.
    "ground0":       ("#5e211c", "#5f0000", "#f7c0b4", "#ffafaf", "red"),
    "ground0-shade": ("#541d19", "#5f0000", "#f3b6a9", "#ffafaf", "red"),
    "ground1":       ("#3d3a4b", "#444444", "#cdc9d8", "#d0d0d0", "bright_black"),
    "ground1-shade": ("#363443", "#444444", "#c4c0d1", "#d0d0d0", "bright_black"),
    "ground2":       ("#58440e", "#5f5f00", "#f7dc8c", "#ffd787", "yellow"),
    "ground2-shade": ("#4f3d0c", "#5f5f00", "#f2d47c", "#ffd787", "yellow"),
    "ground3":       ("#174263", "#005f87", "#b6daf4", "#afd7ff", "blue"),
    "ground3-shade": ("#143b59", "#005f87", "#aad2f0", "#afd7ff", "blue"),
    "ant0":    ("#ff9a8b", "#ff8787", "#8c1c10", "#870000", "bright_white"),
    "ant1":    ("#cbc6e0", "#d0d0d0", "#37334a", "#262626", "bright_white"),
    "ant2":    ("#f3cb5a", "#ffd75f", "#654a00", "#5f5f00", "black"),
    "ant3":    ("#86c8ff", "#afd7ff", "#0c4a78", "#005f87", "bright_white"),
    "colony0": ("#ff8a79", "#ff8787", "#a82315", "#af0000", "red"),
    "colony1": ("#cbc6e0", "#d0d0d0", "#37334a", "#262626", "default"),
    "colony2": ("#f3cb5a", "#ffd75f", "#765600", "#875f00", "yellow"),
    "colony3": ("#86c8ff", "#87d7ff", "#0c5890", "#005faf", "bright_blue"),
    # The four kinds of card: Forage, Dig, Breed and Fight.
    "kind0": ("#9cc56f", "#87d75f", "#38661a", "#005f00", "green"),
    "kind1": ("#d6a66c", "#d7af87", "#80500f", "#875f00", "yellow"),
    "kind2": ("#c1a0ea", "#d7afff", "#6a3fa8", "#5f00af", "magenta"),
    "kind3": ("#f08876", "#ff8787", "#a82315", "#af0000", "red"),
}
# fmt: on


def _pick_colours(dark: bool, colours: int) -> dict[str, str]:
    """Return one column of `PALETTE`."""
    if colours <= 16:  # the terminal's own colours, on its own background
        return {name: f"ansi_{row[-1]}" for name, row in PALETTE.items()}
    column = 0 if dark else 2
    if colours != TRUE_COLOUR:
        column += 1
    return {name: row[column] for name, row in PALETTE.items()}


def make_theme(dark: bool, colours: int) -> Theme:
    """Return the dark or the light theme, for a terminal with this many colours."""
    palette = _pick_colours(dark, colours)
    inherited = BUILTIN_THEMES["ansi-dark"].variables if colours <= 16 else {}
    stock_widgets = {
        "footer-background": palette["background"],
        "footer-key-foreground": palette["accent"],
        "footer-description-foreground": palette["muted"],
        "scrollbar": palette["line"],
        "scrollbar-background": palette["background"],
    }
    return Theme(
        name="anthill-dark" if dark else "anthill-light",
        primary=palette["accent"],
        accent=palette["accent"],
        foreground=palette["foreground"],
        background=palette["background"],
        surface=palette["surface"],
        panel=palette["surface"],
        error=palette["error"],
        success=palette["success"],
        dark=dark,
        ansi=colours <= 16,
        variables=inherited | palette | stock_widgets,
    )


# Ants and Food get letters of their own here, because x and * mean other things on the screen.
_DRAWING_TO_ASCII = str.maketrans("ж•▄▀┌┐└┘▁▂▃▅▆▇", 'mo_"++++      ')


class AsciiFilter(LineFilter):
    """A filter that turns every line that Textual draws into ASCII, for terminals that need it."""

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [
            Segment(to_ascii(text.translate(_DRAWING_TO_ASCII)), style)
            for text, style, _ in segments
        ]
