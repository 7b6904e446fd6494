"""Nest: one meld, whose lowest total is the brood."""

from collections.abc import Sequence
from operator import attrgetter

from anthill.actions import Ask, IllegalActionError, Meld, Pass
from anthill.board import Mask, Square, around, square_name
from anthill.cards import Card, Kind
from anthill.events import Hatched, Tokens
from anthill.phases.event import RAIN_PENALTY
from anthill.state import State, check_square

MELD_KINDS = (Kind.FORAGE, Kind.DIG, Kind.BREED)
TOKEN_NAMES = ("Food", "Dig", "Breed")
_kind_of = attrgetter("kind")


def totals(cards: Sequence[Card], tokens: Sequence[int], rain: bool) -> tuple[int, int, int]:
    forage, dig, breed = cards
    digging = max(0, dig.level - RAIN_PENALTY) if rain else dig.level
    return forage.level + tokens[0], digging + tokens[1], breed.level + tokens[2]


def tokens_left(owned: Tokens, meld: Meld) -> Tokens:
    food, dig, breed = meld.tokens
    return owned[0] - food, owned[1] - dig, owned[2] - breed


def sites(held: Mask, blocked: Mask) -> Mask:
    """Where a colony may hatch; `blocked` is every slab and every stack."""
    return held | around(held) & ~blocked


def begin(state: State) -> None:
    if len(state.colonies[state.turn].hand) >= len(MELD_KINDS):
        state.wait_for(state.turn, Ask.NEST)


def rest(state: State, _: Pass) -> None:
    state.ask = None


def meld(state: State, action: Meld) -> None:
    seat, tokens = state.turn, action.tokens
    colony = state.colonies[seat]
    state.check_holds(seat, action.cards)
    if tuple(map(_kind_of, action.cards)) != MELD_KINDS or len(tokens) != 3:
        raise IllegalActionError("A meld is one Forage, one Dig and one Breed card.")
    for kind, owned in enumerate(colony.tokens):
        if not isinstance(tokens[kind], int) or not 0 <= tokens[kind] <= owned:
            noun = "token" if owned == 1 else "tokens"
            raise IllegalActionError(f"You have {owned} {TOKEN_NAMES[kind]} {noun}.")
    brood = min(totals(action.cards, tokens, state.rain is not None))
    _check_places(state, action.places, brood)

    state.move_cards(seat, action.cards, state.discard)
    colony.tokens = tokens_left(colony.tokens, action)
    for square, ants in action.places:
        state.add_ants(seat, square, ants)
    state.emit(Hatched, seat, action, brood)
    state.ask, state.melded = None, True


def _check_places(state: State, places: Sequence[tuple[int, int]], brood: int) -> None:
    allowed = sites(state.colonies[state.turn].held, state.occupied() | state.yard.slab)
    placed = 0
    for square, ants in places:
        check_square(square)
        if not allowed >> square & 1:
            raise IllegalActionError(why_meld_is_illegal(square, state.yard.slab, state.occupied()))
        if not isinstance(ants, int) or ants < 1:
            raise IllegalActionError("Each square that you name takes at least one ant.")
        placed += ants
    if placed != brood:
        raise IllegalActionError(f"This meld hatches {brood}, and you placed {placed}.")


def why_meld_is_illegal(square: Square, slabs: Mask, occupied: Mask) -> str:
    """Why ants cannot hatch on a square that is not among the `sites`."""
    name = square_name(square)
    if slabs >> square & 1:
        return f"{name} is concrete: no ant can ever stand there."
    if occupied >> square & 1:
        return f"A rival holds {name}: only a fight can clear it."
    return f"{name} is too far: ants hatch on your squares, or next to them."
