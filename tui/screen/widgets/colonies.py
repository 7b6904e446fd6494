"""The scoreboard, which lists the colonies, best first."""

from collections.abc import Sequence
from typing import NamedTuple

from textual.content import Content
from textual.reactive import reactive
from textual.widget import Widget

from anthill.insight import income
from anthill.view import View
from net.session import SeatControl
from tui.screen.sizes import Arrangement, arrangement
from tui.screen.widgets.squares import abbreviate
from tui.text.status import SEAT_CONTROL_LABELS
from tui.text.words import COLOURS

_WIDE = 41  # from this width on, there is a column for the number of cards in each hand
_TALL = 34  # from this window height on, each colony's income can have a row of its own
_WIDE_HEADING = "squares ants cards Food Dig Breed"
_NARROW_HEADING = "squares ants Food Dig Breed"


class Score(NamedTuple):
    """What the scoreboard shows: a position, who plays each seat, and who is watching."""

    view: View
    names: Sequence[str]
    seat_controls: Sequence[SeatControl] = ()
    watchers: Sequence[str] = ()


def chip(seat: int) -> Content:
    """Return a colony's letter, on its own colour."""
    return Content.styled(f" {COLOURS[seat][0]} ", f"bold $ant{seat} on $ground{seat}")


def by_score(view: View) -> list[int]:
    """Return the seats in order of squares held, and then of ants."""
    seats = range(len(view.colonies))
    return sorted(seats, key=lambda seat: (-len(view.squares(seat)), -view.population(seat)))


class Colonies(Widget):
    """The scoreboard: a row for each colony, and notes on who is watching or away."""

    BORDER_TITLE = "Colonies and their tokens"
    score: reactive[Score | None] = reactive(None)

    def watch_score(self) -> None:
        self.fit()

    def on_resize(self) -> None:
        self.fit()

    def fit(self) -> None:
        """Take the height that the rows need."""
        score = self.score
        if score:
            rows_each = 2 if self._income_has_a_row else 1
            self.styles.height = 1 + rows_each * len(score.names) + len(_footnotes(score))

    @property
    def _income_has_a_row(self) -> bool:
        window = self.app.size
        return window.height >= _TALL and arrangement(window) is Arrangement.HAND_BELOW

    def render(self) -> Content:
        if self.score is None:
            return Content()
        view = self.score.view
        is_wide = self.size.width >= _WIDE
        heading = _WIDE_HEADING if is_wide else _NARROW_HEADING
        width = min(self.size.width, len(heading) + 24)
        eliminated = "out".ljust(len(heading) - 4)
        rows = [Content.styled(heading.rjust(width), "$muted")]
        for seat in by_score(view):
            is_alive = view.colonies[seat].alive
            figures = _figures(view, seat, is_wide) if is_alive else eliminated
            rows.append(_colony_row(self.score, seat, figures, width))
            if self._income_has_a_row:
                rows.append(Content.styled(_income(view, seat) if is_alive else "", "$muted"))
        return Content("\n").join([*rows, *_footnotes(self.score)])


def _figures(view: View, seat: int, is_wide: bool) -> str:
    """Return a colony's numbers, aligned under the heading.

    The first three characters are its number of squares, which `_colony_row` makes bold.
    """
    colony = view.colonies[seat]
    food, dig, breed = (abbreviate(count) for count in colony.tokens)
    figures = f"{len(view.squares(seat)):>3}{abbreviate(view.population(seat)):>5}"
    if is_wide:
        figures += f"{colony.hand_size:>6}"
    return f"{figures}{food:>5}{dig:>4}{breed:>6}"


def _colony_row(score: Score, seat: int, figures: str, width: int) -> Content:
    view = score.view
    name = Content(score.names[seat]).truncate(width - len(figures) - 2, ellipsis=True, pad=True)
    name_style = f"bold $colony{seat}" if seat == view.seat else f"$colony{seat}"
    return Content.assemble(
        (f"{COLOURS[seat][0]} ", f"bold $colony{seat}"),
        name.stylize(name_style),
        (figures[:3], "bold"),
        figures[3:],
    )


def _income(view: View, seat: int) -> str:
    cards, food, dig = income(view, seat)
    tokens = [f"{number} {name}" for number, name in ((food, "Food"), (dig, "Dig")) if number]
    return ", ".join([f"  each turn: {cards} cards", *tokens])


def _footnotes(score: Score) -> list[Content]:
    notes = []
    if score.watchers:
        notes.append(Content.styled(f" Watching: {', '.join(score.watchers)}", "$talk"))
    for name, control in zip(score.names, score.seat_controls, strict=False):
        if control in SEAT_CONTROL_LABELS:
            style = "$error" if control is SeatControl.AWAY else "$muted"
            notes.append(Content.styled(f" {name}: {SEAT_CONTROL_LABELS[control]}", style))
    return notes
