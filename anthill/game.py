"""A game: it takes one action at a time, and runs on to the next decision."""

from collections.abc import Callable
from copy import copy, deepcopy
from typing import Any

from anthill import actions as do
from anthill import ending
from anthill.actions import Action, Ask, IllegalActionError, SeatNumber
from anthill.chance import Chance
from anthill.events import Ending, Event, RainStopped, TurnBegan
from anthill.options import Options, check_players
from anthill.phases import event, fight, nest, scout, setup, worker
from anthill.state import Colony, Phase, State
from anthill.view import View, view_of

_AFTER: dict[Phase, tuple[Phase, Callable[[State], None]]] = {
    Phase.WORKER: (Phase.EVENT, event.begin),
    Phase.EVENT: (Phase.FIGHT, fight.begin),
    Phase.FIGHT: (Phase.NEST, nest.begin),
    Phase.NEST: (Phase.SCOUT, scout.begin),
}

_ANSWERS: dict[Ask, dict[type, Callable[[State, Any], None]]] = {
    Ask.WORK: {do.Discard: worker.discard, do.Offer: worker.offer, do.Call: worker.call},
    Ask.TRADE: {do.Accept: worker.accept_trade, do.Pass: worker.decline},
    Ask.CALL: {do.Accept: worker.agree_to_call, do.Pass: worker.decline},
    Ask.FIGHT: {do.Attack: fight.attack, do.March: fight.march, do.Pass: fight.hold},
    Ask.DEFEND: {do.Defend: fight.defend, do.Pass: fight.take_the_blow},
    Ask.PRESS: {do.Attack: fight.attack, do.Pass: fight.hold},
    Ask.MOVE_IN: {do.Accept: fight.move_in, do.Pass: fight.hold},
    Ask.NEST: {do.Meld: nest.meld, do.Pass: nest.rest},
}

# How a rival's turn goes on when the seat that it was waiting for concedes.
_WITHOUT_ANSWER = {
    Ask.TRADE: worker.carry_on,
    Ask.CALL: worker.poll_next,
    Ask.DEFEND: fight.follow_up,
}


class Game:
    """The same seed and the same actions give the same game, on every machine.

    `on_phase` is called with the state at the end of every phase, set-up included.
    """

    def __init__(
        self,
        players: int,
        options: Options,
        seed: bytes,
        first: int | None = None,
        on_phase: Callable[[State], None] | None = None,
    ) -> None:
        check_players(players)
        if first is not None and first not in range(players):
            raise ValueError(f"There is no seat {first} to go first.")
        self.state = State(options, Chance(seed), [Colony() for _ in range(players)])
        self._on_phase = on_phase
        setup.begin(self.state, first)
        self._run()

    def copy(self, on_phase: Callable[[State], None] | None = None) -> "Game":
        """A game that goes on from here by itself, with the same dice to come."""
        twin = copy(self)
        twin.state, twin._on_phase = deepcopy(self.state), on_phase
        return twin

    def view(self, seat: SeatNumber) -> View:
        return view_of(self.state, seat)

    def apply(self, action: Action) -> list[Event]:
        """Play the asked seat's action, or raise IllegalActionError and change nothing."""
        state = self.state
        if state.ask is None:
            raise IllegalActionError("The game is over.")
        answers = _ANSWERS[state.ask]
        answer = _concede if type(action) is do.Concede else answers.get(type(action))
        if answer is None:
            allowed = " or ".join(kind.__name__ for kind in answers)
            raise IllegalActionError(f"{type(action).__name__} is not possible now: {allowed} is.")
        state.events = []
        answer(state, action)
        self._run()
        return state.events

    def _run(self) -> None:
        state = self.state
        while state.ask is None:
            following = _AFTER.get(state.phase) if state.colonies[state.turn].alive else None
            if following is None and not state.winners and _was_last_turn(state):
                ending.score(state, Ending.ROUNDS)
            if self._on_phase:
                self._on_phase(state)
            if state.winners:
                return
            if following is None:
                _next_turn(state)
            else:
                state.phase, begin = following
                begin(state)


def _concede(state: State, _: Action) -> None:
    ask, seat = state.ask, state.asked
    assert ask is not None
    ending.concede(state, seat)
    if state.winners or seat == state.turn:
        state.ask = state.offer = state.attack = None
    else:
        _WITHOUT_ANSWER[ask](state)


def _was_last_turn(state: State) -> bool:
    if state.round != state.options.rounds:
        return False
    players = len(state.colonies)
    place = (state.turn - state.first) % players
    return all((seat - state.first) % players <= place for seat in state.living())


def _next_turn(state: State) -> None:
    # Visit dead seats too: a round may begin at one, and a dead colony's Rain stops at its seat.
    seat = state.first - 1 if state.phase is Phase.SETUP else state.turn
    while True:
        seat = (seat + 1) % len(state.colonies)
        if seat == state.first:
            state.round += 1
        if state.rain == seat:
            state.rain = None
            state.events.append(RainStopped(seat))
        if state.colonies[seat].alive:
            break
    state.turn, state.phase = seat, Phase.WORKER
    state.events.append(TurnBegan(seat, state.round))
    worker.begin(state)
