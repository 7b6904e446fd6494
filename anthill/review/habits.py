"""How often a player took each kind of opportunity, and where `expert` would have done better.

Advice is only ever a count, such as "could have cleared a square on 9 turns, and did on 6", which
the player can check against the log.
"""

from collections.abc import Callable, Iterable
from enum import Enum, auto
from typing import NamedTuple

from anthill.actions import Action, Ask, Attack, Defend, Discard, Meld
from anthill.bots.judgement import best_meld
from anthill.insight import squares_cleared_by
from anthill.phases.nest import MELD_KINDS
from anthill.view import View

# A lapse is a decision at which `expert` would have taken more of an opportunity than the player
# did. Advice needs lapses that together cost this many percentage points of the chance of winning.
_MIN_POINTS_FOR_ADVICE = 6
_MIN_POINTS_FOR_A_LAPSE = 2
# `expert` must have taken at least this share of the opportunities that the player let go.
_MIN_SHARE_TAKEN_BY_EXPERT = 2 / 3


class Opportunity(Enum):
    """Something that a player may or may not do at a decision."""

    CLEAR = auto()  # attack so as to clear a square
    DEFEND = auto()  # answer an attack with a card
    HATCH = auto()  # play a meld that hatches at least one ant
    SPREAD = auto()  # put the ants of a meld on empty squares; each square counts
    COVERED = auto()  # put an ant of a meld on an empty Covered spot
    KEEP_MELD = auto()  # discard without giving up the best Forage, Dig or Breed card


class Decision(NamedTuple):
    """One of the player's decisions, with `expert`'s move in the same position."""

    view: View
    played: Action
    experts: Action
    points: int  # what the played move cost, in percentage points of the chance of winning


class Tally(NamedTuple):
    """How much of one kind of opportunity a player had over a game, and how much they took."""

    opportunity: Opportunity
    possible: int
    taken: int
    missed_rounds: tuple[int, ...]  # the rounds in which less was taken than was possible


class _Rule(NamedTuple):
    """How to count one kind of opportunity at one kind of decision."""

    ask: Ask
    possible: Callable[[View, Action], int]  # it may depend on the meld that was played
    taken: Callable[[View, Action], int]
    min_gap: int = 1  # how much more `expert` must take for a decision to be a lapse


def _clears(view: View, move: Action) -> int:
    return isinstance(move, Attack) and bool(squares_cleared_by(view, move))


def _can_clear(view: View, _: Action) -> int:
    return any(_clears(view, attack) for attack in view.attacks())


def _defends(_: View, move: Action) -> int:
    return isinstance(move, Defend)


def _can_defend(view: View, _: Action) -> int:
    return view.attack is not None and bool(view.fighters(view.attack.target))


def _brood(view: View, move: Action | None) -> int:
    return view.brood(move.cards, move.tokens) if isinstance(move, Meld) else 0


def _hatches(view: View, move: Action) -> int:
    return _brood(view, move) > 0


def _can_hatch(view: View, _: Action) -> int:
    return _brood(view, best_meld(view)) > 0


def _empty_sites(view: View) -> list[int]:
    return [square for square in view.sites() if not view.ants[square]]


def _new_squares(view: View, move: Action) -> set[int]:
    if not isinstance(move, Meld):
        return set()
    return {square for square, _ in move.places if not view.ants[square]}


def _spreads_to(view: View, move: Action) -> int:
    return len(_new_squares(view, move))


def _can_spread_to(view: View, move: Action) -> int:
    return min(_brood(view, move), len(_empty_sites(view)))


def _has_covered_spot(view: View, squares: Iterable[int]) -> bool:
    return any(view.yard.covered >> square & 1 for square in squares)


def _takes_covered(view: View, move: Action) -> int:
    return _has_covered_spot(view, _new_squares(view, move))


def _can_take_covered(view: View, move: Action) -> int:
    return _brood(view, move) > 0 and _has_covered_spot(view, _empty_sites(view))


def _keeps_meld(view: View, move: Action) -> int:
    best_cards = [view.cards(kind)[-1] for kind in MELD_KINDS if view.cards(kind)]
    return isinstance(move, Discard) and not set(best_cards) & set(move.cards)


def _can_keep_meld(_: View, move: Action) -> int:
    return isinstance(move, Discard) and bool(move.cards)


_RULES = {
    Opportunity.CLEAR: _Rule(Ask.FIGHT, _can_clear, _clears),
    Opportunity.DEFEND: _Rule(Ask.DEFEND, _can_defend, _defends),
    Opportunity.HATCH: _Rule(Ask.NEST, _can_hatch, _hatches),
    Opportunity.SPREAD: _Rule(Ask.NEST, _can_spread_to, _spreads_to, min_gap=2),
    Opportunity.COVERED: _Rule(Ask.NEST, _can_take_covered, _takes_covered),
    Opportunity.KEEP_MELD: _Rule(Ask.WORK, _can_keep_meld, _keeps_meld),
}


def advice(decisions: Iterable[Decision]) -> list[Tally]:
    """Return the tallies in which `expert` would clearly have done better, the costliest first."""
    decisions = list(decisions)
    costs = {}
    for opportunity in Opportunity:
        tally, cost = _count(opportunity, decisions)
        if cost >= _MIN_POINTS_FOR_ADVICE:
            costs[tally] = cost
    return sorted(costs, key=lambda tally: -costs[tally])


def _count(opportunity: Opportunity, decisions: list[Decision]) -> tuple[Tally, int]:
    """Return a tally and the cost of its lapses, which is 0 if `expert` would do much the same."""
    rule = _RULES[opportunity]
    total_possible = 0
    total_taken = 0
    experts_total = 0
    cost = 0
    missed_rounds = []
    for view, played, experts, points in decisions:
        possible = rule.possible(view, played) if view.ask is rule.ask else 0
        if not possible:
            continue
        taken = rule.taken(view, played)
        taken_by_expert = min(possible, rule.taken(view, experts))
        total_possible += possible
        total_taken += taken
        experts_total += taken_by_expert
        if taken < possible:
            missed_rounds.append(view.round)
        if taken_by_expert - taken >= rule.min_gap and points >= _MIN_POINTS_FOR_A_LAPSE:
            cost += points
    if experts_total - total_taken < _MIN_SHARE_TAKEN_BY_EXPERT * (total_possible - total_taken):
        cost = 0
    rounds = tuple(dict.fromkeys(missed_rounds))
    return Tally(opportunity, total_possible, total_taken, rounds), cost
