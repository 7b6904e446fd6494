"""The palette can be read, in every theme."""

import pytest
from rich.color import Color, ColorSystem

from tui.console.capabilities import TRUE_COLOUR
from tui.screen.themes import make_theme

FOUR = range(4)
ON_THE_PAGE = ["foreground", "muted", "accent", "error", *(f"kind{n}" for n in FOUR)]
SIGNS = ["sweet", "dry", "covered", "food"]
GROUNDS = ["grass", *(f"ground{n}" for n in FOUR)]
PAIRS = [
    *((ink, page) for ink in ON_THE_PAGE for page in ("background", "surface")),
    *((ink, "background") for ink in ("success", "talk", *SIGNS, *(f"colony{n}" for n in FOUR))),
    *((ink, ground + shade) for ink in SIGNS for ground in GROUNDS for shade in ("", "-shade")),
    *((f"ant{n}", f"ground{n}{shade}") for n in FOUR for shade in ("", "-shade")),
    *(("on-accent", f"kind{n}") for n in FOUR),
    *(("on-accent", ground) for ground in ("accent", "error", "success")),
    ("on-cursor", "cursor"),
]


def as_shown(colour, colours):
    system = ColorSystem.TRUECOLOR if colours == TRUE_COLOUR else ColorSystem.EIGHT_BIT
    return Color.parse(colour).downgrade(system).get_truecolor()


def luminance(rgb):
    """Return a colour's relative luminance, as WCAG 2 defines it."""
    red, green, blue = (
        c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in rgb.normalized
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


@pytest.mark.parametrize("colours", [256, TRUE_COLOUR])
@pytest.mark.parametrize("dark", [True, False])
def test_text_has_contrast_and_territories_differ(dark, colours):
    palette = make_theme(dark, colours).variables
    contrasts = {}
    for pair in PAIRS:
        darker, lighter = sorted(luminance(as_shown(palette[name], colours)) for name in pair)
        contrasts[pair] = round((lighter + 0.05) / (darker + 0.05), 2)
    assert not {pair: contrast for pair, contrast in contrasts.items() if contrast < 4.5}
    assert len({as_shown(palette[name], colours) for name in ("slab", *GROUNDS)}) == 6
