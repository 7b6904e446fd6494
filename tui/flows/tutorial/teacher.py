"""The tutorial: a short guided game, on the real engine and the real screen.

The game has a fixed random seed, chosen so that the events that the lessons explain happen early.
Each lesson and puzzle appears the first time that its situation arises, so a learner who ignores
the proposed moves is still taught.
"""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from anthill.actions import Action, Ask
from anthill.cards import Kind
from anthill.chance import seed_from
from anthill.options import Options
from anthill.view import View
from net.session import Home, Launcher, Table, TableConfig
from tui.flows.frontend import Frontend
from tui.flows.tutorial.lessons import LAST_ROUND, LESSONS
from tui.flows.tutorial.puzzles import PUZZLES, PosedPuzzle
from tui.prompts.base import Prompt

_SEED = 26
# The round in which trading is taught. With `_SEED`, a rival accepts the offer in this round.
_TRADING_ROUND = 6
_THE_END = "That is the whole game! Press q, and then take on a bot or host a table for friends."


class Teacher:
    """The tutorial's `Coach`, which gives each lesson and sets each puzzle once."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self.lessons_left = dict(LESSONS)
        self.open_puzzle: PosedPuzzle | None = None
        self._puzzles_left = list(PUZZLES)
        # The feedback on the last puzzle, kept until a prompt has shown it.
        self._feedback = ""
        # Maps each prompt to the text shown with it, so that a redraw does not use up another
        # lesson.
        self._text_by_prompt: dict[Prompt, str] = {}
        self._last_shown: tuple[str, ...] = ()

    def kind_to_trade_for(self, view: View) -> Kind | None:
        """Return the kind of card to ask for if the trading lesson is due now, or else None."""
        is_time = view.ask is Ask.WORK and view.round == _TRADING_ROUND
        if is_time and "trade" in self.lessons_left:
            return Kind.FIGHT
        return None

    def pose_puzzle(self, prompt: Prompt) -> Prompt:
        """Return the prompt to show, with a poor move selected if a puzzle suits this position."""
        self.open_puzzle = None
        # A puzzle needs the first step of a move, and waits until the last one's feedback is read.
        if prompt.earlier or self._feedback:
            return prompt
        for puzzle in self._puzzles_left:
            if puzzle.after_lesson in self.lessons_left:
                continue
            moves = puzzle.find_moves(prompt.view)
            if moves:
                self._puzzles_left.remove(puzzle)
                self.open_puzzle = PosedPuzzle(puzzle, prompt.view, moves.good, moves.poor)
                # Select the poor move on purpose: the learner's task is to improve on it.
                return prompt.take(moves.poor)
        return prompt

    def note_move(self, action: Action) -> None:
        """Prepare the feedback on the learner's move, if it answers a puzzle."""
        if self.open_puzzle:
            self._feedback = self.open_puzzle.feedback(action)
            self.open_puzzle = None

    def lessons_for(self, steps: Sequence[Prompt], by_keys: bool) -> tuple[str, ...]:
        """Return the puzzle, feedback or lessons to show at these prompts, or while waiting."""
        if not steps:
            return self._while_waiting()
        if self.open_puzzle:
            return (self.open_puzzle.task(by_keys),)
        for prompt in steps:
            if prompt not in self._text_by_prompt:
                self._text_by_prompt[prompt] = self._feedback or self._next_lesson(prompt, by_keys)
                self._feedback = ""
        texts = [self._text_by_prompt[prompt] for prompt in steps]
        self._last_shown = tuple(text for text in texts if text)
        return self._last_shown

    def _while_waiting(self) -> tuple[str, ...]:
        game = self._table.status.game
        if game and game.over:
            return (_THE_END,)
        if self._feedback:
            return (self._feedback,)
        # Keep the last lesson showing, to be read while the others play.
        return self._last_shown

    def _next_lesson(self, prompt: Prompt, by_keys: bool) -> str:
        """Use up the first lesson that is due, and return its text. Return "" if none is."""
        for name, lesson in self.lessons_left.items():
            if lesson.is_due(prompt):
                del self.lessons_left[name]
                return lesson.in_full(by_keys)
        return ""


async def open_tutorial_table(launcher: Launcher, folder: Path) -> Table:
    """Start the tutorial's game, which is saved in `folder` and not among the player's own."""
    no_autoplay = replace(launcher.autoplay, level=None)
    tutorial_launcher = replace(launcher, home=Home(folder), autoplay=no_autoplay)
    config = TableConfig(
        preset="classic",
        extras=Options(rounds=LAST_ROUND, grace=True, fair_start=True),
        # Three colonies start closer together than two, so they meet in time for a fight.
        players=3,
        first=launcher.name,
        seed=seed_from(_SEED),
    )
    return await tutorial_launcher.play(config)


async def run_tutorial(frontend: Frontend, launcher: Launcher) -> None:
    """Play the tutorial, until it ends or the learner leaves. Nothing of it is kept."""
    with tempfile.TemporaryDirectory(prefix="anthill-") as folder:
        table = await open_tutorial_table(launcher, Path(folder))
        try:
            await frontend.sit(table, Teacher(table))
        finally:
            await table.close()
    frontend.farewell = "Next: `anthill play --rules fair`, or `anthill host` to play with friends."
