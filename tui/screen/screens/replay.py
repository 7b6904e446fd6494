"""Stepping through a recorded game."""

from collections.abc import Sequence
from typing import TypeVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.widgets import Footer

from tui.flows.review.playback import Playback
from tui.screen.screens.animation import headline, news_in, touches_in
from tui.screen.screens.dialogs import ReadingDialog, keys_help
from tui.screen.screens.page import Page
from tui.screen.screens.seated import key
from tui.screen.sizes import hand_width
from tui.screen.widgets.board import Highlights
from tui.screen.widgets.colonies import Score, chip
from tui.screen.widgets.hand import hand_in_a_line
from tui.screen.widgets.log import WholeLog
from tui.screen.widgets.prompt import Mood, PromptBar
from tui.screen.widgets.scene import GamePanes
from tui.text import rulebook, words
from tui.text.narration import LogLine

Result = TypeVar("Result")


class ReplayScreen(Page[Result | None]):
    BINDINGS = [
        key("right,l,enter,space", "step('action', 1)", "action", "one action on, or back", "←→"),
        key("left,h", "step('action', -1)"),
        key("down,j", "step('turn', 1)", "turn", "one turn", "↑↓"),
        key("up,k", "step('turn', -1)"),
        key("n,pagedown", "step('round', 1)", "round", "one round", "p/n"),
        key("p,pageup", "step('round', -1)"),
        key("G,end", "step('game', 1)", "ends", "the start, or the end", "g/G"),
        key("g,home", "step('game', -1)"),
        key("L", "log", "log", "the whole log"),
        key("q", "back", "quit"),
        key("question_mark", "help", "help", shown="?"),
    ]

    def __init__(self, playback: Playback) -> None:
        super().__init__()
        self.playback = playback
        self.panes, self.prompt_bar = GamePanes(), PromptBar()

    def window_title(self) -> str:
        return "Replay"

    def compose(self) -> ComposeResult:
        self.panes.hand.border_title = "Hands"
        yield from (self.panes, self.prompt_bar, Footer(compact=True))

    def on_mount(self) -> None:
        self.draw()

    def on_resize(self, event: events.Resize) -> None:
        self.draw()

    def draw(self) -> None:
        playback, names = self.playback, self.playback.names
        view, news = playback.view(), self.news()
        self.panes.show(Score(view, names), self.highlights(news))
        self.panes.log_pane.show(playback.lines, playback.last_lines.stop, news)
        self.panes.hand.holding = Content("\n").join(map(self._hand, range(len(names))))
        just_now = headline(news, self.app.size.width - 4)
        self.prompt_bar.ask(Mood.ASKING, self.window_title(), self.place(), just_now)

    def place(self) -> str:
        return self.playback.place()

    def news(self) -> list[LogLine]:
        return news_in(self.playback.lines[self.playback.last_lines])

    def highlights(self, news: Sequence[LogLine]) -> Highlights:
        return Highlights(touches=touches_in(news))

    def _hand(self, seat: int) -> Content:
        view = self.playback.view(seat)
        if seat in self.playback.open_seats:
            return Content.assemble(
                chip(seat), " ", hand_in_a_line(view, hand_width(self.app.size) - 4)
            )
        hidden = f" {words.count(view.colonies[seat].hand_size, 'card')}, hidden"
        return Content.assemble(chip(seat), (hidden, "$muted"))

    def action_step(self, unit: str, direction: int) -> None:
        self.playback.step(unit, direction)
        self.draw()

    async def action_log(self) -> None:
        log = WholeLog(self.playback.lines, self.playback.last_lines.start)
        await self.app.push_screen(ReadingDialog("Log", log))

    async def action_help(self) -> None:
        bindings = (
            b for b in self.BINDINGS if isinstance(b, Binding) and self.check_action(b.action, ())
        )
        text = f"{keys_help(bindings)}\n\n{rulebook.with_advice()}"
        await self.app.push_screen(ReadingDialog.of_text("Help", text))
