"""How a colony goes out, and how the game ends."""

from anthill.actions import SeatNumber
from anthill.board import squares_in
from anthill.events import Eliminated, Ended, Ending
from anthill.state import State

MERCY_ROUND, MERCY_LEAD = 8, 20


def eliminate_empty_colonies(state: State, conceded: int | None = None) -> None:
    """Put out every colony that has no ants, and end the game if one at most is left."""
    for colony in state.colonies:
        if colony.alive and not colony.held:
            break
    else:
        return  # as after nearly every event and fight
    fallen = [seat for seat, c in enumerate(state.colonies) if c.alive and not c.held]
    for seat in fallen:
        colony = state.colonies[seat]
        state.move_cards(seat, tuple(colony.hand), state.discard)
        colony.alive, colony.tokens = False, (0, 0, 0)
        state.emit(Eliminated, seat, seat == conceded)
    if len(living := state.living()) <= 1:
        _finish(state, living or fallen, Ending.SURVIVAL)


def concede(state: State, seat: SeatNumber) -> None:
    for square in squares_in(state.colonies[seat].held):
        state.remove_ants(seat, square, state.ants[square])
    eliminate_empty_colonies(state, conceded=seat)


def after_round(state: State) -> None:
    """End the game at its round limit, or by mercy."""
    if state.round == state.options.rounds:
        score(state, Ending.ROUNDS)
    elif state.options.mercy and state.round >= MERCY_ROUND:
        *_, second, first = sorted(colony.held.bit_count() for colony in state.colonies)
        if first - second >= MERCY_LEAD:
            score(state, Ending.MERCY)


def score(state: State, ending: Ending) -> None:
    """Most squares wins; then most ants; then they draw."""
    scores = {}
    for seat in state.living():
        squares = squares_in(state.colonies[seat].held)
        scores[seat] = (len(squares), sum(state.ants[square] for square in squares))
    best = max(scores.values())
    _finish(state, [seat for seat in scores if scores[seat] == best], ending)


def _finish(state: State, winners: list[int], ending: Ending) -> None:
    state.winners, state.ask = tuple(winners), None
    squares = tuple(colony.held.bit_count() for colony in state.colonies)
    state.emit(Ended, state.winners, ending, squares)
