"""Scout: take the food from every square that you hold."""

from anthill.board import squares_in
from anthill.state import State


def begin(state: State) -> None:
    food = state.food
    found, total = [], 0
    for square in squares_in(state.colonies[state.turn].held):
        if food[square]:
            found.append(square)
            total += food[square]
            food[square] = 0
    if found:
        state.gain(state.turn, (total, 0, 0), tuple(found))
