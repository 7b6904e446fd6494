"""Draws one square of the board. Whatever is shown by colour is also shown by a letter or sign.

*Ink* is a foreground colour, and *ground* a background colour. Both are names from the theme's
palette. A *slab* is the concrete terrain on which no ant can stand.
"""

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
from tui.text.narration import SquareEffect
from tui.text.words import COLOURS, SIGNS

_BIG_STACK = 3  # a stack of at least this many ants has a bold label
_BRACKETS = {Mark.SOURCE: "()", Mark.TARGET: "><", Mark.OPEN: "··"}
_TUFTS = (",", "", '"', "", "'", "", ",,")


class SquareLook(NamedTuple):
    """Everything that decides how a square is drawn."""

    square: int
    terrain: Terrain | None
    owner: int | None
    ants: int
    food: int
    at_risk: bool  # the player holds this square, and could lose it to an attack next turn
    cursor: bool
    mark: Mark | None  # the square's role in the move that is being chosen at the prompt
    change: int  # the ants that the square would gain or lose by that move
    effect: SquareEffect | None  # what the latest move or event did to the square
    flash: bool  # the square is flashing, because `effect` has only just happened
    fate: Fate | None  # whether it was won, taken, lost or struck since the player's last move
    hurt: bool  # the player lost ants here since their last move


class _Piece(NamedTuple):
    """A run of text in one style."""

    text: str
    style: Style


def abbreviate(number: int) -> str:
    """Return a number in three characters at most, such as 12k."""
    return str(number) if number < 1000 else f"{min(99, number // 1000)}k"


class SquarePainter:
    """Draws squares of one size in one theme.

    A square's label, such as R12, is in its middle row, with the ants above it and the terrain
    and food in the bottom row. The first and the last column hold brackets and signs.
    """

    def __init__(self, theme: Theme, size: Size, letters_inside: bool) -> None:
        """`letters_inside` puts the files' letters in the bottom squares, to save their row."""
        self._theme = theme
        self._size = size
        self._letters_inside = letters_inside
        self._label_row = (size.height - 1) // 2
        self._is_wide = size.width > 6
        # Every repaint of a line asks for eight squares, so a key would lag without these caches.
        self.style = cache(self._style)
        self.draw = lru_cache(512)(self._draw)

    def _style(self, ink: str | None, ground: str, bold: bool = False) -> Style:
        """Return the style for two of the theme's colours, given by name."""
        colours = self._theme.variables
        foreground = Color.parse(colours[ink]).rich_color if ink else None
        background = Color.parse(colours[ground]).rich_color
        return Style(color=foreground, bgcolor=background, bold=bold or None)

    def _draw(self, look: SquareLook) -> list[list[Segment]]:
        """Return the segments of each of a square's rows."""
        rows = self._occupants(look)
        badge = self._badge(look)
        if badge and look.owner is None and self._size.height > 1:
            rows[self._label_row] = [badge]
            badge = None
        bottom_row = self._bottom_row(look, badge)
        if bottom_row:
            rows[-1] = bottom_row
        return [self._finish_row(look, y, row) for y, row in enumerate(rows)]

    def _occupants(self, look: SquareLook) -> list[list[_Piece]]:
        """Return rows that show the slab, the stack of ants, or else a tuft of grass."""
        width, height = self._size
        rows: list[list[_Piece]] = [[] for _ in range(height)]
        if look.terrain is Terrain.SLAB:
            for row in rows:
                row.append(self._piece(look, SIGNS[Terrain.SLAB] * (width - 2), "slab-line"))
        elif look.owner is not None:
            rows[self._label_row] = [self._label(look, look.owner)]
            if self._label_row > 0 and look.ants > 1:
                ants = "ж" * min(look.ants, width - 4)
                rows[self._label_row - 1] = [self._piece(look, ants, f"ant{look.owner}")]
        else:
            # The arithmetic scatters the tufts, in the same way every time.
            tuft = _TUFTS[look.square * 5 % len(_TUFTS)]
            if tuft:
                rows[0] = [self._piece(look, tuft + " " * (look.square % 3), "tuft")]
        return rows

    def _label(self, look: SquareLook, owner: int) -> _Piece:
        gap = " " if self._is_wide else ""
        warning = "!" if look.at_risk else ""
        text = f"{COLOURS[owner][0]}{gap}{abbreviate(look.ants)}{warning}"
        is_big = look.ants >= _BIG_STACK
        ink = "food" if is_big and not self._theme.ansi else f"ant{owner}"
        return self._piece(look, text, ink, bold=is_big)

    def _badge(self, look: SquareLook) -> _Piece | None:
        """Return the ants gained or lost, by the prompt's move or else by the last one."""
        if look.change:
            return _Piece(f"{look.change:+}", self.style("on-accent", "accent", True))
        if look.effect and look.effect.ants:
            ground = "error" if look.effect.harmful else "success"
            return _Piece(f"{look.effect.ants:+}", self.style("on-accent", ground, True))
        return None

    def _bottom_row(self, look: SquareLook, badge: _Piece | None) -> list[_Piece]:
        """Return the terrain, followed by the badge or else the food."""
        figure = badge
        if figure is None and look.food:
            figure = self._piece(look, f"•{abbreviate(look.food)}", "food", bold=True)
        row = []
        if look.terrain and look.terrain is not Terrain.SLAB:
            room = self._size.width - (2 if _brackets(look) else 1)
            if figure:
                room -= len(figure.text) + 1
            text = self._spell_terrain(look.terrain, room)
            if figure and self._is_wide:
                text += " "
            row.append(self._piece(look, text, look.terrain))
        if figure:
            row.append(figure)
        return row

    def _spell_terrain(self, terrain: Terrain, room: int) -> str:
        """Return a terrain's sign, and its name too if that fits."""
        sign = SIGNS[terrain]
        if self._is_wide:
            for text in (f"{sign} {terrain}", f"{sign}{terrain}"):
                if len(text) <= room:
                    return text
        return sign

    def _edges(self, look: SquareLook, y: int) -> tuple[_Piece, _Piece]:
        """Return the first and the last character of a row."""
        brackets = _brackets(look)
        if brackets is None or (brackets == _BRACKETS[Mark.OPEN] and y != self._label_row):
            edge = SIGNS[Terrain.SLAB] if look.terrain is Terrain.SLAB else " "
            left = self._piece(look, edge, "slab-line")
            right = left
        else:
            was_struck = look.effect and look.effect.harmful and not look.mark
            ink = "error" if was_struck else "food"
            left = self._piece(look, brackets[0], ink, bold=True)
            right = self._piece(look, brackets[1], ink, bold=True)
        if look.fate and y == 0:
            left = self._fate_sign(look, look.fate)
        if self._letters_inside and look.square < 8 and y == self._size.height - 1:
            left = self._piece(look, "abcdefgh"[look.square], "food")
        return left, right

    def _fate_sign(self, look: SquareLook, fate: Fate) -> _Piece:
        if look.hurt:
            return _Piece(fate.value, self.style("on-accent", "error", True))
        if fate is Fate.WON:
            return self._piece(look, fate.value, "food", bold=True)
        return _Piece(fate.value, self.style("on-accent", "muted", True))

    def _finish_row(self, look: SquareLook, y: int, row: list[_Piece]) -> list[Segment]:
        """Centre a row between its edges. A long row pushes the edges out, the right one first."""
        left, right = self._edges(look, y)
        spare = self._size.width - sum(len(piece.text) for piece in row)
        if spare >= 2:
            padding = spare - 2
            before = _Piece(" " * (padding // 2), right.style)
            after = _Piece(" " * (padding - padding // 2), right.style)
            row = [left, before, *row, after, right]
        elif spare == 1:
            row = [left, *row]
        # Spaces take a neighbour's style, so that most rows cost the terminal one change of colour.
        on_the_ground = [
            style for text, style in row if text.strip() and style.bgcolor == right.style.bgcolor
        ]
        blank = on_the_ground[0] if on_the_ground else self.style(None, _ground(look))
        segments = [Segment(text, style if text.strip() else blank) for text, style in row if text]
        return Segment.adjust_line_length(list(Segment.simplify(segments)), self._size.width)

    def _piece(self, look: SquareLook, text: str, ink: str, bold: bool = False) -> _Piece:
        """Return text on the square's background.

        `ink` is overridden where it might be illegible: under the cursor, in a flash, and on a
        colony's square in a 16-colour theme.
        """
        if look.cursor:
            ink = "on-cursor"
        elif look.effect and look.flash:
            ink = "on-accent"
        elif self._theme.ansi and look.owner is not None:
            ink = f"ant{look.owner}"
        return _Piece(text, self.style(ink, _ground(look), bold))


def _ground(look: SquareLook) -> str:
    """Return the name of a square's background colour."""
    if look.cursor:
        return "cursor"
    if look.effect and look.flash:
        return "error" if look.effect.harmful else "accent"
    if look.terrain is Terrain.SLAB:
        return "slab"
    ground = "grass" if look.owner is None else f"ground{look.owner}"
    rank, file = divmod(look.square, 8)
    return f"{ground}-shade" if (rank + file) % 2 else ground


def _brackets(look: SquareLook) -> str | None:
    """Return the two characters that enclose a square, if it is singled out."""
    if look.cursor:
        return "><" if look.mark is Mark.TARGET else "[]"
    if look.effect and look.mark in (None, Mark.OPEN):
        return "××" if look.effect.harmful else "!!"
    return _BRACKETS[look.mark] if look.mark else None
