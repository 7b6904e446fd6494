"""The Worker phase: draw three cards, trade, and discard down to seven.

The seat whose turn it is gets `Ask.WORK` until it discards. An offer puts `Ask.TRADE` to one rival.
A *call*, which proposes to end the game, puts `Ask.CALL` to each rival in turn.
"""

from anthill import ending
from anthill.actions import Accept, Ask, Call, Discard, IllegalActionError, Offer, Pass
from anthill.cards import HAND_LIMIT, Kind
from anthill.events import Called, Declined, Discarded, Ending, Offered, Traded
from anthill.state import Refusal, State

CARDS_DRAWN = 3
MAX_OFFERS_PER_TURN = 3
NO_MORE_OFFERS = "Three offers a turn is the limit."


def begin(state: State) -> None:
    """Draw the turn's cards, and ask for an offer, a call or a discard."""
    state.offers = 0
    state.called = False
    state.draw(state.turn, CARDS_DRAWN)
    state.wait_for(state.turn, Ask.WORK)


def discard(state: State, action: Discard) -> None:
    """Discard the cards over the hand limit, and end the phase."""
    seat = state.turn
    excess = max(0, len(state.colonies[seat].hand) - HAND_LIMIT)
    if len(action.cards) != excess:
        if excess:
            raise IllegalActionError(f"The hand limit is {HAND_LIMIT}: discard exactly {excess}.")
        raise IllegalActionError(f"You discard only when you hold more than {HAND_LIMIT} cards.")
    if excess:
        state.check_holds(seat, action.cards)
        state.move_cards(seat, action.cards, state.discard)
        state.emit(Discarded, seat, tuple(action.cards))
    state.ask = None


def offer(state: State, action: Offer) -> None:
    """Put an offer to a rival."""
    if state.offers >= MAX_OFFERS_PER_TURN:
        raise IllegalActionError(NO_MORE_OFFERS)
    rivals = set(state.living()) - {state.turn}
    if type(action.rival) is not int or action.rival not in rivals:
        raise IllegalActionError("You can trade only with a rival who is still in the game.")
    if not action.cards:
        raise IllegalActionError("Offer at least one card.")
    is_valid_level = isinstance(action.level, int) and 1 <= action.level <= 10
    if not isinstance(action.kind, Kind | None) or not is_valid_level:
        raise IllegalActionError("Ask for a kind of card, and a level from 1 to 10.")
    state.check_holds(state.turn, action.cards)
    state.offers += 1
    state.offer = action
    state.emit(Offered, state.turn, action.rival, action)
    state.wait_for(action.rival, Ask.TRADE)


def accept_trade(state: State, action: Accept) -> None:
    """Exchange the offered cards for the rival's payment, if the offer asks for one."""
    deal = state.offer
    payment = action.card
    assert deal is not None
    if payment is not None:
        state.check_holds(deal.rival, (payment,))
    if deal.kind is None and payment is not None:
        raise IllegalActionError("This offer is a gift, so you give no card back.")
    if deal.kind is not None and (payment is None or not deal.paid_by(payment)):
        raise IllegalActionError(f"They ask for a {deal.kind} card of level {deal.level} or more.")
    paid = () if payment is None else (payment,)
    state.move_cards(state.turn, deal.cards, state.colonies[deal.rival].hand)
    state.move_cards(deal.rival, paid, state.colonies[state.turn].hand)
    state.emit(Traded, state.turn, deal.rival, len(deal.cards), len(paid), payment)
    _count_refusals(state, refused=False)
    resume_work(state)


def decline(state: State, _: Pass) -> None:
    """Turn down an offer or a call."""
    assert state.ask is not None
    state.emit(Declined, state.asked, state.ask)
    if state.ask is Ask.TRADE:
        _count_refusals(state, refused=True)
    resume_work(state)


def _count_refusals(state: State, refused: bool) -> None:
    """Extend or reset the run of offers that the asked rival has refused from this seat.

    The `expert` bot reads the count, so as not to pester a rival who keeps refusing.
    """
    earlier_times = 0
    refusals = []
    for refusal in state.refusals:
        if refusal.seat == state.turn and refusal.rival == state.asked:
            earlier_times = refusal.times
        else:
            refusals.append(refusal)
    if refused:
        refusals.append(
            Refusal(seat=state.turn, rival=state.asked, times=earlier_times + 1, round=state.round)
        )
    state.refusals = tuple(refusals)


def resume_work(state: State) -> None:
    """Withdraw any offer, and hand the decision back to the seat whose turn it is."""
    state.offer = None
    state.wait_for(state.turn, Ask.WORK)


def call(state: State, _: Call) -> None:
    """Propose to end the game, which every living rival must agree to."""
    if state.called:
        raise IllegalActionError("You may propose to stop and score only once a turn.")
    state.called = True
    state.emit(Called, state.turn)
    ask_next_about_call(state)


def agree_to_call(state: State, action: Accept) -> None:
    """Agree to end the game."""
    if action.card is not None:
        raise IllegalActionError("Agreeing takes no card.")
    ask_next_about_call(state)


def ask_next_about_call(state: State) -> None:
    """Put the call to the next living seat, or end the game if every rival has agreed."""
    players = len(state.colonies)
    seat = (state.asked + 1) % players
    while not state.colonies[seat].alive:
        seat = (seat + 1) % players
    if seat == state.turn:
        ending.score_game(state, Ending.CALLED)
    else:
        state.wait_for(seat, Ask.CALL)
