"""The score: the colonies, best first."""

from collections.abc import Sequence
from typing import NamedTuple

from textual.content import Content
from textual.reactive import reactive
from textual.widget import Widget

from anthill.insight import income
from anthill.view import View
from net.session import SeatControl
from tui.screen.sizes import Arrangement, arrangement
from tui.screen.widgets.squares import short
from tui.text.status import STANDING_LABELS
from tui.text.words import COLOURS

_WIDE = 58  # from here on, each kind of token has its own column, with its income
_TALL = 34  # a window with rows to spare for the incomes


class Score(NamedTuple):
    view: View
    names: Sequence[str]
    standings: Sequence[SeatControl] = ()
    watchers: Sequence[str] = ()


def chip(seat: int) -> Content:
    """A colony's letter, on its ground."""
    return Content.styled(f" {COLOURS[seat][0]} ", f"bold $ant{seat} on $ground{seat}")


def by_score(view: View) -> list[int]:
    seats = range(len(view.colonies))
    return sorted(seats, key=lambda seat: (-len(view.squares(seat)), -view.population(seat)))


class Colonies(Widget):
    BORDER_TITLE = "Colonies"
    score: reactive[Score | None] = reactive(None)

    def watch_score(self) -> None:
        self.fit()

    def on_resize(self) -> None:
        self.fit()

    def fit(self) -> None:
        if score := self.score:
            rows_each = 2 if self._income_has_a_row else 1
            self.styles.height = 1 + rows_each * len(score.names) + len(_footnotes(score))

    @property
    def _income_has_a_row(self) -> bool:
        window = self.app.size
        is_tall = window.height >= _TALL and arrangement(window) is Arrangement.HAND_BELOW
        return is_tall and self.size.width < _WIDE

    def render(self) -> Content:
        if self.score is None:
            return Content()
        view, width = self.score.view, self.size.width
        wide = width >= _WIDE
        heading = "squares ants  cards   Food    Dig Breed" if wide else "squares ants cards tokens"
        width = min(width, len(heading) + 24)
        rows = [Content.styled(heading.rjust(width), "$muted")]
        for seat in by_score(view):
            colony = view.colonies[seat]
            ants, (food, dig, breed) = short(view.population(seat)), map(short, colony.tokens)
            if not colony.alive:
                figures = "out".ljust(len(heading) - 4)
            elif wide:
                stocks = zip((colony.hand_size, food, dig), income(view, seat), strict=True)
                figures = f"{len(view.squares(seat)):>3}{ants:>5}"
                figures += "".join(
                    (f"{has}+{gets}" if gets else str(has)).rjust(7) for has, gets in stocks
                )
                figures += f"{breed:>6}"
            else:
                tokens = f"{food}/{dig}/{breed}"
                figures = f"{len(view.squares(seat)):>3}{ants:>5}{colony.hand_size:>4} {tokens:>8}"
            room = width - len(figures) - 3
            name = Content(self.score.names[seat]).truncate(room, ellipsis=True, pad=True)
            rows.append(
                Content.assemble(
                    ("▸" if seat == view.turn and view.ask else " ", "bold $accent"),
                    (f"{COLOURS[seat][0]} ", f"bold $colony{seat}"),
                    name.stylize(f"bold $colony{seat}" if seat == view.seat else f"$colony{seat}"),
                    (figures[:3], "bold"),
                    figures[3:],
                )
            )
            if self._income_has_a_row:
                rows.append(Content.styled(_income(view, seat) if colony.alive else "", "$muted"))
        return Content("\n").join([*rows, *_footnotes(self.score)])


def _income(view: View, seat: int) -> str:
    cards, food, dig = income(view, seat)
    tokens = [f"{number} {name}" for number, name in ((food, "Food"), (dig, "Dig")) if number]
    return ", ".join([f"   a turn: {cards} cards", *tokens])


def _footnotes(score: Score) -> list[Content]:
    watching = [Content.styled(f" Watching: {', '.join(score.watchers)}", "$talk")]
    return (watching if score.watchers else []) + [
        Content.styled(
            f" {name}: {STANDING_LABELS[standing]}",
            "$error" if standing is SeatControl.AWAY else "$muted",
        )
        for name, standing in zip(score.names, score.standings, strict=False)
        if standing in STANDING_LABELS
    ]
