"""How large the board's squares are in a window, and where the other panes go."""

from enum import StrEnum

from textual.geometry import Size

MIN_WINDOW = Size(80, 23)  # tmux takes one of a terminal's 24 rows
ROOMY_WINDOW = Size(120, 39)
MIDDLING_HEIGHT = 29
# Textual gives each screen one class from each list, for the stylesheet.
WIDTH_BREAKPOINTS = [
    (0, "-too-narrow"),
    (MIN_WINDOW.width, "-narrow"),
    (ROOMY_WINDOW.width, "-wide"),
]
HEIGHT_BREAKPOINTS = [
    (0, "-too-short"),
    (MIN_WINDOW.height, "-short"),
    (MIDDLING_HEIGHT, "-middling"),
    (ROOMY_WINDOW.height, "-tall"),
]
RANK_MARGIN = 2  # for the rows' numbers
GRID_WIDTH = 42  # of the hand, shown as a grid of the deck


def is_large_enough(window: Size) -> bool:
    return window.width >= MIN_WINDOW.width and window.height >= MIN_WINDOW.height


def is_roomy(window: Size) -> bool:
    """Return whether the window has room for a box around each pane."""
    return window.width >= ROOMY_WINDOW.width and window.height >= ROOMY_WINDOW.height


class Arrangement(StrEnum):
    """Where the hand and the log are, relative to the board. Each value is a CSS class."""

    HAND_BELOW = "-hand-below"  # and the log beside
    ALL_BESIDE = "-all-beside"
    ALL_BELOW = "-all-below"


def arrangement(window: Size) -> Arrangement:
    """Return the arrangement of panes that suits a window."""
    if window.width >= 100 and MIDDLING_HEIGHT <= window.height < 32:
        return Arrangement.ALL_BESIDE  # squares of three rows fit, but no hand under them
    if window.width < 96 and window.height >= 49:
        return Arrangement.ALL_BELOW  # beside the log, squares would be too narrow for words
    return Arrangement.HAND_BELOW


def square_size(window: Size) -> Size:
    """Return the largest size of square that leaves room for the other panes and the prompt."""
    width, height = window
    if is_roomy(window):
        rows = max(3, (height - 19) // 8)
        board_width = width - 48
    elif arrangement(window) is Arrangement.ALL_BESIDE:
        rows = 3
        board_width = width - max(44, width * 2 // 5)
    elif arrangement(window) is Arrangement.ALL_BELOW:
        rows = (height - 25) // 8
        board_width = width - RANK_MARGIN
    else:
        rows = max(2, (height - 8) // 8)
        board_width = width - max(40, width * 2 // 5)
    # Each side is limited by the other, so that a square stays roughly square.
    columns = max(5, min(3 * rows + 2, board_width // 8))
    return Size(columns, min(rows, (columns + 1) // 2))


def hand_width(window: Size) -> int:
    """Return the width of the hand's pane, inside any border."""
    board_width = RANK_MARGIN + 8 * square_size(window).width
    match arrangement(window):
        case Arrangement.HAND_BELOW:
            return board_width - 2 if is_roomy(window) else board_width
        case Arrangement.ALL_BESIDE:
            return window.width - board_width - 1
        case Arrangement.ALL_BELOW:
            return GRID_WIDTH
