"""The screen that steps through a recorded game."""

from collections.abc import Sequence
from typing import TypeVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.widgets import Footer

from tui.flows.review.playback import Playback
from tui.screen.bindings import bind
from tui.screen.screens.animation import effects_in, headline, news_in
from tui.screen.screens.dialogs import ReadingDialog, keys_help
from tui.screen.screens.page import Page
from tui.screen.sizes import hand_width
from tui.screen.widgets.board import Highlights
from tui.screen.widgets.colonies import Score, chip
from tui.screen.widgets.hand import hand_in_rows
from tui.screen.widgets.log import WholeLog
from tui.screen.widgets.prompt import Mood, PromptBar
from tui.screen.widgets.scene import GamePanes
from tui.text import rulebook, words
from tui.text.narration import LogLine

Result = TypeVar("Result")
_ROWS_FOR_HANDS = 4  # all the hands share these, in the smallest window


class ReplayScreen(Page[Result | None]):
    """A recorded game, shown at any position. `ReviewScreen` builds on it."""

    BINDINGS = [
        bind("right,l,enter,space", "step('action', 1)", "move", "one move on, or back", "←→"),
        bind("left,h", "step('action', -1)"),
        bind("down,j", "step('turn', 1)", "turn", "one turn", "↑↓"),
        bind("up,k", "step('turn', -1)"),
        bind("n,pagedown", "step('round', 1)", "round", "one round", "p/n"),
        bind("p,pageup", "step('round', -1)"),
        bind("G,end", "step('game', 1)", "ends", "the start, or the end", "g/G"),
        bind("g,home", "step('game', -1)"),
        bind("L", "log", "log", "the whole log"),
        bind("q", "back", "quit"),
        bind("question_mark", "help", "help", shown="?"),
    ]

    def __init__(self, playback: Playback) -> None:
        super().__init__()
        self.playback = playback
        self.panes = GamePanes()
        self.prompt_bar = PromptBar()

    def window_title(self) -> str:
        return "Replay"

    def compose(self) -> ComposeResult:
        self.panes.hand.border_title = "Hands"
        yield self.panes
        yield self.prompt_bar
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self.draw()

    def on_resize(self, event: events.Resize) -> None:
        self.draw()

    def draw(self) -> None:
        """Show the playback's current position."""
        playback = self.playback
        news = self.news()
        self.panes.show(Score(playback.view(), playback.names), self.highlights(news))
        self.panes.log_pane.show(playback.lines, playback.last_lines.stop, news)
        hands = [self._hand(seat) for seat in range(len(playback.names))]
        self.panes.hand.holding = Content("\n").join(hands)
        just_now = headline(news, self.app.size.width - 4)
        self.prompt_bar.ask(Mood.ASKING, self.window_title(), self.place(), just_now)

    def place(self) -> str:
        """Return the prompt's text, which says where in the game this position is."""
        return self.playback.place()

    def news(self) -> list[LogLine]:
        """Return the lines of the log that tell of the last action."""
        return news_in(self.playback.lines[self.playback.last_lines])

    def highlights(self, news: Sequence[LogLine]) -> Highlights:
        """Return the board's highlights: the squares affected by the log lines `news`."""
        return Highlights(effects=effects_in(news))

    def _hand(self, seat: int) -> Content:
        view = self.playback.view(seat)
        if seat in self.playback.open_seats:
            indent = chip(seat).cell_length + 1
            width = hand_width(self.app.size) - indent
            rows = hand_in_rows(view, width, _ROWS_FOR_HANDS // len(self.playback.names))
            return Content.assemble(chip(seat), " ", Content("\n" + " " * indent).join(rows))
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
            binding
            for binding in self.BINDINGS
            if isinstance(binding, Binding) and self.check_action(binding.action, ())
        )
        text = f"{keys_help(bindings)}\n\n{rulebook.full_text_with_advice()}"
        await self.app.push_screen(ReadingDialog.of_text("Help", text))
