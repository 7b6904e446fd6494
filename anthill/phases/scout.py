"""Scout: take the food from every square that you hold."""

from anthill.board import squares_in
from anthill.state import State


def begin(state: State) -> None:
    food = state.food
    found = [square for square in squares_in(state.colonies[state.turn].held) if food[square]]
    if found:
        state.gain(state.turn, (sum(map(food.__getitem__, found)), 0, 0), tuple(found))
        for square in found:
            food[square] = 0
