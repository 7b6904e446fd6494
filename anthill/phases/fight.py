"""The Fight phase: one attack and the defender's answering card, or a march.

The seat whose turn it is gets `Ask.FIGHT`. After an attack, a defender who holds any card gets
`Ask.DEFEND`, and then both cards take effect at once, in an *exchange*. If the target is cleared,
the attacker gets `Ask.MOVE_IN`. Under the `long_fights` house rule, if both stacks survive, the
attacker gets `Ask.PRESS`, and may attack again.

Whether a seat is asked depends only on what is public. Skipping a defender who holds no Fight
card would tell everyone so.
"""

from collections.abc import Sequence
from typing import NamedTuple

from anthill import ending
from anthill.actions import Accept, Ask, Attack, Defend, IllegalActionError, March, Pass, SeatNumber
from anthill.board import NEIGHBOURS, Mask, Square, beside, square_name, squares_beyond
from anthill.cards import Card, Kind
from anthill.events import Attacked, Declined, Fought, Marched, MovedIn, Overran
from anthill.state import State, check_square

NO_MARCHING = "Stacks never move: you spread by hatching ants next to them."


class Casualties(NamedTuple):
    """How many ants each side loses in an exchange."""

    defenders: int
    attackers: int


def casualties(attack: Attack, answer: int, ants: Sequence[int]) -> Casualties:
    """Return the losses in an exchange, in which each card kills its level in the other stack.

    `answer` is the level of the defender's card, or 0 for none.
    """
    return Casualties(
        defenders=min(attack.card.level, ants[attack.target]),
        attackers=min(answer, ants[attack.source]),
    )


def overrun_squares(attack: Attack, ants: Sequence[int], defenders: Mask) -> tuple[Square, ...]:
    """Return the squares behind its target that an attack clears, nearest first.

    Under the `overrun` house rule, what is left of the card's level carries on in a straight line,
    and kills whole stacks only. `defenders` is the bitmask of the defending colony's squares.
    """
    cleared = []
    strength_left = attack.card.level - ants[attack.target]
    for square in squares_beyond(attack.source, attack.target):
        strength_left -= ants[square]
        if strength_left < 0 or not defenders >> square & 1:
            break
        cleared.append(square)
    return tuple(cleared)


def squares_entered(line: Sequence[Square], survivors: int) -> Sequence[Square]:
    """Return the squares of a cleared `line` that the surviving attackers take by moving in.

    Each square takes one ant. One ant stays behind, unless it is the only survivor.
    """
    if survivors <= 1:
        return line[:survivors]
    return line[: survivors - 1]


def begin(state: State) -> None:
    """Ask for an attack or a march, unless everyone can see that neither is possible."""
    colony = state.colonies[state.turn]
    enemies = state.occupied() ^ colony.held
    in_contact = beside(colony.held) & enemies
    if colony.hand and (in_contact or state.options.march):
        state.wait_for(state.turn, Ask.FIGHT)


def end_phase(state: State, _: Pass | None = None) -> None:
    """End the phase, and forget any attack in progress."""
    state.ask = None
    state.attack = None
    state.overrun = ()


def attack(state: State, action: Attack) -> None:
    """Play an attack, and ask the defender for an answer if they hold any card."""
    seat = state.turn
    source = action.source
    target = action.target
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
    """Answer the attack in progress with a card."""
    assert state.attack is not None
    _check_card(state, state.asked, action.card, state.attack.target)
    state.move_cards(state.asked, (action.card,), state.discard)
    _exchange(state, state.asked, action.card)


def decline_defence(state: State, _: Pass) -> None:
    """Let the attack in progress go unanswered."""
    _exchange(state, state.asked, None)


def _exchange(state: State, rival: SeatNumber, answer: Card | None) -> None:
    """Resolve the attack in progress against the defender's card, if they played one."""
    seat = state.turn
    pending = state.attack
    assert pending is not None
    answer_level = answer.level if answer else 0
    killed, lost = casualties(pending, answer_level, state.ants)
    if state.options.overrun:
        state.overrun = overrun_squares(pending, state.ants, state.colonies[rival].held)
    state.remove_ants(rival, pending.target, killed)
    state.remove_ants(seat, pending.source, lost)
    state.emit(Fought, seat, rival, pending, answer, killed, lost)
    if state.overrun:
        stacks = tuple((square, state.ants[square]) for square in state.overrun)
        for square, ants in stacks:
            state.remove_ants(rival, square, ants)
        state.emit(Overran, seat, rival, stacks)
    ending.eliminate_empty_colonies(state)
    continue_after_exchange(state)


def continue_after_exchange(state: State) -> None:
    """Ask the attacker whether to move in or to attack again, or else end the phase."""
    seat = state.turn
    assert state.attack is not None
    if state.winners or not state.ants[state.attack.source]:
        end_phase(state)
    elif not state.ants[state.attack.target]:
        state.wait_for(seat, Ask.MOVE_IN)
    elif state.options.long_fights and state.colonies[seat].hand:
        state.wait_for(seat, Ask.PRESS)
    else:
        end_phase(state)


def move_in(state: State, action: Accept) -> None:
    """Move the attackers into the squares that they have cleared."""
    assert state.attack is not None
    if action.card is not None:
        raise IllegalActionError("Moving in takes no card.")
    source = state.attack.source
    cleared = (state.attack.target, *state.overrun)
    squares = tuple(squares_entered(cleared, state.ants[source]))
    for square in squares:
        state.remove_ants(state.turn, source, 1)
        state.add_ants(state.turn, square, 1)
    emptied = None if state.ants[source] else source
    state.emit(MovedIn, state.turn, squares, emptied)
    end_phase(state)


def stay_put(state: State, action: Pass) -> None:
    """Leave the cleared squares empty."""
    state.emit(Declined, state.turn, Ask.MOVE_IN)
    end_phase(state)


def march(state: State, action: March) -> None:
    """Move as many ants as a Fight card's level, at most, by one square each."""
    seat = state.turn
    card = action.card
    if not state.options.march:
        raise IllegalActionError(NO_MARCHING)
    _check_card(state, seat, card, stack=None)
    if not 1 <= len(action.steps) <= card.level:
        raise IllegalActionError(f"Fight {card.level} moves from 1 to {card.level} ants.")
    sources = [source for source, _ in action.steps]
    for source, target in action.steps:
        _check_step(state, source, target)
        if sources.count(source) > state.ants[source]:
            raise IllegalActionError(f"{square_name(source)} has too few ants to march.")
        if state.yard.slab >> target & 1 or state.owner(target) not in (None, seat):
            raise IllegalActionError("Ants march onto empty squares or your own.")
    state.move_cards(seat, (card,), state.discard)
    for source, target in action.steps:
        state.remove_ants(seat, source, 1)
        state.add_ants(seat, target, 1)
    state.emit(Marched, seat, action)
    end_phase(state)


def _check_step(state: State, source: Square, target: Square) -> None:
    """Raise unless the seat whose turn it is holds `source`, and `target` is next to it."""
    check_square(source)
    check_square(target)
    if state.owner(source) != state.turn:
        raise IllegalActionError(f"You have no stack on {square_name(source)}.")
    if target not in NEIGHBOURS[source]:
        raise IllegalActionError(
            f"{square_name(source)} and {square_name(target)} do not share an edge."
        )


def _check_card(state: State, seat: SeatNumber, card: Card, stack: Square | None) -> None:
    """Raise unless this is a Fight card that the seat holds, and that `stack` may play.

    `stack` is the square of the stack that fights, or None for a march, which any card allows.
    """
    state.check_holds(seat, (card,))
    if card.kind is not Kind.FIGHT:
        raise IllegalActionError(f"{card.title} is not a Fight card.")
    if stack is not None:
        check_strength(card, stack, state.ants[stack])


def check_strength(card: Card, square: Square, ants: int) -> None:
    """Raise IllegalActionError unless a stack of `ants` is large enough to play a card."""
    if card.level > ants:
        raise IllegalActionError(
            f"Fight {card.level} needs a stack of {card.level}, "
            f"and {square_name(square)} has {ants}."
        )
