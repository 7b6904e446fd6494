"""The end of a game: the final scores, and how they came about."""

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content

from tui.flows.controller import Controller
from tui.flows.picture import Next, Picture
from tui.screen.screens.game_page import GamePage
from tui.screen.screens.page import heading
from tui.screen.screens.seated import CHAT, key
from tui.screen.widgets.chart import Chart
from tui.screen.widgets.colonies import by_score, chip
from tui.screen.widgets.log import LogPane
from tui.screen.widgets.prompt import Mood
from tui.screen.widgets.text import Text
from tui.text import words


class ResultsScreen(GamePage[Next | None]):
    """It is dismissed with None to look at the board."""

    BINDINGS = [
        key("v", "review", "review"),
        key("r", "rematch", "rematch"),
        key("b,escape", "board", "board", shown="b"),
        CHAT,
        key("L", "read('log')", "log"),
        key("e", "read('events')"),
        key("d", "read('deck')"),
        key("q", "quit", "quit"),
        key("question_mark", "read('help')", "help", shown="?"),
    ]

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._course = controller.course()
        self._first = controller.picture
        self._talk_pane = LogPane(id="talk")

    def window_title(self) -> str:
        return "Game over"

    def compose(self) -> ComposeResult:
        rounds, seats = len(self._course) - 1, range(len(self._first.names))
        yield Text(heading("Game over", f"after {words.count(rounds, 'round')}"), id="heading")
        scores = Text(self._scores(), id="scores", classes="pane")
        scores.border_title = "Final score"
        yield scores
        squares, ants = (
            Chart(title, ("start", f"round {rounds}")) for title in ("Squares", "Ants")
        )
        squares.points = [[len(view.squares(seat)) for seat in seats] for view in self._course]
        ants.points = [[view.population(seat) for seat in seats] for view in self._course]
        yield Horizontal(squares, ants, id="charts")
        self._talk_pane.border_title = "Chat"
        self._talk_pane.display = self._has_chat
        yield self._talk_pane
        yield from self.compose_foot()

    def _scores(self) -> Content:
        final, ending, rows = self._course[-1], self._first.ending, []
        winners, wins = final.winners or (), dict(ending.wins if ending else ())
        for seat in by_score(final):
            name, squares = self._first.names[seat], len(final.squares(seat))
            ants = final.population(seat)
            figures = f"{words.count(squares, 'square'):>11}{words.count(ants, 'ant'):>11}"
            tonight = f"{words.count(wins[name], 'win'):>9} tonight" if wins else ""
            crown = " winner " if len(winners) == 1 else " draw "
            rows.append(
                Content.assemble(
                    chip(seat),
                    Content.styled(f" {name}", f"bold $colony{seat}").truncate(
                        22, ellipsis=True, pad=True
                    ),
                    figures,
                    (f"{tonight}  ", "$muted"),
                    (crown if seat in winners else "", "bold $on-accent on $accent"),
                )
            )
        return Content("\n").join(rows)

    def watch_picture(self, picture: Picture) -> None:
        talk = picture.log.since(self._first.log)
        self._talk_pane.show(talk, len(talk))
        self.watch_notice()
        self.show_keys()

    def watch_notice(self) -> None:
        if ending := self.picture.ending:
            detail = self.notice[1] or " ".join(self.picture.lessons)
            self.prompt_bar.ask(Mood.ASKING, "Game over", ending.in_full(), detail)

    def action_review(self) -> None:
        self.finish(Next.REVIEW)

    def action_board(self) -> None:
        self.finish(None)

    def action_quit(self) -> None:
        self.finish(Next.QUIT)
