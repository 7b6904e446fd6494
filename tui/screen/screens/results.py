"""The end of a game: the final scores, and how they came about."""

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content

from anthill.state import State
from anthill.view import NOBODY, View, view_of
from net.session import History
from tui.flows.frontend import Next
from tui.flows.presenter import Presenter
from tui.flows.talk import TalkReader
from tui.screen.screens.reference import reference
from tui.screen.screens.seated import CHAT, SeatedPage, key
from tui.screen.widgets.chart import Chart
from tui.screen.widgets.colonies import by_score, chip
from tui.screen.widgets.log import LogPane
from tui.screen.widgets.prompt import Mood
from tui.screen.widgets.text import Text
from tui.text import status, words
from tui.text.narration import LogLine


def course_of(history: History) -> list[View]:
    """The board at the end of each round, from the set-up on."""
    rounds: dict[int, View] = {}

    def note(state: State) -> None:
        rounds[state.round] = view_of(state, NOBODY)

    game = history.new_game(note)
    for action in history.actions:
        game.apply(action)
    return list(rounds.values())


class ResultsScreen(SeatedPage[Next | None]):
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

    def __init__(self, presenter: Presenter) -> None:
        super().__init__(presenter.table)
        self._presenter = presenter
        self._course = course_of(presenter.game.history)
        self._chat = TalkReader(presenter.table, presenter.table.status.chat_lines)
        self._talk: list[LogLine] = []
        self._talk_pane = LogPane(id="talk")

    def window_title(self) -> str:
        return "Game over"

    def compose(self) -> ComposeResult:
        rounds, seats = len(self._course) - 1, range(len(self._presenter.names))
        heading = (
            ("Anthill  ", "bold $accent"),
            ("Game over", "bold"),
            (f"  after {words.count(rounds, 'round')}", "$muted"),
        )
        yield Text(Content.assemble(*heading), id="heading")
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
        self._talk_pane.display = self.table.status.network is not None
        yield self._talk_pane
        yield from self.compose_foot()

    def _scores(self) -> Content:
        final, table, rows = self._course[-1], self.table.status, []
        winners, wins = final.winners or (), dict(table.wins_with_this_game())
        for seat in by_score(final):
            name, squares = self._presenter.names[seat], len(final.squares(seat))
            ants = final.population(seat)
            figures = f"{words.count(squares, 'square'):>11}{words.count(ants, 'ant'):>11}"
            tonight = f"{words.count(wins[name], 'win'):>9} tonight" if table.wins else ""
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

    def follow(self) -> None:
        coach = self._presenter.coach
        self._talk += self._chat.new_lines()
        self._talk_pane.show(self._talk, len(self._talk))
        verdict = status.verdict_and_offer(self._presenter.game)
        self.prompt_bar.ask(
            Mood.ASKING, "Game over", verdict, self.note[1] or (coach.lesson(None) if coach else "")
        )
        self.show_keys()

    def applies(self, action: str) -> bool:
        if action == "review":
            return self._presenter.may_review
        return self._presenter.may_rematch if action == "rematch" else super().applies(action)

    def action_review(self) -> None:
        self.finish(Next.REVIEW)

    def action_rematch(self) -> None:
        self.finish(Next.REMATCH)

    def action_board(self) -> None:
        self.finish(None)

    def action_quit(self) -> None:
        self.finish(Next.QUIT)

    async def action_read(self, what: str) -> None:
        await self.app.push_screen(reference(what, self._presenter, self.BINDINGS))
