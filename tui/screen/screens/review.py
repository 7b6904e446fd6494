"""The review screen: a replay with a chart of each colony's chance of winning.

It also shows the turning points, which are the turns that changed those chances most, and what the
`expert` bot would have played. A *position* is a point in the replay, between two actions.
"""

from collections.abc import Sequence
from dataclasses import replace

from textual.binding import Binding
from textual.widgets import ProgressBar

from anthill.review.turning_points import TurningPoint
from net.errors import RefusedError
from tui.flows.background import run_in_slices
from tui.flows.review.session import Comparison, ReviewSession
from tui.screen.bindings import bind
from tui.screen.screens.animation import effects_in
from tui.screen.screens.comparison import ComparisonScreen
from tui.screen.screens.dialogs import ReadingDialog, TextDialog
from tui.screen.screens.replay import ReplayScreen
from tui.screen.screens.retry import RetryScreen
from tui.screen.widgets.board import Highlights
from tui.screen.widgets.chart import Chart
from tui.text import review as text
from tui.text import words
from tui.text.narration import LogLine, Narrator, narrate

_MISTAKE_ACTIONS = ("mistake", "try", "expert")


class ReviewScreen(ReplayScreen[bool], inherit_bindings=False):
    """The review of a finished game. Its result is True to play on from the position shown."""

    BINDINGS = [
        bind("tab", "turning_point(1)", "turning point", "the next turning point", "Tab"),
        bind("shift+tab", "turning_point(-1)", help="the turning point before", shown="Shift+Tab"),
        bind("m", "mistake", "mistake", "go to your next mistake"),
        bind("t", "try", "retry", "make the mistaken move again, and see how you do"),
        bind("e", "expert", "expert", "see the mistake beside the expert bot's move"),
        bind("o", "summary", "summary", "the whole review on one page"),
        bind("f", "play", help="a new game against bots, from this position"),
        bind("r", "round", help="jump to a round"),
        bind("s", "seat", help="judge another seat's choices"),
        *(  # the replay's keys, of which an 80-column footer has room to list only three
            replace(binding, show=binding.description in ("move", "quit", "help"))
            for binding in ReplayScreen.BINDINGS
            if isinstance(binding, Binding)
        ),
    ]

    def __init__(self, reviewing: ReviewSession, may_play: bool) -> None:
        super().__init__(reviewing.playback)
        self._review = reviewing
        self._may_play = may_play
        self._chart = Chart()
        # The turning point that was last gone to. Its position may also be that of a mistake.
        self._point: TurningPoint | None = None
        self._progress_bar = ProgressBar(1, show_eta=False)

    def window_title(self) -> str:
        return f"Review for {self._review.names[self._review.seat]}"

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in _MISTAKE_ACTIONS:
            return bool(self._review.mistakes)
        if action == "turning_point":
            return bool(self._review.points)
        return action != "play" or self._may_play

    def on_mount(self) -> None:
        self.query_one("#side").mount(self._chart, self._progress_bar, before=self.panes.log_pane)
        self._analyse()

    def _analyse(self) -> None:
        async def redraw_as_it_goes() -> None:
            offered = None
            async for _ in run_in_slices(self._review.analyse()):
                self.draw()
                # The footer rebuilds all its widgets when told, so tell it only of a real change.
                findings = (bool(self._review.points), bool(self._review.mistakes))
                if findings != offered:
                    offered = findings
                    self.refresh_bindings()

        self.run_worker(redraw_as_it_goes(), exclusive=True)

    # ---- Drawing

    def draw(self) -> None:
        review = self._review
        super().draw()
        self._chart.show(review, review.turns_played)
        self._progress_bar.display = review.progress < 1
        self._progress_bar.progress = review.progress
        self.set_class(self._point_here() is not None, "-telling")
        title, note = self._note()
        self.panes.note.say(title, note)

    def _point_here(self) -> TurningPoint | None:
        if self._point and self._point.position == self.playback.position:
            return self._point
        return None

    def place(self) -> str:
        point = self._point_here()
        if point:
            return f"The board after that turn, in round {point.turn.round}."
        if self.playback.position in self._review.mistakes:
            return f"The board before that move, in round {self.playback.view().round}."
        return self._review.place()

    def news(self) -> list[LogLine]:
        return [] if self._point_here() else super().news()

    def _note(self) -> tuple[str, str]:
        """Return the title and the text of the note about this position."""
        review = self._review
        position = self.playback.position
        point = self._point_here()
        if point:
            title = f"Turning point {review.points.index(point) + 1} of {len(review.points)}"
            return title, "\n".join(review.tell(point))

        mistakes = review.mistakes
        if position in mistakes:
            title = f"Mistake {list(mistakes).index(position) + 1} of {len(mistakes)}"
            cost = text.describe_cost(mistakes[position], review.names)
            return title, f"{cost} Press t to try again, or e for the expert's move."

        if position in (review.start, len(review.timeline.actions)):
            lines = review.verdict_lines()
            if lines and mistakes:
                lines.append(f"Press m to see {words.count(len(mistakes), 'mistake')}.")
            elif lines:
                lines.append(review.no_mistakes())
            return "The game", " ".join(lines)

        verdict = review.verdict_at(position) if review.progress == 1 else None
        return "This move", text.describe_sound_move(verdict, review.names) if verdict else ""

    def highlights(self, news: Sequence[LogLine]) -> Highlights:
        point = self._point_here()
        if point:
            narrator = Narrator(self._review.names)
            news = [narrate(event, narrator) for event in point.events]
        return Highlights(effects=effects_in(news))

    # ---- Keys

    def action_turning_point(self, direction: int) -> None:
        points = self._review.points
        self._cycle_through([point.position for point in points], direction)
        self._point = self._review.turning_point_here()
        self.draw()

    def action_mistake(self) -> None:
        mistakes = list(self._review.mistakes)
        if not (self._point_here() and self.playback.position in mistakes):
            self._cycle_through(mistakes, 1)
        self._point = None
        self.draw()

    async def action_try(self) -> None:
        review = self._review
        prompt = review.try_again()
        self._point = None
        self.draw()
        played = text.describe_played_move(review.mistakes[self.playback.position], review.names)
        await self.app.push_screen(RetryScreen(prompt, played, review.compare), self._show_answer)

    async def action_expert(self) -> None:
        self._review.go_to_mistake()
        self._point = None
        self.draw()
        await self._show_answer(self._review.compare())

    async def _show_answer(self, comparison: Comparison | None) -> None:
        if comparison:
            await self.app.push_screen(ComparisonScreen(comparison, self._review.names))

    def _cycle_through(self, stops: list[int], direction: int) -> None:
        """Go to the next or the previous of these positions. After the last comes the first."""
        if direction > 0 and self.playback.position >= stops[-1]:
            self.playback.go_to(stops[0])
        else:
            self.playback.step_among(stops, direction)

    async def action_summary(self) -> None:
        summary = "\n".join(self._review.summary())
        await self.app.push_screen(ReadingDialog.of_text("Summary", summary))

    async def action_round(self) -> None:
        def go_to_round(typed: str | None) -> None:
            if not typed:
                return
            try:
                self._review.go_to_round(typed.strip())
                self.draw()
            except RefusedError as refusal:
                self.panes.note.say("Not possible", str(refusal))

        _, last_round = self._review.rounds
        await self.app.push_screen(TextDialog(f"Which round, up to {last_round}?"), go_to_round)

    def action_seat(self) -> None:
        """Review the next seat's decisions."""
        review = self._review
        review.seat = (review.seat + 1) % len(review.names)
        self.show_remark(f"Judging {review.names[review.seat]}'s choices.")
        self._analyse()

    def action_play(self) -> None:
        """End the review, to play a new game against bots from the position shown."""
        try:
            self._review.check_may_play_on()
            self.finish(True)
        except RefusedError as refusal:
            self.panes.note.say("Not possible", str(refusal))
