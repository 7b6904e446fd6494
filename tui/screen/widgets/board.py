"""The board: one widget on Textual's Line API, which repaints only the squares that change."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from rich.segment import Segment
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from anthill.actions import Ask
from anthill.board import SQUARES, Terrain
from anthill.insight import squares_at_risk, view_after_hatching
from anthill.view import NOBODY, View
from tui.prompts.base import Mark
from tui.screen.sizes import RANK_LABEL_WIDTH
from tui.screen.widgets.squares import Sign, SquareLook, SquarePainter
from tui.text.narration import SquareEffect


@dataclass(frozen=True)
class Highlights:
    """What is marked on the board, on top of the position. Squares are numbered 0 to 63."""

    cursor: int | None = None
    # Each square's role in the move that is being chosen at the prompt.
    marks: Mapping[int, Mark] = field(default_factory=dict)
    # The ants that each square would gain or lose by that move.
    changes: Mapping[int, int] = field(default_factory=dict)
    # What the latest move or event did to each square.
    effects: Mapping[int, SquareEffect] = field(default_factory=dict)
    flash: frozenset[int] = frozenset()  # the squares in `effects` that are flashing
    # The squares that changed hands, or on which ants died, since the player's last move.
    changed: frozenset[int] = frozenset()
    hurt: frozenset[int] = frozenset()  # the squares in `changed` on which the player lost ants


class Board(Widget):
    """The 64 squares, labelled as in chess: ranks 1 to 8 upwards, and files a to h across."""

    BORDER_TITLE = "Backyard"

    def __init__(self) -> None:
        super().__init__()
        self._shown: tuple[View, Highlights] | None = None
        self._looks: list[SquareLook] = []
        self._square_size = Size(5, 2)
        self._letters_inside = False

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self._repaint())

    def set_squares(self, size: Size, letters_inside: bool) -> None:
        """Resize the squares. `letters_inside` saves a row: a to h go in the bottom squares."""
        self._square_size = size
        self._letters_inside = letters_inside
        self.styles.height = 8 * size.height + (0 if letters_inside else 1)
        self._repaint()

    def _repaint(self) -> None:
        self._painter = SquarePainter(
            self.app.current_theme, self._square_size, self._letters_inside
        )
        self.refresh()

    def show(self, view: View, highlights: Highlights) -> None:
        """Show a position, and repaint the squares whose look has changed."""
        if (view, highlights) == self._shown:
            return
        self._shown = (view, highlights)
        risky = _squares_in_danger(view, highlights)
        if not self._looks:
            self._looks = [_look_of(square, view, highlights, risky) for square in SQUARES]
            self.refresh()
        for square in SQUARES:
            self._set_look(_look_of(square, view, highlights, risky))

    def move_cursor(self, cursor: int) -> None:
        """Move the cursor in the position that is showing. Only its two squares are repainted."""
        assert self._shown is not None
        view, highlights = self._shown
        self._shown = (view, replace(highlights, cursor=cursor))
        if highlights.cursor is not None:
            self._set_look(self._looks[highlights.cursor]._replace(cursor=False))
        self._set_look(self._looks[cursor]._replace(cursor=True))

    def signs(self) -> set[Sign | Terrain]:
        """Return the signs that are showing."""
        return {sign for look in self._looks for sign in self._painter.signs_on(look)}

    @property
    def is_preview(self) -> bool:
        """Whether the gains and losses that are showing are those of a move not yet played."""
        return any(look.change for look in self._looks)

    def _set_look(self, look: SquareLook) -> None:
        if look != self._looks[look.square]:
            self._looks[look.square] = look
            self.refresh(self._region_of(look.square))

    def _region_of(self, square: int) -> Region:
        width, height = self._square_size
        rank, file = divmod(square, 8)
        return Region(RANK_LABEL_WIDTH + file * width, (7 - rank) * height, width, height)

    def render_line(self, y: int) -> Strip:
        width, height = self._square_size
        margin_style = self._painter.style("muted", "background")
        from_top, row = divmod(y, height)
        if from_top > 7 or not self._looks:
            letters = "".join(letter.center(width) for letter in "abcdefgh")
            return Strip([Segment(" " * RANK_LABEL_WIDTH + letters, margin_style)])
        rank = 7 - from_top
        number = str(rank + 1) if row == (height - 1) // 2 else ""
        segments = [Segment(number.ljust(RANK_LABEL_WIDTH), margin_style)]
        for look in self._looks[rank * 8 : rank * 8 + 8]:
            segments += self._painter.draw(look)[row]
        return Strip(segments, RANK_LABEL_WIDTH + 8 * width).simplify()


def _squares_in_danger(view: View, highlights: Highlights) -> list[int]:
    """Return the squares to mark as at risk. A hatch that is being previewed counts as played."""
    if view.seat == NOBODY or view.ask is None:
        return []
    if view.ask is Ask.NEST:
        view = view_after_hatching(view, highlights.changes)
    return squares_at_risk(view)


def _look_of(square: int, view: View, highlights: Highlights, risky: list[int]) -> SquareLook:
    return SquareLook(
        square=square,
        terrain=view.terrain(square),
        owner=view.owner(square),
        ants=view.ants[square],
        food=view.food[square],
        at_risk=square in risky,
        cursor=square == highlights.cursor,
        mark=highlights.marks.get(square),
        change=highlights.changes.get(square, 0),
        effect=highlights.effects.get(square),
        flash=square in highlights.flash,
        changed=square in highlights.changed,
        hurt=square in highlights.hurt,
    )
