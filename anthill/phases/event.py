"""Event: collect from terrain, then roll a d20 on the table."""

from collections.abc import Callable
from typing import NamedTuple

from anthill import ending
from anthill.board import squares_in
from anthill.events import FoodFell, Killed, Rolled, Spared, Struck
from anthill.state import State

RAIN_PENALTY = 3


class Effect(NamedTuple):
    text: str
    happen: Callable[[State], None]


def begin(state: State) -> None:
    collect(state)
    _roll(state)
    ending.eliminate_empty_colonies(state)


def collect(state: State) -> None:
    seat, yard = state.turn, state.yard
    held = state.colonies[seat].held
    sweet, dry, covered = held & yard.sweet, held & yard.dry, held & yard.covered
    if sweet or dry:
        state.gain(seat, (sweet.bit_count(), dry.bit_count(), 0), squares_in(sweet | dry))
    if covered:
        state.draw(seat, covered.bit_count())


def _roll(state: State) -> None:
    roll = state.chance.roll(20)
    state.emit(Rolled, state.turn, roll)
    EVENTS[roll][1].happen(state)


def _where(count: int) -> str:
    return "a random square" if count == 1 else f"{count} random squares"


def _food(amount: int, count: int) -> Effect:
    def happen(state: State) -> None:
        squares = state.chance.squares(count)
        for square in squares:
            if not state.yard.slab >> square & 1:
                state.food[square] += amount
                state.fed |= 1 << square
        state.emit(FoodFell, squares, amount)

    where = f"each of {_where(count)}" if count > 1 else _where(count)
    return Effect(f"{amount} Food on {where}", happen)


def _killing(count: int) -> Effect:
    def happen(state: State) -> None:
        squares = state.chance.squares(count)
        state.emit(Struck, squares)
        for square in squares:
            seat = state.owner(square)
            if seat is None:
                continue
            if state.options.grace and state.colonies[seat].held == 1 << square:
                state.emit(Spared, seat, square)
            else:
                ants = state.remove_ants(seat, square, state.ants[square])
                state.emit(Killed, seat, square, ants)

    return Effect(f"All ants die on {_where(count)}", happen)


def _good_luck(state: State) -> None:
    state.draw(state.turn, 1)


def _new_queen(state: State) -> None:
    state.gain(state.turn, (0, 0, state.chance.roll(6)))


def _spring(state: State) -> None:
    for seat in state.living():
        state.gain(seat, (0, 0, state.chance.roll(6)))


def _good_spot(state: State) -> None:
    state.gain(state.turn, (0, state.chance.roll(6), 0))


def _double(state: State) -> None:
    _roll(state)
    _roll(state)


def _rain(state: State) -> None:
    state.rain = state.turn


_DOUBLE = ("Double", Effect("Roll twice more", _double))
_RAIN = ("Rain", Effect(f"Dig cards count {RAIN_PENALTY} less until the roller's next turn", _rain))

EVENTS: dict[int, tuple[str, Effect]] = {
    1: ("Bar-B-Q", _food(1, 4)),
    2: ("Picnic", _food(1, 5)),
    3: ("Pesticides", _killing(10)),
    4: ("Kids Party", _food(1, 6)),
    5: ("Good Luck", Effect("Draw a card", _good_luck)),
    6: ("Slug", _food(5, 1)),
    7: ("Dead Frog", _food(6, 1)),
    8: ("Earthworm", _food(4, 1)),
    9: ("Spider", _killing(1)),
    10: ("Millipede", _killing(1)),
    11: ("Caterpillar", _food(4, 1)),
    12: ("Ant Lion", _killing(1)),
    13: ("New Queen", Effect("Gain 1d6 Breed tokens", _new_queen)),
    14: ("Spring", Effect("Every colony gains 1d6 Breed tokens", _spring)),
    15: ("Good Spot", Effect("Gain 1d6 Dig tokens", _good_spot)),
    16: _DOUBLE,
    17: _DOUBLE,
    18: _RAIN,
    19: _RAIN,
    20: _RAIN,
}
