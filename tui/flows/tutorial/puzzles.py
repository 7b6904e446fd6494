"""The tutorial's puzzles: the prompt holds a poor move, and the learner looks for a good one."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from anthill.actions import Action, Ask, Attack, Discard, Meld
from anthill.bots.judgement import spread
from anthill.bots.proposals import needed, propose
from anthill.cards import Kind
from anthill.insight import line_of
from anthill.phases.nest import MELD_KINDS
from anthill.view import View
from tui.text import reasons
from tui.text.habits import Habit
from tui.text.hints import to_do

Moves = tuple[Action, Action] | None  # the good one and the poor one, if the view has such a pair


def _spreading(view: View) -> Moves:
    if not isinstance(good := propose(view), Meld) or len(good.places) < 2:
        return None
    heap = spread(view, 1)[0][0], view.brood(good.cards, good.tokens)
    return good, replace(good, places=(heap,))


def _discarding(view: View) -> Moves:
    if view.ask is not Ask.WORK or not 0 < view.excess < 3:
        return None
    best = [card for card in needed(view) if card.kind is not Kind.FIGHT]
    only = sorted(best, key=lambda card: (len(view.cards(card.kind)), card.level))
    poor = Discard(tuple(sorted(only[: view.excess])))
    return (propose(view), poor) if len(best) == len(MELD_KINDS) else None


def _attacking(view: View) -> Moves:
    good = propose(view)
    if not (isinstance(good, Attack) and line_of(view, good)):
        return None
    poor = next((attack for attack in view.attacks() if not line_of(view, attack)), None)
    return (good, poor) if poor else None


class Puzzle(NamedTuple):
    after: str  # the lesson that it builds on
    habit: Habit
    find: Callable[[View], Moves]
    aim: str
    keys: str  # how it is done on the screen
    commands: str  # and in plain mode

    def moves(self, view: View) -> Moves:
        """Only where the poor move is poor for want of this habit."""
        moves = self.find(view)
        return moves if moves and self.is_missed(view, *moves) else None

    def is_missed(self, view: View, good: Action, other: Action) -> bool:
        return any(each.habit is self.habit for each in reasons.differences(view, good, other))


PUZZLES = (
    Puzzle(
        "spread",
        Habit.SPREAD,
        _spreading,
        "Take as many squares as you can.",
        "x clears the ants, arrows move, + adds one, and f spreads the rest.",
        "Type something like: meld on a3 b2 fill",
    ),
    Puzzle(
        "lowest",
        Habit.MELD,
        _discarding,
        "You keep 7 cards. Keep your best meld.",
        "Tab picks a kind, and a digit marks that level to go.",
        "Type something like: discard fight 2",
    ),
    Puzzle(
        "spread",
        Habit.ATTACK,
        _attacking,
        "Take a square. A Fight card kills its level in ants, but needs a stack that large.",
        "Tab picks a target, and a digit a card.",
        "Type something like: attack c4 with 5",
    ),
)


class Posed(NamedTuple):
    puzzle: Puzzle
    view: View
    good: Action
    poor: Action

    def task(self, by_keys: bool) -> str:
        how = self.puzzle.keys if by_keys else self.puzzle.commands
        return f"FIND A BETTER MOVE. {self.puzzle.aim} {how}"

    def feedback(self, move: Action) -> str:
        if self.puzzle.is_missed(self.view, self.good, move):
            why = reasons.differences(self.view, self.good, move)[0].text
            return f"Better was to {to_do(self.view, self.good)}: {why}."
        why = reasons.reason(reasons.differences(self.view, move, self.poor)[:1])
        return f"GOOD. Beside the move that was offered, {why}. Always {self.puzzle.habit.advice}."
