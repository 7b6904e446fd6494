"""The network's input: a position as a row of small whole numbers, from one seat's view.

The row is built in parts, so that a search recomputes only what its move changes:

    the table    the turn, the rules and the unseen cards, which no move changes
    the ground   who holds which squares
    the front    the sizes of the stacks that touch an enemy
    the hand     the seat's cards and tokens

"We", "our" and "mine" refer to the view's seat, and "they" to its rivals. A *site* is an empty
square on which a side could hatch ants. A *contact* is a stack paired with an enemy stack next to
it. `Mask`, `Levels` and `CardMask` are bitmasks of squares, card levels and cards.

Each number is one byte, and most are capped where a larger value would mean no more. Changing any
of them, or their order, means training the network again. New numbers go at the end of the row, so
that training can continue from the last network.
"""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from anthill.actions import SeatNumber
from anthill.board import EVERYWHERE, Mask, Square, beside, squares_in
from anthill.bots.evaluation import HORIZON
from anthill.bots.lookahead import (
    MAX_OVERRUN_DEPTH,
    MAX_USEFUL_STACK,
    Contact,
    Levels,
    Stacks,
    find_contacts,
    levels_between,
    overrun_levels,
    reverse_contacts,
)
from anthill.cards import Card, Kind
from anthill.events import Tokens
from anthill.insight import plays_later_this_round, rains_at_next_meld
from anthill.phases.event import RAIN_PENALTY
from anthill.phases.scout import larder_cards
from anthill.state import Phase
from anthill.view import View

CardMask = int  # a set of cards, as a bit mask in which bit n is card n

_PHASES = (Phase.WORKER, Phase.EVENT, Phase.FIGHT, Phase.NEST)
_ALL_CARDS = (1 << 40) - 1
_ALL_LEVELS = (1 << 10) - 1
_NO_OVERRUNS = [0] * (MAX_OVERRUN_DEPTH + 1)
_MAX_BROOD = 14  # a meld that would hatch more ants is encoded as hatching this many


def card_mask(cards: Iterable[Card]) -> CardMask:
    """Return a set of different cards as a bit mask."""
    return sum([1 << card for card in cards])


def _levels_of(cards: CardMask, kind: Kind) -> Levels:
    """Return the levels of the cards of one kind. Each kind has ten consecutive bits of `cards`."""
    return (cards >> (10 * kind)) & _ALL_LEVELS


class _KindSummary(NamedTuple):
    """A summary of some cards of one kind. A level is 0 if there is no such card."""

    best_level: int
    second_level: int
    cards: int
    total_level: int


@cache
def _summarise(levels: Levels) -> _KindSummary:
    held = [level for level in range(1, 11) if levels >> (level - 1) & 1]
    *_, second, best = [0, 0, *held]
    return _KindSummary(
        best_level=best, second_level=second, cards=len(held), total_level=sum(held)
    )


@cache
def _level_flags(levels: Levels) -> bytes:
    """Return ten numbers: for each level, 1 if it is in the set and 0 if not."""
    return bytes([levels >> bit & 1 for bit in range(10)])


class _AttackOptions(NamedTuple):
    """What one side's stacks at the front could do, given the right Fight card."""

    clearing: Levels  # the levels that would clear some square
    safe: Levels  # those that would clear one, from a stack that survives any answer
    covered: Levels  # those that would clear a Covered spot
    targets: Mask  # the squares that some level would clear


class EncodedBoard(NamedTuple):
    """A board's numbers for a row, and the facts about it that the hand's numbers depend on."""

    main_part: bytes  # the numbers that go before the hand's in the row
    late_part: bytes  # the numbers that go after the hand's: opposing stacks' sizes, and overruns
    empty_sites: int  # how many empty squares we could hatch on
    playable: Levels  # the Fight levels that our largest stack at the front may play
    attacks: _AttackOptions  # the attacks open to our stacks
    overruns: list[Levels]  # the levels with which we could overrun, as `overrun_levels` lists them
    promise: float  # a quick guess at the board's value in squares, which only training uses


class _Ground(NamedTuple):
    """The part of a board's encoding that depends on who holds each square, not on stack sizes."""

    numbers: bytes
    empty_sites: int
    exposed: Mask  # our squares beside which a rival could hatch
    contacts: list[Contact]
    promise: float  # the ground's share of `EncodedBoard.promise`


class PositionEncoder:
    """Encodes the positions that may follow from one view, as they stand at the end of a phase.

    Where the row describes a single rival, it is the *chief* rival: the one with the most squares.
    """

    def __init__(self, view: View, phase: Phase) -> None:
        self.stacks = Stacks.from_view(view)
        self._view = view
        self._phase = phase
        self._rivals = view.rivals()
        self._chief = max(self._rivals, key=lambda seat: view.colonies[seat].held.bit_count())
        # The squares of every rival but the chief.
        self._lesser_rivals = self.stacks.theirs & ~view.colonies[self._chief].held
        self._our_population = view.population(view.seat)
        self._chief_population = view.population(self._chief)
        self._food = [(1 << square, min(6, food)) for square, food in enumerate(view.food) if food]

        discarded = card_mask(view.discard)
        self._unseen = _ALL_CARDS ^ discarded ^ card_mask(view.hand)
        self._unseen_fighters = _levels_of(self._unseen, Kind.FIGHT)
        self._discarded_fighters = _levels_of(discarded, Kind.FIGHT)

        self._rain_penalty = RAIN_PENALTY if self._rains_on(view.seat) else 0
        # This falls from 1 early in a game to 0 after our last meld.
        self._earliness = self._melds_left(view.seat) / HORIZON
        self._table = self._encode_table()
        self._ground_cache: dict[tuple[Mask, Mask], _Ground] = {}

    def row(self, board: EncodedBoard, hand: CardMask, tokens: Tokens, melded: bool) -> bytes:
        """Return the whole row for a board and a hand. `melded` is whether this turn had a meld."""
        parts = (
            self._table,
            board.main_part,
            self._encode_hand(board, hand, tokens),
            board.late_part,
            self._encode_house_rules(board, hand, tokens, melded),
        )
        return b"".join(parts)

    # ---- The table

    def _rains_on(self, seat: SeatNumber) -> bool:
        """Return whether the current Rain will still be falling at a seat's next meld."""
        return rains_at_next_meld(self._view, seat, nest_is_over=self._phase is Phase.NEST)

    def _melds_left(self, seat: SeatNumber) -> int:
        """Return how many Nest phases a seat still has to play, up to `HORIZON`."""
        view = self._view
        if view.options.rounds is None:
            return HORIZON
        melds = view.options.rounds - view.round
        is_about_to_meld = seat == view.turn and self._phase is not Phase.NEST
        if is_about_to_meld or plays_later_this_round(view, seat):
            melds += 1
        return min(HORIZON, melds)

    def _encode_table(self) -> bytes:
        view = self._view
        options = view.options

        # Whose turn it is, and which phase has just ended.
        is_our_turn = view.turn == view.seat
        numbers: list[int] = []
        numbers += [is_our_turn and self._phase is phase for phase in _PHASES]
        numbers += [not is_our_turn and self._phase is phase for phase in _PHASES]
        turns_until_ours = (view.seat - view.turn) % len(view.colonies)
        numbers.append(turns_until_ours)

        # How near the end is.
        our_melds = self._melds_left(view.seat)
        chief_melds = self._melds_left(self._chief)
        numbers += [our_melds, min(our_melds, 10), min(our_melds, 4)]
        numbers += [our_melds == 0, chief_melds == 0, chief_melds - our_melds + 1]

        # The rules, the number of rivals, and the Rain.
        numbers += [options.rounds is None, options.mercy, options.grace]
        numbers += [options.march, options.long_fights]
        numbers += [len(self._rivals) > 1, len(self._rivals) > 2]
        numbers += [self._rain_penalty > 0, self._rains_on(self._chief)]

        # The deck, the chief rival's cards and tokens, and the cards that we cannot see.
        chief = view.colonies[self._chief]
        chief_tokens = [min(10, count) for count in chief.tokens]
        numbers += [view.deck, min(view.deck, 6)]
        numbers += [min(chief.hand_size, 12), *chief_tokens, min(chief_tokens)]
        for kind in Kind:
            numbers += _summarise(_levels_of(self._unseen, kind))
        return bytes(numbers)

    # ---- The front

    def encode_board(self, stacks: Stacks, gained: int = 0, killed: int = 0) -> EncodedBoard:
        """Encode a board that may follow from the view.

        `gained` is the change in our number of ants since the view, which is negative for a loss.
        `killed` is how many enemy ants have died since the view.
        """
        key = (stacks.mine, stacks.theirs)
        if key not in self._ground_cache:
            self._ground_cache[key] = self._encode_ground(stacks.mine, stacks.theirs)
        ground = self._ground_cache[key]
        contacts = ground.contacts
        their_contacts = reverse_contacts(contacts)
        covered = self._view.yard.covered

        our_stacks = _front_stacks(contacts, stacks.ants)
        their_stacks = _front_stacks(their_contacts, stacks.ants)
        our_attacks = _attack_options(contacts, our_stacks, their_stacks, covered)
        their_attacks = _attack_options(their_contacts, their_stacks, our_stacks, covered)
        exposed_ants = sum([min(stacks.ants[square], 8) for square in squares_in(ground.exposed)])
        our_ants = self._our_population + gained
        their_ants = max(0, self._chief_population - killed)

        numbers = _summarise_stacks(list(our_stacks.values()))
        numbers += _summarise_stacks(list(their_stacks.values()))
        numbers += self._count_attacks(our_attacks, their_attacks)
        numbers.append(exposed_ants)
        numbers += [
            min(our_ants, 250),
            min(their_ants, 250),
            min(our_ants, 20),
            min(their_ants, 20),
        ]
        numbers += _level_flags(our_attacks.clearing)
        numbers += _level_flags(their_attacks.clearing)

        promise = ground.promise
        promise += 0.13 * (our_attacks.clearing.bit_count() - their_attacks.clearing.bit_count())
        promise += 0.04 * sum(our_stacks.values()) - 0.09 * sum(their_stacks.values())

        our_overruns = _NO_OVERRUNS
        their_overruns = _NO_OVERRUNS
        if self._view.options.overrun:
            our_overruns = overrun_levels(contacts, stacks.ants, stacks.theirs, covered)
            their_overruns = overrun_levels(their_contacts, stacks.ants, stacks.mine, covered)
            promise += 0.1 * sum([levels.bit_count() for levels in our_overruns])
            promise -= 0.2 * sum([levels.bit_count() for levels in their_overruns])

        late_part = _encode_match_ups(contacts, our_stacks, their_stacks)
        for overruns in (our_overruns, their_overruns):
            late_part += _encode_overruns(
                tuple(overruns), self._unseen_fighters, self._discarded_fighters
            )

        largest_stack = max(our_stacks.values(), default=0)
        return EncodedBoard(
            main_part=ground.numbers + bytes(numbers),
            late_part=late_part,
            empty_sites=ground.empty_sites,
            playable=levels_between(1, largest_stack) & _ALL_LEVELS,
            attacks=our_attacks,
            overruns=our_overruns,
            promise=promise,
        )

    def _count_attacks(self, ours: _AttackOptions, theirs: _AttackOptions) -> list[int]:
        """Count each side's targets, and the unseen and discarded cards that would clear them."""
        unseen = self._unseen_fighters
        discarded = self._discarded_fighters
        masks = (
            theirs.targets,
            ours.targets,
            theirs.clearing & unseen,
            theirs.safe & unseen,
            theirs.covered & unseen,
            ours.clearing & unseen,
            ours.safe & unseen,
            ours.covered & unseen,
            theirs.clearing & discarded,
            theirs.covered & discarded,
            ours.clearing & discarded,
        )
        return [mask.bit_count() for mask in masks]

    # ---- The ground

    def _encode_ground(self, mine: Mask, theirs: Mask) -> _Ground:
        covered = self._view.yard.covered
        chief = theirs & ~self._lesser_rivals
        empty = EVERYWHERE & ~(self._view.yard.slab | mine | theirs)
        our_sites = beside(mine) & empty
        their_sites = beside(theirs) & empty
        race = _race_for_squares(our_sites, their_sites, empty)

        numbers, our_promise = self._encode_territory(mine, empty, race.ours, their_sites)
        chief_numbers, chief_promise = self._encode_territory(chief, empty, race.theirs, our_sites)
        numbers += chief_numbers

        # Our lead in squares, on three scales. The offsets keep each number from being negative.
        margin = mine.bit_count() - chief.bit_count()
        numbers.append(max(0, min(16, margin + 8)))
        numbers.append(max(0, min(6, margin + 3)))
        numbers.append(max(0, abs(margin) - 12))

        # Where the two sides meet, or soon could.
        numbers.append(race.steps_to_meet)
        our_exposed = mine & beside(their_sites)
        their_exposed = theirs & beside(our_sites)
        masks = (
            our_sites & their_sites,
            empty,
            our_exposed,
            our_exposed & covered,
            their_exposed,
            their_exposed & covered,
            mine & beside(theirs) & covered,
            theirs & beside(mine) & covered,
            chief & beside(mine),
            theirs & self._lesser_rivals,
            theirs & self._lesser_rivals & covered,
        )
        numbers += [mask.bit_count() for mask in masks]
        return _Ground(
            numbers=bytes(numbers),
            empty_sites=our_sites.bit_count(),
            exposed=our_exposed,
            contacts=find_contacts(mine, theirs),
            promise=our_promise - chief_promise / len(self._rivals),
        )

    def _encode_territory(
        self, held: Mask, empty: Mask, nearer: Mask, enemy_sites: Mask
    ) -> tuple[list[int], float]:
        """Return the numbers for one side's squares and room to grow, and a guess at their value.

        `nearer` is the empty squares that this side would reach first.
        """
        yard = self._view.yard
        covered = yard.covered
        spots = yard.dry | yard.sweet
        # The empty squares that are one, two, three and four steps away.
        first = beside(held) & empty
        second = beside(first) & empty & ~first
        third = beside(second) & empty & ~(first | second)
        fourth = beside(third) & empty & ~(second | third)
        # What the enemy cannot reach by any walk can be filled at leisure.
        walled_in = nearer & ~_reachable(enemy_sites, empty)

        masks = [held, held & covered, held & yard.dry, held & yard.sweet]
        masks += [first, first & covered, first & yard.dry, first & yard.sweet, first & ~walled_in]
        masks += [second, second & covered, second & spots]
        masks += [third, third & covered, fourth & covered]
        masks += [nearer, nearer & covered, nearer & spots, walled_in]
        numbers = [mask.bit_count() for mask in masks]
        numbers += [self._food_on(held), self._food_on(first), min(first.bit_count(), 4)]

        # Income is worth the most early on, and a Covered spot less with each step to it.
        income = 2 * (held & spots).bit_count() + (first & spots).bit_count()
        for weight, ring in ((9, held), (5, first), (3, second), (2, third), (1, fourth)):
            income += weight * (ring & covered).bit_count()
        promise = held.bit_count() + self._earliness * income
        if self._earliness > 0:
            promise += (
                0.25 * nearer.bit_count() + 0.15 * first.bit_count() + 0.05 * second.bit_count()
            )
        return numbers, promise

    def _food_on(self, squares: Mask) -> int:
        return min(30, sum([food for square, food in self._food if square & squares]))

    # ---- The hand

    def _encode_hand(self, board: EncodedBoard, hand: CardMask, tokens: Tokens) -> bytes:
        forage = _summarise(_levels_of(hand, Kind.FORAGE))
        dig = _summarise(_levels_of(hand, Kind.DIG))
        breed = _summarise(_levels_of(hand, Kind.BREED))
        fighters = _levels_of(hand, Kind.FIGHT)
        numbers = [*forage, *dig, *breed, *_summarise(fighters), *_level_flags(fighters)]

        # Which kinds the hand has for a meld.
        has_kind = [forage.cards > 0, dig.cards > 0, breed.cards > 0]
        missing_kinds = has_kind.count(False)
        numbers += [*has_kind, missing_kinds == 0, missing_kinds == 1]

        # The brood of its best meld, of its second best, and after drawing cards of level 5.
        totals = self._meld_totals(forage.best_level, dig.best_level, breed.best_level, tokens)
        brood = 0 if missing_kinds else min(_MAX_BROOD, *totals)
        second_brood = 0
        if forage.cards > 1 and dig.cards > 1 and breed.cards > 1:
            second_totals = self._meld_totals(
                forage.second_level, dig.second_level, breed.second_level, tokens
            )
            second_brood = min(_MAX_BROOD, *second_totals)
        brood_after_drawing = _MAX_BROOD
        for total, count in zip(totals, tokens, strict=True):
            brood_after_drawing = min(brood_after_drawing, max(total, 5 + count))
        numbers += [brood, min(brood, board.empty_sites), second_brood, brood_after_drawing]
        numbers += [min(total, 12) for total in totals]
        numbers += [min(count, 12) for count in tokens]
        numbers += [min(count, 3) for count in tokens]

        # What its Fight cards could do on this board.
        playable = fighters & board.playable
        clearing = fighters & board.attacks.clearing
        numbers += [playable.bit_length(), playable.bit_count()]
        numbers += [clearing > 0, clearing.bit_count()]
        numbers += [(fighters & board.attacks.safe) > 0, (fighters & board.attacks.covered) > 0]
        return bytes(numbers)

    def _meld_totals(self, forage: int, dig: int, breed: int, tokens: Tokens) -> Tokens:
        """Return our next meld's three totals, with cards of these levels and every token."""
        dig_strength = max(0, dig - self._rain_penalty)
        return forage + tokens[0], dig_strength + tokens[1], breed + tokens[2]

    def _encode_house_rules(
        self, board: EncodedBoard, hand: CardMask, tokens: Tokens, melded: bool
    ) -> bytes:
        """Encode whether `overrun`, `regroup` and `larder` are on, and what each would yield."""
        options = self._view.options
        is_our_turn = self._view.turn == self._view.seat
        will_regroup = options.regroup and self._phase is Phase.NEST and not melded
        cards_to_buy = larder_cards(tokens[0]) if options.larder else 0
        fighters = _levels_of(hand, Kind.FIGHT)
        numbers: list[int] = [options.overrun, options.regroup, options.larder]
        numbers += [will_regroup and is_our_turn, will_regroup and not is_our_turn]
        numbers.append(min(4, cards_to_buy))
        numbers += [(fighters & levels) > 0 for levels in board.overruns]
        return bytes(numbers)


class _Race(NamedTuple):
    """The outcome of both sides spreading over the empty squares, one step at a time."""

    ours: Mask  # the squares that we reach first; a tie goes to neither side
    theirs: Mask
    steps_to_meet: int  # the step at which the two sides first touch, or 0 if they never do


def _race_for_squares(our_sites: Mask, their_sites: Mask, empty: Mask) -> _Race:
    ours = 0
    theirs = 0
    steps_to_meet = 0
    steps = 0
    our_ring = our_sites
    their_ring = their_sites
    while our_ring or their_ring:
        steps += 1
        if not steps_to_meet and (our_ring | beside(our_ring)) & their_ring:
            steps_to_meet = steps
        ours |= our_ring & ~their_ring
        theirs |= their_ring & ~our_ring
        empty &= ~(our_ring | their_ring)
        our_ring = beside(our_ring) & empty
        their_ring = beside(their_ring) & empty
    return _Race(ours, theirs, steps_to_meet)


def _reachable(origins: Mask, empty: Mask) -> Mask:
    """Return `origins`, and every square that a walk from them over empty squares reaches."""
    reached = origins
    ring = origins
    while ring:
        ring = beside(ring) & empty & ~reached
        reached |= ring
    return reached


def _front_stacks(contacts: Iterable[Contact], ants: Sequence[int]) -> dict[Square, int]:
    """Return the capped size of the first stack of each contact, by square."""
    return {square: min(ants[square], MAX_USEFUL_STACK) for square, _ in contacts}


def _attack_options(
    contacts: Iterable[Contact],
    attackers: dict[Square, int],
    defenders: dict[Square, int],
    covered_spots: Mask,
) -> _AttackOptions:
    clearing = 0
    safe = 0
    covered = 0
    targets = 0
    for source, target in contacts:
        attacking = attackers[source]
        defending = defenders[target]
        if attacking < defending:
            continue
        # A stack of A ants clears one of B with any Fight card from level B to level A.
        levels = levels_between(defending, attacking) & _ALL_LEVELS
        clearing |= levels
        if attacking > defending:
            safe |= levels
        if covered_spots >> target & 1:
            covered |= levels
        if levels:
            targets |= 1 << target
    return _AttackOptions(clearing, safe, covered, targets)


def _summarise_stacks(sizes: list[int]) -> list[int]:
    """Return the numbers for one side's stacks at the front."""
    large = len([size for size in sizes if size > 6])
    total = min(255, sum(sizes))
    return [len(sizes), sizes.count(1), sizes.count(2), large, total, max(sizes, default=0)]


def _encode_match_ups(
    contacts: Iterable[Contact], our_stacks: dict[Square, int], their_stacks: dict[Square, int]
) -> bytes:
    """Encode what each side's largest stack at the front faces, and who outnumbers whom."""
    pairs = [(our_stacks[ours], their_stacks[theirs]) for ours, theirs in contacts]
    if not pairs:
        pairs = [(0, 0)]
    our_largest = max(our_stacks.values(), default=0)
    their_largest = max(their_stacks.values(), default=0)
    facing_our_largest = [theirs for ours, theirs in pairs if ours == our_largest]
    facing_their_largest = [ours for ours, theirs in pairs if theirs == their_largest]
    our_margins = [ours - theirs for ours, theirs in pairs if ours > theirs]
    their_margins = [theirs - ours for ours, theirs in pairs if theirs > ours]
    numbers = [
        max(facing_our_largest),
        min(facing_our_largest),
        max(facing_their_largest),
        min(facing_their_largest),
        max(our_margins, default=0),
        max(their_margins, default=0),
        len(our_margins),
        len(their_margins),
        len([margin for margin in our_margins if margin > 3]),
        len([margin for margin in their_margins if margin > 3]),
    ]
    return bytes(numbers)


@lru_cache(maxsize=1024)
def _encode_overruns(overruns: tuple[Levels, ...], unseen: Levels, discarded: Levels) -> bytes:
    """Encode one side's overruns: how many unseen and discarded cards would serve for each."""
    numbers = []
    for levels in overruns:
        numbers += [(levels & unseen).bit_count(), (levels & discarded).bit_count(), levels > 0]
    return bytes(numbers)


def encode_position(view: View, phase: Phase) -> bytes:
    """Return the row for a view's own position, at the end of `phase`."""
    encoder = PositionEncoder(view, phase)
    board = encoder.encode_board(encoder.stacks)
    return encoder.row(board, card_mask(view.hand), view.tokens, view.melded)
