"""Dealing the hidden cards afresh: for a bot that looks ahead, and for a copy of a game."""

from collections.abc import Container, Sequence
from dataclasses import dataclass

from anthill.actions import Ask
from anthill.cards import DECK, Card
from anthill.chance import Chance
from anthill.phases import worker
from anthill.state import Colony, State
from anthill.view import View


@dataclass(frozen=True, slots=True)
class Fork:
    """Where a copy of a game leaves its original. It is stored in the copy's record."""

    after: int  # so many actions
    seed: bytes
    kept: tuple[int, ...]  # the seats whose hands stay


def deal_again(state: State, kept: Container[int], seed: bytes) -> None:
    """New dice, and new hands for all but the kept seats. The old secrets do not affect the new.

    Copies store their seed, so this is a stored format.
    """
    if state.ask is Ask.TRADE:  # withdraw the offer, since its cards may be dealt elsewhere
        worker.resume_work(state)
    state.chance = Chance(seed)
    others = [colony for seat, colony in enumerate(state.colonies) if seat not in kept]
    state.deck = sorted([*state.deck, *(card for colony in others for card in colony.hand)])
    for colony in others:
        colony.hand = _dealt(state, len(colony.hand))


def _dealt(state: State, number: int, known: Sequence[Card] = ()) -> list[Card]:
    deck, chance = state.deck, state.chance
    return sorted(
        [*known, *(deck.pop(chance.below(len(deck))) for _ in range(number - len(known)))]
    )


def sample_state(view: View, seed: bytes) -> State:
    """One of the states that a seat with this view could be in."""
    known = {view.turn: view.offer.cards} if view.offer else {}
    known[view.seat] = view.hand
    seen = {*view.discard, *(card for cards in known.values() for card in cards)}
    state = State(
        view.options,
        Chance(seed),
        [Colony(colony.held, [], colony.tokens, colony.alive) for colony in view.colonies],
        view.yard,
        list(view.ants),
        list(view.food),
        fed=sum(1 << square for square, food in enumerate(view.food) if food),
        deck=[card for card in DECK if card not in seen],
        discard=list(view.discard),
        rain=view.rain_seat,
        first=view.first,
        round=view.round,
        turn=view.turn,
        phase=view.phase,
        ask=view.ask,
        asked=view.asked,
        offers=worker.OFFERS_A_TURN - view.offers_left,
        called=view.called,
        offer=view.offer,
        attack=view.attack,
        overrun=view.overrun,
        melded=view.melded,
        winners=view.winners,
        refusals=view.refusals,
    )
    for seat, colony in enumerate(state.colonies):
        colony.hand = _dealt(state, view.colonies[seat].hand_size, known.get(seat, ()))
    if state.ask is Ask.TRADE and not state.offer:  # withdraw an offer that this seat cannot see
        worker.resume_work(state)
    return state
