"""Scout: take the food from every square that you hold."""

from anthill.board import squares_in
from anthill.state import State


def begin(state: State) -> None:
    if found := state.fed & state.colonies[state.turn].held:
        squares, total = squares_in(found), 0
        for square in squares:
            total += state.food[square]
            state.food[square] = 0
        state.fed ^= found
        state.gain(state.turn, (total, 0, 0), squares)
