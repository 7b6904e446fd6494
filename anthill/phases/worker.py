"""Worker: draw three, trade, discard down to seven. The game may be called here too."""

from anthill import ending
from anthill.actions import Accept, Ask, Call, Discard, IllegalActionError, Offer, Pass
from anthill.cards import HAND_LIMIT, Kind
from anthill.events import Called, Declined, Discarded, Ending, Offered, Traded
from anthill.state import Refusal, State

CARDS_DRAWN = 3
OFFERS_A_TURN = 3
NO_MORE_OFFERS = "Three offers a turn is the limit."


def begin(state: State) -> None:
    state.offers, state.called = 0, False
    state.draw(state.turn, CARDS_DRAWN)
    state.wait_for(state.turn, Ask.WORK)


def discard(state: State, action: Discard) -> None:
    seat = state.turn
    over = len(state.colonies[seat].hand) - HAND_LIMIT
    extra = over if over > 0 else 0
    if len(action.cards) != extra:
        raise IllegalActionError(
            f"A hand keeps {HAND_LIMIT} cards: discard exactly {extra}."
            if extra
            else f"You discard only when you hold more than {HAND_LIMIT} cards."
        )
    if extra:
        state.check_holds(seat, action.cards)
        state.move_cards(seat, action.cards, state.discard)
        state.emit(Discarded, seat, tuple(action.cards))
    state.ask = None


def offer(state: State, action: Offer) -> None:
    if state.offers >= OFFERS_A_TURN:
        raise IllegalActionError(NO_MORE_OFFERS)
    if type(action.rival) is not int or action.rival not in set(state.living()) - {state.turn}:
        raise IllegalActionError("You trade with a living rival.")
    if not action.cards:
        raise IllegalActionError("An offer holds at least one card.")
    kind, level = action.kind, action.level
    if not (isinstance(kind, Kind | None) and isinstance(level, int) and 1 <= level <= 10):
        raise IllegalActionError("Ask for a kind of card, and a level from 1 to 10.")
    state.check_holds(state.turn, action.cards)
    state.offers += 1
    state.offer = action
    state.emit(Offered, state.turn, action.rival, action)
    state.wait_for(action.rival, Ask.TRADE)


def accept_trade(state: State, action: Accept) -> None:
    deal, payment = state.offer, action.card
    assert deal is not None
    if payment is not None:
        state.check_holds(deal.rival, (payment,))
    if deal.kind is None and payment is not None:
        raise IllegalActionError("It is a gift: you give nothing back.")
    if deal.kind is not None and (payment is None or not deal.paid_by(payment)):
        raise IllegalActionError(f"They ask for a {deal.kind} card of level {deal.level} or more.")
    paid = () if payment is None else (payment,)
    state.move_cards(state.turn, deal.cards, state.colonies[deal.rival].hand)
    state.move_cards(deal.rival, paid, state.colonies[state.turn].hand)
    state.emit(Traded, state.turn, deal.rival, len(deal.cards), len(paid), payment)
    _count_refusals(state, refused=False)
    resume_work(state)


def decline(state: State, _: Pass) -> None:
    assert state.ask is not None
    state.emit(Declined, state.asked, state.ask)
    if state.ask is Ask.TRADE:
        _count_refusals(state, refused=True)
    resume_work(state)


def _count_refusals(state: State, refused: bool) -> None:
    """`expert` reads these, so as not to pester a rival who keeps refusing."""
    pair = state.turn, state.asked
    times = sum([refusal.times for refusal in state.refusals if refusal[:2] == pair])
    others = [refusal for refusal in state.refusals if refusal[:2] != pair]
    state.refusals = (*others, Refusal(*pair, times + 1, state.round)) if refused else tuple(others)


def resume_work(state: State) -> None:
    state.offer = None
    state.wait_for(state.turn, Ask.WORK)


def call(state: State, _: Call) -> None:
    if state.called:
        raise IllegalActionError("You may propose to call the game once a turn.")
    state.called = True
    state.emit(Called, state.turn)
    poll_next(state)


def agree_to_call(state: State, action: Accept) -> None:
    if action.card is not None:
        raise IllegalActionError("Agreeing takes no card.")
    poll_next(state)


def poll_next(state: State) -> None:
    """Put the proposal to the next living seat; once it comes full circle, all have agreed."""
    players = len(state.colonies)
    seat = (state.asked + 1) % players
    while not state.colonies[seat].alive:
        seat = (seat + 1) % players
    if seat == state.turn:
        ending.score(state, Ending.CALLED)
    else:
        state.wait_for(seat, Ask.CALL)
