"""Draws one square of the board. Whatever is shown by colour is also shown by a letter or sign.

*Ink* is a foreground colour, and *ground* a background colour. Both are names from the theme's
palette. A *slab* is the concrete terrain on which no ant can stand.
"""

from enum import Enum
from functools import cache, lru_cache
from typing import NamedTuple

from rich.segment import Segment
from rich.style import Style
from textual.color import Color
from textual.geometry import Size
from textual.theme import Theme

from anthill.board import Terrain
from tui.prompts.base import Mark
from tui.text.narration import SquareEffect
from tui.text.words import COLOURS, SIGNS

_BIG_STACK = 3  # a stack of at least this many ants has a bold label


class Sign(Enum):
    """A sign on the board, besides the terrain's. Each has one meaning, which the legend gives."""

    ANTS = "ж"
    EMPTY = "·"
    FOOD = "•"
    CHANGED = "*"
    AT_RISK = "!"
    # These four are pairs of brackets, which enclose a square.
    SELECTED = "[ ]"
    OPEN = "( )"
    SOURCE = "{ }"
    TARGET = "> <"
    # These two stand for any number.
    GAINED = "+1"
    LOST = "-1"


_MARK_SIGNS = {Mark.SOURCE: Sign.SOURCE, Mark.TARGET: Sign.TARGET, Mark.OPEN: Sign.OPEN}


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
    changed: bool  # it changed hands, or ants died on it, since the player's last move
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

    def signs_on(self, look: SquareLook) -> set[Sign | Terrain]:
        """Return the signs that a square is drawn with."""
        ants_gained = _ants_gained(look)
        is_shown = {
            Sign.ANTS: self._draws_ants(look),
            Sign.EMPTY: _is_bare(look),
            Sign.FOOD: look.food > 0,
            Sign.CHANGED: _shows_change(look),
            Sign.AT_RISK: look.at_risk,
            Sign.GAINED: ants_gained > 0,
            Sign.LOST: ants_gained < 0,
        }
        signs: set[Sign | Terrain] = {sign for sign, shown in is_shown.items() if shown}
        signs.update(sign for sign in (look.terrain, _brackets(look)) if sign)
        return signs

    def _draws_ants(self, look: SquareLook) -> bool:
        return self._label_row > 0 and look.ants > 1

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
        """Return rows that show the slab, the stack of ants, or else that the square is empty."""
        width, height = self._size
        rows: list[list[_Piece]] = [[] for _ in range(height)]
        if look.terrain is Terrain.SLAB:
            for row in rows:
                row.append(self._piece(look, SIGNS[Terrain.SLAB] * (width - 2), "slab-line"))
        elif look.owner is not None:
            rows[self._label_row] = [self._label(look, look.owner)]
            if self._draws_ants(look):
                ants = Sign.ANTS.value * min(look.ants, width - 4)
                rows[self._label_row - 1] = [self._piece(look, ants, f"ant{look.owner}")]
        elif _is_bare(look):
            rows[self._label_row] = [self._piece(look, Sign.EMPTY.value, "tuft")]
        return rows

    def _label(self, look: SquareLook, owner: int) -> _Piece:
        gap = " " if self._is_wide else ""
        warning = Sign.AT_RISK.value if look.at_risk else ""
        text = f"{COLOURS[owner][0]}{gap}{abbreviate(look.ants)}{warning}"
        is_big = look.ants >= _BIG_STACK
        ink = "food" if is_big and not self._theme.ansi else f"ant{owner}"
        return self._piece(look, text, ink, bold=is_big)

    def _badge(self, look: SquareLook) -> _Piece | None:
        """Return the ants gained or lost, by the prompt's move or else by the last one."""
        if look.change:
            # A square that is still empty has no label to carry the warning.
            warning = Sign.AT_RISK.value if look.at_risk and look.owner is None else ""
            return _Piece(f"{look.change:+}{warning}", self.style("on-accent", "accent", True))
        if look.effect and look.effect.ants:
            ground = "error" if look.effect.harmful else "success"
            return _Piece(f"{look.effect.ants:+}", self.style("on-accent", ground, True))
        return None

    def _bottom_row(self, look: SquareLook, badge: _Piece | None) -> list[_Piece]:
        """Return the terrain, followed by the badge or else the food."""
        figure = badge
        if figure is None and look.food:
            figure = self._piece(
                look, f"{Sign.FOOD.value}{abbreviate(look.food)}", "food", bold=True
            )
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
        # Many squares can be open at once, so those have brackets on one row only. It is never
        # the top row, whose corner may have a sign.
        if brackets is None or (brackets is Sign.OPEN and y != max(1, self._label_row)):
            edge = SIGNS[Terrain.SLAB] if look.terrain is Terrain.SLAB else " "
            left = self._piece(look, edge, "slab-line")
            right = left
        else:
            left = self._piece(look, brackets.value[0], "food", bold=True)
            right = self._piece(look, brackets.value[-1], "food", bold=True)
        if _shows_change(look) and y == 0:
            left = self._changed_sign(look)
        if self._letters_inside and look.square < 8 and y == self._size.height - 1:
            left = self._piece(look, "abcdefgh"[look.square], "food")
        return left, right

    def _changed_sign(self, look: SquareLook) -> _Piece:
        if look.hurt:
            return _Piece(Sign.CHANGED.value, self.style("on-accent", "error", True))
        return self._piece(look, Sign.CHANGED.value, "food", bold=True)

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


def _is_bare(look: SquareLook) -> bool:
    return look.owner is None and look.terrain is None and not look.food


def _shows_change(look: SquareLook) -> bool:
    """Return whether a square has the sign for a change, which gives way to a fight's brackets."""
    return look.changed and look.mark not in (Mark.SOURCE, Mark.TARGET)


def _ants_gained(look: SquareLook) -> int:
    """Return the number on a square's badge, which is negative for a loss, or 0 if it has none."""
    if look.change:
        return look.change
    return look.effect.ants if look.effect else 0


def _brackets(look: SquareLook) -> Sign | None:
    """Return the brackets that enclose a square, if it is singled out."""
    if look.cursor and look.mark is not Mark.TARGET:
        return Sign.SELECTED
    return _MARK_SIGNS[look.mark] if look.mark else None
