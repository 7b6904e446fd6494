"""The tutorial's puzzles: the prompt holds a poor move, and the learner looks for a good one."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from anthill.actions import Action, Attack, Meld
from anthill.bots.judgement import place_brood
from anthill.bots.proposals import propose
from anthill.insight import squares_cleared_by
from anthill.view import View
from tui.flows.tutorial.lessons import Topic
from tui.text import words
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


def _attacking_moves(view: View) -> MovePair | None:
    """Find an attack that takes a square, and one that does not."""
    good = propose(view)
    if not (isinstance(good, Attack) and squares_cleared_by(view, good)):
        return None
    for attack in view.attacks():
        if not squares_cleared_by(view, attack):
            return MovePair(good, poor=attack)
    return None


def _squares_settled(view: View, move: Action) -> int:
    if not isinstance(move, Meld):
        return 0
    return sum(not view.ants[square] for square, _ in move.places)


def _squares_cleared(view: View, move: Action) -> int:
    return len(squares_cleared_by(view, move)) if isinstance(move, Attack) else 0


class Puzzle(NamedTuple):
    """An exercise in one good habit, which is set in the first position that suits it."""

    after_lesson: Topic  # what must be taught first
    squares_won: Callable[[View, Action], int]  # what the learner is to make the most of
    find_candidates: Callable[[View], MovePair | None]
    aim: str
    solution: str  # completes "A better last move was to ..."
    keys: str  # how it is done on the screen
    commands: str  # how it is done in plain mode

    def find_moves(self, view: View) -> MovePair | None:
        """Return a good and a poor move, or None unless the good one wins more squares."""
        moves = self.find_candidates(view)
        if moves and self.squares_won(view, moves.good) > self.squares_won(view, moves.poor):
            return moves
        return None


PUZZLES = (
    Puzzle(
        after_lesson=Topic.HATCHING,
        squares_won=_squares_settled,
        find_candidates=_spreading_moves,
        aim="These ants all go on one square. Spread them out.",
        solution="spread the ants out",
        keys="x takes them off, the arrows pick a square, + adds an ant, and f places the rest.",
        commands="Type: meld on SQUARE SQUARE fill",
    ),
    Puzzle(
        after_lesson=Topic.ATTACK,
        squares_won=_squares_cleared,
        find_candidates=_attacking_moves,
        aim="This attack takes no square. Find one that kills every ant on its target.",
        solution="attack a stack that you could wipe out",
        keys="Tab picks a target, and a number picks a card.",
        commands="Type: attack SQUARE with NUMBER",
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
        won = self.puzzle.squares_won(self.view, move)
        won_by_good = self.puzzle.squares_won(self.view, self.good)
        if won < won_by_good:
            better = describe_move(self.view, self.good)
            squares = words.count(won_by_good, "square")
            return f"A better last move was to {better}. That wins {squares}; yours won {won}."
        won_by_poor = self.puzzle.squares_won(self.view, self.poor)
        squares = words.count(won, "square")
        return (
            f"WELL DONE. Your last move won {squares}; the proposal would have won {won_by_poor}."
        )
