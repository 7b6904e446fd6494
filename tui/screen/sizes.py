"""How large the board's squares are in a window, and where the other panes go."""

from enum import StrEnum

from textual.geometry import Size

SMALLEST = Size(80, 23)  # tmux takes one of a terminal's 24 rows
ROOMY = Size(120, 39)
MIDDLING_HEIGHT = 29
# Textual gives each screen one class from each list, for the stylesheet.
WIDTHS = [(0, "-too-narrow"), (SMALLEST.width, "-narrow"), (ROOMY.width, "-wide")]
HEIGHTS = [
    (0, "-too-short"),
    (SMALLEST.height, "-short"),
    (MIDDLING_HEIGHT, "-middling"),
    (ROOMY.height, "-tall"),
]
RANK_MARGIN = 2  # for the rows' numbers
GRID_WIDTH = 42  # of the hand, shown as a grid of the deck


def is_large_enough(window: Size) -> bool:
    return window.width >= SMALLEST.width and window.height >= SMALLEST.height


def is_roomy(window: Size) -> bool:
    return window.width >= ROOMY.width and window.height >= ROOMY.height


class Arrangement(StrEnum):
    """Where the hand and the log are, from the board. Each is a class in the stylesheet."""

    HAND_BELOW = "-hand-below"  # and the log beside
    ALL_BESIDE = "-all-beside"
    ALL_BELOW = "-all-below"


def arrangement(window: Size) -> Arrangement:
    if window.width >= 100 and MIDDLING_HEIGHT <= window.height < 32:
        return Arrangement.ALL_BESIDE  # squares of three rows fit, but no hand under them
    if window.width < 96 and window.height >= 49:
        return Arrangement.ALL_BELOW  # beside the log, squares would be too narrow for words
    return Arrangement.HAND_BELOW


def square_size(window: Size) -> Size:
    """The largest that leaves room for the other panes and the prompt."""
    width, height = window
    if is_roomy(window):
        rows, across = max(3, (height - 19) // 8), width - 48
    elif arrangement(window) is Arrangement.ALL_BESIDE:
        rows, across = 3, width - max(44, width * 2 // 5)
    elif arrangement(window) is Arrangement.ALL_BELOW:
        rows, across = (height - 25) // 8, width - RANK_MARGIN
    else:
        rows, across = max(2, (height - 8) // 8), width - max(40, width * 2 // 5)
    columns = max(5, min(3 * rows + 2, across // 8))
    return Size(columns, min(rows, (columns + 1) // 2))


def hand_width(window: Size) -> int:
    """Inside any border."""
    board = RANK_MARGIN + 8 * square_size(window).width
    return {
        Arrangement.HAND_BELOW: board - 2 if is_roomy(window) else board,
        Arrangement.ALL_BESIDE: window.width - board - 1,
        Arrangement.ALL_BELOW: GRID_WIDTH,
    }[arrangement(window)]
