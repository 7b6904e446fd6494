"""A strong player: it tries its moves out to the end of its turn, and judges where they lead.

The search has a fixed shape and no clock, so a seeded game repeats on any machine.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from math import comb
from typing import NamedTuple

from anthill.actions import Accept, Action, Ask, Attack, Defend, Discard, Meld, Offer, Pass
from anthill.board import Mask, Square, beside, squares_in
from anthill.bots.base import Bot
from anthill.bots.evaluation import HORIZON, Judge, Weights, fight_levels, rounds_left
from anthill.bots.judgement import best_meld, weakest
from anthill.bots.normal import advise, plan_march, ranked_attacks
from anthill.bots.weights import WEIGHTS
from anthill.cards import DECK, Card, Kind
from anthill.phases.fight import casualties
from anthill.phases.nest import MELD_KINDS, sites, totals
from anthill.phases.worker import OFFERS_A_TURN
from anthill.view import View

_ATTACKS_TRIED = 8
_PLACINGS = 12  # a larger brood is placed several ants at a time
_PLACINGS_AFTER_A_FIGHT = 3


class Board(NamedTuple):
    mine: Mask
    theirs: Mask
    ants: list[int]

    def add(self, square: Square, ants: int, ours: bool = True) -> "Board":
        """Ants come to a square, or go from it."""
        after, bit = self.ants.copy(), 1 << square
        after[square] = max(0, after[square] + ants)
        held = bit if after[square] else 0
        mine, theirs = self.mine & ~bit, self.theirs & ~bit
        return Board(mine | held, theirs, after) if ours else Board(mine, theirs | held, after)


class HardBot(Bot):
    weights: Weights = WEIGHTS

    def choose(self, view: View) -> Action:
        if view.ask is Ask.WORK:
            return _offer(view) or _discard(view)
        # A long war is won by numbers, which the weights never learnt.
        if view.ask is not Ask.DEFEND and rounds_left(view) > HORIZON and view.front():
            return advise(view)
        search = Search(view, self.weights)
        if view.ask is Ask.NEST:
            return search.nest()
        if view.ask is Ask.DEFEND and view.attack:
            return search.defend(view.attack)
        if view.ask is Ask.MOVE_IN and view.attack:
            staying = search.finish_turn(search.board, view.hand)
            moved = search.board.add(view.attack.source, -1).add(view.attack.target, 1)
            return Accept() if search.finish_turn(moved, view.hand) >= staying else Pass()
        if view.ask is Ask.FIGHT or view.ask is Ask.PRESS:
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
    if view.front() and spare:  # one that the rival sells is one fewer to face
        return Offer(rival, tuple(sorted(sorted(spare, key=lambda c: c.level)[:2])), Kind.FIGHT)
    return None


def _discard(view: View) -> Action:
    """While the rivals are far away, Fight cards go first."""
    mine = view.colonies[view.seat].held
    if not view.excess or beside(beside(beside(mine))) & view.occupied() & ~mine:
        return advise(view)
    idle = tuple(view.cards(Kind.FIGHT)[: view.excess])
    rest = view._replace(hand=tuple(card for card in view.hand if card not in idle))
    return Discard(tuple(sorted(idle + weakest(rest, rest.excess))))


class Search:
    def __init__(self, view: View, weights: Weights) -> None:
        self.view, self.judge = view, Judge(view, weights)
        mine = view.colonies[view.seat].held
        self.board = Board(mine, view.occupied() ^ mine, list(view.ants))
        self._meld = best_meld(view)

    def _worth(self, board: Board, hand: Sequence[Card]) -> float:
        judge = self.judge
        return judge.board(*board, fight_levels(hand)) + judge.hand(hand, self.view.tokens)

    def _cards_left(self, hand: Sequence[Card], meld: Meld) -> float:
        tokens = [owned - spent for owned, spent in zip(self.view.tokens, meld.tokens, strict=True)]
        return self.judge.hand([card for card in hand if card not in meld.cards], tokens)

    # ---- Nest

    def _grow(
        self, board: Board, brood: int, hand: Sequence[Card], placings: int
    ) -> Iterator[tuple[int, int, float]]:
        """Place a brood greedily: each square, its ants, and the board's worth after them."""
        (mine, theirs, ants), fighters, worth_of = board, fight_levels(hand), self.judge.board
        ants, allowed = ants.copy(), sites(mine, theirs | self.view.yard.slab)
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
        most = self._worth(self.board, hand)
        if self._meld is None:
            return best
        places: Counter[int] = Counter()
        largest = view.brood(self._meld.cards, view.tokens)
        for square, ants, worth in self._grow(self.board, largest, hand, _PLACINGS):
            places[square] += ants
            for meld in self._melds(places.total()):
                if (total := worth + self._cards_left(hand, meld)) > most:
                    most, best = total, Meld(meld.cards, meld.tokens, tuple(sorted(places.items())))
        return best

    def _melds(self, brood: int) -> Iterator[Meld]:
        """Ways to hatch exactly so many: of each kind, the lowest card or the fewest tokens."""
        view, choices = self.view, []
        for kind in MELD_KINDS:
            counts = {c: totals((c, c, c), (0, 0, 0), view.rain)[kind] for c in view.cards(kind)}
            able = [(c, max(0, brood - n)) for c, n in counts.items()]
            able = [(card, tokens) for card, tokens in able if tokens <= view.tokens[kind]]
            cheapest = min(able, key=lambda choice: choice[1])
            choices.append(dict.fromkeys((able[0], cheapest)))
        for forage, dig, breed in product(*choices):
            meld = Meld((forage[0], dig[0], breed[0]), (forage[1], dig[1], breed[1]))
            if view.brood(meld.cards, meld.tokens) == brood:
                yield meld

    def finish_turn(self, board: Board, hand: Sequence[Card]) -> float:
        """A rough Nest phase, for judging the fight before it."""
        view, meld = self.view, self._meld
        worth = self._worth(board, hand)
        if meld is None:
            return worth
        brood = view.brood(meld.cards, meld.tokens)
        grown = [after for *_, after in self._grow(board, brood, hand, _PLACINGS_AFTER_A_FIGHT)]
        return max(worth, grown[-1] + self._cards_left(hand, meld)) if grown else worth

    # ---- Fight

    def attack(self) -> Attack | None:
        view, best = self.view, None
        attacks = ranked_attacks(view)[:_ATTACKS_TRIED]
        most = self.finish_turn(self.board, view.hand) if attacks else 0
        for attack in attacks:
            hand, worth = [card for card in view.hand if card != attack.card], 0.0
            for answer, chance in self._answers(attack).items():
                board = _exchange(self.board, attack, answer, ours=True)
                worth += chance * self.finish_turn(board, hand)
            if worth > most:
                most, best = worth, attack
        return best

    def _answers(self, attack: Attack) -> dict[int, float]:
        """The chance of losing so many attackers, if the defender plays the best card it may."""
        view, rival = self.view, self.view.owner(attack.target)
        assert rival is not None
        unseen = set(DECK).difference(view.hand, view.discard)
        held, others = view.colonies[rival].hand_size, len(unseen)
        chances, none_yet = {0: 0.0}, 1.0
        for level in range(min(10, view.ants[attack.target]), 0, -1):
            if Card.of(Kind.FIGHT, level) in unseen:
                others -= 1
                none = comb(others, held) / comb(len(unseen), held)
                stack = view.ants[attack.source]
                lost = stack if level >= stack else min(stack - 1, (level + 2) // 3 * 3 - 1)
                chances[lost] = chances.get(lost, 0) + none_yet - none
                none_yet = none
        chances[0] += none_yet
        return {lost: chance for lost, chance in chances.items() if chance > 0}

    def defend(self, attack: Attack) -> Action:
        view = self.view

        def worth(card: Card | None) -> float:
            hand = [other for other in view.hand if other != card]
            board = _exchange(self.board, attack, card.level if card else 0, ours=False)
            return self._worth(board, hand)

        card = max([None, *view.fighters(attack.target)], key=worth)
        return Defend(card) if card else Pass()


def _exchange(board: Board, attack: Attack, answer: int, ours: bool) -> Board:
    """The board after an attack, ours or theirs, and after any moving in."""
    source, target = attack.source, attack.target
    killed, lost = casualties(attack, answer, board.ants)
    board = board.add(target, -killed, not ours).add(source, -lost, ours)
    if board.ants[source] > 1 and not board.ants[target]:
        return board.add(source, -1, ours).add(target, 1, ours)
    return board
