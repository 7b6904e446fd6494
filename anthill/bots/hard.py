"""A strong player: it tries its moves out to the end of its turn, and judges where they lead.

The search has a fixed shape and no clock, so a seeded game repeats on any machine.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from anthill.actions import Accept, Action, Ask, Attack, Defend, Discard, Meld, Offer, Pass
from anthill.board import beside, squares_in
from anthill.bots.base import Bot
from anthill.bots.evaluation import (
    HORIZON,
    REGROUPING,
    Evaluator,
    Weights,
    fight_levels,
    rounds_left,
)
from anthill.bots.judgement import best_meld, swapped, weakest
from anthill.bots.lookahead import Stacks, after_fight, likely_losses, melds_for
from anthill.bots.normal import advise, plan_march, ranked_attacks
from anthill.bots.weights import WEIGHTS
from anthill.cards import Card, Kind
from anthill.insight import entering
from anthill.phases.nest import MELD_KINDS, sites, tokens_left
from anthill.phases.worker import OFFERS_A_TURN
from anthill.view import View

_ATTACKS_TRIED = 8
_PLACINGS = 12  # a larger brood is placed several ants at a time
_PLACINGS_AFTER_A_FIGHT = 3


class HardBot(Bot):
    weights: Weights = WEIGHTS

    def choose(self, view: View) -> Action:
        if view.ask is Ask.WORK:
            return _offer(view) or _discard(view)
        # The weights were fitted on short games, so in a long war it plays as `normal` does.
        if view.ask is not Ask.DEFEND and rounds_left(view) > HORIZON and view.front():
            return advise(view)
        search = Search(view, self.weights)
        if view.ask is Ask.NEST:
            return search.nest()
        if view.ask is Ask.DEFEND and view.attack:
            return search.defend(view.attack)
        if view.ask is Ask.MOVE_IN and view.attack:
            staying = search.finish_turn(search.stacks, view.hand)
            moved = search.stacks.move_in(view.attack.source, entering(view))
            return Accept() if search.finish_turn(moved, view.hand) >= staying else Pass()
        if view.ask in (Ask.FIGHT, Ask.PRESS):
            return search.attack() or plan_march(view) or Pass()
        return advise(view)


def _offer(view: View) -> Offer | None:
    """Once a turn at most: cards that it can spare, for the kind that it most needs."""
    rival = max(view.rivals(), key=lambda seat: view.colonies[seat].hand_size)
    if view.offers_left < OFFERS_A_TURN or view.colonies[rival].hand_size < 2:
        return None
    lacking = [kind for kind in MELD_KINDS if not view.cards(kind)]
    spare = [card for kind in MELD_KINDS for card in view.cards(kind)[:-1]]
    if len(lacking) == 1:
        # Until the colonies meet, a Fight card is worth far less than a turn's growth.
        spare = view.cards(Kind.FIGHT)[: -1 if view.front() else None][::-1] + spare
        return Offer(rival, tuple(sorted(spare[:2])), lacking[0]) if spare else None
    if view.front() and spare:  # a Fight card that we buy cannot be played against us
        return Offer(rival, tuple(sorted(sorted(spare, key=lambda c: c.level)[:2])), Kind.FIGHT)
    return None


def _discard(view: View) -> Action:
    """While the rivals are far away, Fight cards go first."""
    mine = view.colonies[view.seat].held
    if not view.excess or beside(beside(beside(mine))) & view.occupied() & ~mine:
        return advise(view)
    idle = tuple(view.cards(Kind.FIGHT)[: view.excess])
    rest = view._replace(hand=tuple(swapped(view.hand, idle)))
    return Discard(tuple(sorted(idle + weakest(rest, rest.excess))))


class Search:
    def __init__(self, view: View, weights: Weights) -> None:
        self.view, self.evaluator = view, Evaluator(view, weights)
        self.stacks, self._meld = Stacks.of(view), best_meld(view)
        self._resting = REGROUPING if view.options.regroup and rounds_left(view) else 0

    def _worth(self, stacks: Stacks, hand: Sequence[Card]) -> float:
        worth = self.evaluator.board(*stacks, fight_levels(hand))
        return worth + self.evaluator.hand(hand, self.view.tokens)

    def _cards_left(self, hand: Sequence[Card], meld: Meld) -> float:
        tokens = tokens_left(self.view.tokens, meld)
        return self.evaluator.hand(swapped(hand, meld.cards), tokens)

    # ---- Nest

    def _grow(
        self, stacks: Stacks, brood: int, hand: Sequence[Card], placings: int
    ) -> Iterator[tuple[int, int, float]]:
        """Place a brood greedily: each square, its ants, and the board's worth after them."""
        (mine, theirs, ants), fighters, worth_of = stacks, fight_levels(hand), self.evaluator.board
        ants, allowed = list(ants), sites(mine, theirs | self.view.yard.slab)
        useful = squares_in(allowed & (~mine | beside(theirs))) or squares_in(allowed)[:1]
        while brood and useful:
            share, placings = -(-brood // placings), placings - 1
            trials = []
            for square in useful:
                ants[square] += share
                trials.append((worth_of(mine | 1 << square, theirs, ants, fighters), square))
                ants[square] -= share
            worth, square = max(trials)
            ants[square] += share
            mine, brood = mine | 1 << square, brood - share
            yield square, share, worth

    def nest(self) -> Action:
        view, hand = self.view, self.view.hand
        best: Action = Pass()
        most = self._worth(self.stacks, hand) + self._resting
        if self._meld is None:
            return best
        places: Counter[int] = Counter()
        largest = view.brood(self._meld.cards, view.tokens)
        for square, ants, worth in self._grow(self.stacks, largest, hand, _PLACINGS):
            places[square] += ants
            for meld in melds_for(view, tuple(sorted(places.items()))):
                if (total := worth + self._cards_left(hand, meld)) > most:
                    most, best = total, meld
        return best

    def finish_turn(self, stacks: Stacks, hand: Sequence[Card]) -> float:
        """A rough Nest phase, for judging the fight before it."""
        view, meld = self.view, self._meld
        worth = self._worth(stacks, hand) + self._resting
        if meld is None:
            return worth
        brood = view.brood(meld.cards, meld.tokens)
        grown = [after for *_, after in self._grow(stacks, brood, hand, _PLACINGS_AFTER_A_FIGHT)]
        return max(worth, grown[-1] + self._cards_left(hand, meld)) if grown else worth

    # ---- Fight

    def attack(self) -> Attack | None:
        view, best = self.view, None
        attacks = ranked_attacks(view)[:_ATTACKS_TRIED]
        most = self.finish_turn(self.stacks, view.hand) if attacks else 0
        for attack in attacks:
            hand, worth = swapped(view.hand, [attack.card]), 0.0
            for answer, chance in likely_losses(view, attack).items():
                worth += chance * self.finish_turn(after_fight(view, attack, answer), hand)
            if worth > most:
                most, best = worth, attack
        return best

    def defend(self, attack: Attack) -> Action:
        view = self.view

        def worth(card: Card | None) -> float:
            hand = [other for other in view.hand if other != card]
            return self._worth(after_fight(view, attack, card.level if card else 0), hand)

        card = max([None, *view.fighters(attack.target)], key=worth)
        return Defend(card) if card else Pass()
