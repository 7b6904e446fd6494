"""The rules for eliminating a colony, and for ending and scoring the game."""

from anthill.actions import SeatNumber
from anthill.board import squares_in
from anthill.events import Eliminated, Ended, Ending
from anthill.state import State

# Under the `mercy` house rule, a lead of this many squares wins from this round on.
MERCY_LEAD = 20
MERCY_ROUND = 8


def eliminate_empty_colonies(state: State, conceded: int | None = None) -> None:
    """Eliminate every colony that has no ants, and end the game if at most one is left.

    `conceded` is the seat that has just conceded, if any.
    """
    fallen = []
    for seat, colony in enumerate(state.colonies):
        if colony.alive and not colony.held:
            fallen.append(seat)
    if not fallen:
        return
    for seat in fallen:
        colony = state.colonies[seat]
        state.move_cards(seat, tuple(colony.hand), state.discard)
        colony.alive = False
        colony.tokens = (0, 0, 0)
        state.emit(Eliminated, seat, seat == conceded)
    living = state.living()
    if len(living) <= 1:
        # If the last colonies fell together, they draw.
        _finish(state, living or fallen, Ending.SURVIVAL)


def concede(state: State, seat: SeatNumber) -> None:
    """Take a seat's ants off the board, and put it out of the game."""
    for square in squares_in(state.colonies[seat].held):
        state.remove_ants(seat, square, state.ants[square])
    eliminate_empty_colonies(state, conceded=seat)


def end_game_if_due(state: State) -> None:
    """End the game after a round, if that was the last round or the `mercy` lead is reached."""
    if state.round == state.options.rounds:
        score_game(state, Ending.ROUNDS)
    elif state.options.mercy and state.round >= MERCY_ROUND:
        sizes = sorted(colony.held.bit_count() for colony in state.colonies)
        if sizes[-1] - sizes[-2] >= MERCY_LEAD:
            score_game(state, Ending.MERCY)


def score_game(state: State, ending: Ending) -> None:
    """End the game. The most squares wins, then the most ants; any seats still tied draw."""
    scores = {}
    for seat in state.living():
        squares = squares_in(state.colonies[seat].held)
        scores[seat] = (len(squares), sum(state.ants[square] for square in squares))
    best = max(scores.values())
    winners = [seat for seat, score in scores.items() if score == best]
    _finish(state, winners, ending)


def _finish(state: State, winners: list[int], ending: Ending) -> None:
    state.winners = tuple(winners)
    state.ask = None
    squares = tuple(colony.held.bit_count() for colony in state.colonies)
    state.emit(Ended, state.winners, ending, squares)
