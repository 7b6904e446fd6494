"""The results screen: a few lines on the game, a chart of the chances, and each colony's totals."""

from collections.abc import Sequence
from dataclasses import astuple

from textual.app import ComposeResult
from textual.content import Content

from anthill.review.totals import Totals
from net.errors import AnthillError
from tui.flows.background import run_in_slices
from tui.flows.game.controller import GameController
from tui.flows.game.view_model import AfterTable, GameViewModel
from tui.screen.bindings import bind
from tui.screen.screens.game_page import DUEL, NEXT_GAME, GamePage
from tui.screen.screens.seated import CHAT
from tui.screen.widgets.chart import Chart
from tui.screen.widgets.colonies import by_score, chip
from tui.screen.widgets.log import LogPane
from tui.screen.widgets.prompt import Mood
from tui.screen.widgets.text import Aside, Text
from tui.text import words

_CHART_READY = 0.4  # the fraction of the analysis after which every turn's chances are known
_NAME_WIDTH = 13
# The two rows of each column's heading. After the first come the fields of `Totals`, in order.
_HEADINGS = [
    ("final", "squares"),
    ("cards", "drawn"),
    ("ants", "hatched"),
    ("squares", "captured"),
    ("ants lost", "to events"),
]


def _in_columns(cells: Sequence[str]) -> str:
    """Align each cell to the right of its column, which is as wide as its heading and a gap."""
    widths = [max(map(len, heading)) + 2 for heading in _HEADINGS]
    return "".join(cell.rjust(width) for cell, width in zip(cells, widths, strict=False))


class ResultsScreen(GamePage[AfterTable | None]):
    """The results of a game. It is dismissed with None to go back to the game's own screen."""

    BINDINGS = [
        DUEL,
        bind("v", "review", "review", "go through the game, its turning points and your mistakes"),
        bind("r", "rematch", "rematch", "play the same rivals again"),
        NEXT_GAME,
        bind("b,escape", "board", "board", "look at the final board", shown="b"),
        CHAT,
        bind("L", "read('log')", "log", "the whole log"),
        bind("e", "read('events')", help="the event table"),
        bind("d", "read('deck')", help="the discards, the unseen cards, and the size of each hand"),
        bind("q", "quit", "quit", "leave the table"),
        bind("question_mark", "read('help')", "help", shown="?"),
    ]

    def __init__(self, controller: GameController) -> None:
        super().__init__(controller)
        self._at_end = controller.view_model  # the view model when this screen opened
        self._verdict = Text(id="verdict")
        self._lesson = Aside(id="lesson")
        self._chart = Chart()
        self._scores = Text(id="scores", classes="pane")
        self._chat = LogPane()

    def window_title(self) -> str:
        return "Game over"

    def compose(self) -> ComposeResult:
        yield self._verdict
        yield self._lesson
        yield self._chart
        yield self._scores
        yield self._chat
        yield from self.compose_foot()

    def on_mount(self) -> None:
        self._scores.border_title = "Final score"
        self._show_scores(totals=())
        self._chat.border_title = "Chat"
        self._chat.display = self._has_chat
        self.run_worker(self._show_analysis())

    async def _show_analysis(self) -> None:
        """Analyse the game, and show each part of the screen as it becomes ready."""
        try:
            if not self._hands_are_open():
                self._verdict.show("The review opens once a rival has seen the end.")
                await self.controller.until(self._hands_are_open)
            self._verdict.show("Looking back over the game...")
            review = await self.controller.open_review()
        except AnthillError as error:
            self._verdict.show(str(error))
            return
        self._show_scores(review.totals)
        async for _ in run_in_slices(review.analyse()):
            if review.progress >= _CHART_READY:
                self._chart.show(review)
        is_ours = review.seat == self._at_end.view.seat and not self._at_end.about.shared_keyboard
        self._verdict.show("\n".join(review.verdict_lines(is_ours)))

    def _hands_are_open(self) -> bool:
        """Return whether the hands may be shown, as another player also has the last move."""
        ending = self.controller.view_model.ending
        return ending is not None and ending.hands_open

    def _show_scores(self, totals: Sequence[Totals]) -> None:
        """Show each colony's squares, and its totals once they are known."""
        headings = _HEADINGS if totals else _HEADINGS[:1]
        rows = []
        for heading_row in zip(*headings, strict=True):
            cells = _in_columns(heading_row)
            rows.append(Content.styled(" " * (_NAME_WIDTH + chip(0).cell_length) + cells, "$muted"))
        for seat in by_score(self._at_end.view):
            rows.append(self._score_row(seat, astuple(totals[seat]) if totals else ()))
        self._scores.show(Content("\n").join(rows))

    def _score_row(self, seat: int, totals: Sequence[int]) -> Content:
        view = self._at_end.view
        name = self._at_end.names[seat]
        styled_name = Content.styled(f" {name}", f"bold $colony{seat}")
        numbers = [len(view.squares(seat)), *totals]

        ending = self._at_end.ending
        series_wins = " "
        if ending and ending.wins:
            wins = dict(ending.wins)[name]
            series_wins = f" {words.count(wins, 'win')} "

        badge = ""
        if view.winners and seat in view.winners:
            badge = " won " if len(view.winners) == 1 else " drew "

        return Content.assemble(
            chip(seat),
            styled_name.truncate(_NAME_WIDTH, ellipsis=True, pad=True),
            _in_columns([str(number) for number in numbers]),
            (series_wins, "$muted"),
            (badge, "bold $on-accent on $accent"),
        )

    def watch_view_model(self, view_model: GameViewModel) -> None:
        new_lines = view_model.log.since(self._at_end.log)
        self._chat.show(new_lines, len(new_lines))
        self.watch_notice()
        self.show_keys()

    def watch_notice(self) -> None:
        ending = self.view_model.ending
        if ending:
            # The tutorial's last line goes under the verdict, and any other above the chart.
            lessons = self.view_model.lessons
            self._lesson.say("Tutorial", " ".join(lessons[:-1]))
            detail = self.notice.text or " ".join(lessons[-1:])
            self.prompt_bar.ask(Mood.ASKING, "Game over", ending.in_full(), detail)

    def action_review(self) -> None:
        self.finish(AfterTable.REVIEW)

    def action_board(self) -> None:
        self.finish(None)

    def action_quit(self) -> None:
        self.finish(AfterTable.QUIT)
