"""The end of a game: the final board, the chart, and why it went that way."""

from textual.app import ComposeResult
from textual.content import Content

from net.errors import AnthillError
from tui.flows.background import run_in_slices
from tui.flows.game.controller import GameController
from tui.flows.game.view_model import AfterTable, GameViewModel
from tui.screen.screens.game_page import GamePage
from tui.screen.screens.seated import CHAT, key
from tui.screen.widgets.board import Highlights
from tui.screen.widgets.chart import Chart
from tui.screen.widgets.colonies import Score, by_score, chip
from tui.screen.widgets.prompt import Mood
from tui.screen.widgets.scene import GamePanes, StatusBar
from tui.text import words


class ResultsScreen(GamePage[AfterTable | None]):
    """It is dismissed with None to go back to the game's own screen."""

    BINDINGS = [
        key("v", "review", "review"),
        key("r", "rematch", "rematch"),
        key("b,escape", "board", "back", shown="b"),
        CHAT,
        key("L", "read('log')", "log"),
        key("e", "read('events')"),
        key("d", "read('deck')"),
        key("q", "quit", "quit"),
        key("question_mark", "read('help')", "help", shown="?"),
    ]

    def __init__(self, controller: GameController) -> None:
        super().__init__(controller)
        self._first, self._panes, self._chart = controller.picture, GamePanes(), Chart()

    def window_title(self) -> str:
        return "Game over"

    def compose(self) -> ComposeResult:
        yield self._panes
        yield from self.compose_foot()

    def on_mount(self) -> None:
        panes, picture = self._panes, self._first
        self.query_one("#side-bar", StatusBar).afterwards = "Final score"
        panes.show(Score(picture.view, picture.names), Highlights())
        panes.hand.border_title, panes.hand.holding = "Final score", self._scores()
        panes.log_pane.border_title, panes.log_pane.display = "Chat", self._has_chat
        self.query_one("#side").mount(self._chart, before=panes.log_pane)
        self.run_worker(self._explain())

    async def _explain(self) -> None:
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
            if review.progress >= 0.4:  # the whole chart at once
                self._chart.show(review)
        is_ours = review.seat == self._first.view.seat and not self._first.about.shared_keyboard
        self._panes.note.say(review.question, review.answer(is_ours))

    def _hands_are_open(self) -> bool:
        ending = self.controller.picture.ending
        return ending is not None and ending.hands_open

    def _scores(self) -> Content:
        final, ending, rows = self._first.view, self._first.ending, []
        winners, wins = final.winners or (), dict(ending.wins if ending else ())
        for seat in by_score(final):
            name, squares = self._first.names[seat], len(final.squares(seat))
            crown = " winner " if len(winners) == 1 else " draw "
            rows.append(
                Content.assemble(
                    chip(seat),
                    Content.styled(f" {name}", f"bold $colony{seat}").truncate(
                        12, ellipsis=True, pad=True
                    ),
                    f"{words.count(squares, 'square'):>11}",
                    (f"{words.count(wins[name], 'win'):>7} " if wins else " ", "$muted"),
                    (crown if seat in winners else "", "bold $on-accent on $accent"),
                )
            )
        return Content("\n").join(rows)

    def watch_picture(self, picture: GameViewModel) -> None:
        talk = picture.log.since(self._first.log)
        self._panes.log_pane.show(talk, len(talk))
        self.watch_notice()
        self.show_keys()

    def watch_notice(self) -> None:
        if ending := self.picture.ending:
            detail = self.notice[1] or " ".join(self.picture.lessons)
            self.prompt_bar.ask(Mood.ASKING, "Game over", ending.in_full(), detail)

    def action_review(self) -> None:
        self.finish(AfterTable.REVIEW)

    def action_board(self) -> None:
        self.finish(None)

    def action_quit(self) -> None:
        self.finish(AfterTable.QUIT)
