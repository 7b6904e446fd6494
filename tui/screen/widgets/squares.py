"""Drawing one square of the backyard. Every colour on it is doubled by a letter or a sign."""

from functools import cache, lru_cache
from typing import NamedTuple

from rich.segment import Segment
from rich.style import Style
from textual.color import Color
from textual.geometry import Size
from textual.theme import Theme

from anthill.board import Terrain
from tui.prompts.base import Mark
from tui.text.changes import Fate
from tui.text.narration import Touch
from tui.text.words import COLOURS, SIGNS

_BIG_STACK = 3
_BRACKETS = {Mark.SOURCE: "()", Mark.TARGET: "><", Mark.OPEN: "··"}
_TUFTS = (",", "", '"', "", "'", "", ",,")


class Patch(NamedTuple):
    """All that decides how a square looks."""

    square: int
    terrain: Terrain | None
    owner: int | None
    ants: int
    food: int
    at_risk: bool  # it is the player's, and could fall next turn
    cursor: bool
    mark: Mark | None
    change: int  # the ants that the prompt's move would bring or cost
    touch: Touch | None  # what has just happened here
    flash: bool  # and it happened this instant
    fate: Fate | None  # what has become of it since the player's last move
    hurt: bool  # and it was theirs


Piece = tuple[str, Style]


def short(number: int) -> str:
    """In three characters at most."""
    return str(number) if number < 1000 else f"{min(99, number // 1000)}k"


class Painter:
    """Draws squares of one size in one theme."""

    def __init__(self, theme: Theme, size: Size, lettered: bool) -> None:
        """`lettered` puts the columns' letters in the bottom squares, to save their row."""
        self._theme, self._size, self._lettered = theme, size, lettered
        self.style = cache(self._style)
        self.draw = lru_cache(512)(self._draw)

    def _style(self, ink: str | None, ground: str, bold: bool = False) -> Style:
        colours = self._theme.variables
        fore = Color.parse(colours[ink]).rich_color if ink else None
        return Style(color=fore, bgcolor=Color.parse(colours[ground]).rich_color, bold=bold or None)

    def _draw(self, patch: Patch) -> list[list[Segment]]:
        width, height = self._size
        ground, only_ink = self._ground(patch)

        def inked(text: str, ink: str, bold: bool = False) -> Piece:
            return text, self.style(only_ink or ink, ground, bold)

        label_row = (height - 1) // 2
        rows: list[list[Piece]] = [[] for _ in range(height)]
        if patch.terrain is Terrain.SLAB:
            rows = [[inked(SIGNS[Terrain.SLAB] * (width - 2), "slab-line")] for _ in rows]
        elif patch.owner is not None:
            ant, gap = f"ant{patch.owner}", " " if width > 6 else ""
            label = (
                f"{COLOURS[patch.owner][0]}{gap}{short(patch.ants)}{'!' if patch.at_risk else ''}"
            )
            big = patch.ants >= _BIG_STACK
            rows[label_row] = [inked(label, "food" if big and not self._theme.ansi else ant, big)]
            if label_row and patch.ants > 1:
                rows[label_row - 1] = [inked("ж" * min(patch.ants, width - 4), ant)]
        elif tuft := _TUFTS[patch.square * 5 % len(_TUFTS)]:
            rows[0] = [inked(tuft + " " * (patch.square % 3), "tuft")]

        badge = self._badge(patch)
        if badge and patch.owner is None and height > 1:
            rows[label_row], badge = [badge], None
        food = f"•{short(patch.food)}" if patch.food else ""
        extra = badge or (inked(food, "food", True) if food else None)
        foot = [extra] if extra else []
        if patch.terrain and patch.terrain is not Terrain.SLAB:
            sign, room = SIGNS[patch.terrain], width - (len(extra[0]) + 1 if extra else 0)
            room -= 2 if self._brackets(patch) else 1
            spellings = (f"{sign} {patch.terrain}", f"{sign}{patch.terrain}") if width > 6 else ()
            text = next((text for text in spellings if len(text) <= room), sign)
            foot.insert(0, inked(text + (" " if extra and width > 6 else ""), patch.terrain))
        rows[-1] = foot or rows[-1]

        drawn = []
        for y, row in enumerate(rows):
            sides = self._brackets(patch)
            if sides is None or (sides == _BRACKETS[Mark.OPEN] and y != label_row):
                edge = SIGNS[Terrain.SLAB] if patch.terrain is Terrain.SLAB else " "
                left = right = inked(edge, "slab-line")
            else:
                ink = "error" if patch.touch and patch.touch.harmful and not patch.mark else "food"
                left, right = (inked(side, ink, True) for side in sides)
            if patch.fate and y == 0:
                left = inked(patch.fate.value, "food", True)
                if patch.hurt:
                    left = patch.fate.value, self.style("on-accent", "error", True)
                elif patch.fate is not Fate.WON:
                    left = patch.fate.value, self.style("on-accent", "muted", True)
            if self._lettered and patch.square < 8 and y == height - 1:
                left = inked("abcdefgh"[patch.square], "food")
            drawn.append(self._centred(row, left, right, ground))
        return drawn

    def _ground(self, patch: Patch) -> tuple[str, str | None]:
        """The square's ground, and the one ink that reads on it, if the usual ones do not."""
        if patch.cursor:
            return "cursor", "on-cursor"
        if patch.touch and patch.flash:
            return "error" if patch.touch.harmful else "accent", "on-accent"
        if patch.terrain is Terrain.SLAB:
            return "slab", None
        ground = "grass" if patch.owner is None else f"ground{patch.owner}"
        shade = "-shade" if (patch.square + patch.square // 8) % 2 else ""
        strong = self._theme.ansi and patch.owner is not None
        return ground + shade, f"ant{patch.owner}" if strong else None

    def _badge(self, patch: Patch) -> Piece | None:
        if patch.change:
            return f"{patch.change:+}", self.style("on-accent", "accent", True)
        if patch.touch and patch.touch.ants:
            ground = "error" if patch.touch.harmful else "success"
            return f"{patch.touch.ants:+}", self.style("on-accent", ground, True)
        return None

    def _brackets(self, patch: Patch) -> str | None:
        if patch.cursor:
            return "><" if patch.mark is Mark.TARGET else "[]"
        if patch.touch and patch.mark in (None, Mark.OPEN):
            return "××" if patch.touch.harmful else "!!"
        return _BRACKETS[patch.mark] if patch.mark else None

    def _centred(self, row: list[Piece], left: Piece, right: Piece, ground: str) -> list[Segment]:
        """A long label pushes the brackets out, the right one first."""
        spare = self._size.width - sum(len(text) for text, _ in row)
        if spare >= 2:
            before = (spare - 2) // 2
            row = [
                left,
                (" " * before, right[1]),
                *row,
                (" " * (spare - 2 - before), right[1]),
                right,
            ]
        elif spare == 1:
            row = [left, *row]
        # Spaces take a neighbour's style, so that most rows cost the terminal one change of colour.
        inked = [style for text, style in row if text.strip()]
        own = [style for style in inked if style.bgcolor == right[1].bgcolor]
        blank = own[0] if own else self.style(None, ground)
        segments = [Segment(text, style if text.strip() else blank) for text, style in row if text]
        return Segment.adjust_line_length(list(Segment.simplify(segments)), self._size.width)
