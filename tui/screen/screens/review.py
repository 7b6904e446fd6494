"""The review screen: a replay with a chart of each colony's chance of winning.

It also shows the turning points, which are the turns that changed those chances most, and what the
`expert` bot would have played. A *position* is a point in the replay, between two actions.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from textual.binding import Binding
from textual.widgets import ProgressBar

from anthill.actions import Action, Discard, Offer, Pass
from anthill.review.verdicts import Verdict
from anthill.view import View
from net.errors import RefusedError
from tui.flows.background import run_in_slices
from tui.flows.review.session import ReviewSession
from tui.prompts import prompt_for
from tui.prompts.base import Mark
from tui.screen.bindings import bind
from tui.screen.screens.dialogs import ReadingDialog, TextDialog
from tui.screen.screens.replay import ReplayScreen
from tui.screen.screens.retry import RetryScreen
from tui.screen.widgets.board import Highlights
from tui.screen.widgets.chart import Chart
from tui.text import review as text
from tui.text import words
from tui.text.narration import LogLine, SquareEffect


class _SecondTry(NamedTuple):
    """The outcome of retrying a mistake."""

    position: int
    comparison: str  # how the new move compares with the one played


class ReviewScreen(ReplayScreen[bool], inherit_bindings=False):
    """The review of a finished game. Its result is True to play on from the position shown."""

    BINDINGS = [
        bind(
            "tab",
            "turning_point(1)",
            "point",
            "the next turning point, or with Shift the last",
            "Tab",
        ),
        bind("shift+tab", "turning_point(-1)"),
        bind("o", "summary", "summary", "the turning points and the costliest choices"),
        bind("m", "mistake", "mistake", "your next mistake: expert's move, and yours between !!"),
        bind("t", "try", "try again", "take this mistake afresh, or else the next untried one"),
        bind("e", "expert", help="after a try, see expert's move"),
        bind("f", "play", "play", "a new game against bots, from this position"),
        bind("r", "round", help="jump to a round"),
        bind("s", "seat", help="judge another seat's choices"),
        *(  # the replay's keys, of which an 80-column footer has room to list only two
            replace(binding, show=binding.description in ("quit", "help"))
            for binding in ReplayScreen.BINDINGS
            if isinstance(binding, Binding)
        ),
    ]

    def __init__(self, reviewing: ReviewSession, may_play: bool) -> None:
        super().__init__(reviewing.playback)
        self._review = reviewing
        self._may_play = may_play
        self._chart = Chart()
        self._second_try: _SecondTry | None = None
        self._progress_bar = ProgressBar(1, show_eta=False)

    def window_title(self) -> str:
        return f"Review for {self._review.names[self._review.seat]}"

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "play" or self._may_play

    def on_mount(self) -> None:
        self.query_one("#side").mount(self._chart, self._progress_bar, before=self.panes.log_pane)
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
        self._progress_bar.display = review.progress < 1
        self._progress_bar.progress = review.progress
        title, note = self._note()
        self.panes.note.say(title, note)

    def place(self) -> str:
        return self._review.place()

    def news(self) -> list[LogLine]:
        point = self._review.turning_point_here()
        if point and point.position == point.turn.start:
            return []  # the last action belongs to the turn before this turning point
        return super().news()

    def _second_try_here(self) -> _SecondTry | None:
        if self._second_try and self._second_try.position == self.playback.position:
            return self._second_try
        return None

    def _note(self) -> tuple[str, str]:
        """Return the title and the text of the note about this position."""
        review = self._review
        position = self.playback.position
        verdict = review.verdict_at(position)
        mistakes = list(review.mistakes)

        second_try = self._second_try_here()
        if second_try:
            return "Your try", f"{second_try.comparison} e shows expert's, and t tries once more."

        if verdict and position in mistakes:
            kind = review.kind_of_mistake.capitalize()
            title = f"{kind} {mistakes.index(position) + 1} of {len(mistakes)}"
            if _two_moves(verdict).effects:
                title += ": ! is the move played"
            return title, text.describe_verdict(verdict, review.names)

        point = review.turning_point_here()
        if point:
            title = f"Turning point {review.points.index(point) + 1} of {len(review.points)}"
            return title, review.tell(point)

        if review.turns_played in (0, len(review.turns)):
            answer = review.answer()
            if answer and mistakes:
                answer += f" Press t to retry {words.count(len(mistakes), review.kind_of_mistake)}."
            return review.question, answer

        return "Choice", text.describe_verdict(verdict, review.names) if verdict else ""

    def highlights(self, news: Sequence[LogLine]) -> Highlights:
        if self._second_try_here():
            return Highlights()
        point = self._review.turning_point_here()
        verdict = point.choice if point else self._review.verdict_at(self.playback.position)
        return _two_moves(verdict) if verdict else super().highlights(news)

    # ---- Keys

    def action_turning_point(self, direction: int) -> None:
        self._cycle_through([point.position for point in self._review.points], direction)
        if self._review.progress == 1 and not self._review.points:
            self.panes.note.say("Turning points", "No large swing had a single cause.")

    def action_mistake(self) -> None:
        mistakes = list(self._review.mistakes)
        if mistakes:
            self._cycle_through(mistakes, 1)
        else:
            self.panes.note.say("Mistakes", self._review.no_mistakes())

    async def action_try(self) -> None:
        def show_comparison(comparison: str | None) -> None:
            self._second_try = None
            if comparison:
                self._second_try = _SecondTry(self.playback.position, comparison)
            self.draw()

        review = self._review
        try:
            prompt = review.try_again()
        except RefusedError as refusal:
            self.panes.note.say("Mistakes", str(refusal))
            return
        played = text.describe_played_move(review.mistakes[self.playback.position], review.names)
        await self.app.push_screen(RetryScreen(prompt, played, review.compare), show_comparison)

    def action_expert(self) -> None:
        """Dismiss the outcome of a retry, so that `expert`'s move is shown again."""
        self._second_try = None
        self.draw()

    def _cycle_through(self, stops: list[int], direction: int) -> None:
        """Go to the next or the previous of these positions. After the last comes the first."""
        if stops and direction > 0 and self.playback.position >= stops[-1]:
            self.playback.go_to(stops[0])
        else:
            self.playback.step_among(stops, direction)
        self.draw()

    async def action_summary(self) -> None:
        summary = "\n\n".join(self._review.summary())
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


def _two_moves(verdict: Verdict) -> Highlights:
    """Highlight the better move as its prompt would, and mark the squares of the move played."""
    better = _highlight_move(verdict.view, verdict.better)
    if verdict.played == verdict.better:
        return better
    played = _highlight_move(verdict.view, verdict.played)
    effects = {square: SquareEffect(square) for square in [*played.marks, *played.changes]}
    return replace(better, effects=effects)


def _highlight_move(view: View, move: Action) -> Highlights:
    if isinstance(move, Pass | Discard | Offer):
        return Highlights()
    prompt = prompt_for(view, words.COLOURS).first_step().take(move)
    marks = {square: mark for square, mark in prompt.marks().items() if mark != Mark.OPEN}
    return Highlights(marks=marks, changes=dict(prompt.changes()))
