"""The backyard. Every colour on it is doubled by a letter or a sign."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from anthill.board import Terrain
from anthill.view import View
from tui.prompts.base import Mark
from tui.screen.rows import Row
from tui.text.words import COLOURS, SIGNS

MARGIN = 2  # for the rows' numbers
_SIDES = {Mark.SOURCE: "()", Mark.TARGET: "><", Mark.OPEN: "··"}


@dataclass
class Highlights:
    cursor: int | None = None
    marks: Mapping[int, Mark] = field(default_factory=dict)
    changes: Mapping[int, int] = field(default_factory=dict)
    touched: Mapping[int, bool] = field(default_factory=dict)  # just now; True if harmed


def square_size(roomy: bool) -> tuple[int, int]:
    return (9, 3) if roomy else (6, 2)


def board(view: View, lit: Highlights, roomy: bool, lettered: bool) -> list[Row]:
    """`lettered` puts the columns' letters on the bottom squares, to save their row."""
    owners = {square: seat for seat in range(len(view.colonies)) for square in view.squares(seat)}
    height = square_size(roomy)[1]
    rows: list[Row] = []
    for rank in range(7, -1, -1):
        lines = [[(f"{rank + 1} " if y == height - 2 else "  ", "dim")] for y in range(height)]
        for square in range(rank * 8, rank * 8 + 8):
            drawn = _square(
                roomy,
                (square + rank) % 2,
                view.terrain(square),
                owners.get(square),
                view.ants[square],
                view.food[square],
                lit.changes.get(square, 0),
                _frame(lit, square),
                "abcdefgh"[square] if lettered and not rank else "",
            )
            for line, spans in zip(lines, drawn, strict=True):
                line += spans
        rows += lines
    return rows


def letters(roomy: bool) -> Row:
    width = square_size(roomy)[0]
    return [(" " * MARGIN + "".join(letter.center(width) for letter in "abcdefgh"), "dim")]


def _frame(lit: Highlights, square: int) -> tuple[str, str]:
    """The signs on a square's left and right, and their ink."""
    mark = lit.marks.get(square)
    if square == lit.cursor:
        return ("><" if mark is Mark.TARGET else "[]"), "cursor"
    if mark in (Mark.SOURCE, Mark.TARGET):
        return _SIDES[mark], "mark"
    if square in lit.touched:
        return ("××", "harm") if lit.touched[square] else ("!!", "mark")
    return (_SIDES[mark], "bold") if mark else ("  ", "")


def short(number: int) -> str:
    """In three characters at most."""
    return str(number) if number < 1000 else f"{min(99, number // 1000)}k"


@lru_cache(maxsize=1024)
def _square(
    roomy: bool,
    shade: int,
    terrain: Terrain | None,
    owner: int | None,
    ants: int,
    food: int,
    change: int,
    frame: tuple[str, str],
    letter: str,
) -> list[Row]:
    inner = square_size(roomy)[0] - 2
    ground = terrain or f"grass{shade}"
    sign = SIGNS[terrain] if terrain else " "
    plain = (sign * inner if terrain is Terrain.SLAB else " " * inner, ground)

    stack = [plain]
    if owner is not None:
        label = COLOURS[owner][0] + (" " if roomy else "") + short(ants)
        stack = [(label.center(inner), f"colony{owner}")]
    elif change:
        stack, change = [(f"{change:+}".center(inner), "picked")], 0

    extra = (f"{change:+}", "picked") if change else (f"*{short(food)}" if food else "", "food")
    if terrain and not roomy:
        extra = (extra[0][: inner - 1], extra[1])
    fill = sign * inner if terrain else ("." if shade else " ").center(inner)
    lines = [stack, [(fill[: inner - len(extra[0])], ground), extra]]
    if roomy:
        lines.insert(0, [(terrain.center(inner), ground) if terrain else plain])

    sides, ink = frame
    left, right = sides[0], sides[1]
    ink = f"{ground} {ink}" if ink else ground
    rows = [[(left, ink), *line, (right, ink)] for line in lines]
    if left == "·":  # a dot on the stack's row is enough
        rows = [
            row if row[1] is stack[0] else [(" ", ground), *row[1:-1], (" ", ground)]
            for row in rows
        ]
    if letter:
        rows[-1][0] = (letter, ink)
    return rows
