"""The layout of a game on the screen, live or replayed."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from anthill.state import Phase
from anthill.view import View
from net.session import Standing
from tui.prompts.base import Prompt
from tui.screen import board, hand, side
from tui.screen.moment import headline
from tui.screen.page import Edges
from tui.screen.rows import Row, apart, beside, fit, indented, paragraph, rule, tall
from tui.text import words
from tui.text.narration import LogLine


def is_roomy(width: int, height: int) -> bool:
    return width >= 120 and height >= 39  # 40, less tmux's row


@dataclass
class Scene:
    view: View
    names: Sequence[str]
    log: Sequence[LogLine]
    log_end: int
    lit: board.Highlights
    footer: list[Row]
    standings: Sequence[Standing] = ()
    status: Row = field(default_factory=list)
    prompt: Prompt | None = None
    cards: list[Row] | None = None  # instead of the view's own hand
    news: Sequence[LogLine] = ()
    lesson: str = ""

    def draw(self, width: int, height: int) -> tuple[list[Row], Edges]:
        roomy = is_roomy(width, height)
        across, down = board.square_size(roomy)
        below = self._cards(width, roomy) + self.footer
        spare = height - 8 * down - len(below)
        # When rows are short, the columns' letters move onto the board; then the header goes.
        top = [self._header(width)] if spare >= 1 else []
        if spare >= 5:
            top.append([])
        yard = board.board(self.view, self.lit, roomy, spare < 2)
        yard += [board.letters(roomy)] if spare >= 2 else []
        left = board.MARGIN + 8 * across
        middle = beside(yard, left + 1, self._side(width - left - 1, len(yard)))
        rows = tall([*top, *middle], max(height - len(below), len(top + middle)))
        if self.news and spare >= 3:
            rows[len(top) + 8 * down + 1] = [
                (fit(f" {headline(self.news, width)}", width), "moment")
            ]
        columns = (*range(board.MARGIN, left + 1, across), left + 1)
        return (rows + below)[-height:], Edges(columns, range(len(top), len(top) + 8 * down))

    def _header(self, width: int) -> Row:
        view = self.view
        row: Row = [(" ANTHILL ", "brand"), (" ", "bar")]
        for phase in list(Phase)[1:]:
            now = phase is view.phase and view.ask
            row.append((f"[{phase.title()}]", "now") if now else (f" {phase.title()} ", "bar"))
            row.append(("" if phase is Phase.SCOUT else "›", "bar"))
        limit = f" of {view.options.rounds}" if view.options.rounds else ""
        right = [
            (" RAIN " if view.rain else "", "rain"),
            (f" Round {view.round}{limit} ", "bar bold"),
        ]
        return apart(row, right, width, "bar")

    def _cards(self, width: int, roomy: bool) -> list[Row]:
        height = hand.CARD_ROWS + 1 if roomy else 4
        if self.cards is not None:
            return tall(self.cards, height)
        if not roomy:
            return hand.hand_rows(self.view, self.prompt, width)
        fan = tall(hand.hand_fan(self.view, self.prompt, width), hand.CARD_ROWS)
        return [*fan, hand.token_row(self.view, self.prompt, width)]

    def _side(self, width: int, height: int) -> list[Row]:
        view, cursor = self.view, self.lit.cursor
        rows = side.colonies(view, self.names, self.standings, width)
        rows.append([(f" Deck {view.deck:<4}", "dim"), *self.status])
        info = ("$ sweet   : dry   ^ covered", "# slab    * food")
        if cursor is not None:
            info = words.square(view, self.names, cursor)
        under = [rule("", width), *([(f" {fit(line, width - 1)}", "")] for line in info), []]
        if self.lesson:
            lesson = paragraph(self.lesson, width - 1, "bold")
            rows += [rule("Tutorial", width), *indented(lesson, 1)]
        room = height - len(rows) - len(under)
        if room >= 2:
            log = side.log_tail(self.log, self.log_end, width, room - 1, self.news)
            rows += [rule("Log", width), *tall(log, room - 1)]
        return tall(rows + under if room >= 0 else rows, height)
