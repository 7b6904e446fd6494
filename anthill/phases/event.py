"""The Event phase: collect income from terrain, then roll a d20 on the event table."""

from collections.abc import Callable
from typing import NamedTuple

from anthill import ending
from anthill.board import squares_in
from anthill.events import FoodFell, Killed, Rolled, Spared, Struck
from anthill.state import State

RAIN_PENALTY = 3  # how much less a Dig card counts in the Rain


class Effect(NamedTuple):
    """What an event does: its description for players, and the function that does it."""

    text: str
    apply: Callable[[State], None]


def begin(state: State) -> None:
    """Play the whole Event phase, which has no decisions."""
    collect_income(state)
    _roll(state)
    ending.eliminate_empty_colonies(state)


def collect_income(state: State) -> None:
    """Pay Food for each Sweet spot held, Dig for each Dry one, and a card for each Covered one."""
    seat = state.turn
    held = state.colonies[seat].held
    sweet = held & state.yard.sweet
    dry = held & state.yard.dry
    covered = held & state.yard.covered
    if sweet or dry:
        tokens = (sweet.bit_count(), dry.bit_count(), 0)
        state.gain(seat, tokens, squares_in(sweet | dry))
    if covered:
        state.draw(seat, covered.bit_count())


def _roll(state: State) -> None:
    """Roll the d20, and apply that entry of `EVENTS`."""
    roll = state.chance.roll(20)
    state.emit(Rolled, state.turn, roll)
    _name, effect = EVENTS[roll]
    effect.apply(state)


def _describe_squares(count: int) -> str:
    return "a random square" if count == 1 else f"{count} random squares"


def _food_effect(amount: int, count: int) -> Effect:
    """Make an effect that drops `amount` Food on each of `count` random squares."""

    def apply(state: State) -> None:
        fed = []
        slabs = []
        for square in state.chance.squares(count):
            if state.yard.slab >> square & 1:
                slabs.append(square)
            else:
                state.food[square] += amount
                state.fed |= 1 << square
                fed.append(square)
        state.emit(FoodFell, tuple(fed), amount, tuple(slabs))

    where = _describe_squares(count)
    if count > 1:
        where = f"each of {where}"
    return Effect(f"{amount} Food on {where}", apply)


def _deadly_effect(count: int) -> Effect:
    """Make an effect that kills every ant on `count` random squares."""

    def apply(state: State) -> None:
        squares = state.chance.squares(count)
        state.emit(Struck, squares)
        for square in squares:
            seat = state.owner(square)
            if seat is None:
                continue
            is_last_stack = state.colonies[seat].held == 1 << square
            if state.options.grace and is_last_stack:
                state.emit(Spared, seat, square)
            else:
                ants = state.remove_ants(seat, square, state.ants[square])
                state.emit(Killed, seat, square, ants)

    return Effect(f"All ants die on {_describe_squares(count)}", apply)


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

# The name and the effect of each face of the d20.
EVENTS: dict[int, tuple[str, Effect]] = {
    1: ("Bar-B-Q", _food_effect(1, 4)),
    2: ("Picnic", _food_effect(1, 5)),
    3: ("Pesticides", _deadly_effect(10)),
    4: ("Kids Party", _food_effect(1, 6)),
    5: ("Good Luck", Effect("Draw a card", _good_luck)),
    6: ("Slug", _food_effect(5, 1)),
    7: ("Dead Frog", _food_effect(6, 1)),
    8: ("Earthworm", _food_effect(4, 1)),
    9: ("Spider", _deadly_effect(1)),
    10: ("Millipede", _deadly_effect(1)),
    11: ("Caterpillar", _food_effect(4, 1)),
    12: ("Ant Lion", _deadly_effect(1)),
    13: ("New Queen", Effect("Gain 1 to 6 Breed tokens", _new_queen)),
    14: ("Spring", Effect("Every colony gains 1 to 6 Breed tokens", _spring)),
    15: ("Good Spot", Effect("Gain 1 to 6 Dig tokens", _good_spot)),
    16: _DOUBLE,
    17: _DOUBLE,
    18: _RAIN,
    19: _RAIN,
    20: _RAIN,
}
