"""A position as a row of small whole numbers, from one seat's view.

The row has three parts, so that a search recomputes only what its move changes: the table, the
board, and the hand. Changing any of them means training the network again. New numbers go at the
row's end, so that training can go on from the last network.
"""

from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

from anthill.board import EVERYWHERE, Mask, beside, squares_in
from anthill.bots.evaluation import HORIZON
from anthill.bots.lookahead import DEPTH, Levels, Stacks, contacts, overruns
from anthill.cards import Card
from anthill.events import Tokens
from anthill.insight import rains_at_next_meld
from anthill.phases.event import RAIN_PENALTY
from anthill.phases.scout import larder_cards
from anthill.state import Phase
from anthill.view import View

_PHASES = (Phase.WORKER, Phase.EVENT, Phase.FIGHT, Phase.NEST)
_ALL_CARDS = (1 << 40) - 1
_NO_OVERRUNS = [0] * (DEPTH + 1)

Cards = int  # a set of cards: bit n is card n


def cards_of(cards: Iterable[Card]) -> Cards:
    return sum([1 << card for card in cards])


def _kinds(cards: Cards) -> tuple[Levels, Levels, Levels, Levels]:
    return cards & 1023, cards >> 10 & 1023, cards >> 20 & 1023, cards >> 30


@cache
def _flags(levels: Levels) -> bytes:
    return bytes([levels >> bit & 1 for bit in range(10)])


@cache
def _summary(levels: Levels) -> bytes:
    """The best level, the second best, how many there are, and their sum."""
    held = [0, 0, *(bit + 1 for bit in range(10) if levels >> bit & 1)]
    return bytes([held[-1], held[-2], len(held) - 2, sum(held)])


class BoardPart(NamedTuple):
    """A board's part of a row, and what the hand's part needs to know of it."""

    row: bytes
    facing: bytes  # which stack faces which
    overruns: list[Levels]  # ours, as `lookahead.overruns` lists them
    sites: int  # empty squares in reach
    playable: Levels  # at our front
    clearing: Levels  # with which we could clear a square
    safely: Levels  # with which we could clear one and survive any answer
    prizes: Levels  # with which we could clear a Covered spot
    promise: float  # a quick guess at the board's worth in squares, for training


class _Ground(NamedTuple):
    """What depends on who holds which squares, and not on their ants."""

    row: bytes
    sites: int
    exposed: Mask  # ours, beside which a rival could hatch
    contacts: list[tuple[int, int]]
    promise: float


class Describer:
    """Describes positions that may follow from one view, as they stand at the end of a phase."""

    def __init__(self, view: View, phase: Phase) -> None:
        self.view, colonies = view, view.colonies
        rivals = sorted(view.rivals(), key=lambda seat: -colonies[seat].held.bit_count())
        self.chief = rivals[0]  # the rival with the most squares
        self.others = sum(colonies[seat].held for seat in rivals[1:])
        self.stacks = Stacks.of(view)
        self._discard = cards_of(view.discard)
        self._unseen = _ALL_CARDS ^ self._discard ^ cards_of(view.hand)
        self._food = [(1 << square, min(6, food)) for square, food in enumerate(view.food) if food]
        self._my_ants, self._chiefs_ants = view.population(view.seat), view.population(self.chief)
        self._ground: dict[tuple[Mask, Mask], _Ground] = {}
        self._rain = RAIN_PENALTY * self._rains_on(view.seat, phase)
        self._early = self._melds_left(view.seat, phase) / HORIZON
        self._table = self._describe_table(phase, len(rivals))
        options = view.options
        self._house_rules = bytes([options.overrun, options.regroup, options.larder])
        self._may_regroup = options.regroup and phase is Phase.NEST

    # ---- The table

    def _turns_until(self, seat: int) -> int:
        return (seat - self.view.turn) % len(self.view.colonies)

    def _rains_on(self, seat: int, phase: Phase) -> bool:
        """Whether the rain will still fall at a seat's next meld."""
        return rains_at_next_meld(self.view, seat, phase is Phase.NEST)

    def _melds_left(self, seat: int, phase: Phase) -> int:
        view, players = self.view, len(self.view.colonies)
        if view.options.rounds is None:
            return HORIZON
        place, now = (seat - view.first) % players, (view.turn - view.first) % players
        this_round = place > now or (place == now and phase is not Phase.NEST)
        return min(HORIZON, view.options.rounds - view.round + this_round)

    def _describe_table(self, phase: Phase, rivals: int) -> bytes:
        view, options, chief = self.view, self.view.options, self.view.colonies[self.chief]
        left, theirs = self._melds_left(view.seat, phase), self._melds_left(self.chief, phase)
        my_turn, tokens = view.turn == view.seat, [min(10, count) for count in chief.tokens]
        return bytes(
            [
                *(my_turn and phase is each for each in _PHASES),
                *(not my_turn and phase is each for each in _PHASES),
                self._turns_until(view.seat),
                *(left, min(left, 10), min(left, 4), left == 0, theirs == 0, theirs - left + 1),
                *(options.rounds is None, options.mercy, options.grace),
                *(options.march, options.long_fights, rivals > 1, rivals > 2),
                *(self._rain > 0, self._rains_on(self.chief, phase)),
                *(view.deck, min(view.deck, 6), min(chief.hand_size, 12), *tokens, min(tokens)),
            ]
        ) + b"".join([_summary(levels) for levels in _kinds(self._unseen)])

    # ---- The board

    def board_part(self, stacks: Stacks, gained: int = 0, killed: int = 0) -> BoardPart:
        """`gained` and `killed` are the changes in our ants and in the rivals'."""
        mine, theirs, ants = stacks
        if (ground := self._ground.get((mine, theirs))) is None:
            ground = self._ground[mine, theirs] = self._describe_ground(mine, theirs)
        row, sites, exposed, touching, promise = ground
        covered = self.view.yard.covered
        clearing = safely = prizes = falling = safe_for_them = our_prizes = 0
        ours: dict[int, int] = {}
        others: dict[int, int] = {}
        weak = open_to_us = 0
        for square, other in touching:
            # A stack of A clears one of B with the Fight cards from B to A.
            a, b = ants[square], ants[other]
            ours[square], others[other] = a, b = (a if a < 11 else 11), (b if b < 11 else 11)
            if a >= b:
                clearing |= (levels := (1 << a) - (1 << b - 1) & 1023)
                safely |= levels if a > b else 0
                prizes |= levels if covered >> other & 1 else 0
                open_to_us |= 1 << other if levels else 0
            if b >= a:
                falling |= (levels := (1 << b) - (1 << a - 1) & 1023)
                safe_for_them |= levels if b > a else 0
                our_prizes |= levels if covered >> square & 1 else 0
                weak |= 1 << square if levels else 0
        spearhead = max(ours.values(), default=0)
        unseen, discard = self._unseen >> 30, self._discard >> 30  # their Fight cards
        my_ants, their_ants = self._my_ants + gained, max(0, self._chiefs_ants - killed)
        front = bytes(
            [
                *_sizes(list(ours.values())),
                *_sizes(list(others.values())),
                *(weak.bit_count(), open_to_us.bit_count()),
                *((levels & unseen).bit_count() for levels in (falling, safe_for_them, our_prizes)),
                *((levels & unseen).bit_count() for levels in (clearing, safely, prizes)),
                *((levels & discard).bit_count() for levels in (falling, our_prizes, clearing)),
                sum([min(ants[square], 8) for square in squares_in(exposed)]),
                *(min(my_ants, 250), min(their_ants, 250), min(my_ants, 20), min(their_ants, 20)),
            ]
        )
        row = b"".join((row, front, _flags(clearing), _flags(falling)))
        promise += 0.13 * (clearing.bit_count() - falling.bit_count())
        promise += 0.04 * sum(ours.values()) - 0.09 * sum(others.values())
        playable = (1 << spearhead) - 1 & 1023
        facing = _facing(touching, ours, others)
        our_lines = their_lines = _NO_OVERRUNS
        if self.view.options.overrun:
            our_lines = overruns(touching, ants, theirs, covered)
            their_lines = overruns([(b, a) for a, b in touching], ants, mine, covered)
            promise += 0.1 * sum(map(int.bit_count, our_lines))
            promise -= 0.2 * sum(map(int.bit_count, their_lines))
        facing += _lines(tuple(our_lines), unseen, discard)
        facing += _lines(tuple(their_lines), unseen, discard)
        return BoardPart(row, facing, our_lines, sites, playable, clearing, safely, prizes, promise)

    def _describe_ground(self, mine: Mask, theirs: Mask) -> _Ground:
        yard, chief = self.view.yard, theirs & ~self.others
        empty = free = EVERYWHERE & ~(yard.slab | mine | theirs)
        sites, their_sites = beside(mine) & empty, beside(theirs) & empty
        # Both sides flood the empty squares, a step at a time. Ties go to neither.
        nearer = theirs_nearer = gap = steps = 0
        ring, their_ring = sites, their_sites
        while ring or their_ring:
            steps += 1
            if not gap and beside(ring) & their_ring | ring & their_ring:
                gap = steps
            nearer |= ring & ~their_ring
            theirs_nearer |= their_ring & ~ring
            free &= ~(ring | their_ring)
            ring, their_ring = beside(ring) & free, beside(their_ring) & free
        touching, exposed = mine & beside(theirs), mine & beside(their_sites)
        lead = mine.bit_count() - chief.bit_count()
        ours, our_promise = self._side(mine, empty, nearer, their_sites)
        chiefs, chiefs_promise = self._side(chief, empty, theirs_nearer, sites)
        row = bytes(
            [
                *ours,
                *chiefs,
                *(max(0, min(16, lead + 8)), max(0, min(6, lead + 3)), max(0, abs(lead) - 12)),
                *(gap, (sites & their_sites).bit_count(), empty.bit_count()),
                *(exposed.bit_count(), (exposed & yard.covered).bit_count()),
                (theirs & beside(sites)).bit_count(),
                (theirs & beside(sites) & yard.covered).bit_count(),
                (touching & yard.covered).bit_count(),
                (theirs & beside(mine) & yard.covered).bit_count(),
                (chief & beside(mine)).bit_count(),
                (theirs & self.others).bit_count(),
                (theirs & self.others & yard.covered).bit_count(),
            ]
        )
        promise = our_promise - chiefs_promise / len(self.view.rivals())
        return _Ground(row, sites.bit_count(), exposed, contacts(mine, theirs), promise)

    def _side(
        self, held: Mask, empty: Mask, nearer: Mask, rivals_sites: Mask
    ) -> tuple[list[int], float]:
        yard = self.view.yard
        covered, dry, sweet = yard.covered, yard.dry, yard.sweet
        first = beside(held) & empty
        second = beside(first) & empty & ~first
        third = beside(second) & empty & ~(first | second)
        fourth = beside(third) & empty & ~(second | third)
        # What the other side cannot reach by any walk is ours to fill at leisure.
        reached = ring = rivals_sites
        while ring := beside(ring) & empty & ~reached:
            reached |= ring
        walled_in = nearer & ~reached
        masks = (
            *(held, held & covered, held & dry, held & sweet),
            *(first, first & covered, first & dry, first & sweet, first & ~walled_in),
            *(second, second & covered, second & (dry | sweet), third, third & covered),
            *(fourth & covered, nearer, nearer & covered, nearer & (dry | sweet), walled_in),
        )
        food = [min(30, sum([n for bit, n in self._food if bit & near])) for near in (held, first)]
        counts = [*map(int.bit_count, masks), *food, min(first.bit_count(), 4)]
        # Income is worth the most early on, and a Covered spot less with each step to it.
        rings = (held, first, second, third, fourth)
        near = [(ring & covered).bit_count() for ring in rings]
        income = 9 * near[0] + 5 * near[1] + 3 * near[2] + 2 * near[3] + near[4]
        income += 2 * (held & (dry | sweet)).bit_count() + (first & (dry | sweet)).bit_count()
        room = 0.25 * nearer.bit_count() + 0.15 * first.bit_count() + 0.05 * second.bit_count()
        return counts, held.bit_count() + self._early * income + (self._early > 0) * room

    # ---- The hand, and the whole row

    def row(self, board: BoardPart, hand: Cards, tokens: Tokens, melded: bool) -> bytes:
        forage, dig, breed, fight = _kinds(hand)
        kinds = _summary(forage), _summary(dig), _summary(breed)
        food, digging, breeding = tokens
        best, second = (
            (kinds[0][n] + food, max(0, kinds[1][n] - self._rain) + digging, kinds[2][n] + breeding)
            for n in (0, 1)
        )
        lacking = (not forage) + (not dig) + (not breed)
        brood = 0 if lacking else min(14, *best)
        spare_brood = min(14, *second) if kinds[0][1] and kinds[1][1] and kinds[2][1] else 0
        with_a_draw = min(
            14, max(best[0], 5 + food), max(best[1], 5 + digging), max(best[2], 5 + breeding)
        )
        rest = (
            *(forage > 0, dig > 0, breed > 0, lacking == 0, lacking == 1),
            *(brood, min(brood, board.sites), spare_brood, with_a_draw),
            *(min(total, 12) for total in best),
            *(min(food, 12), min(digging, 12), min(breeding, 12)),
            *(min(food, 3), min(digging, 3), min(breeding, 3)),
            *((fight & board.playable).bit_length(), (fight & board.playable).bit_count()),
            *(fight & board.clearing > 0, (fight & board.clearing).bit_count()),
            *(fight & board.safely > 0, fight & board.prizes > 0),
        )
        regroups, mine = self._may_regroup and not melded, self.view.turn == self.view.seat
        house_rules = (
            *(regroups and mine, regroups and not mine),
            min(4, larder_cards(food)) * self.view.options.larder,
            *[fight & levels > 0 for levels in board.overruns],
        )
        return b"".join(
            (
                *(self._table, board.row, *kinds, _summary(fight), _flags(fight), bytes(rest)),
                *(board.facing, self._house_rules, bytes(house_rules)),
            )
        )


def _facing(pairs: list[tuple[int, int]], ours: dict[int, int], others: dict[int, int]) -> bytes:
    """What each side's largest stack at the front is up against, and how the stacks pair off."""
    sizes = [(ours[square], others[other]) for square, other in pairs] or [(0, 0)]
    margins = [a - b for a, b in sizes]
    (spearhead, most), (their_spearhead, our_most) = max(sizes), max([(b, a) for a, b in sizes])
    return bytes(
        [
            *(most, min([b for a, b in sizes if a == spearhead])),
            *(our_most, min([a for a, b in sizes if b == their_spearhead])),
            *(max(0, *margins), -min(0, *margins)),
            *(len([m for m in margins if m > 0]), len([m for m in margins if m < 0])),
            *(len([m for m in margins if m > 3]), len([m for m in margins if m < -3])),
        ]
    )


@lru_cache(maxsize=1024)
def _lines(lines: tuple[Levels, ...], unseen: Levels, discard: Levels) -> bytes:
    """One side's overruns: how many cards would serve for each, and whether any would."""
    return bytes(
        number
        for levels in lines
        for number in ((levels & unseen).bit_count(), (levels & discard).bit_count(), levels > 0)
    )


def _sizes(sizes: list[int]) -> tuple[int, ...]:
    """One side's stacks at the front."""
    ones, twos = sizes.count(1), sizes.count(2)
    large = sum([size > 6 for size in sizes])
    return len(sizes), ones, twos, large, min(255, sum(sizes)), max(sizes, default=0)


def describe(view: View, phase: Phase) -> bytes:
    """The position as it stands."""
    describer = Describer(view, phase)
    board = describer.board_part(describer.stacks)
    return describer.row(board, cards_of(view.hand), view.tokens, view.melded)
