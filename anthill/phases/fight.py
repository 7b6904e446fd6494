"""Fight: one attack and its answer, or a march.

Whether a seat is asked depends only on what is public. Skipping a defender who holds no Fight
card would tell everyone so.
"""

from collections.abc import Sequence
from typing import NamedTuple

from anthill import ending
from anthill.actions import Accept, Ask, Attack, Defend, IllegalActionError, March, Pass, SeatNumber
from anthill.board import NEIGHBOURS, Mask, Square, around, beyond, square_name
from anthill.cards import Card, Kind
from anthill.events import Attacked, Fought, Marched, MovedIn, Overran
from anthill.state import State, check_square

NO_MARCHING = "Stacks never move: you spread by hatching ants next to them."


class Casualties(NamedTuple):
    defenders: int
    attackers: int


def casualties(attack: Attack, answer: int, ants: Sequence[int]) -> Casualties:
    """Each card kills its level in the other stack. `answer` is the defender's level, or 0."""
    return Casualties(min(attack.card.level, ants[attack.target]), min(answer, ants[attack.source]))


def overrun(attack: Attack, ants: Sequence[int], defenders: Mask) -> tuple[Square, ...]:
    """The stacks beyond its target that an attack clears, under `overrun`. The nearest is first."""
    cleared, strength = [], attack.card.level - ants[attack.target]
    for square in beyond(attack.source, attack.target):
        strength -= ants[square]
        if strength < 0 or not defenders >> square & 1:
            break
        cleared.append(square)
    return tuple(cleared)


def entered(line: Sequence[Square], survivors: int) -> Sequence[Square]:
    """The cleared squares that moving in takes. One ant stays behind, unless it is alone."""
    return line[: 1 if survivors == 1 else max(0, survivors - 1)]


def begin(state: State) -> None:
    colony = state.colonies[state.turn]
    in_contact = around(colony.held) & (state.occupied() ^ colony.held)
    if colony.hand and (in_contact or state.options.march):
        state.wait_for(state.turn, Ask.FIGHT)


def hold(state: State, _: Pass | None = None) -> None:
    state.ask = state.attack = None
    state.overrun = ()


def attack(state: State, action: Attack) -> None:
    seat, source, target = state.turn, action.source, action.target
    _check_step(state, source, target)
    rival = state.owner(target)
    if rival is None or rival == seat:
        raise IllegalActionError(f"There is no enemy stack on {square_name(target)}.")
    if state.attack and (source, target) != (state.attack.source, state.attack.target):
        raise IllegalActionError("A long fight stays between the same two stacks.")
    _check_card(state, seat, action.card, source)
    state.move_cards(seat, (action.card,), state.discard)
    state.attack = action
    state.emit(Attacked, seat, rival, action)
    if state.colonies[rival].hand:
        state.wait_for(rival, Ask.DEFEND)
    else:
        _exchange(state, rival, None)


def defend(state: State, action: Defend) -> None:
    assert state.attack is not None
    _check_card(state, state.asked, action.card, state.attack.target)
    state.move_cards(state.asked, (action.card,), state.discard)
    _exchange(state, state.asked, action.card)


def decline_defence(state: State, _: Pass) -> None:
    _exchange(state, state.asked, None)


def _exchange(state: State, rival: SeatNumber, answer: Card | None) -> None:
    seat, blow = state.turn, state.attack
    assert blow is not None
    killed, lost = casualties(blow, answer.level if answer else 0, state.ants)
    if state.options.overrun:
        state.overrun = overrun(blow, state.ants, state.colonies[rival].held)
    state.remove_ants(rival, blow.target, killed)
    state.remove_ants(seat, blow.source, lost)
    state.emit(Fought, seat, rival, blow, answer, killed, lost)
    if state.overrun:
        dead = [(s, state.remove_ants(rival, s, state.ants[s])) for s in state.overrun]
        state.emit(Overran, seat, rival, tuple(dead))
    ending.eliminate_empty_colonies(state)
    after_exchange(state)


def after_exchange(state: State) -> None:
    seat, blow = state.turn, state.attack
    assert blow is not None
    if state.winners or not state.ants[blow.source]:
        hold(state)
    elif not state.ants[blow.target]:
        state.wait_for(seat, Ask.MOVE_IN)
    elif state.options.long_fights and state.colonies[seat].hand:
        state.wait_for(seat, Ask.PRESS)
    else:
        hold(state)


def move_in(state: State, action: Accept) -> None:
    assert state.attack is not None
    if action.card is not None:
        raise IllegalActionError("Moving in takes no card.")
    source, line = state.attack.source, (state.attack.target, *state.overrun)
    squares = tuple(entered(line, state.ants[source]))
    for square in squares:
        state.remove_ants(state.turn, source, 1)
        state.add_ants(state.turn, square, 1)
    state.emit(MovedIn, state.turn, squares)
    hold(state)


def march(state: State, action: March) -> None:
    seat, card = state.turn, action.card
    if not state.options.march:
        raise IllegalActionError(NO_MARCHING)
    _check_card(state, seat, card, None)
    if not 1 <= len(action.steps) <= card.level:
        raise IllegalActionError(f"{card.title} marches from 1 to {card.level} ants.")
    sources = [source for source, _ in action.steps]
    for source, target in action.steps:
        _check_step(state, source, target)
        if sources.count(source) > state.ants[source]:
            raise IllegalActionError(f"{square_name(source)} has too few ants: each steps once.")
        if state.yard.slab >> target & 1 or state.owner(target) not in (None, seat):
            raise IllegalActionError("Ants march onto empty squares or your own.")
    state.move_cards(seat, (card,), state.discard)
    for source, target in action.steps:
        state.remove_ants(seat, source, 1)
        state.add_ants(seat, target, 1)
    state.emit(Marched, seat, action)
    hold(state)


def _check_step(state: State, source: Square, target: Square) -> None:
    check_square(source)
    check_square(target)
    if state.owner(source) != state.turn:
        raise IllegalActionError(f"You have no stack on {square_name(source)}.")
    if target not in NEIGHBOURS[source]:
        raise IllegalActionError(
            f"{square_name(source)} and {square_name(target)} do not share an edge."
        )


def _check_card(state: State, seat: SeatNumber, card: Card, stack: Square | None) -> None:
    state.check_holds(seat, (card,))
    if card.kind is not Kind.FIGHT:
        raise IllegalActionError(f"{card.title} is not a Fight card.")
    if stack is not None:
        check_strength(card, stack, state.ants[stack])


def check_strength(card: Card, square: Square, ants: int) -> None:
    if card.level > ants:
        raise IllegalActionError(
            f"{card.title} needs a stack of {card.level}, and {square_name(square)} has {ants}."
        )
