"""Set-up: colonies, terrain, the first player, and any opening hands."""

from collections.abc import Sequence
from functools import partial

from anthill.board import EVERYWHERE, Mask, Terrain, Yard, beside, connected, parse_square
from anthill.state import State

STARTING_ANTS, OPENING_HAND = 10, 7
_STARTS = {2: "a1 h8", 3: "a1 a8 h8", 4: "a1 a8 h8 h1"}
_FAIR_STARTS = _STARTS | {3: "a1 d8 h4"}
EVEN_YARDS = 40  # `even-yard` rolls so many, and keeps the most even
_DICE = {Terrain.SWEET: 1, Terrain.SLAB: 2, Terrain.DRY: 1, Terrain.COVERED: 1}


def begin(state: State, first: int | None) -> None:
    players = len(state.colonies)
    starts = _FAIR_STARTS if state.options.fair_start else _STARTS
    for seat, name in enumerate(starts[players].split()):
        state.add_ants(seat, parse_square(name), STARTING_ANTS)
    yards = [_lay_terrain(state) for _ in range(EVEN_YARDS if state.options.even_yard else 1)]
    starts_held = [colony.held for colony in state.colonies]
    state.yard = min(yards, key=partial(_unevenness, starts_held)) if len(yards) > 1 else yards[0]
    state.first = state.turn = state.chance.below(players) if first is None else first
    if state.options.opening_hand:
        for seat in range(players):
            state.draw(seat, OPENING_HAND)


def _lay_terrain(state: State) -> Yard:
    masks = dict.fromkeys(Terrain, 0)
    taken = state.occupied()
    for terrain, dice in _DICE.items():
        count = sum(state.chance.roll(6) for _ in range(dice))
        while masks[terrain].bit_count() < count:
            square = 1 << state.chance.square()
            if square & taken:
                continue
            if terrain is Terrain.SLAB and not connected(EVERYWHERE ^ masks[terrain] ^ square):
                continue
            masks[terrain] |= square
            taken |= square
    return Yard(*masks.values())


def shares(starts: Sequence[Mask], yard: Yard) -> list[int]:
    """What each start is worth: the squares that it is nearest to, with extra for spots."""
    rings, nearest = list(starts), list(starts)
    free = EVERYWHERE ^ yard.slab ^ sum(starts)
    while any(rings):
        rings = [beside(ring) & free for ring in rings]
        reached = tied = 0
        for ring in rings:
            tied |= reached & ring
            reached |= ring
        nearest = [near | ring & ~tied for near, ring in zip(nearest, rings, strict=True)]
        free ^= reached
    worths = ((EVERYWHERE, 1), (yard.covered, 8), (yard.dry, 3), (yard.sweet, 1))
    return [sum(worth * (near & mask).bit_count() for mask, worth in worths) for near in nearest]


def _unevenness(starts: Sequence[Mask], yard: Yard) -> int:
    worths = shares(starts, yard)
    return max(worths) - min(worths)
