"""Set-up: colonies, terrain and the first player."""

from anthill.board import EVERYWHERE, Terrain, Yard, connected, parse_square
from anthill.state import State

STARTING_ANTS = 10
_STARTS = {2: "a1 h8", 3: "a1 a8 h8", 4: "a1 a8 h8 h1"}
_FAIR_STARTS = _STARTS | {3: "a1 d8 h4"}
_DICE = {Terrain.SWEET: 1, Terrain.SLAB: 2, Terrain.DRY: 1, Terrain.COVERED: 1}


def begin(state: State, first: int | None) -> None:
    players = len(state.colonies)
    starts = _FAIR_STARTS if state.options.fair_start else _STARTS
    for seat, name in enumerate(starts[players].split()):
        state.add_ants(seat, parse_square(name), STARTING_ANTS)
    state.yard = _lay_terrain(state)
    state.first = state.turn = state.chance.below(players) if first is None else first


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
