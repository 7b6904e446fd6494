"""How large the board's squares are in a window, and which of the two layouts it gets."""

from textual.geometry import Size

SMALLEST = Size(80, 23)  # tmux takes one of a terminal's 24 rows
ROOMY = Size(120, 39)
# Textual gives each screen one class from each list, for the stylesheet.
WIDTHS = [(0, "-too-narrow"), (SMALLEST.width, "-narrow"), (ROOMY.width, "-wide")]
HEIGHTS = [(0, "-too-short"), (SMALLEST.height, "-short"), (ROOMY.height, "-tall")]
RANK_MARGIN = 2  # for the rows' numbers


def is_large_enough(window: Size) -> bool:
    return window.width >= SMALLEST.width and window.height >= SMALLEST.height


def is_roomy(window: Size) -> bool:
    return window.width >= ROOMY.width and window.height >= ROOMY.height


def square_size(window: Size) -> Size:
    """The largest that leaves room for the hand and the prompt below, and the log beside."""
    if is_roomy(window):
        rows = max(3, (window.height - 19) // 8)
        columns = min(3 * rows + 2, (window.width - 48) // 8)
    else:
        rows = max(2, (window.height - 8) // 8)
        columns = max(5, min(3 * rows, (window.width - 40) // 8))
    return Size(columns, min(rows, (columns + 1) // 2))
