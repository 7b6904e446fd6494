"""The search of the `expert` bot: which moves it tries, and how it scores them.

A *score* is the network's prediction of the deciding seat's final lead in squares, scaled down.
"We" and "our" refer to that seat. A `Mask` is a bitmask of squares, and a `CardMask` one of cards.

The amount of work depends on the position and never on a clock, so seeded games repeat.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import combinations
from math import fsum
from typing import NamedTuple

from anthill.actions import Accept, Action, Ask, Attack, Defend, Discard, March, Meld, Pass
from anthill.board import NEIGHBOURS, Mask, Square, beside, squares_in
from anthill.bots.evaluation import Evaluator, fight_levels
from anthill.bots.expert.features import CardMask, EncodedBoard, PositionEncoder, card_mask
from anthill.bots.expert.network import Network
from anthill.bots.judgement import best_meld, place_brood
from anthill.bots.lookahead import MAX_USEFUL_STACK, Stacks, after_fight, loss_chances, melds_for
from anthill.bots.normal import plan_march, ranked_attacks
from anthill.bots.weights import WEIGHTS
from anthill.cards import DECK, Card, Kind
from anthill.events import Tokens
from anthill.insight import may_attack_again, move_in_squares, squares_cleared_by
from anthill.phases.fight import casualties
from anthill.phases.nest import tokens_left
from anthill.view import View

# Boards that differ by an ant or two are close, and the best of many noisy scores is mostly noise.
# So `hard`'s smoother evaluation is added to the network's score, at this much for each square.
_HEURISTIC_WEIGHT = 0.045
_WIPE_OUT_SCORE = 100  # the bonus for leaving the other side with no ants

# With no round limit, evenly matched colonies could fight for ever. So after this round `expert`
# hunts the rival with the fewest ants, its *prey*. The bonus for hunting is multiplied by an
# *eagerness* that grows as the rounds pass.
_LONG_WAR_ROUND = 20
_HUNT_WEIGHT = 0.012  # the score for each unit of pressure that `_hunting_bonus` counts
_PREY_DESTROYED_SCORE = 3
_ROUNDS_PER_EAGERNESS = 10
_MAX_EAGERNESS = 20


class MoveOutcome(NamedTuple):
    """One position that a move may lead to."""

    board: EncodedBoard
    hand: CardMask
    tokens: Tokens
    bonus: float  # the amount to add to the network's score
    chance: float = 1.0  # the probability that the move leads to this position
    melded: bool = False


class MoveScorer:
    """Scores the possible moves of one decision.

    A move's score is the average over its outcomes of the network's score, plus a hand-written
    bonus for what the network judges poorly.
    """

    # The width of the search. It caps the attacks that are tried, and the placements at each step
    # of a brood after the first. The numbers of discards and of brood sizes also grow with it.
    breadth = 24

    def __init__(self, view: View, network: Network) -> None:
        self.view = view
        self.network = network
        self._encoder = PositionEncoder(view, view.phase)
        self.stacks = self._encoder.stacks
        self.hand = card_mask(view.hand)
        self._board = self._encoder.encode_board(self.stacks)
        self._evaluator = Evaluator(view, WEIGHTS)
        self._fighters = fight_levels(view.hand)
        self._hand_bonuses: dict[tuple[CardMask, Tokens], float] = {}
        self._prey: Mask = 0
        self._eagerness = 1.0
        if view.options.rounds is None and view.round > _LONG_WAR_ROUND:
            weakest_rival = min(view.rivals(), key=view.population)
            self._prey = view.colonies[weakest_rival].held
            self._eagerness = min(_MAX_EAGERNESS, view.round / _ROUNDS_PER_EAGERNESS)

    # ---- Scores

    def score_moves(self, moves: Sequence[Action]) -> list[float]:
        """Return each move's expected score."""
        outcomes_by_move = [self.outcomes_of(move) for move in moves]
        # The network is much faster on one large batch than on many small ones.
        all_outcomes = [outcome for outcomes in outcomes_by_move for outcome in outcomes]
        scores = iter(self.score_outcomes(all_outcomes))
        expected = []
        for outcomes in outcomes_by_move:
            weighted = [outcome.chance * next(scores) for outcome in outcomes]
            expected.append(fsum(weighted))  # `sum` rounds differently from one Python to the next
        return expected

    def score_outcomes(self, outcomes: Sequence[MoveOutcome]) -> list[float]:
        """Return each outcome's score, bonus included."""
        scores = self.network.scores(self.rows(outcomes))
        return [score + outcome.bonus for score, outcome in zip(scores, outcomes, strict=True)]

    def score_hands(self, hands: Sequence[CardMask]) -> list[float]:
        """Return the score of holding each of these hands, on the board as it stands."""
        return self.score_outcomes([self._outcome_with_hand(hand) for hand in hands])

    def rows(self, outcomes: Sequence[MoveOutcome]) -> list[bytes]:
        """Return the network's input for each outcome."""
        return [
            self._encoder.row(outcome.board, outcome.hand, outcome.tokens, outcome.melded)
            for outcome in outcomes
        ]

    # ---- Outcomes

    def outcomes_of(self, move: Action) -> list[MoveOutcome]:
        """Return the positions that a move may lead to. Only an attack has more than one."""
        view = self.view
        stacks = self.stacks
        match move:
            case Discard(cards):
                return [self._outcome_with_hand(self.hand_without(cards))]
            case Attack():
                return self._attack_outcomes(move)
            case Defend(card) if view.attack:
                return [self._fight_outcome(view.attack, card.level, self.hand_without([card]))]
            case Pass() if view.attack and view.ask is Ask.DEFEND:
                return [self._fight_outcome(view.attack, answer=0, hand=self.hand)]
            case Accept(payment) if view.offer:
                paid = () if payment is None else (payment,)
                hand = self.hand_without(paid) | card_mask(view.offer.cards)
                return [self._outcome_with_hand(hand)]
            case Accept() if view.attack:
                stacks = stacks.move_in(view.attack.source, move_in_squares(view))
                return [self.make_outcome(stacks, self.hand, view.tokens)]
            case March(card, steps):
                for source, target in steps:
                    stacks = stacks.step(source, target)
                return [self.make_outcome(stacks, self.hand_without([card]), view.tokens)]
            case Meld(cards, _, places):
                for square, ants in places:
                    stacks = stacks.add(square, ants)
                brood = sum(ants for _, ants in places)
                tokens = tokens_left(view.tokens, move)
                return [self.make_outcome(stacks, self.hand_without(cards), tokens, gained=brood)]
        return [self._outcome_with_hand(self.hand)]

    def hand_without(self, cards: Sequence[Card]) -> CardMask:
        """Return the seat's hand, less some cards that it holds."""
        return self.hand & ~card_mask(cards)

    def make_outcome(
        self, stacks: Stacks, hand: CardMask, tokens: Tokens, gained: int = 0, killed: int = 0
    ) -> MoveOutcome:
        """Return the outcome with this board, hand and tokens.

        `gained` is the change in our number of ants, and `killed` is how many enemy ants died.
        """
        board = self._encoder.encode_board(stacks, gained, killed)
        bonus = self._board_bonus(stacks, board) + self._hand_bonus(hand, tokens)
        return MoveOutcome(board, hand, tokens, bonus, melded=self.view.ask is Ask.NEST)

    def _outcome_with_hand(self, hand: CardMask) -> MoveOutcome:
        """Return the outcome in which only the hand has changed."""
        tokens = self.view.tokens
        bonus = self._present_board_bonus + self._hand_bonus(hand, tokens)
        return MoveOutcome(self._board, hand, tokens, bonus)

    def _attack_outcomes(self, attack: Attack) -> list[MoveOutcome]:
        hand = self.hand_without([attack.card])
        outcomes = []
        for answer, chance in loss_chances(self.view, attack).items():
            outcome = self._fight_outcome(attack, answer, hand)
            outcomes.append(outcome._replace(chance=chance))
        return outcomes

    def _fight_outcome(self, attack: Attack, answer: int, hand: CardMask) -> MoveOutcome:
        """Return an attack's outcome if the defender plays a card of level `answer` (0: none)."""
        view = self.view
        dead_defenders, dead_attackers = casualties(attack, answer, view.ants)
        for square in squares_cleared_by(view, attack)[1:]:
            dead_defenders += view.ants[square]
        if view.ask is Ask.DEFEND:
            lost = dead_defenders
            killed = dead_attackers
        else:
            lost = dead_attackers
            killed = dead_defenders
        stacks = after_fight(view, attack, answer)
        return self.make_outcome(stacks, hand, view.tokens, gained=-lost, killed=killed)

    # ---- Bonuses

    @cached_property
    def _present_board_bonus(self) -> float:
        return self._board_bonus(self.stacks, self._board)

    @cached_property
    def _is_last_move(self) -> bool:
        """Whether this is a meld that no rival can answer with an attack before the game ends."""
        view = self.view
        if view.round != view.options.rounds or view.ask is not Ask.NEST:
            return False
        return not any(may_attack_again(view, rival) for rival in view.rivals())

    def _board_bonus(self, stacks: Stacks, board: EncodedBoard) -> float:
        """Return the amount to add to the network's score for a board."""
        if not stacks.mine:
            return self._eagerness * -_WIPE_OUT_SCORE
        if not stacks.theirs:
            return self._eagerness * _WIPE_OUT_SCORE
        if self._is_last_move:
            return stacks.mine.bit_count()
        bonus = self._heuristic_bonus(stacks, board)
        if self._prey:
            bonus += self._eagerness * self._hunting_bonus(stacks)
        return bonus

    def _heuristic_bonus(self, stacks: Stacks, board: EncodedBoard) -> float:
        """Return `hard`'s evaluation of a board. Training overrides this, and uses `board`."""
        value = self._evaluator.board_value(stacks, self._fighters)
        return _HEURISTIC_WEIGHT * round(value, 4)  # Pythons differ in the last digits of a sum

    def _hand_bonus(self, hand: CardMask, tokens: Tokens) -> float:
        """Return `hard`'s evaluation of a hand."""
        if (hand, tokens) not in self._hand_bonuses:
            cards = [card for card in DECK if hand >> card & 1]
            value = self._evaluator.hand_value(cards, tokens)
            self._hand_bonuses[hand, tokens] = _HEURISTIC_WEIGHT * round(value, 4)
        return self._hand_bonuses[hand, tokens]

    def _hunting_bonus(self, stacks: Stacks) -> float:
        """Reward surrounding the prey, building up beside its largest stack, and killing it."""
        prey = self._prey & stacks.theirs
        if not prey:
            return _PREY_DESTROYED_SCORE
        prey_strength = sum([stacks.ants[square] + 2 for square in squares_in(prey)])
        stronghold = max(squares_in(prey), key=lambda square: stacks.ants[square])
        adjacent = beside(prey)
        pressure = _highest_playable_level(stacks, adjacent)
        pressure += _highest_playable_level(stacks, beside(1 << stronghold))
        pressure += (stacks.mine & (adjacent | beside(adjacent))).bit_count()
        pressure += 2 * (stacks.mine & adjacent).bit_count()
        return _HUNT_WEIGHT * (pressure - 2 * prey_strength)


def _highest_playable_level(stacks: Stacks, area: Mask) -> int:
    """Return the highest Fight level that one of our stacks in an area may play, or 0."""
    sizes = [stacks.ants[square] for square in squares_in(stacks.mine & area)]
    return min(10, max(sizes, default=0))


def best_move(scorer: MoveScorer) -> Action:
    """Return the candidate move with the highest score."""
    moves = candidate_moves(scorer)
    if len(moves) == 1:
        return moves[0]
    scores = scorer.score_moves(moves)
    return moves[scores.index(max(scores))]


def candidate_moves(scorer: MoveScorer) -> list[Action]:
    """Return the moves that are worth scoring. Trades are left to `trading.py`."""
    view = scorer.view
    match view.ask:
        case Ask.WORK:
            return list(_candidate_discards(scorer))
        case Ask.FIGHT | Ask.PRESS:
            moves: list[Action] = [Pass(), *_candidate_attacks(view)[: scorer.breadth]]
            march = plan_march(view)
            if march:
                moves.append(march)
            return moves
        case Ask.DEFEND if view.attack:
            defences = [Defend(card) for card in view.fighters(view.attack.target)]
            return [Pass(), *defences]
        case Ask.MOVE_IN:
            return [Accept(), Pass()]
        case Ask.NEST:
            return [Pass(), *_candidate_melds(scorer)]
        case Ask.CALL:
            return [Accept()]
    return [Pass()]


def rank_by_spareness(cards: Sequence[Card], scores_without: Sequence[float]) -> list[Card]:
    """Sort cards by the score of the hand without each, so that the least missed comes first."""
    ranked = sorted(zip(scores_without, cards, strict=True), reverse=True)
    return [card for _, card in ranked]


def _candidate_attacks(view: View) -> list[Attack]:
    """Return the legal attacks, best first, without those that waste a high card."""
    attacks = ranked_attacks(view)
    return [attack for attack in attacks if not _is_wasteful(view, attack, attacks)]


def _is_wasteful(view: View, attack: Attack, all_attacks: Sequence[Attack]) -> bool:
    """Return whether a lower card would clear as much here, while another target needs this card.

    If no other target needs it, the network chooses: a low card is often the better one to keep,
    since any small stack can play it.
    """
    cleared = squares_cleared_by(view, attack)
    if not cleared:
        return False
    for lower_card in view.cards(Kind.FIGHT):
        if lower_card >= attack.card or not _clears_the_same(view, attack, lower_card):
            continue
        for other in all_attacks:
            is_elsewhere = other.card == attack.card and other.target not in cleared
            if is_elsewhere and not _clears_the_same(view, other, lower_card):
                return True
    return False


def _clears_the_same(view: View, attack: Attack, other_card: Card) -> bool:
    return squares_cleared_by(view, attack) == squares_cleared_by(
        view, replace(attack, card=other_card)
    )


def _candidate_discards(scorer: MoveScorer) -> Iterator[Discard]:
    """Yield every way to discard from among the few cards that would each be missed least."""
    hand = scorer.view.hand
    excess = scorer.view.excess
    if not excess:
        yield Discard()
        return
    scores = scorer.score_hands([scorer.hand_without([card]) for card in hand])
    spare = rank_by_spareness(hand, scores)
    # To limit the combinations, only the last three discards are open to choice. Any others are
    # simply the least missed cards, which come first in `spare`.
    certain = spare[: max(0, excess - 3)]
    doubtful = spare[len(certain) : excess + 2 + scorer.breadth // 12]
    for chosen in combinations(doubtful, excess - len(certain)):
        yield Discard(tuple(sorted([*certain, *chosen])))


class _Placement(NamedTuple):
    """One step in placing a brood."""

    square: Square
    ants: int


def _candidate_melds(scorer: MoveScorer) -> Iterator[Meld]:
    """Yield melds for the largest brood, for slightly smaller ones, and for `normal`'s places."""
    view = scorer.view
    largest = best_meld(view)
    if largest is None:
        return
    brood = view.brood(largest.cards, largest.tokens)
    if brood == 0:
        return
    places: Counter[Square] = Counter()
    for square, ants in _place_greedily(scorer, largest, brood):
        places[square] += ants
        unplaced = brood - places.total()
        if unplaced <= scorer.breadth // 3:
            yield from melds_for(view, tuple(sorted(places.items())))
    yield from melds_for(view, place_brood(view, brood))


def _place_greedily(scorer: MoveScorer, meld: Meld, brood: int) -> Iterator[_Placement]:
    """Place a brood in steps, each time choosing the placement that gains the most for each ant."""
    stacks = scorer.stacks
    hand = scorer.hand_without(meld.cards)
    tokens = tokens_left(scorer.view.tokens, meld)
    (score,) = scorer.score_outcomes([scorer.make_outcome(stacks, hand, tokens)])
    placed = 0
    options = _placements_on(scorer.view, stacks, _useful_sites(scorer.view, stacks), brood)
    while placed < brood:
        outcomes = [
            scorer.make_outcome(stacks.add(square, ants), hand, tokens, gained=placed + ants)
            for square, ants in options
        ]
        scores = dict(zip(options, scorer.score_outcomes(outcomes), strict=True))
        gains = {option: (scores[option] - score) / option.ants for option in options}
        ranked = sorted(options, key=lambda option: gains[option], reverse=True)
        chosen = ranked[0]
        yield chosen
        score = scores[chosen]
        stacks = stacks.add(chosen.square, chosen.ants)
        placed += chosen.ants
        # The next step tries only the squares that did best in this one: `best_sites` is in order
        # of gain, so the slice drops the worst.
        best_sites = list(dict.fromkeys(option.square for option in ranked))
        options = _placements_on(scorer.view, stacks, best_sites, brood - placed)[: scorer.breadth]


def _useful_sites(view: View, stacks: Stacks) -> list[Square]:
    """Return the sites that are empty or within two steps of a rival, or else any one site."""
    sites = view.sites()
    near_rivals = beside(stacks.theirs | beside(stacks.theirs))
    useful = [site for site in sites if not view.ants[site] or near_rivals >> site & 1]
    return useful or sites[:1]


def _placements_on(
    view: View, stacks: Stacks, sites: Sequence[Square], unplaced: int
) -> list[_Placement]:
    """Return the placements that are worth trying next, site by site."""
    smallest = max(1, unplaced // 8)  # a huge brood goes several ants at a time
    placements = []
    for site in sites:
        counts = {smallest}
        for size in _useful_stack_sizes(view, stacks, site, unplaced):
            counts.add(size - stacks.ants[site])
        for count in sorted(counts):
            if smallest <= count <= unplaced:
                placements.append(_Placement(site, count))
    return placements


def _useful_stack_sizes(view: View, stacks: Stacks, site: Square, unplaced: int) -> list[int]:
    """Return the sizes that a stack on a site is worth building up to, if it touches an enemy."""
    enemies = [stacks.ants[other] for other in NEIGHBOURS[site] if stacks.theirs >> other & 1]
    if not enemies:
        return []
    clearing_levels = [level for level in fight_levels(view.hand) if level >= min(enemies)]
    if not view.options.overrun:
        clearing_levels = clearing_levels[:1]  # a higher card would clear no more
    outnumbering = min(MAX_USEFUL_STACK, max(enemies) + 1)
    whole_brood = stacks.ants[site] + unplaced
    return [*clearing_levels, outnumbering, whole_brood]
