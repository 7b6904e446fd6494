"""Which moves `expert` tries. The amount of work is fixed by the position, and never by a clock."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import combinations
from math import fsum
from typing import NamedTuple

from anthill.actions import Accept, Action, Ask, Attack, Defend, Discard, March, Meld, Pass
from anthill.board import NEIGHBOURS, Square, beside, squares_in
from anthill.bots import evaluation
from anthill.bots.expert.features import BoardPart, Cards, Describer, cards_of
from anthill.bots.expert.network import Network
from anthill.bots.judgement import best_meld, spread
from anthill.bots.lookahead import Stacks, after_fight, likely_losses, melds_for
from anthill.bots.normal import plan_march, ranked_attacks
from anthill.bots.weights import WEIGHTS
from anthill.cards import DECK, Card, Kind
from anthill.events import Tokens
from anthill.insight import entering, line_of, may_attack_again
from anthill.phases.fight import casualties
from anthill.phases.nest import tokens_left
from anthill.view import View

# Boards that differ by an ant or two are close, and the best of many noisy scores is mostly noise.
# So `hard`'s smoother opinion is added, at this much score for a square.
_STEADYING = 0.045
_LONG_WAR_ROUND = 20
_HUNT = 0.012  # in score, for each of our ants beside the weakest rival
_ROUNDS_OF_PATIENCE, _MOST_EAGERNESS = 10, 20


class Prospect(NamedTuple):
    """One way that a move may turn out."""

    board: BoardPart
    hand: Cards
    tokens: Tokens
    chance: float = 1.0
    bonus: float = 0.0
    melded: bool = False


class Judge:
    """Scores the moves of one decision."""

    breadth = 24  # how many moves of a kind are scored

    def __init__(self, view: View, network: Network) -> None:
        self.view, self.network = view, network
        self.describer = Describer(view, view.phase)
        self.stacks, self.hand = self.describer.stacks, cards_of(view.hand)
        self.board = self.describer.board_part(self.stacks)
        self._evaluator = evaluation.Evaluator(view, WEIGHTS)
        self._fighters = evaluation.fight_levels(view.hand)
        self._hand_bonuses: dict[tuple[Cards, Tokens], float] = {}
        # Evenly matched colonies could fight for ever. So in a long war all go for the weakest,
        # and more eagerly as the rounds pass.
        self._prey, self._eagerness = 0, 1.0
        if view.options.rounds is None and view.round > _LONG_WAR_ROUND:
            self._prey = view.colonies[min(view.rivals(), key=view.population)].held
            self._eagerness = min(_MOST_EAGERNESS, view.round / _ROUNDS_OF_PATIENCE)

    def scores(self, moves: Sequence[Action]) -> list[float]:
        return self.expected([self.prospects(move) for move in moves])

    def expected(self, each: Sequence[Sequence[Prospect]]) -> list[float]:
        scores = iter(self.network.scores([row for move in each for row in self.rows(move)]))
        # Not `sum`, which rounds floats differently from one Python to the next.
        return [fsum([p.chance * (next(scores) + p.bonus) for p in move]) for move in each]

    def rows(self, prospects: Sequence[Prospect]) -> list[bytes]:
        return [self.describer.row(p.board, p.hand, p.tokens, p.melded) for p in prospects]

    def holding(self, hand: Cards) -> Prospect:
        bonus = self._bonus_as_it_stands + self._hand_bonus(hand, self.view.tokens)
        return Prospect(self.board, hand, self.view.tokens, 1.0, bonus)

    @cached_property
    def _bonus_as_it_stands(self) -> float:
        return self._bonus(self.stacks, self.board)

    def prospect(
        self, stacks: Stacks, hand: Cards, tokens: Tokens, gained: int, killed: int = 0
    ) -> Prospect:
        board = self.describer.board_part(stacks, gained, killed)
        bonus = self._bonus(stacks, board) + self._hand_bonus(hand, tokens)
        return Prospect(board, hand, tokens, 1.0, bonus, melded=self.view.ask is Ask.NEST)

    def _bonus(self, stacks: Stacks, board: BoardPart) -> float:
        """Added to the network's score: for a wipe-out, the last move, and a long war."""
        if not (stacks.mine and stacks.theirs):
            return self._eagerness * (100 if stacks.mine else -100)
        if self._is_last_move:
            return stacks.mine.bit_count()
        hunting = self._eagerness * self._hunting(stacks) if self._prey else 0
        return self._steadying(stacks, board) + hunting

    def _steadying(self, stacks: Stacks, board: BoardPart) -> float:
        # Rounded, because Pythons differ in the last digits of a sum.
        return _STEADYING * round(self._evaluator.board(*stacks, self._fighters), 4)

    def _hand_bonus(self, hand: Cards, tokens: Tokens) -> float:
        """Steadies the scores of hands, as `_steadying` does those of boards."""
        if (hand, tokens) not in self._hand_bonuses:
            worth = self._evaluator.hand([card for card in DECK if hand >> card & 1], tokens)
            self._hand_bonuses[hand, tokens] = _STEADYING * round(worth, 4)
        return self._hand_bonuses[hand, tokens]

    def _hunting(self, stacks: Stacks) -> float:
        """Surround the prey, build up beside its largest stack, and wear it down."""
        if not (prey := self._prey & stacks.theirs):
            return 3
        ants, near = stacks.ants, beside(prey)
        left = sum([ants[square] + 2 for square in squares_in(prey)])
        stronghold = max(squares_in(prey), key=ants.__getitem__)
        spearheads = [
            min(10, max([ants[square] for square in squares_in(stacks.mine & ring)], default=0))
            for ring in (near, beside(1 << stronghold))
        ]
        closing_in = (stacks.mine & (near | beside(near))).bit_count()
        closing_in += 2 * (stacks.mine & near).bit_count()
        return _HUNT * (sum(spearheads) + closing_in - 2 * left)

    @property
    def _is_last_move(self) -> bool:
        view = self.view
        if view.round != view.options.rounds or view.ask is not Ask.NEST:
            return False
        return not any(may_attack_again(view, rival) for rival in view.rivals())

    def prospects(self, move: Action) -> list[Prospect]:
        view, stacks, hand, tokens = self.view, self.stacks, self.hand, self.view.tokens
        match move:
            case Discard(cards):
                return [self.holding(hand ^ cards_of(cards))]
            case Attack():
                return [
                    self._fought(move, answer, hand ^ 1 << move.card)._replace(chance=chance)
                    for answer, chance in likely_losses(view, move).items()
                ]
            case Defend(card) if view.attack:
                return [self._fought(view.attack, card.level, hand ^ 1 << card)]
            case Pass() if view.attack and view.ask is Ask.DEFEND:
                return [self._fought(view.attack, 0, hand)]
            case Accept(card) if view.offer:
                paid = () if card is None else (card,)
                return [self.holding(hand ^ cards_of((*view.offer.cards, *paid)))]
            case Accept() if view.attack:
                stacks = stacks.move_in(view.attack.source, entering(view))
                return [self.prospect(stacks, hand, tokens, 0)]
            case March(card, steps):
                for source, target in steps:
                    stacks = stacks.step(source, target)
                return [self.prospect(stacks, hand ^ 1 << card, tokens, 0)]
            case Meld(_, _, places):
                for square, ants in places:
                    stacks = stacks.add(square, ants)
                return [self.prospect(stacks, *self.left_after(move), sum(n for _, n in places))]
        return [self.holding(hand)]

    def left_after(self, meld: Meld) -> tuple[Cards, Tokens]:
        return self.hand ^ cards_of(meld.cards), tokens_left(self.view.tokens, meld)

    def _fought(self, attack: Attack, answer: int, hand: Cards) -> Prospect:
        view = self.view
        defenders, attackers = casualties(attack, answer, view.ants)
        defenders += sum([view.ants[square] for square in line_of(view, attack)[1:]])
        lost, killed = (defenders, attackers) if view.ask is Ask.DEFEND else (attackers, defenders)
        return self.prospect(after_fight(view, attack, answer), hand, view.tokens, -lost, killed)


def best(judge: Judge) -> Action:
    moves = candidates(judge)
    if len(moves) == 1:
        return moves[0]
    scores = judge.scores(moves)
    return moves[scores.index(max(scores))]


def candidates(judge: Judge) -> list[Action]:
    """The moves that are worth scoring, trades aside."""
    view = judge.view
    match view.ask:
        case Ask.WORK:
            return list(_discards(judge))
        case Ask.FIGHT | Ask.PRESS:
            march = plan_march(view)
            return [Pass(), *_attacks(view)[: judge.breadth], *([march] if march else [])]
        case Ask.DEFEND if view.attack:
            return [Pass(), *map(Defend, view.fighters(view.attack.target))]
        case Ask.MOVE_IN:
            return [Accept(), Pass()]
        case Ask.NEST:
            return [Pass(), *_melds(judge)]
    return [Accept() if view.ask is Ask.CALL else Pass()]


def _attacks(view: View) -> list[Attack]:
    """Never a high card where a low one would do, if only the high one would do elsewhere.

    Otherwise the network chooses: a low card is often the better one to keep, since any small
    stack can play it.
    """
    attacks = ranked_attacks(view)

    def is_wasteful(high: Attack, low: Card) -> bool:
        line = line_of(view, high)
        if not line or line != line_of(view, replace(high, card=low)):
            return False
        others = (a for a in attacks if a.card == high.card and a.target not in line)
        return any(line_of(view, a) != line_of(view, replace(a, card=low)) for a in others)

    cards = view.cards(Kind.FIGHT)
    return [a for a in attacks if not any(is_wasteful(a, low) for low in cards if low < a.card)]


def _discards(judge: Judge) -> Iterator[Discard]:
    """Every choice among the few cards that would each be missed least."""
    view, excess = judge.view, judge.view.excess
    if not excess:
        yield Discard()
        return
    without = judge.expected([[judge.holding(judge.hand ^ 1 << card)] for card in view.hand])
    spare = [card for _, card in sorted(zip(without, view.hand, strict=True), reverse=True)]
    certain = max(0, excess - 3)
    for cards in combinations(spare[certain : excess + 2 + judge.breadth // 12], excess - certain):
        yield Discard(tuple(sorted([*spare[:certain], *cards])))


def _melds(judge: Judge) -> Iterator[Meld]:
    """The largest brood is placed step by step, and each step is also tried as a smaller brood."""
    view, largest = judge.view, best_meld(judge.view)
    if largest is None or not (brood := view.brood(largest.cards, largest.tokens)):
        return
    places: Counter[Square] = Counter()
    for square, ants in _placings(judge, largest, brood):
        places[square] += ants
        if brood - places.total() <= judge.breadth // 3:
            yield from melds_for(view, tuple(sorted(places.items())))
    yield from melds_for(view, spread(view, brood))


def _placings(judge: Judge, meld: Meld, brood: int) -> Iterator[tuple[Square, int]]:
    """Each step puts some ants on one square: whichever gains the most for each ant."""
    view, stacks, (hand, tokens) = judge.view, judge.stacks, judge.left_after(meld)
    sites, near_rivals = view.sites(), beside(stacks.theirs | beside(stacks.theirs))
    sites = [s for s in sites if not view.ants[s] or near_rivals >> s & 1] or sites[:1]
    (score,) = judge.expected([[judge.prospect(stacks, hand, tokens, 0)]])
    placed, steps = 0, [step for site in sites for step in _steps(judge, stacks, site, brood)]
    while placed < brood:
        prospects = [
            [judge.prospect(stacks.add(*step), hand, tokens, placed + step[1])] for step in steps
        ]
        scores = judge.expected(prospects)
        gains = [(after - score) / ants for after, (_, ants) in zip(scores, steps, strict=True)]
        ranked = sorted(range(len(steps)), key=gains.__getitem__, reverse=True)
        (square, ants), score = steps[ranked[0]], scores[ranked[0]]
        yield square, ants
        stacks, placed = stacks.add(square, ants), placed + ants
        hopeful = dict.fromkeys(steps[number][0] for number in ranked)
        steps = [step for site in hopeful for step in _steps(judge, stacks, site, brood - placed)]
        del steps[judge.breadth :]


def _steps(judge: Judge, stacks: Stacks, site: Square, left: int) -> list[tuple[Square, int]]:
    """One ant; and beside a rival, enough to play a Fight card, or to outgrow their stack."""
    ants, least = stacks.ants, max(1, left // 8)  # a huge brood goes several at a time
    sizes = {least}
    if enemies := [ants[other] for other in NEIGHBOURS[site] if stacks.theirs >> other & 1]:
        levels = [card.level for card in judge.view.cards(Kind.FIGHT) if card.level >= min(enemies)]
        levels = levels if judge.view.options.overrun else levels[:1]  # else one is as good as any
        wanted = (*levels, min(11, max(enemies) + 1), ants[site] + left)
        sizes |= {size - ants[site] for size in wanted}
    return [(site, size) for size in sorted(sizes) if least <= size <= left]
