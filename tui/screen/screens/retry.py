"""The screen on which a player retries one decision of a reviewed game, at the usual prompt."""

from collections.abc import Callable

from textual.app import ComposeResult

from anthill.actions import Action, IllegalActionError
from tui.flows.review.session import Comparison
from tui.prompts.base import MUTE_KEY, TRADE_KEY, Prompt, square_after_arrow
from tui.screen.bindings import PROMPT_KEYS, bind
from tui.screen.screens.page import Page
from tui.screen.widgets.board import Highlights
from tui.screen.widgets.colonies import Score
from tui.screen.widgets.hand import Holding
from tui.screen.widgets.prompt import KeyBar, Mood, PromptBar
from tui.screen.widgets.scene import GamePanes

_NOT_OFFERED = (TRADE_KEY, MUTE_KEY)  # a retry has no rivals to trade with or to mute


class RetryScreen(Page[Comparison | None]):
    """The prompt for a second try at a decision. `played` describes the original move.

    The result is what `compare` returns for the new move, or None if the player backs out.
    """

    BINDINGS = [*PROMPT_KEYS, bind("q", "back")]

    def __init__(
        self, prompt: Prompt, played: str, compare: Callable[[Action], Comparison]
    ) -> None:
        super().__init__()
        self._prompt = prompt
        self._played = played
        self._compare = compare
        self._panes = GamePanes()
        self._prompt_bar = PromptBar()
        self._key_bar = KeyBar()

    def window_title(self) -> str:
        return "Try again"

    def compose(self) -> ComposeResult:
        yield self._panes
        yield self._prompt_bar
        yield self._key_bar

    def on_mount(self) -> None:
        self._panes.lesson.say("Try again", f"{self._played}. Find a better move.")
        self._draw()

    def _draw(self, refusal: str = "") -> None:
        prompt = self._prompt
        panes = self._panes
        highlights = Highlights(prompt.cursor, prompt.marks(), dict(prompt.changes()))
        panes.show(Score(prompt.view, prompt.names), highlights)
        panes.hand.holding = Holding(prompt.view, tuple(prompt.chosen), prompt.row, prompt.tokens)
        panes.note.say("Not possible", refusal)
        self._prompt_bar.ask(Mood.ASKING, "Try again", prompt.question(), prompt.detail())
        keys = [*prompt.keys(), ("q", "back")]
        self._key_bar.keys = tuple(key for key in keys if key not in _NOT_OFFERED)

    def action_answer(self, name: str) -> None:
        try:
            answer = self._prompt.press(name)
            if isinstance(answer, Prompt):
                self._prompt = answer
                self._draw()
            else:
                self.finish(self._compare(answer))
        except IllegalActionError as refusal:
            self._draw(str(refusal))

    def action_look(self, across: int, up: int) -> None:
        try:
            self._prompt.point(square_after_arrow(self._prompt.cursor or 0, across, up))
            self._draw()
        except IllegalActionError as refusal:
            self._draw(str(refusal))
