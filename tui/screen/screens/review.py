"""A replay with a chart of the chances, the turning points, and what `expert` would have done."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from textual.binding import Binding
from textual.widgets import ProgressBar

from anthill.actions import Accept, Action, Attack, Defend, March, Meld
from anthill.review import Cause
from anthill.view import View
from net.errors import RefusedError
from tui.flows.frontend import Start
from tui.flows.reviewing import Reviewing
from tui.prompts.base import Mark
from tui.screen.screens.dialogs import ReadingDialog, TextDialog
from tui.screen.screens.replay import ReplayScreen
from tui.screen.screens.seated import key
from tui.screen.widgets.board import Highlights
from tui.screen.widgets.chart import Chart
from tui.text import review as text
from tui.text.narration import LogLine


class ReviewScreen(ReplayScreen[Start], inherit_bindings=False):
    BINDINGS = [
        key(
            "tab",
            "point(1)",
            "turning point",
            "the next turning point, or with Shift the last",
            "Tab",
        ),
        key("shift+tab", "point(-1)"),
        key("o", "summary", "summary", "the turning points and the costliest choices"),
        key("m", "mistake", "mistake", "your next mistake, with expert's move on the board"),
        key("f", "play", "play on", "a new game against bots, from this position"),
        key("r", "round", help="jump to a round"),
        key("s", "seat", help="judge another seat's choices"),
        *(  # 80 columns of footer have room for only three of these
            replace(binding, show=binding.description in ("action", "quit", "help"))
            for binding in ReplayScreen.BINDINGS
            if isinstance(binding, Binding)
        ),
    ]

    def __init__(self, reviewing: Reviewing, may_play: bool) -> None:
        super().__init__(reviewing.playback)
        self._review, self._may_play = reviewing, may_play
        first = reviewing.playback.view().round
        self._last_round = reviewing.timeline.turns[-1][0]
        ends = f"round {first}", f"round {self._last_round}"
        self._chart = Chart("Chance of winning", ends, (1, "100%"))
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
            async for _ in self._review.in_background(work):
                self.draw()

        work = chain(self._review.chart(), self._review.judge())
        self.run_worker(redraw_as_it_goes(), exclusive=True)

    # ---- Drawing

    def draw(self) -> None:
        review = self._review
        super().draw()
        course = review.course
        if len(course) != len(self._chart.points):
            self._chart.points = course
        self._chart.cursor = review.turns_played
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
        if point := review.point_here():
            title = f"Turning point {review.points.index(point) + 1} of {len(review.points)}"
            return title, text.turning_point(point, review.names)
        if found := review.verdict_at(position):
            mistakes, title = list(review.mistakes), "Choice"
            if found.is_mistake:
                title = f"Mistake {mistakes.index(position) + 1} of {len(mistakes)}"
            return title, text.verdict(found, review.names)
        at_an_end = review.turns_played in (0, len(review.turns))
        return "The game", review.opening() if at_an_end else ""

    def highlights(self, news: Sequence[LogLine]) -> Highlights:
        point, position = self._review.point_here(), self.playback.position
        if point and point.cause in (Cause.GOOD_PLAY, Cause.CARDS):
            played = self._review.timeline.actions[position]
            return _drawn(self.playback.view(), played) or super().highlights(news)
        found = point.mistake if point else self._review.verdict_at(position)
        return (found and _drawn(found.view, found.better)) or super().highlights(news)

    # ---- Keys

    def action_point(self, direction: int) -> None:
        self._go_round([point.position for point in self._review.points], direction)

    def action_mistake(self) -> None:
        if mistakes := list(self._review.mistakes):
            self._go_round(mistakes, 1)
        else:
            yet = "" if self._review.progress == 1 else " yet"
            self.panes.note.say("Mistakes", f"No clear one was found{yet}.")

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

        await self.app.push_screen(TextDialog(f"Which round, up to {self._last_round}?"), go)

    def action_seat(self) -> None:
        review = self._review
        if review.points:  # until then, the chart is still being made
            review.seat = (review.seat + 1) % len(review.names)
            self._analyse()
            self.remark(f"Judging {review.names[review.seat]}'s choices.")

    def action_play(self) -> None:
        try:
            self.finish(self._review.start_here())
        except RefusedError as refusal:
            self.panes.note.say("Not possible", str(refusal))


def _drawn(view: View, move: Action) -> Highlights | None:
    """A move as its prompt would show it."""
    attack = move if isinstance(move, Attack) else view.attack
    marks = {attack.source: Mark.SOURCE, attack.target: Mark.TARGET} if attack else {}
    changes: Counter[int] = Counter()
    match move:
        case Meld(_, _, places):
            changes.update(dict(places))
        case March(_, steps):
            changes.update(target for _, target in steps)
            changes.subtract(source for source, _ in steps)
        case Attack(_, target, card):
            changes[target] = -min(card.level, view.ants[target])
        case Defend(card) if attack:
            changes[attack.source] = -min(card.level, view.ants[attack.source])
        case Accept() if attack:
            changes.update({attack.source: -1, attack.target: 1})
    return Highlights(None, marks, changes) if marks or changes else None
