"""What each ink looks like in 256 colours, in 16 and in none.

A terminal's own background is unknown, so whatever has a strong colour brings its background.
"""

from functools import cache

from rich.style import Style

# A number is one of the 256 colours. The columns are 256 colours, 16, and none.
_INKS = {
    "bold": ("bold", "bold", "bold"),
    "dim": ("244", "", ""),
    "faint": ("243", "dim", "dim"),
    "key": ("bold 166", "bold", "bold"),
    "warning": ("bold 231 on 124", "bold bright_white on red", "bold reverse"),
    "good": ("bold 34", "bold green", "bold"),
    "talk": ("32", "magenta", "bold"),
    "brand": ("bold 16 on 214", "black on yellow", "bold reverse"),
    "bar": ("252 on 238", "reverse", "reverse"),
    "now": ("bold 16 on 229", "bold not reverse", "bold not reverse"),
    "rain": ("bold 231 on 26", "bold bright_white on blue", "bold reverse"),
    "picked": ("bold 16 on 214", "black on yellow", "bold reverse"),
    "asking": ("bold 16 on 229", "bold reverse", "bold reverse"),
    "moment": ("bold 231 on 54", "bold bright_white on magenta", "bold underline"),
    # The backyard
    "grass0": ("22 on 71", "black on green", ""),
    "grass1": ("22 on 107", "black on green", ""),
    "sweet": ("125 on 218", "bright_white on magenta", ""),
    "slab": ("240 on 247", "black on white", "dim"),
    "dry": ("94 on 180", "black on bright_yellow", ""),
    "covered": ("150 on 22", "bright_white on blue", ""),
    "food": ("bold 16 on 230", "black on bright_white", "bold not dim"),
    "cursor": ("bold 16 on 231", "black on bright_white", "bold reverse"),
    "mark": ("bold 16 on 226", "black on bright_yellow", "bold"),
    "harm": ("bold 231 on 201", "bold bright_white on bright_red", "bold reverse"),
    # Colonies differ in lightness as well as hue, and always carry their letter.
    "colony0": ("bold 231 on 160", "bold bright_white on red", "bold"),
    "colony1": ("bold 231 on 235", "bold bright_white on black", "bold"),
    "colony2": ("bold 16 on 220", "black on yellow", "bold"),
    "colony3": ("bold 16 on 117", "black on cyan", "bold"),
    "line0": ("bold 160", "red", ""),
    "line1": ("bold", "bold", ""),
    "line2": ("bold 178", "yellow", ""),
    "line3": ("bold 39", "cyan", ""),
    # Cards, by kind
    "kind0": ("bold 16 on 150", "black on green", "bold"),
    "kind1": ("bold 16 on 180", "black on yellow", "bold"),
    "kind2": ("bold 16 on 183", "black on cyan", "bold"),
    "kind3": ("bold 16 on 210", "bright_white on red", "bold"),
    "card": ("236 on 230", "", ""),
}
_PAGES = {
    "terminal": ("", "", ""),
    "dark": ("253 on 233", "white on black", ""),
    "light": ("234 on 231", "black on bright_white", ""),
}


@cache
def style_of(ink: str, colours: int, theme: str) -> Style:
    column = (256, 16, 0).index(colours)
    layers = [_PAGES[theme][column], *(_INKS[name][column] for name in ink.split())]
    words = " ".join(layers).split()
    return Style.parse(" ".join(f"color({word})" if word.isdigit() else word for word in words))
