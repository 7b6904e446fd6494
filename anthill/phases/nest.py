"""The Nest phase: play one meld, and hatch its brood.

A meld is a Forage, a Dig and a Breed card, each with any tokens of its kind added. The lowest of
those three totals is the number of ants that hatch.
"""

from collections.abc import Sequence

from anthill.actions import Ask, IllegalActionError, Meld, Pass
from anthill.board import Mask, Square, beside, square_name
from anthill.cards import Card, Kind
from anthill.events import Hatched, Tokens
from anthill.phases.event import RAIN_PENALTY
from anthill.state import State, check_square

MELD_KINDS = (Kind.FORAGE, Kind.DIG, Kind.BREED)
TOKEN_NAMES = ("Food", "Dig", "Breed")


def card_strength(card: Card, rain: bool) -> int:
    """Return what a card counts for in a meld: its level, but less for a Dig card in the Rain."""
    if rain and card.kind is Kind.DIG:
        return max(0, card.level - RAIN_PENALTY)
    return card.level


def meld_totals(cards: Sequence[Card], tokens: Sequence[int], rain: bool) -> tuple[int, int, int]:
    """Return a meld's Forage, Dig and Breed totals: each card's strength, plus its tokens."""
    forage, dig, breed = cards
    return forage.level + tokens[0], card_strength(dig, rain) + tokens[1], breed.level + tokens[2]


def tokens_left(owned: Tokens, meld: Meld) -> Tokens:
    """Return what remains of the `owned` tokens after paying for a meld."""
    food, dig, breed = meld.tokens
    return owned[0] - food, owned[1] - dig, owned[2] - breed


def hatching_sites(held: Mask, blocked: Mask) -> Mask:
    """Return where a colony may hatch: on its own squares, and on unblocked ones next to them."""
    return held | (beside(held) & ~blocked)


def begin(state: State) -> None:
    """Ask for a meld, unless everyone can see that the hand is too small for one."""
    if len(state.colonies[state.turn].hand) >= len(MELD_KINDS):
        state.wait_for(state.turn, Ask.NEST)


def decline_meld(state: State, _: Pass) -> None:
    """End the phase without a meld."""
    state.ask = None


def meld(state: State, action: Meld) -> None:
    """Spend a meld's cards and tokens, and put its brood on the board."""
    seat = state.turn
    colony = state.colonies[seat]
    state.check_holds(seat, action.cards)
    kinds = tuple([card.kind for card in action.cards])
    if kinds != MELD_KINDS or len(action.tokens) != 3:
        raise IllegalActionError("A meld is one Forage, one Dig and one Breed card.")
    _check_tokens(action.tokens, colony.tokens)
    brood = min(meld_totals(action.cards, action.tokens, rain=state.rain is not None))
    _check_places(state, action.places, brood)

    state.move_cards(seat, action.cards, state.discard)
    colony.tokens = tokens_left(colony.tokens, action)
    for square, ants in action.places:
        state.add_ants(seat, square, ants)
    state.emit(Hatched, seat, action, brood)
    state.melded = True
    state.ask = None


def _check_tokens(tokens: Tokens, available: Tokens) -> None:
    for kind, owned in enumerate(available):
        if not isinstance(tokens[kind], int) or not 0 <= tokens[kind] <= owned:
            noun = "token" if owned == 1 else "tokens"
            raise IllegalActionError(f"You have {owned} {TOKEN_NAMES[kind]} {noun}.")


def _check_places(state: State, places: Sequence[tuple[int, int]], brood: int) -> None:
    """Raise unless `places` puts exactly the brood on squares where it may hatch."""
    allowed = hatching_sites(state.colonies[state.turn].held, state.occupied() | state.yard.slab)
    placed = 0
    for square, ants in places:
        check_square(square)
        if not allowed >> square & 1:
            raise IllegalActionError(
                explain_illegal_site(square, state.yard.slab, state.occupied())
            )
        if not isinstance(ants, int) or ants < 1:
            raise IllegalActionError("Put at least one ant on each square that you name.")
        placed += ants
    if placed != brood:
        raise IllegalActionError(f"This meld hatches {brood}, and you placed {placed}.")


def explain_illegal_site(square: Square, slabs: Mask, occupied: Mask) -> str:
    """Explain why ants cannot hatch on a square that is not among the `hatching_sites`."""
    name = square_name(square)
    if slabs >> square & 1:
        return f"{name} is concrete: no ant can ever stand there."
    if occupied >> square & 1:
        return f"A rival holds {name}: only a fight can clear it."
    return f"{name} is too far: ants hatch on your squares, or next to them."
