"""How large the board's squares are in a window, and where the other panes go.

Widths are in terminal columns, and heights in terminal rows.
"""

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
RANK_LABEL_WIDTH = 2  # the columns left of the board that hold the numbers 1 to 8
HAND_LIST_WIDTH = 42  # the width of the hand when it is drawn as a row for each kind of card

# The window sizes at which the arrangement changes.
_ALL_BESIDE_MIN_WIDTH = 100
_ALL_BESIDE_MAX_HEIGHT = 31
_ALL_BELOW_MAX_WIDTH = 95
_ALL_BELOW_MIN_HEIGHT = 49

# The rows that each layout keeps for everything above and below the board's squares.
_ROOMY_RESERVED_ROWS = 19
_ALL_BELOW_RESERVED_ROWS = 25
_HAND_BELOW_RESERVED_ROWS = 8
# The columns that each layout keeps, at least, for everything beside the board's squares.
_ROOMY_RESERVED_COLUMNS = 48
_ALL_BESIDE_RESERVED_COLUMNS = 44
_HAND_BELOW_RESERVED_COLUMNS = 40

_MIN_SQUARE_WIDTH = 5  # a label such as R12, between two brackets


def is_large_enough(window: Size) -> bool:
    return window.width >= MIN_WINDOW.width and window.height >= MIN_WINDOW.height


def is_roomy(window: Size) -> bool:
    """Return whether the window has room for a box around each pane."""
    return window.width >= ROOMY_WINDOW.width and window.height >= ROOMY_WINDOW.height


class Arrangement(StrEnum):
    """Where the hand and the log are, relative to the board. Each value is a CSS class."""

    HAND_BELOW = "-hand-below"  # the hand is below the board, and the log beside it
    ALL_BESIDE = "-all-beside"
    ALL_BELOW = "-all-below"


def arrangement(window: Size) -> Arrangement:
    """Return the arrangement of panes that suits a window."""
    if (
        window.width >= _ALL_BESIDE_MIN_WIDTH
        and MIDDLING_HEIGHT <= window.height <= _ALL_BESIDE_MAX_HEIGHT
    ):
        return Arrangement.ALL_BESIDE  # squares of three rows fit, but no hand under them
    if window.width <= _ALL_BELOW_MAX_WIDTH and window.height >= _ALL_BELOW_MIN_HEIGHT:
        return Arrangement.ALL_BELOW  # beside the log, squares would be too narrow for words
    return Arrangement.HAND_BELOW


def square_size(window: Size) -> Size:
    """Return the largest size of square that leaves room for the other panes and the prompt."""
    width, height = window
    side_share = width * 2 // 5  # the part of the width that goes to the panes beside the board
    if is_roomy(window):
        rows = max(3, (height - _ROOMY_RESERVED_ROWS) // 8)
        board_width = width - _ROOMY_RESERVED_COLUMNS
    elif arrangement(window) is Arrangement.ALL_BESIDE:
        rows = 3
        board_width = width - max(_ALL_BESIDE_RESERVED_COLUMNS, side_share)
    elif arrangement(window) is Arrangement.ALL_BELOW:
        rows = (height - _ALL_BELOW_RESERVED_ROWS) // 8
        board_width = width - RANK_LABEL_WIDTH
    else:
        rows = max(2, (height - _HAND_BELOW_RESERVED_ROWS) // 8)
        board_width = width - max(_HAND_BELOW_RESERVED_COLUMNS, side_share)
    # A terminal cell is about twice as tall as it is wide. So that a square looks roughly square,
    # its width is kept to about two or three times its height.
    columns = max(_MIN_SQUARE_WIDTH, min(3 * rows + 2, board_width // 8))
    return Size(columns, min(rows, (columns + 1) // 2))


def hand_width(window: Size) -> int:
    """Return the width of the hand's pane, inside any border."""
    board_width = RANK_LABEL_WIDTH + 8 * square_size(window).width
    match arrangement(window):
        case Arrangement.HAND_BELOW:
            return board_width - 2 if is_roomy(window) else board_width
        case Arrangement.ALL_BESIDE:
            return window.width - board_width - 1
        case Arrangement.ALL_BELOW:
            return HAND_LIST_WIDTH
