"""The tutorial: a short guided duel, on the real engine and the real screen.

The game has a fixed random seed, chosen so that a learner who takes the proposed moves meets
hatching, terrain, an attack, a defence, an overrun and a trade in the first four rounds. Each
lesson appears the first time that its situation arises, so a learner who strays is still taught.
The last rounds are for practice, and set the puzzles.
"""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from anthill.actions import Action, Offer
from anthill.chance import seed_from
from anthill.options import Options
from anthill.view import View
from net.session import Home, Launcher, Table, TableConfig
from tui.flows.frontend import Frontend
from tui.flows.game.table_loop import run_table
from tui.flows.game.view_model import AfterTable
from tui.flows.tutorial.lessons import LESSONS, Lesson, Topic, helpful_trade
from tui.flows.tutorial.puzzles import PUZZLES, PosedPuzzle
from tui.flows.tutorial.rival import TutorialRival
from tui.prompts.base import Prompt

_SEED = 507_938
_ROUNDS = 6
_FIRST_PUZZLE_ROUND = 5
# On the screen, this must fit on one line of an 80-column terminal.
_THE_END = Lesson(
    "That is the tutorial!",
    keys="Press p to play a real duel against a bot.",
    commands="Press Enter to play a real duel against a bot, or type quit.",
)


class Teacher:
    """The tutorial's `Coach`, which gives each lesson and sets each puzzle once."""

    def __init__(self, table: Table) -> None:
        self._table = table
        # The position in which each topic has been taught.
        self.taught: dict[Topic, View] = {}
        self.open_puzzle: PosedPuzzle | None = None
        self._puzzles_left = list(PUZZLES)
        # The feedback on the last puzzle, kept until a decision has shown it.
        self._feedback = ""
        # What is shown in each position. It stays through all the steps of a decision, and comes
        # back if the learner undoes a move.
        self._texts_by_view: dict[View, tuple[str, ...]] = {}

    def trade_to_propose(self, view: View) -> Offer | None:
        """Return an offer that would complete a meld, if it is time to teach trading."""
        if Topic.TRADE in self.taught or Topic.HATCHING not in self.taught:
            return None
        return helpful_trade(view)

    def pose_puzzle(self, prompt: Prompt) -> Prompt:
        """Return the prompt to show, with a poor move selected if a puzzle suits this position."""
        self.open_puzzle = None
        # A puzzle needs the first step of a move, and waits until the last one's feedback is read.
        if prompt.earlier or self._feedback or prompt.view.round < _FIRST_PUZZLE_ROUND:
            return prompt
        if self._new_lesson(prompt):
            return prompt
        for puzzle in self._puzzles_left:
            if puzzle.after_lesson not in self.taught:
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
        """Return the puzzle, feedback or lesson to show at these prompts, or while waiting."""
        if not steps:
            return self._while_waiting(by_keys)
        if self.open_puzzle:
            return (self.open_puzzle.task(by_keys),)
        prompt = steps[0]
        if prompt.view not in self._texts_by_view:
            text = self._feedback or self._teach(prompt, by_keys)
            self._texts_by_view[prompt.view] = (text,) if text else ()
        self._feedback = ""
        return self._texts_by_view[prompt.view]

    def _while_waiting(self, by_keys: bool) -> tuple[str, ...]:
        texts = []
        if self._feedback:
            texts.append(self._feedback)
        game = self._table.status.game
        if game and game.over:
            texts.append(_THE_END.in_full(by_keys))
        return tuple(texts)

    def _teach(self, prompt: Prompt, by_keys: bool) -> str:
        """Use up the lesson that is due at a decision, and return its text, if there is one."""
        found = self._new_lesson(prompt)
        if found is None:
            return ""
        topic, lesson = found
        self.taught[topic] = prompt.view
        return lesson.in_full(by_keys)

    def _new_lesson(self, prompt: Prompt) -> tuple[Topic, Lesson] | None:
        """Find the first topic that arises in a decision and has not been taught."""
        _, proposal = prompt.confirm_all_steps()
        for topic, find_lesson in LESSONS.items():
            lesson = find_lesson(prompt.view, proposal)
            if lesson and topic not in self.taught:
                return topic, lesson
        return None


async def open_tutorial_table(launcher: Launcher, folder: Path) -> Table:
    """Start the tutorial's game, which is saved in `folder` and not among the player's own."""
    autoplay = replace(launcher.autoplay, level=None, bots={"easy": TutorialRival})
    tutorial_launcher = replace(launcher, home=Home(folder), autoplay=autoplay)
    config = TableConfig(
        preset="duel",
        extras=Options(rounds=_ROUNDS),
        bots=("easy",),
        first=launcher.name,
        seed=seed_from(_SEED),
    )
    return await tutorial_launcher.play(config)


async def run_tutorial(frontend: Frontend, launcher: Launcher) -> None:
    """Play the tutorial, which is not saved, and then a real duel if the learner accepts one."""
    with tempfile.TemporaryDirectory(prefix="anthill-") as folder:
        table = await open_tutorial_table(launcher, Path(folder))
        try:
            choice = await frontend.sit(table, Teacher(table))
        finally:
            await table.close()
    if choice is AfterTable.DUEL:
        duel = await launcher.play(TableConfig(preset="duel", bots=("normal",)))
        await run_table(frontend, launcher, duel)
    elif not frontend.permissions.club:
        frontend.farewell = (
            "Next: `anthill play --rules duel`, or `anthill host` to play with friends."
        )
