"""Rows of text, and how to cut and join them.

A span is some text and its *ink*: names from the palette, such as `"colony0 bold"`. Nothing is
ever parsed as markup, so a player's text stays text.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from rich.cells import cell_len, chop_cells, set_cell_size

Span = tuple[str, str]
Row = list[Span]


def width_of(row: Row) -> int:
    return sum([cell_len(text) for text, _ in row])


def fit(text: str, width: int) -> str:
    """Exactly this wide, with a mark where it was cut."""
    if cell_len(text) > width > 0:
        return set_cell_size(text, width - 1) + "…"
    return set_cell_size(text, max(0, width))


def pad(row: Row, width: int, ink: str = "") -> Row:
    """Exactly this wide."""
    kept: Row = []
    for text, own in row:
        size = cell_len(text)
        if size > width:
            return [*kept, (fit(text, width), own)]
        kept.append((text, own))
        width -= size
    return [*kept, (" " * width, ink)]


def apart(left: Row, right: Row, width: int, ink: str = "") -> Row:
    return pad(left, width - width_of(right), ink) + right


def centred(row: Row, width: int) -> Row:
    return [(" " * ((width - width_of(row)) // 2), ""), *row]


def indented(rows: Iterable[Row], by: int) -> list[Row]:
    return [[(" " * by, ""), *row] for row in rows]


def tall(rows: Sequence[Row], height: int) -> list[Row]:
    """Exactly this many rows."""
    return [*rows, *([] for _ in range(height - len(rows)))][: max(0, height)]


def beside(left: Sequence[Row], width: int, right: Sequence[Row]) -> list[Row]:
    height = max(len(left), len(right))
    return [pad(a, width) + b for a, b in zip(tall(left, height), tall(right, height), strict=True)]


@lru_cache(maxsize=1024)
def wrap(text: str, width: int) -> tuple[str, ...]:
    """By cells and not by characters, as `textwrap` would: some scripts are twice as wide."""
    lines: list[str] = []
    for word in text.split(" "):
        if lines and cell_len(lines[-1]) + 1 + cell_len(word) <= width:
            lines[-1] += f" {word}"
        else:
            lines += chop_cells(word, width) or [""]
    return tuple(lines)


def paragraph(text: str, width: int, ink: str = "") -> list[Row]:
    return [[(line, ink)] for part in text.split("\n") for line in wrap(part, width)]


def rule(title: str, width: int) -> Row:
    title = f" {title} " if title else ""
    return [("─", "faint"), (title, "dim"), ("─" * (width - 1 - cell_len(title)), "faint")]


def key_line(keys: Sequence[tuple[str, str]], width: int) -> Row:
    """As many as fit, the first ones first; the last always does."""
    spans = [[(f" {key}", "key"), (f" {does} ", "dim")] for key, does in keys]
    while len(spans) > 1 and sum(map(width_of, spans)) > width:
        del spans[-2]
    return [span for pair in spans for span in pair]


def title_bar(text: str, width: int, right: str = "") -> Row:
    left = [(" ANTHILL ", "brand"), (f" {text}", "bar")]
    return apart(left, [(f"{right} ", "bar")], width, "bar")
