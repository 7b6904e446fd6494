"""The game loop: it takes one action at a time, and runs on to the next decision.

A turn is five phases: Worker, Event, Fight, Nest and Scout. A phase that needs a decision sets
`state.ask` and `state.asked`, and the game pauses. `Game.apply` passes the seat's action to the
handler for that decision, which either asks something else or clears `state.ask` to end the phase.
The game then begins phase after phase, and turn after turn, until a seat is asked again or there
are winners.
"""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any, Self

from anthill import actions as do
from anthill import ending
from anthill.actions import Action, Ask, IllegalActionError, SeatNumber
from anthill.chance import Chance, seed_from
from anthill.events import Event, RainStopped, TurnBegan
from anthill.interventions import Forfeit, Intervention, Move
from anthill.options import Options, check_players
from anthill.phases import event, fight, nest, scout, setup, worker
from anthill.redeal import Fork, deal_again, sample_state
from anthill.state import Colony, Phase, State
from anthill.view import View, view_of

# For each phase but a turn's last: the phase that follows, and the function that begins it.
_NEXT_PHASE: dict[Phase, tuple[Phase, Callable[[State], None]]] = {
    Phase.WORKER: (Phase.EVENT, event.begin),
    Phase.EVENT: (Phase.FIGHT, fight.begin),
    Phase.FIGHT: (Phase.NEST, nest.begin),
    Phase.NEST: (Phase.SCOUT, scout.begin),
}

# For each decision: the types of action that answer it, and the handler of each.
_ANSWERS: dict[Ask, dict[type, Callable[[State, Any], None]]] = {
    Ask.WORK: {do.Discard: worker.discard, do.Offer: worker.offer, do.Call: worker.call},
    Ask.TRADE: {do.Accept: worker.accept_trade, do.Pass: worker.decline},
    Ask.CALL: {do.Accept: worker.agree_to_call, do.Pass: worker.decline},
    Ask.FIGHT: {do.Attack: fight.attack, do.March: fight.march, do.Pass: fight.end_phase},
    Ask.DEFEND: {do.Defend: fight.defend, do.Pass: fight.decline_defence},
    Ask.PRESS: {do.Attack: fight.attack, do.Pass: fight.end_phase},
    Ask.MOVE_IN: {do.Accept: fight.move_in, do.Pass: fight.stay_put},
    Ask.NEST: {do.Meld: nest.meld, do.Pass: nest.decline_meld},
}

# Maps each decision that is put to a seat outside its own turn to the function that resumes the
# turn if that seat concedes instead of answering.
_WITHOUT_ANSWER = {
    Ask.TRADE: worker.resume_work,
    Ask.CALL: worker.ask_next_about_call,
    Ask.DEFEND: fight.continue_after_exchange,
}


class Game:
    """A game of Anthill, played one action at a time.

    The same seed and the same actions give the same game on every machine. docs/bots.md lists
    what is public; `advance`, `forks`, `links` and `on_phase` are internal.

    `first` is the seat that begins, or None to draw lots. `on_phase` is called with the state at
    the end of every phase, set-up included. `forks` is for a game that was branched off a saved
    one: it lists the moves after which the hidden cards and the dice are dealt again.

    `links` is set only in a network game. It maps (round, seat) to that turn's *link*: a value
    from a player's hash chain, which is mixed into the seed as the Worker phase ends, so that
    nobody can foresee the dice. Links are keyed by turn, and not by the action's number, so that
    a review can try another move and still get that turn's dice.
    """

    links: Mapping[tuple[int, int], bytes] | None = None

    def __init__(
        self,
        players: int,
        options: Options | None = None,
        seed: int | bytes = 0,
        first: int | None = None,
        on_phase: Callable[[State], None] | None = None,
        forks: Sequence[Fork] = (),
    ) -> None:
        check_players(players)
        if first is not None and first not in range(players):
            raise ValueError(f"There is no seat {first} to go first.")
        if not isinstance(seed, bytes):
            seed = seed_from(seed)
        colonies = [Colony() for _ in range(players)]
        self.state = State(options or Options(), Chance(seed), colonies)
        self._on_phase = on_phase
        self._forks = forks
        self._moves_played = 0  # counted only if there are forks
        setup.begin(self.state, first)
        self._run_to_next_decision()
        self._fork_if_due()

    @classmethod
    def from_view(cls, view: View, rng: Random) -> Self:
        """Return a game that agrees with a view. `rng` deals the hidden cards and the dice."""
        state = sample_state(view, rng.randbytes(32))
        return cls._from_state(state, on_phase=None)

    def copy(self, on_phase: Callable[[State], None] | None = None) -> Self:
        """Return an independent copy of this game, with the same dice to come."""
        game = self._from_state(self.state.copy(), on_phase)
        game._forks = self._forks
        game._moves_played = self._moves_played
        game.links = self.links
        return game

    @classmethod
    def _from_state(cls, state: State, on_phase: Callable[[State], None] | None) -> Self:
        """Wrap an existing state in a game, without the set-up that `__init__` runs."""
        game = cls.__new__(cls)
        game.state = state
        game._on_phase = on_phase
        game._forks = ()
        game._moves_played = 0
        return game

    @property
    def asked(self) -> SeatNumber | None:
        """The seat that must decide next; None once the game is over."""
        return None if self.state.ask is None else self.state.asked

    @property
    def winners(self) -> tuple[int, ...]:
        """The winning seats: none until the game is over, and several in a draw."""
        return self.state.winners or ()

    def view(self, seat: SeatNumber) -> View:
        """Return what a seat may know of the game now."""
        return view_of(self.state, seat)

    def apply(self, action: Action) -> list[Event]:
        """Play the asked seat's action, and return the events that follow from it.

        An illegal action raises IllegalActionError and changes nothing.
        """
        state = self.state
        if state.ask is None:
            raise IllegalActionError("The game is over.")
        handler = _find_handler(state.ask, action)
        state.events = []
        handler(state, action)
        if self.links and isinstance(action, do.Discard):  # a Discard ends the Worker phase
            link = self.links.get((state.round, state.turn))
            if link:
                state.chance = state.chance.mixed_with(link)
        return self._finish_move()

    def advance(self, move: Move) -> list[Event]:
        """Play a move from a game's move log, and return the events that follow from it.

        This is like `apply`, but also accepts an intervention, such as a `Forfeit`, which is not
        the asked seat's decision.
        """
        if not isinstance(move, Intervention):
            return self.apply(move)
        state = self.state
        if state.ask is None:
            raise IllegalActionError("The game is over.")
        match move:
            case Forfeit(seat):
                if seat not in state.living():
                    raise IllegalActionError("Only a living colony can concede.")
                state.events = []
                _eliminate(state, seat)
        return self._finish_move()

    def _finish_move(self) -> list[Event]:
        """Run on to the next decision, and return all the events that the move has led to."""
        self._run_to_next_decision()
        if self._forks:
            self._moves_played += 1
            self._fork_if_due()
        return self.state.events

    def _fork_if_due(self) -> None:
        for fork in self._forks:
            if fork.after == self._moves_played and self.state.ask is not None:
                deal_again(self.state, fork.kept, fork.seed)

    def _run_to_next_decision(self) -> None:
        state = self.state
        while state.ask is None:
            # A phase has just ended. A colony that died in it plays no more of its turn.
            turn_goes_on = state.phase in _NEXT_PHASE and state.colonies[state.turn].alive
            if not turn_goes_on and not state.winners and _is_last_turn_of_round(state):
                ending.end_game_if_due(state)
            if self._on_phase:
                self._on_phase(state)
            if state.winners:
                return
            if turn_goes_on:
                phase, begin = _NEXT_PHASE[state.phase]
                state.phase = phase
                begin(state)
            else:
                _begin_next_turn(state)


def _find_handler(ask: Ask, action: Action) -> Callable[[State, Any], None]:
    """Return the function that plays an action, or raise if it does not answer this decision."""
    handlers = _ANSWERS[ask]
    action_type = type(action)
    if action_type in handlers:
        return handlers[action_type]
    if action_type is do.Concede:
        return _concede
    allowed = " or ".join(kind.__name__ for kind in handlers)
    raise IllegalActionError(f"{action_type.__name__} is not possible now: {allowed} is.")


def _concede(state: State, _: Action) -> None:
    _eliminate(state, state.asked)


def _eliminate(state: State, seat: SeatNumber) -> None:
    """Concede for any living seat, and withdraw the pending decision if it no longer applies."""
    ask = state.ask
    assert ask is not None
    ending.concede(state, seat)
    if state.winners or seat == state.turn:
        state.offer = None
        fight.end_phase(state)
    elif seat == state.asked:
        _WITHOUT_ANSWER[ask](state)
    elif ask is Ask.PRESS:
        fight.continue_after_exchange(state)  # the stack under attack may have gone
    elif ask is Ask.FIGHT:
        fight.end_phase(state)
        fight.begin(state)  # there may be nobody left to attack


def _is_last_turn_of_round(state: State) -> bool:
    players = len(state.colonies)
    seat = (state.turn + 1) % players
    while seat != state.first:
        if state.colonies[seat].alive:
            return False
        seat = (seat + 1) % players
    return True


def _begin_next_turn(state: State) -> None:
    seat = state.turn
    if state.round == 0:
        seat = state.first - 1  # set-up has just ended, so the loop's first step reaches `first`
    # Visit dead seats too: a round may begin at one, and a dead colony's Rain stops at its seat.
    while True:
        seat = (seat + 1) % len(state.colonies)
        if seat == state.first:
            state.round += 1
        if state.rain == seat:
            state.rain = None
            state.emit(RainStopped, seat)
        if state.colonies[seat].alive:
            break
    state.turn = seat
    state.phase = Phase.WORKER
    state.emit(TurnBegan, seat, state.round)
    worker.begin(state)
