"""A replay with a chart of the chances, the turning points, and what `expert` would have done."""

from collections.abc import Sequence
from dataclasses import replace

from textual.binding import Binding
from textual.widgets import ProgressBar

from anthill.actions import Action, Discard, Offer, Pass
from anthill.review.verdicts import Verdict
from net.errors import RefusedError
from tui.flows.background import run_in_slices
from tui.flows.review.session import ReviewSession
from tui.prompts import prompt_for
from tui.prompts.base import Mark
from tui.screen.screens.dialogs import ReadingDialog, TextDialog
from tui.screen.screens.replay import ReplayScreen
from tui.screen.screens.retry import RetryScreen
from tui.screen.screens.seated import key
from tui.screen.widgets.board import Highlights
from tui.screen.widgets.chart import Chart
from tui.text import review as text
from tui.text import words
from tui.text.narration import LogLine, Touch


class ReviewScreen(ReplayScreen[bool], inherit_bindings=False):
    """It is dismissed with True to play on."""

    BINDINGS = [
        key(
            "tab",
            "point(1)",
            "point",
            "the next turning point, or with Shift the last",
            "Tab",
        ),
        key("shift+tab", "point(-1)"),
        key("o", "summary", "summary", "the turning points and the costliest choices"),
        key("m", "mistake", "mistake", "your next mistake: expert's move, and yours between !!"),
        key("t", "try", "try again", "take this mistake afresh, or else the next untried one"),
        key("e", "expert", help="after a try, see expert's move"),
        key("f", "play", "play", "a new game against bots, from this position"),
        key("r", "round", help="jump to a round"),
        key("s", "seat", help="judge another seat's choices"),
        *(  # 80 columns of footer have room for only two of these
            replace(binding, show=binding.description in ("quit", "help"))
            for binding in ReplayScreen.BINDINGS
            if isinstance(binding, Binding)
        ),
    ]

    def __init__(self, reviewing: ReviewSession, may_play: bool) -> None:
        super().__init__(reviewing.playback)
        self._review, self._may_play = reviewing, may_play
        self._chart = Chart()
        self._second_try = -1, ""  # its position, and how it compares
        self._progress = ProgressBar(1, show_eta=False)

    def window_title(self) -> str:
        return f"Review for {self._review.names[self._review.seat]}"

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "play" or self._may_play

    def on_mount(self) -> None:
        self.query_one("#side").mount(self._chart, self._progress, before=self.panes.log_pane)
        self._analyse()

    def _analyse(self) -> None:
        async def redraw_as_it_goes() -> None:
            async for _ in run_in_slices(self._review.analyse()):
                self.draw()

        self.run_worker(redraw_as_it_goes(), exclusive=True)

    # ---- Drawing

    def draw(self) -> None:
        review = self._review
        super().draw()
        self._chart.show(review, review.turns_played)
        self._progress.display, self._progress.progress = review.progress < 1, review.progress
        self.panes.note.say(*self._note())

    def place(self) -> str:
        return self._review.place()

    def news(self) -> list[LogLine]:
        """A turning point shows none of the turn before it."""
        point = self._review.point_here()
        return [] if point and point.position == point.turn.start else super().news()

    def _note(self) -> tuple[str, str]:
        review, position = self._review, self.playback.position
        found, mistakes = review.verdict_at(position), list(review.mistakes)
        if self._second_try[0] == position:
            return "Your try", f"{self._second_try[1]} e shows expert's, and t tries once more."
        if found and position in mistakes:
            kind = review.kind_of_mistake.capitalize()
            title = f"{kind} {mistakes.index(position) + 1} of {len(mistakes)}"
            title += ": ! is the move played" if _two_moves(found).touches else ""
            return title, text.verdict(found, review.names)
        if point := review.point_here():
            title = f"Turning point {review.points.index(point) + 1} of {len(review.points)}"
            return title, review.tell(point)
        if review.turns_played in (0, len(review.turns)):
            counted = words.count(len(mistakes), review.kind_of_mistake)
            offer = f" Press t to retry {counted}." if mistakes else ""
            return review.question, review.answer() and review.answer() + offer
        return "Choice", text.verdict(found, review.names) if found else ""

    def highlights(self, news: Sequence[LogLine]) -> Highlights:
        point, position = self._review.point_here(), self.playback.position
        if self._second_try[0] == position:
            return Highlights()
        found = point.choice if point else self._review.verdict_at(position)
        return _two_moves(found) if found else super().highlights(news)

    # ---- Keys

    def action_point(self, direction: int) -> None:
        self._go_round([point.position for point in self._review.points], direction)
        if self._review.progress == 1 and not self._review.points:
            self.panes.note.say("Turning points", "No large swing had a single cause.")

    def action_mistake(self) -> None:
        if mistakes := list(self._review.mistakes):
            self._go_round(mistakes, 1)
        else:
            self.panes.note.say("Mistakes", self._review.no_mistakes())

    async def action_try(self) -> None:
        def tried(how: str | None) -> None:
            self._second_try = (self.playback.position, how) if how else (-1, "")
            self.draw()

        review = self._review
        try:
            prompt = review.try_again()
        except RefusedError as refusal:
            self.panes.note.say("Mistakes", str(refusal))
            return
        played = text.chose(review.mistakes[self.playback.position], review.names)
        await self.app.push_screen(RetryScreen(prompt, played, review.compare), tried)

    def action_expert(self) -> None:
        self._second_try = -1, ""
        self.draw()

    def _go_round(self, stops: list[int], direction: int) -> None:
        if stops and direction > 0 and self.playback.position >= stops[-1]:
            self.playback.go_to(stops[0])
        else:
            self.playback.step_among(stops, direction)
        self.draw()

    async def action_summary(self) -> None:
        summary = "\n\n".join(self._review.summary())
        await self.app.push_screen(ReadingDialog.of_text("Summary", summary))

    async def action_round(self) -> None:
        def go(typed: str | None) -> None:
            if not typed:
                return
            try:
                self._review.go_to_round(typed.strip())
                self.draw()
            except RefusedError as refusal:
                self.panes.note.say("Not possible", str(refusal))

        await self.app.push_screen(TextDialog(f"Which round, up to {self._review.rounds[1]}?"), go)

    def action_seat(self) -> None:
        review = self._review
        review.seat = (review.seat + 1) % len(review.names)
        self.remark(f"Judging {review.names[review.seat]}'s choices.")
        self._analyse()

    def action_play(self) -> None:
        try:
            self._review.check_may_play_on()
            self.finish(True)
        except RefusedError as refusal:
            self.panes.note.say("Not possible", str(refusal))


def _two_moves(found: Verdict) -> Highlights:
    """The better one as its prompt would show it, and the squares of the other."""

    def drawn(move: Action) -> tuple[dict[int, Mark], dict[int, int]]:
        if isinstance(move, Pass | Discard | Offer):
            return {}, {}
        prompt = prompt_for(found.view, words.COLOURS).first_step().take(move)
        return {s: m for s, m in prompt.marks().items() if m != Mark.OPEN}, dict(prompt.changes())

    marks, changes = drawn(found.played) if found.played != found.better else ({}, {})
    touches = {square: Touch(square) for square in [*marks, *changes]}
    return Highlights(None, *drawn(found.better), touches)
