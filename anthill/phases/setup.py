"""Set-up: colonies, terrain, the first player, and any opening hands."""

from collections.abc import Sequence

from anthill.board import (
    EVERYWHERE,
    Mask,
    Terrain,
    Yard,
    beside,
    is_connected,
    opposite,
    parse_square,
)
from anthill.state import State

STARTING_ANTS = 10
OPENING_HAND = 7  # the cards dealt to each seat under the `opening_hand` house rule
EVEN_YARD_CANDIDATES = 40  # `even_yard` rolls this many yards, and keeps the most even

# Each seat's starting square, by the number of players.
_STARTS = {2: "a1 h8", 3: "a1 a8 h8", 4: "a1 a8 h8 h1"}
_FAIR_STARTS = _STARTS | {3: "a1 d8 h4"}  # the same, under the `fair_start` house rule
_FACE_OFF_STARTS = "d3 e6"  # each is opposite the other, through the board's centre
# How many d6 are rolled for the number of squares of each terrain, in the order of rolling.
_TERRAIN_DICE = {Terrain.SWEET: 1, Terrain.SLAB: 2, Terrain.DRY: 1, Terrain.COVERED: 1}


def begin(state: State, first: int | None) -> None:
    """Set up a new game. `first` is the seat that begins, or None to draw lots."""
    players = len(state.colonies)
    is_face_off = state.options.face_off and players == 2
    if is_face_off:
        starts = _FACE_OFF_STARTS
    elif state.options.fair_start:
        starts = _FAIR_STARTS[players]
    else:
        starts = _STARTS[players]
    for seat, name in enumerate(starts.split()):
        state.add_ants(seat, parse_square(name), STARTING_ANTS)
    if is_face_off:
        state.yard = _roll_yard(state, mirrored=True)
    elif state.options.even_yard:
        state.yard = _roll_even_yard(state)
    else:
        state.yard = _roll_yard(state)
    if first is None:
        first = state.chance.below(players)
    state.first = first
    state.turn = first
    if state.options.opening_hand:
        for seat in range(players):
            state.draw(seat, OPENING_HAND)


def _roll_yard(state: State, mirrored: bool = False) -> Yard:
    """Roll for terrain on free squares. Slabs, which are impassable, never split the board.

    In a `mirrored` yard, each square that is rolled is paired with the one opposite to it.
    """
    masks = dict.fromkeys(Terrain, 0)
    taken = state.occupied()
    for terrain, dice in _TERRAIN_DICE.items():
        count = sum(state.chance.roll(6) for _ in range(dice))
        while masks[terrain].bit_count() < count:
            square = state.chance.square()
            laid = 1 << square
            if mirrored:
                laid |= 1 << opposite(square)
            if laid & taken:
                continue
            if terrain is Terrain.SLAB and not is_connected(EVERYWHERE ^ masks[terrain] ^ laid):
                continue
            masks[terrain] |= laid
            taken |= laid
    return Yard(
        sweet=masks[Terrain.SWEET],
        slab=masks[Terrain.SLAB],
        dry=masks[Terrain.DRY],
        covered=masks[Terrain.COVERED],
    )


def _roll_even_yard(state: State) -> Yard:
    """Roll several yards, and return the one whose best and worst starts differ least."""
    starts = [colony.held for colony in state.colonies]

    def unevenness(yard: Yard) -> int:
        values = start_values(starts, yard)
        return max(values) - min(values)

    yards = [_roll_yard(state) for _ in range(EVEN_YARD_CANDIDATES)]
    return min(yards, key=unevenness)


def start_values(starts: Sequence[Mask], yard: Yard) -> list[int]:
    """Return what each start is worth: the squares nearest to it, with extra for income squares.

    Each of `starts` is a bitmask that holds one seat's starting square.
    """
    values = []
    for territory in _territories(starts, yard):
        value = territory.bit_count()
        value += 8 * (territory & yard.covered).bit_count()
        value += 3 * (territory & yard.dry).bit_count()
        value += (territory & yard.sweet).bit_count()
        values.append(value)
    return values


def _territories(starts: Sequence[Mask], yard: Yard) -> list[Mask]:
    """Return, for each start, the squares that are a shorter walk from it than from any other."""
    territories = list(starts)
    frontiers = list(starts)
    unreached = EVERYWHERE ^ yard.slab ^ sum(starts)
    while any(frontiers):
        frontiers = [beside(frontier) & unreached for frontier in frontiers]
        reached = 0
        tied = 0
        for frontier in frontiers:
            tied |= reached & frontier
            reached |= frontier
        for seat, frontier in enumerate(frontiers):
            territories[seat] |= frontier & ~tied
        unreached ^= reached
    return territories
