"""The results screen: the final board, a chart of the chances, and an explanation of the result."""

from textual.app import ComposeResult
from textual.content import Content

from net.errors import AnthillError
from tui.flows.background import run_in_slices
from tui.flows.game.controller import GameController
from tui.flows.game.view_model import AfterTable, GameViewModel
from tui.screen.bindings import bind
from tui.screen.screens.game_page import DUEL, NEXT_GAME, GamePage
from tui.screen.screens.seated import CHAT
from tui.screen.widgets.board import Highlights
from tui.screen.widgets.chart import Chart
from tui.screen.widgets.colonies import Score, by_score, chip
from tui.screen.widgets.prompt import Mood
from tui.screen.widgets.scene import GamePanes
from tui.screen.widgets.status_bar import StatusBar
from tui.text import words

_CHART_READY = 0.4  # the fraction of the analysis after which every turn's chances are known


class ResultsScreen(GamePage[AfterTable | None]):
    """The results of a game. It is dismissed with None to go back to the game's own screen."""

    BINDINGS = [
        DUEL,
        bind("v", "review", "review"),
        bind("r", "rematch", "rematch"),
        NEXT_GAME,
        bind("b,escape", "board", "back", shown="b"),
        CHAT,
        bind("L", "read('log')", "log"),
        bind("e", "read('events')"),
        bind("d", "read('deck')"),
        bind("q", "quit", "quit"),
        bind("question_mark", "read('help')", "help", shown="?"),
    ]

    def __init__(self, controller: GameController) -> None:
        super().__init__(controller)
        self._at_end = controller.view_model  # the view model when this screen opened
        self._panes = GamePanes()
        self._chart = Chart()

    def window_title(self) -> str:
        return "Game over"

    def compose(self) -> ComposeResult:
        yield self._panes
        yield from self.compose_foot()

    def on_mount(self) -> None:
        panes = self._panes
        self.query_one("#side-bar", StatusBar).game_over_label = "Final score"
        panes.show(Score(self._at_end.view, self._at_end.names), Highlights())
        panes.hand.border_title = "Final score"
        panes.hand.holding = self._final_scores()
        panes.log_pane.border_title = "Chat"
        panes.log_pane.display = self._has_chat
        self.query_one("#side").mount(self._chart, before=panes.log_pane)
        self.run_worker(self._show_analysis())

    async def _show_analysis(self) -> None:
        """Analyse the game, and show the chart and the reason for the result."""
        try:
            if not self._hands_are_open():
                self._panes.note.say("Looking back", "Waiting for a rival to see the end.")
                await self.controller.until(self._hands_are_open)
            self._panes.note.say("Looking back", "Judging the game...")
            review = await self.controller.open_review()
        except AnthillError as error:
            self._panes.note.say("Looking back", str(error))
            return
        async for _ in run_in_slices(review.analyse()):
            if review.progress >= _CHART_READY:
                self._chart.show(review)
        is_ours = review.seat == self._at_end.view.seat and not self._at_end.about.shared_keyboard
        self._panes.note.say(review.question, review.answer(is_ours))

    def _hands_are_open(self) -> bool:
        """Return whether the hands may be shown, as another player also has the last move."""
        ending = self.controller.view_model.ending
        return ending is not None and ending.hands_open

    def _final_scores(self) -> Content:
        rows = [self._score_row(seat) for seat in by_score(self._at_end.view)]
        return Content("\n").join(rows)

    def _score_row(self, seat: int) -> Content:
        view = self._at_end.view
        name = self._at_end.names[seat]
        styled_name = Content.styled(f" {name}", f"bold $colony{seat}")
        squares = words.count(len(view.squares(seat)), "square")

        ending = self._at_end.ending
        series_wins = " "
        if ending and ending.wins:
            wins = dict(ending.wins)[name]
            series_wins = f"{words.count(wins, 'win'):>7} "

        badge = ""
        if view.winners and seat in view.winners:
            badge = " winner " if len(view.winners) == 1 else " draw "

        return Content.assemble(
            chip(seat),
            styled_name.truncate(12, ellipsis=True, pad=True),
            f"{squares:>11}",
            (series_wins, "$muted"),
            (badge, "bold $on-accent on $accent"),
        )

    def watch_view_model(self, view_model: GameViewModel) -> None:
        new_lines = view_model.log.since(self._at_end.log)
        self._panes.log_pane.show(new_lines, len(new_lines))
        self.watch_notice()
        self.show_keys()

    def watch_notice(self) -> None:
        ending = self.view_model.ending
        if ending:
            # The tutorial's last line goes under the verdict, and any other beside the board.
            lessons = self.view_model.lessons
            self._panes.lesson.say("Tutorial", " ".join(lessons[:-1]))
            detail = self.notice.text or " ".join(lessons[-1:])
            self.prompt_bar.ask(Mood.ASKING, "Game over", ending.in_full(), detail)

    def action_review(self) -> None:
        self.finish(AfterTable.REVIEW)

    def action_board(self) -> None:
        self.finish(None)

    def action_quit(self) -> None:
        self.finish(AfterTable.QUIT)
