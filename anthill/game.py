"""A game: it takes one action at a time, and runs on to the next decision."""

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
    Ask.DEFEND: {do.Defend: fight.defend, do.Pass: fight.decline_defence},
    Ask.PRESS: {do.Attack: fight.attack, do.Pass: fight.hold},
    Ask.MOVE_IN: {do.Accept: fight.move_in, do.Pass: fight.hold},
    Ask.NEST: {do.Meld: nest.meld, do.Pass: nest.rest},
}

# How a rival's turn goes on when the seat that it was waiting for concedes.
_WITHOUT_ANSWER = {
    Ask.TRADE: worker.resume_work,
    Ask.CALL: worker.poll_next,
    Ask.DEFEND: fight.after_exchange,
}


class Game:
    """The same seed and the same actions give the same game, on every machine.

    docs/bots.md lists what is public; `advance`, `forks`, `links` and `on_phase` are internal.
    `on_phase` is called with the state at the end of every phase, set-up included.

    `links` holds what a network game's players have added to the seed, by round and seat. A turn's
    link is mixed in as its Worker phase ends. It goes by the turn, and not by the action's number,
    so that a review can try another move and still get that turn's dice.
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
        chance = Chance(seed if isinstance(seed, bytes) else seed_from(seed))
        self.state = State(options or Options(), chance, [Colony() for _ in range(players)])
        self._on_phase, self._forks, self._played = on_phase, forks, 0
        setup.begin(self.state, first)
        self._run()
        self._fork_if_due()

    @classmethod
    def from_view(cls, view: View, rng: Random) -> Self:
        """A game that agrees with all that the view shows. `rng` deals the rest, and the dice."""
        return cls._at(sample_state(view, rng.randbytes(32)), None)

    def copy(self, on_phase: Callable[[State], None] | None = None) -> Self:
        """A game that goes on from here by itself, with the same dice to come."""
        twin = self._at(self.state.copy(), on_phase)
        twin._forks, twin._played = self._forks, self._played
        twin.links = self.links
        return twin

    @classmethod
    def _at(cls, state: State, on_phase: Callable[[State], None] | None) -> Self:
        game = cls.__new__(cls)
        game.state, game._on_phase, game._forks, game._played = state, on_phase, (), 0
        return game

    @property
    def asked(self) -> SeatNumber | None:
        """The seat that must decide next; None once the game is over."""
        return None if self.state.ask is None else self.state.asked

    @property
    def winners(self) -> tuple[int, ...]:
        """Empty until the game is over, and several in a draw."""
        return self.state.winners or ()

    def view(self, seat: SeatNumber) -> View:
        return view_of(self.state, seat)

    def apply(self, action: Action) -> list[Event]:
        """Play the asked seat's action, or raise IllegalActionError and change nothing."""
        state = self.state
        if state.ask is None:
            raise IllegalActionError("The game is over.")
        answers = _ANSWERS[state.ask]
        answer = answers.get(type(action)) or (_concede if type(action) is do.Concede else None)
        if answer is None:
            allowed = " or ".join(kind.__name__ for kind in answers)
            raise IllegalActionError(f"{type(action).__name__} is not possible now: {allowed} is.")
        state.events = []
        answer(state, action)
        if self.links and isinstance(action, do.Discard):
            link = self.links.get((state.round, state.turn))
            if link:
                state.chance = state.chance.mixed_with(link)
        return self._finish_move()

    def advance(self, move: Move) -> list[Event]:
        """Play a move from a record, or raise IllegalActionError and change nothing."""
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
                _put_out(state, seat)
        return self._finish_move()

    def _finish_move(self) -> list[Event]:
        """Run on to the next decision, and return all that the move has led to."""
        self._run()
        if self._forks:
            self._played += 1
            self._fork_if_due()
        return self.state.events

    def _fork_if_due(self) -> None:
        for fork in self._forks:
            if fork.after == self._played and self.state.ask is not None:
                deal_again(self.state, fork.kept, fork.seed)

    def _run(self) -> None:
        state, on_phase = self.state, self._on_phase
        while state.ask is None:
            following = _AFTER.get(state.phase) if state.colonies[state.turn].alive else None
            if following is None and not state.winners and _round_is_over(state):
                ending.after_round(state)
            if on_phase:
                on_phase(state)
            if state.winners:
                return
            if following is None:
                _next_turn(state)
            else:
                state.phase, begin = following
                begin(state)


def _concede(state: State, _: Action) -> None:
    _put_out(state, state.asked)


def _put_out(state: State, seat: SeatNumber) -> None:
    """Concede for any living seat, and withdraw a question that has lost its point."""
    ask = state.ask
    assert ask is not None
    ending.concede(state, seat)
    if state.winners or seat == state.turn:
        state.offer = None
        fight.hold(state)
    elif seat == state.asked:
        _WITHOUT_ANSWER[ask](state)
    elif ask is Ask.PRESS:
        fight.after_exchange(state)  # the stack under attack may have gone
    elif ask is Ask.FIGHT:
        fight.hold(state)
        fight.begin(state)  # there may be nobody left to attack


def _round_is_over(state: State) -> bool:
    if state.round != state.options.rounds and not state.options.mercy:
        return False  # no rule looks at the end of this round
    players = len(state.colonies)
    place = (state.turn - state.first) % players
    return all((seat - state.first) % players <= place for seat in state.living())


def _next_turn(state: State) -> None:
    # Visit dead seats too: a round may begin at one, and a dead colony's Rain stops at its seat.
    seat = state.turn if state.round else state.first - 1
    while True:
        seat = (seat + 1) % len(state.colonies)
        if seat == state.first:
            state.round += 1
        if state.rain == seat:
            state.rain = None
            state.emit(RainStopped, seat)
        if state.colonies[seat].alive:
            break
    state.turn, state.phase = seat, Phase.WORKER
    state.emit(TurnBegan, seat, state.round)
    worker.begin(state)
