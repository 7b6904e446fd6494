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
    """The point at which a game that was copied from a saved one gets new dice and hidden cards.

    The two games are the same up to this point. The fork is saved with the copy, so that the copy
    can be replayed.
    """

    after: int  # how many moves are played first
    seed: bytes
    kept: tuple[int, ...]  # the seats that keep their hands


def deal_again(state: State, kept: Container[int], seed: bytes) -> None:
    """Replace the dice to come, and the hands of all but the `kept` seats.

    The result does not depend on the old dice or on where the hidden cards were. Copied games
    store only the seed, so the way that this deals must never change.
    """
    if state.ask is Ask.TRADE:  # withdraw the offer, since its cards may be dealt elsewhere
        worker.resume_work(state)
    state.chance = Chance(seed)
    others = [colony for seat, colony in enumerate(state.colonies) if seat not in kept]
    returned = [card for colony in others for card in colony.hand]
    state.deck = sorted(state.deck + returned)
    for colony in others:
        colony.hand = _deal_hand(state, len(colony.hand))


def _deal_hand(state: State, size: int, known: Sequence[Card] = ()) -> list[Card]:
    """Return a hand of `size` cards: the `known` ones, and the rest taken from the deck."""
    hand = list(known)
    while len(hand) < size:
        index = state.chance.below(len(state.deck))
        hand.append(state.deck.pop(index))
    return sorted(hand)


def sample_state(view: View, seed: bytes) -> State:
    """Return a random one of the states that are consistent with a view."""
    known_cards = {}  # maps a seat to the cards that the view shows it to hold
    if view.offer:
        known_cards[view.turn] = view.offer.cards
    known_cards[view.seat] = view.hand
    seen = set(view.discard).union(*known_cards.values())
    colonies = [
        Colony(held=colony.held, tokens=colony.tokens, alive=colony.alive)
        for colony in view.colonies
    ]
    state = State(
        options=view.options,
        chance=Chance(seed),
        colonies=colonies,
        yard=view.yard,
        ants=list(view.ants),
        food=list(view.food),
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
        offers=worker.MAX_OFFERS_PER_TURN - view.offers_left,
        called=view.called,
        offer=view.offer,
        attack=view.attack,
        overrun=view.overrun,
        melded=view.melded,
        winners=view.winners,
        refusals=view.refusals,
    )
    for seat, colony in enumerate(state.colonies):
        colony.hand = _deal_hand(state, view.colonies[seat].hand_size, known_cards.get(seat, ()))
    if state.ask is Ask.TRADE and not state.offer:  # withdraw an offer that this seat cannot see
        worker.resume_work(state)
    return state
