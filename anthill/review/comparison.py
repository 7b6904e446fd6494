"""Plain facts about the position that a move leads to, for setting two moves side by side.

A move is followed to the end of its phase, and no further, so no later card or roll plays a part.
An attack meets no defence, and whoever clears a square moves in if that is the proposed move.
"""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from anthill import insight
from anthill.actions import Action, Ask, Attack, Offer, Pass
from anthill.bots.judgement import best_meld
from anthill.bots.proposals import propose
from anthill.cards import Kind
from anthill.game import Game
from anthill.phases.nest import MELD_KINDS
from anthill.state import Phase, State
from anthill.view import View, view_of


class Fact(Enum):
    """Something that can be counted after a move. Unless it says otherwise, it is the mover's."""

    SQUARES = auto()
    RIVAL_SQUARES = auto()  # the total of all rivals
    ANTS = auto()
    RIVAL_ANTS = auto()  # the total of all rivals
    COVERED_SPOTS = auto()
    OTHER_SPOTS = auto()  # Sweet and Dry
    SQUARES_AT_RISK = auto()  # those that some attack could clear before the mover's next turn
    FRONT_STACK = auto()  # the largest stack next to a rival
    PLAYABLE_FIGHT_CARD = auto()  # after a hatch: the highest level that such a stack can play
    ANTS_AT_STAKE = auto()  # the attackers that the best defence among the unseen cards would kill
    NEXT_HATCH = auto()  # the most ants that the hand could hatch at its next chance
    # After a discard or a hatch, the level of each kind's best card, if a hatch is still to come.
    BEST_FORAGE_CARD = auto()
    BEST_DIG_CARD = auto()
    BEST_BREED_CARD = auto()
    TOKENS = auto()  # after a hatch: those that are left, of all three kinds
    MELD_CARDS = auto()  # after a discard or a trade: the Forage, Dig and Breed cards in hand
    BEST_FIGHT_CARD = auto()  # its level
    LOWEST_FIGHT_CARD = auto()  # its level
    ROOM_TO_GROW = auto()  # the empty squares that a later hatch could take
    PARTNERS_NEXT_HATCH = auto()  # after a trade: the same for the other party


_BEST_MELD_CARDS = {
    Fact.BEST_FORAGE_CARD: Kind.FORAGE,
    Fact.BEST_DIG_CARD: Kind.DIG,
    Fact.BEST_BREED_CARD: Kind.BREED,
}


class Outcome(NamedTuple):
    """The position that a move leads to, as its player would see it, and its facts."""

    view: View
    facts: dict[Fact, int]


class Row(NamedTuple):
    """One fact, with its value after each of the moves that are compared."""

    fact: Fact
    values: tuple[int, ...]


def outcome_of(game: Game, moves: Sequence[Action], partner: int | None = None) -> Outcome:
    """Return what a move leads to. The game itself is not changed.

    `moves` is the move, followed by the rival's answer if it is an offer. `partner` is the other
    party to a trade. Give it only once the game is over, since it reveals something of their hand.
    """
    before = game.view(game.state.asked)
    state = _state_after(game, moves)
    view = view_of(state, before.seat)
    held = view.colonies[view.seat].held
    rivals = [seat for seat in range(len(view.colonies)) if seat != view.seat]
    fight_cards = view.cards(Kind.FIGHT)
    facts = {
        Fact.SQUARES: held.bit_count(),
        Fact.RIVAL_SQUARES: sum(len(view.squares(rival)) for rival in rivals),
        Fact.ANTS: view.population(view.seat),
        Fact.RIVAL_ANTS: sum(view.population(rival) for rival in rivals),
        Fact.COVERED_SPOTS: (held & view.yard.covered).bit_count(),
        Fact.OTHER_SPOTS: (held & (view.yard.sweet | view.yard.dry)).bit_count(),
        Fact.SQUARES_AT_RISK: len(insight.squares_at_risk(view)),
        Fact.FRONT_STACK: max((view.ants[square] for square in view.front()), default=0),
        Fact.ANTS_AT_STAKE: sum(_ants_at_stake(before, move) for move in moves),
        Fact.NEXT_HATCH: _next_hatch(view),
        Fact.BEST_FIGHT_CARD: _best_level(view, Kind.FIGHT),
        Fact.LOWEST_FIGHT_CARD: fight_cards[0].level if fight_cards else 0,
        Fact.ROOM_TO_GROW: sum(not view.ants[square] for square in view.sites()),
    }
    if before.ask is Ask.NEST:
        facts[Fact.TOKENS] = sum(view.colonies[view.seat].tokens)
        facts[Fact.PLAYABLE_FIGHT_CARD] = _best_playable_level(view)
    if before.ask in (Ask.WORK, Ask.TRADE):
        facts[Fact.MELD_CARDS] = sum(len(view.cards(kind)) for kind in MELD_KINDS)
    if before.ask in (Ask.WORK, Ask.NEST) and partner is None:
        for fact, kind in _BEST_MELD_CARDS.items():
            facts[fact] = _best_level(view, kind) if _has_a_hatch_to_come(view) else 0
    if partner is not None:
        facts[Fact.PARTNERS_NEXT_HATCH] = _next_hatch(view_of(state, partner))
    return Outcome(view, facts)


def differing_rows(outcomes: Sequence[Outcome]) -> list[Row]:
    """Return the facts that are not the same in all of these outcomes, in the order of `Fact`."""
    rows: list[Row] = []
    for fact in sorted(outcomes[0].facts, key=lambda fact: fact.value):
        values = tuple(outcome.facts[fact] for outcome in outcomes)
        row = Row(fact, values)
        if len(set(values)) > 1 and not _adds_nothing(row, rows):
            rows.append(row)
    return rows


def _adds_nothing(row: Row, earlier_rows: Sequence[Row]) -> bool:
    """Tell whether an earlier row already shows the same difference in the cards."""
    if row.fact is Fact.LOWEST_FIGHT_CARD:
        return Row(Fact.BEST_FIGHT_CARD, row.values) in earlier_rows
    if row.fact in _BEST_MELD_CARDS:
        return any(earlier.fact is Fact.NEXT_HATCH for earlier in earlier_rows)
    return False


def trade_partner(view: View, move: Action) -> int | None:
    """Return the other party, if this move makes an offer or answers one."""
    if isinstance(move, Offer):
        return move.rival
    return view.turn if view.ask is Ask.TRADE else None


def _state_after(game: Game, moves: Sequence[Action]) -> State:
    """Play these moves, and any fight that they start or join, on a copy of the game."""
    phase_ends: list[State] = []
    trial = game.copy(on_phase=lambda state: phase_ends.append(state.copy()))
    for move in moves:
        trial.apply(move)
    while not phase_ends and trial.state.phase is Phase.FIGHT:
        if trial.state.ask is Ask.MOVE_IN:
            trial.apply(propose(trial.view(trial.state.asked)))
        else:
            trial.apply(Pass())  # no defence, and no further attack
    return phase_ends[0] if phase_ends else trial.state


def _best_level(view: View, kind: Kind) -> int:
    return max((card.level for card in view.cards(kind)), default=0)


def _best_playable_level(view: View) -> int:
    if not insight.may_attack_again(view, view.seat):
        return 0
    return max((card.level for card in insight.playable_at_front(view)), default=0)


def _ants_at_stake(view: View, move: Action) -> int:
    return insight.risk_of(view, move).ants_lost if isinstance(move, Attack) else 0


def _next_hatch(view: View) -> int:
    """Return the largest brood in a hand, with the tokens and the Rain of its next chance."""
    if not _has_a_hatch_to_come(view):
        return 0
    later = insight.view_at_next_meld(view)
    meld = best_meld(later)
    return later.brood(meld.cards, meld.tokens) if meld else 0


def _has_a_hatch_to_come(view: View) -> bool:
    """Tell whether the seat has a Nest phase left. One follows each of its Fight phases."""
    return not view.winners and insight.may_attack_again(view, view.seat)
