"""The `hard` bot, which tries its moves out to the end of its turn and evaluates the results.

The search has a fixed shape and no clock, so a seeded game repeats on any machine.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import ceil
from typing import NamedTuple

from anthill.actions import Accept, Action, Ask, Attack, Defend, Discard, Meld, Offer, Pass
from anthill.board import Square, beside, squares_in
from anthill.bots.base import Bot
from anthill.bots.evaluation import (
    HORIZON,
    REGROUP_VALUE,
    Evaluator,
    Weights,
    fight_levels,
    rounds_left,
)
from anthill.bots.judgement import best_meld, swap_cards, weakest_cards
from anthill.bots.lookahead import Stacks, after_fight, loss_chances, melds_for
from anthill.bots.normal import advise, plan_march, ranked_attacks
from anthill.bots.weights import WEIGHTS
from anthill.cards import Card, Kind
from anthill.insight import move_in_squares
from anthill.phases.nest import MELD_KINDS, hatching_sites, tokens_left
from anthill.phases.worker import MAX_OFFERS_PER_TURN
from anthill.view import View

_MAX_ATTACKS_TRIED = 8
# A brood is placed in at most this many steps, so a large one goes several ants at a time.
_MAX_PLACEMENTS = 12
_MAX_PLACEMENTS_AFTER_A_FIGHT = 3


class HardBot(Bot):
    """A strong player: it searches its own turn, and offers simple trades."""

    weights: Weights = WEIGHTS

    def choose(self, view: View) -> Action:
        if view.ask is Ask.WORK:
            return _choose_offer(view) or _choose_discard(view)
        # The weights were fitted on short games, so play as `normal` does while this colony
        # touches an enemy and the game has longer to run than those had.
        if view.ask is not Ask.DEFEND and rounds_left(view) > HORIZON and view.front():
            return advise(view)
        search = _TurnSearch(view, self.weights)
        match view.ask:
            case Ask.NEST:
                return search.choose_meld()
            case Ask.DEFEND if view.attack:
                return search.choose_defence(view.attack)
            case Ask.MOVE_IN if view.attack:
                return search.choose_move_in(view.attack)
            case Ask.FIGHT | Ask.PRESS:
                return search.choose_attack() or plan_march(view) or Pass()
        return advise(view)


def _choose_offer(view: View) -> Offer | None:
    """Offer up to two spare cards for the kind that the hand needs most, at most once a turn."""
    rival = max(view.rivals(), key=lambda seat: view.colonies[seat].hand_size)
    if view.offers_left < MAX_OFFERS_PER_TURN or view.colonies[rival].hand_size < 2:
        return None
    missing_kinds = [kind for kind in MELD_KINDS if not view.cards(kind)]
    spare = []
    for kind in MELD_KINDS:
        spare += view.cards(kind)[:-1]  # cards come lowest first, so this keeps back the best

    if len(missing_kinds) == 1:
        wanted = missing_kinds[0]
        # Until the colonies meet, a Fight card is worth far less than a turn's growth.
        fighters = view.cards(Kind.FIGHT)
        if view.front():
            fighters = fighters[:-1]  # keep back the highest
        spare = [*reversed(fighters), *spare]
    elif view.front():
        wanted = Kind.FIGHT  # a Fight card that we buy cannot be played against us
        spare.sort(key=lambda card: card.level)
    else:
        return None
    if not spare:
        return None
    return Offer(rival, tuple(sorted(spare[:2])), wanted)


def _choose_discard(view: View) -> Action:
    """Discard as `normal` does, except that Fight cards go first while the rivals are far away."""
    mine = view.colonies[view.seat].held
    enemies = view.occupied() & ~mine
    three_steps_away = beside(beside(beside(mine)))
    if not view.excess or three_steps_away & enemies:
        return advise(view)
    fighters = tuple(view.cards(Kind.FIGHT)[: view.excess])
    others = weakest_cards(swap_cards(view.hand, given=fighters), view.excess - len(fighters))
    return Discard(tuple(sorted(fighters + others)))


class _Placement(NamedTuple):
    """One step in placing a brood, with the board's value after it."""

    square: Square
    ants: int
    board_value: float


class _TurnSearch:
    """Makes one decision, by comparing the value of each move at the end of the turn."""

    def __init__(self, view: View, weights: Weights) -> None:
        self._view = view
        self._evaluator = Evaluator(view, weights)
        self._stacks = Stacks.from_view(view)
        self._largest_meld = best_meld(view)
        # The value of the cards that the `regroup` house rule gives for a turn with no meld.
        self._regroup_bonus = 0.0
        if view.options.regroup and rounds_left(view):
            self._regroup_bonus = REGROUP_VALUE

    def choose_meld(self) -> Action:
        """Return the best meld, or Pass.

        The largest possible brood is placed step by step. After each step, the melds that hatch
        just the ants placed so far are tried, since a smaller brood may save cards or tokens.
        """
        view = self._view
        best: Action = Pass()
        if self._largest_meld is None:
            return best
        best_value = self._position_value(self._stacks, view.hand) + self._regroup_bonus
        brood = view.brood(self._largest_meld.cards, view.tokens)
        places: Counter[Square] = Counter()
        for placement in self._place_greedily(self._stacks, brood, view.hand, _MAX_PLACEMENTS):
            places[placement.square] += placement.ants
            for meld in melds_for(view, tuple(sorted(places.items()))):
                value = placement.board_value + self._hand_value_after(view.hand, meld)
                if value > best_value:
                    best = meld
                    best_value = value
        return best

    def choose_attack(self) -> Attack | None:
        """Return the attack with the best expected value, or None if passing is as good."""
        view = self._view
        attacks = ranked_attacks(view)[:_MAX_ATTACKS_TRIED]
        if not attacks:
            return None
        best = None
        best_value = self._end_of_turn_value(self._stacks, view.hand)
        for attack in attacks:
            hand = swap_cards(view.hand, given=[attack.card])
            value = 0.0
            for lost, chance in loss_chances(view, attack).items():
                value += chance * self._end_of_turn_value(after_fight(view, attack, lost), hand)
            if value > best_value:
                best = attack
                best_value = value
        return best

    def choose_move_in(self, attack: Attack) -> Action:
        """Move in, unless staying leads to a better end of the turn."""
        hand = self._view.hand
        moved = self._stacks.move_in(attack.source, move_in_squares(self._view))
        if self._end_of_turn_value(moved, hand) >= self._end_of_turn_value(self._stacks, hand):
            return Accept()
        return Pass()

    def choose_defence(self, attack: Attack) -> Action:
        """Answer with the card that leaves the best position, which may be no card."""
        view = self._view
        best: Action = Pass()
        best_value = self._position_value(after_fight(view, attack, answer=0), view.hand)
        for card in view.fighters(attack.target):
            hand = swap_cards(view.hand, given=[card])
            value = self._position_value(after_fight(view, attack, card.level), hand)
            if value > best_value:
                best = Defend(card)
                best_value = value
        return best

    def _position_value(self, stacks: Stacks, hand: Sequence[Card]) -> float:
        board_value = self._evaluator.board_value(stacks, fight_levels(hand))
        return board_value + self._evaluator.hand_value(hand, self._view.tokens)

    def _hand_value_after(self, hand: Sequence[Card], meld: Meld) -> float:
        """Return the value of the cards and tokens that are left after paying for a meld."""
        tokens = tokens_left(self._view.tokens, meld)
        return self._evaluator.hand_value(swap_cards(hand, given=meld.cards), tokens)

    def _end_of_turn_value(self, stacks: Stacks, hand: Sequence[Card]) -> float:
        """Return the value of a position after a fight, once a rough Nest phase has followed."""
        without_meld = self._position_value(stacks, hand) + self._regroup_bonus
        meld = self._largest_meld
        if meld is None:
            return without_meld
        brood = self._view.brood(meld.cards, meld.tokens)
        placements = list(self._place_greedily(stacks, brood, hand, _MAX_PLACEMENTS_AFTER_A_FIGHT))
        if not placements:
            return without_meld
        with_meld = placements[-1].board_value + self._hand_value_after(hand, meld)
        return max(without_meld, with_meld)

    def _place_greedily(
        self, stacks: Stacks, brood: int, hand: Sequence[Card], max_steps: int
    ) -> Iterator[_Placement]:
        """Split a brood into at most `max_steps` even parts, and put each on its best square."""
        fighters = fight_levels(hand)
        allowed = hatching_sites(stacks.mine, stacks.theirs | self._view.yard.slab)
        # More ants are of use only on an empty square or at the front.
        useful = allowed & (~stacks.mine | beside(stacks.theirs))
        squares = squares_in(useful) or squares_in(allowed)[:1]
        steps_left = max_steps
        while brood and squares:
            ants = ceil(brood / steps_left)
            trials = []
            for square in squares:
                value = self._evaluator.board_value(stacks.add(square, ants), fighters)
                trials.append((value, square))
            value, square = max(trials)
            yield _Placement(square, ants, value)
            stacks = stacks.add(square, ants)
            brood -= ants
            steps_left -= 1
