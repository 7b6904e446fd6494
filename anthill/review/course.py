"""Each seat's chance of winning, step by step through a game. It knows every hand."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from math import fsum
from typing import NamedTuple

from anthill.actions import Action, Ask, Pass
from anthill.bots.expert import network, search
from anthill.events import Drew, Event, Rolled, Traded
from anthill.game import Game
from anthill.interventions import Move
from anthill.phases import event
from anthill.state import Phase, State
from anthill.view import view_of

Chances = list[float]  # for each seat


class Cause(Enum):
    DRAW = auto()  # as a turn begins
    COVERED = auto()  # the draw from Covered spots
    ROLL = auto()
    RESUPPLY = auto()  # the draw from regrouping, or from a full larder
    ANSWER = auto()
    PLAY = auto()  # a trade, or the moves of a phase
    MISTAKE = auto()
    GOOD_MOVE = auto()
    CONCESSION = auto()

    @property
    def is_choice(self) -> bool:
        return self in (Cause.PLAY, Cause.MISTAKE, Cause.GOOD_MOVE, Cause.CONCESSION)


class ChanceChange(NamedTuple):
    cause: Cause
    position: int  # the first at which it has happened
    events: Sequence[Event]
    before: Chances
    after: Chances
    phase: Phase

    def swing(self, seat: int) -> float:
        return self.after[seat] - self.before[seat]


@dataclass
class ReviewedTurn:
    round: int
    seat: int
    start: int  # the position at which it began
    before: Chances
    steps: list[ChanceChange] = field(default_factory=list)
    stop: int = 0  # the position after its last action

    @property
    def after(self) -> Chances:
        return self.steps[-1].after if self.steps else self.before

    @property
    def swings(self) -> list[float]:
        return [after - before for before, after in zip(self.before, self.after, strict=True)]

    @property
    def most_affected(self) -> int:
        """Its own seat, unless another's chance moved clearly more."""
        sizes = [abs(swing) for swing in self.swings]
        return self.seat if sizes[self.seat] > 0.9 * max(sizes) else sizes.index(max(sizes))

    def add(
        self,
        cause: Cause,
        position: int,
        events: Sequence[Event],
        after: Chances,
        phase: Phase = Phase.WORKER,
    ) -> None:
        self.steps.append(ChanceChange(cause, position, events, self.after, after, phase))


def chances(state: State) -> Chances:
    """As a phase ends. The network knows neither set-up nor scouting, but both end as a Nest
    phase would that has no regrouping to come."""
    views = [view_of(state, seat) for seat in range(len(state.colonies))]
    if state.phase not in (Phase.SETUP, Phase.SCOUT):
        return network.default_network().chances(views, state.phase)
    last = (state.first - 1) % len(views) if state.phase is Phase.SETUP else state.turn
    views = [view._replace(turn=last, melded=True) for view in views]
    return network.default_network().chances(views, Phase.NEST)


def chances_after(game: Game, *moves: Action, whole_turn: bool = False) -> Chances:
    """Once these moves are made, and `expert` has finished their phase or turn with no trades."""
    ends: list[Chances] = []

    def phase_ended(state: State) -> None:
        if not ends and (state.phase is Phase.SCOUT or not whole_turn):
            ends.append(chances(state))

    game = game.copy(phase_ended)
    for move in moves:
        game.apply(move)
    while not ends and game.asked is not None:
        judge = search.Judge(game.view(game.asked), network.default_network())
        game.apply(Pass() if game.state.ask is Ask.CALL else search.best(judge))
    return ends[0] if ends else chances(game.state)


def yard_chances(setup: State) -> Chances:
    """What the yard alone gives: with no cards dealt, and whoever goes first."""
    bare, each = setup.copy(), []
    for colony in bare.colonies:
        bare.deck, colony.hand = sorted(bare.deck + colony.hand), []
    for first in range(len(bare.colonies)):
        bare.first = first
        each.append(chances(bare))
    return [fsum(seats) / len(each) for seats in zip(*each, strict=True)]


def turns(
    new_game: Callable[[Callable[[State], None]], Game], actions: Sequence[Move], start: int = 0
) -> Iterator[ReviewedTurn]:
    """Each turn as it ends, from a position on."""
    ends: list[State] = []
    game = new_game(lambda state: ends.append(state.copy()))
    state, last_end = game.state, ends[0]
    for action in actions[:start]:
        game.advance(action)
    turn = ReviewedTurn(
        state.round, state.turn, start, chances_after(game) if start else chances(last_end)
    )
    if not start:
        turn.add(Cause.DRAW, 0, state.events[len(last_end.events) :], chances_after(game))
    earlier: list[Event] = []  # of this phase, from its earlier actions
    for position, action in enumerate(actions[start:], start + 1):
        ends.clear()
        events = game.advance(action)
        told = 0
        for end in ends:
            _add_phase(turn, position, earlier + events[told : len(end.events)], last_end, end)
            told, last_end, earlier = len(end.events), end, []
        if state.winners or (state.round, state.turn) != (turn.round, turn.seat):
            turn.stop = position
            yield turn
            turn = ReviewedTurn(state.round, state.turn, position, turn.after)
            turn.add(Cause.DRAW, position, events[told:], chances_after(game))
        elif any(isinstance(each, Traded) for each in events):
            turn.add(Cause.PLAY, position, events, chances_after(game))
        else:
            earlier += events[told:]


def _add_phase(
    turn: ReviewedTurn, position: int, events: list[Event], began: State, end: State
) -> None:
    cause = Cause.PLAY
    if end.phase is Phase.EVENT:
        cause, roll = Cause.ROLL, next(n for n, e in enumerate(events) if isinstance(e, Rolled))
        if any(isinstance(each, Drew) and each.cards for each in events[:roll]):
            began.phase = Phase.EVENT
            event.collect(began)
            turn.add(Cause.COVERED, position, events[:roll], chances(began), end.phase)
        events = events[roll:]
    elif end.phase is Phase.SCOUT and any(isinstance(each, Drew) for each in events):
        cause = Cause.PLAY if end.winners else Cause.RESUPPLY
    turn.add(cause, position, events, chances(end), end.phase)


def luck(all_turns: Sequence[ReviewedTurn], seat: int) -> float:
    """All that the draws and the dice did to a seat's chance. It is a rough figure."""
    steps = (step for turn in all_turns for step in turn.steps)
    return fsum(step.swing(seat) for step in steps if not step.cause.is_choice)
