"""The tutorial's puzzles: the prompt holds a poor move, and the learner looks for a good one."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from anthill.actions import Action, Ask, Attack, Discard, Meld
from anthill.bots.judgement import place_brood
from anthill.bots.proposals import cards_to_keep, propose
from anthill.cards import Kind
from anthill.insight import squares_cleared_by
from anthill.phases.nest import MELD_KINDS
from anthill.view import View
from tui.text import reasons
from tui.text.habits import Habit
from tui.text.hints import describe_move


class MovePair(NamedTuple):
    """A good move, and a poor one in the same position."""

    good: Action
    poor: Action


def _spreading_moves(view: View) -> MovePair | None:
    """Find a meld that spreads out, and the same meld with all of its ants on one square."""
    good = propose(view)
    if not isinstance(good, Meld) or len(good.places) < 2:
        return None
    best_square, _ = place_brood(view, 1)[0]
    brood = view.brood(good.cards, good.tokens)
    return MovePair(good, poor=replace(good, places=((best_square, brood),)))


def _discarding_moves(view: View) -> MovePair | None:
    """Find a sensible discard, and one that breaks up the hand's best meld."""
    if view.ask is not Ask.WORK or view.excess not in (1, 2):
        return None
    meld_cards = [card for card in cards_to_keep(view) if card.kind is not Kind.FIGHT]
    if len(meld_cards) != len(MELD_KINDS):
        return None
    scarcest_first = sorted(meld_cards, key=lambda card: (len(view.cards(card.kind)), card.level))
    discarded = sorted(scarcest_first[: view.excess])
    return MovePair(propose(view), poor=Discard(tuple(discarded)))


def _attacking_moves(view: View) -> MovePair | None:
    """Find an attack that takes a square, and one that does not."""
    good = propose(view)
    if not (isinstance(good, Attack) and squares_cleared_by(view, good)):
        return None
    for attack in view.attacks():
        if not squares_cleared_by(view, attack):
            return MovePair(good, poor=attack)
    return None


class Puzzle(NamedTuple):
    """An exercise in one good habit, which is set in the first position that suits it."""

    # The key in `LESSONS` of the lesson that must be shown first.
    after_lesson: str
    habit: Habit
    find_candidates: Callable[[View], MovePair | None]
    aim: str
    keys: str  # how it is done on the screen
    commands: str  # how it is done in plain mode

    def find_moves(self, view: View) -> MovePair | None:
        """Return a good and a poor move, or None unless the poor one goes against this habit."""
        moves = self.find_candidates(view)
        if moves and self.misses_habit(view, moves.good, moves.poor):
            return moves
        return None

    def misses_habit(self, view: View, good: Action, move: Action) -> bool:
        """Whether this habit is among the reasons why `good` is better than `move`."""
        differences = reasons.differences(view, good, move)
        return any(difference.habit is self.habit for difference in differences)


PUZZLES = (
    Puzzle(
        after_lesson="lowest",
        habit=Habit.SPREAD,
        find_candidates=_spreading_moves,
        aim="Take as many squares as you can.",
        keys="x clears the ants, arrows move, + adds one, and f spreads the rest.",
        commands="Type something like: meld on a3 b2 fill",
    ),
    Puzzle(
        after_lesson="lowest",
        habit=Habit.MELD,
        find_candidates=_discarding_moves,
        aim="You keep 7 cards. Keep your best meld.",
        keys="Tab picks a kind, and a digit marks that level to go.",
        commands="Type something like: discard fight 2",
    ),
    Puzzle(
        after_lesson="spread",
        habit=Habit.ATTACK,
        find_candidates=_attacking_moves,
        aim="Take a square. A Fight card kills its level in ants, but needs a stack that large.",
        keys="Tab picks a target, and a digit a card.",
        commands="Type something like: attack c4 with 5",
    ),
)


class PosedPuzzle(NamedTuple):
    """A puzzle as it has been set, in a particular position."""

    puzzle: Puzzle
    view: View
    good: Action
    poor: Action

    def task(self, by_keys: bool) -> str:
        """Tell the learner what to do."""
        how = self.puzzle.keys if by_keys else self.puzzle.commands
        return f"FIND A BETTER MOVE. {self.puzzle.aim} {how}"

    def feedback(self, move: Action) -> str:
        """Tell the learner whether their move solved it, and why."""
        if self.puzzle.misses_habit(self.view, self.good, move):
            why = reasons.differences(self.view, self.good, move)[0].text
            return f"Better was to {describe_move(self.view, self.good)}: {why}."
        why = reasons.reason(reasons.differences(self.view, move, self.poor)[:1])
        return f"GOOD. Beside the move that was offered, {why}. Always {self.puzzle.habit.advice}."
